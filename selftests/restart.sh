#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# A filter never opens by accident: a script that dies stays closed, says why, and is restarted.
#
# inputs: resident

# shellcheck source=selftests/frame/lib.sh
. "$(dirname "$0")/frame/lib.sh"
# shellcheck source=selftests/frame/resident.sh
. "$(dirname "$0")/frame/resident.sh"

# has_metric NAME-AND-LABELS VALUE
has_metric()
{
	kjvm metrics | grep -qxF -- "kjvm_$1 $2"
}

# has_restarted TIMES
has_restarted()
{
	has_metric "restarts_total{vm=\"$id\",name=\"wall\"}" "$1" && is_in_state wall running
}

guest_test_a_crashed_filter_stays_closed_and_comes_back_under_its_id()
{
	start --name wall --allow net Wall filter
	begin_siege 5000
	kjvm send wall $'exit 3\nsay again'
	wait_until has_restarted 1
	wait_until has_logged wall again
	end_siege

	run kjvm status "$id"
	expect_stdout_has 'restarted 1 time; last failure: the program exited with status 3'
	has_metric "up{vm=\"$id\",name=\"wall\"}" 1
	dmesg | grep -q "kjvm: VM $id (wall) is down: the program exited with status 3"
	expect_equal "$(kjvm hooks wall | grep -c netfilter)" 1 'the number of filters'

	kjvm send wall exit 0
	wait_until is_in_state wall 'exited(0)'
	is_open 23
}

# has_read TIMES
has_read()
{
	[ "$(kjvm logs wall 2>/dev/null | grep -cx reading)" = "$1" ]
}

guest_test_a_restart_that_fails_opens_nothing_and_is_tried_later()
{
	trap stop_residents EXIT
	kjvm start --wait 100 --name wall --allow net Wall filter read >id &
	wait_until has_read 1
	kjvm send wall say first
	wait $!
	id=$(<id)
	kjvm send wall exit 3

	# The new run has attached its filter, which would let port 80 through, but is not ready.
	wait_until has_read 2
	is_in_state wall restarting
	has_metric "up{vm=\"$id\",name=\"wall\"}" 0
	expect_closed 80
	kjvm send wall throw
	wait_until has_read 3
	has_said wall 'main() threw an exception after a restart; its filters give their failure verdict until it restarts, in 0.2 s'
	expect_closed 80
	kjvm send wall say third
	wait_until has_restarted 2
	wait_until is_open 80

	kjvm send wall exit 3
	wait_until has_read 4
	kjvm stop wall
	is_open 23
	expect_equal "$(</sys/module/kjvm/refcnt)" 0 "the module's use count"
}

guest_test_a_script_that_is_not_restarted_stays_down_until_it_is_replaced_or_stopped()
{
	local reason='the program exited with status 4'

	start --name wall --allow net --restart=no Wall filter
	run kjvm attach wall <<<'exit 4'
	expect_status 4
	is_in_state wall down
	expect_closed 23
	expect_closed 80
	run kjvm hooks wall
	expect_stdout_matches ' 2 +0 +2 .*LOCAL_IN in netns host \(down'
	has_metric "last_failure_info{vm=\"$id\",name=\"wall\",reason=\"$reason\"}" 1
	expect_refusal 'is down' kjvm send wall anything
	expect_refusal 'is down' kjvm jstack wall
	expect_refusal 'has the name wall' kjvm start --name wall Service
	expect_refusal 'in use' rmmod kjvm

	begin_siege 5000
	start --replace --allow net --cpu-limit 10 Wall filter
	end_siege
	kjvm send wall spin
	time_limit=600 wait_until is_in_state wall down
	run kjvm status wall
	expect_stdout_has 'down: out of time: --cpu-limit is 10 s'
	expect_closed 23
	kjvm stop wall
	is_open 23
}

guest_test_only_a_filter_that_is_attached_and_fails_closed_blocks_after_a_crash()
{
	start --name watcher --allow net --restart=no Wall watch
	kjvm send watcher exit 5
	wait_until is_in_state watcher down
	is_open 23

	start --name wall --allow net Wall filter
	kjvm send wall close
	kjvm send wall exit 5
	wait_until is_in_state wall 'exited(5)'
	is_open 23
	dmesg | grep -q "kjvm: VM $id (wall) has failed: the program exited with status 5"
}

# leak_until_restart KIND CAUSE
leak_until_restart()
{
	start --name wall --allow net -Xmx4m Wall filter
	begin_siege 2000
	kjvm send wall leak "$1"
	wait_until has_restarted 1
	end_siege
	has_said wall "is down: out of memory: $2"
}

guest_test_a_leak_ends_in_a_restart()
{
	leak_until_restart heap ''
}

guest_test_a_leak_outside_the_heap_ends_in_a_restart()
{
	leak_until_restart direct 'a filter keeps failing: Cannot reserve'
}

guest_test_a_guard_goes_with_its_namespace()
{
	ip netns add lab
	starter=(ip netns exec lab)
	start --name wall --allow net --restart=no Wall filter
	kjvm send wall exit 3
	wait_until is_in_state wall down
	ip netns delete lab
	starter=()
	kjvm stop wall
	expect_equal "$(kjvm status)" '' 'the list of VMs'
}

run_tests
