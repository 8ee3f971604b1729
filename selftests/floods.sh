#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# A flood of one rule, and a shortage of memory, as the other traffic sees them.
#
# inputs: net

# shellcheck source=selftests/frame/lib.sh
. "$(dirname "$0")/frame/lib.sh"
# shellcheck source=selftests/frame/net.sh
. "$(dirname "$0")/frame/net.sh"

# start_flood KIND RATE
start_flood()
{
	"$INPUTS/bystander" "$@" &
	flooder=$!
}

stop_flood()
{
	kill "$flooder"
	wait "$flooder" || true
}

# expect_others_pass COUNT
expect_others_pass()
{
	expect_equal "$("$INPUTS/bystander" send "$1")" "$1" "the number of other packets that arrived"
}

# start_resident [OPTION...] CLASS [ARGUMENT...]
start_resident()
{
	trap 'end_background_jobs; kjvm stop script' EXIT
	"${starter[@]}" kjvm start --allow net --name script -cp "$INPUTS/classes" "$@" >/dev/null
}

guest_test_printing_does_not_park()
{
	local calls parks

	start_resident -Xms96m -Xmx96m -Xmn64m Flooded log
	start_flood flows 25
	start_flood flows 25
	wait_until counter_is_over calls 100
	calls=$(counter calls) parks=$(counter parks)
	wait_until counter_is_over calls $((calls + 200))
	parks=$(($(counter parks) - parks))
	[ $parks -lt 100 ] || fail "$parks of 200 packets were held"
	kjvm logs script 2>&1 | grep -c '^127.0.0.1, try [0-9]*$'
}

guest_test_a_flood_of_a_rule_that_prints_costs_no_other_packet()
{
	start_resident Flooded print
	start_flood flows 60000
	expect_others_pass 600
}

guest_test_output_that_nobody_reads_holds_up_only_the_rule_that_prints()
{
	mkfifo pipe
	kjvm run --allow net --name script -cp "$INPUTS/classes" Flooded print >pipe &
	exec 3<pipe
	read -r <&3
	start_flood flows 60000
	wait_until counter_is_over lost 0
	expect_others_pass 200
}

guest_test_a_full_queue_and_blocked_carriers_fall_on_the_flood_even_during_collections()
{
	local kind

	for kind in flows senders scan; do
		start_script Flooded block collect
		start_flood $kind 20000
		wait_until counter_is_over lost 0
		expect_others_pass 200
		stop_flood
		stop_script
	done
}

guest_test_a_flood_of_a_rule_that_throws_costs_no_other_packet()
{
	start_script Flooded throw collect
	start_flood senders 60000
	wait_until counter_is_over failures 100
	expect_others_pass 200
}

has_carriers()
{
	[ "$(kjvm jstack script | grep -c '^"Carrier-')" -ge "$1" ]
}

guest_test_carriers_are_started_again_after_a_shortage_of_memory()
{
	make_cgroup
	start_resident Flooded nap
	echo 2M >"$cgroup/memory.max"
	start_flood flows 200
	"$INPUTS/bystander" send 600 >/dev/null &
	sleep 3
	echo max >"$cgroup/memory.max"
	wait $!
	wait_until has_carriers 32
	expect_others_pass 100
}

run_tests
