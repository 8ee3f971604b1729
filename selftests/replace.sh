#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# Starting and replacing a filter: readiness is never guessed, and no packet or update is lost.
#
# inputs: resident

# shellcheck source=selftests/frame/lib.sh
. "$(dirname "$0")/frame/lib.sh"
# shellcheck source=selftests/frame/resident.sh
. "$(dirname "$0")/frame/resident.sh"

replace=(kjvm start --wait 100 --replace --name wall --allow net)

guest_test_a_filter_that_is_not_ready_does_not_count_as_started()
{
	run kjvm start --wait 3.5 --allow net Wall filter block
	expect_status 1
	expect_stderr_has 'waiting up to 3.5 s for the program to return from main()'
	expect_stderr_has 'not ready after 3.5 s (--wait): it must return from main() or call Script.ready()'
	expect_refusal 'on purpose' kjvm start --allow net Wall 'nap 5500' throw
	expect_equal "$(kjvm status)" '' 'the list of VMs'
}

guest_test_a_failed_upgrade_costs_no_packet_and_opens_nothing()
{
	start --name wall --allow net Wall bomb filter
	begin_siege 2000
	expect_refusal "VM $id stays" "${replace[@]}" --wait 1 Wall filter block
	expect_refusal "VM $id stays" "${replace[@]}" Wall filter throw
	# This one dies while its filter holds the packets back.
	expect_refusal "the new VM has ended, so VM $id stays" "${replace[@]}" Wall fuse bomb filter
	end_siege
	expect_equal "$arrived" "$sent" 'what reached port 80'
	expect_equal "$(kjvm status | awk 'NR > 1 { print $1, $2, $3 }')" "$id wall running"
}

guest_test_a_packet_that_one_old_filter_holds_still_meets_the_next()
{
	local before

	# A packet meets the filter that was attached last first.
	start --name wall --allow net Wall filter slow
	before=$(datagrams_let_through)
	kjvm pause wall
	echo >/dev/udp/127.0.0.1/23
	"${replace[@]}" Wall filter slow
	expect_equal "$(datagrams_let_through)" "$before" 'the count of what passed'
}

has_counted()
{
	kjvm send wall calls
	kjvm logs -n 1 wall | tee /dev/stderr | grep -qx "calls $1"
}

guest_test_each_packet_is_counted_once_across_replacements()
{
	start --name wall --allow net Wall tally filter
	begin_siege 100
	"${replace[@]}" Wall tally filter
	"${replace[@]}" Wall tally filter
	end_siege
	expect_equal "$arrived" "$sent" 'what reached port 80'
	wait_until has_counted "$total"
}

guest_test_changes_during_a_start_are_merged_into_state_of_every_kind()
{
	local old

	start --name kept Kept
	old=$id
	kjvm start --wait 100 --replace --name kept Kept successor >id &
	wait_until has_logged $((old + 1)) reading
	kjvm send kept change
	wait_until has_logged kept changed
	kjvm send $((old + 1)) go
	wait $!
	wait_until describes_itself_as "[105, 1006, 7, 1, [0, 8], 9, true, {3}, 192.0.2.1, true, 10, \
true, 11, [b, c, mine], 2, {x=2}, [one, mine, two], [2, 3], 12, Limit[rate=13], 2, 114]"
	run kjvm logs kept
	expect_stderr ''
}

describes_itself_as()
{
	kjvm send kept describe
	kjvm logs -n 1 kept | tee /dev/stderr | grep -qxF "$1"
}

guest_test_state_that_cannot_be_handed_over_shows_before_the_upgrade()
{
	expect_refusal "'list' cannot be kept: java.io.NotSerializableException: java.lang.Object" \
		kjvm start --wait 100 Wall spoilt
	start --name wall --allow net Wall things tally filter
	run kjvm status wall
	expect_stdout_matches ' host +Wall$'
	kjvm send wall spoil
	wait_until has_logged wall 'spoilt true'
	wait_until shows_spoilt_state

	expect_refusal '--no-state replaces it without' "${replace[@]}" Wall things filter
	wait_until is_open 80
	"${replace[@]}" --no-state Wall things tally calls filter
	has_logged wall 'calls 0'
}

shows_spoilt_state()
{
	kjvm status wall | grep -qF "cannot be handed over: 'things': java.io.NotSerializableException"
}

guest_test_a_filter_is_replaced_only_from_its_own_namespace()
{
	ip netns add lab
	starter=(ip netns exec lab)
	start --name wall --allow net Wall filter
	trap 'ip netns delete lab; stop_residents' EXIT
	expect_refusal "VM $id filters another network namespace" "${replace[@]}" Wall filter
	run kjvm status wall
	expect_stdout_matches ' lab +Wall$'
	run kjvm hooks wall
	expect_stdout_has 'LOCAL_IN in netns lab'
	ip netns exec lab "${replace[@]}" Wall filter
}

run_tests
