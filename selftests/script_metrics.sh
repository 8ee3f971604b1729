#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# kjvm.Metrics: a script's own figures in the output of kjvm metrics.

# shellcheck source=selftests/frame/lib.sh
. "$(dirname "$0")/frame/lib.sh"
# shellcheck source=selftests/frame/resident.sh
. "$(dirname "$0")/frame/resident.sh"
# shellcheck source=selftests/frame/script_metrics.sh
. "$(dirname "$0")/frame/script_metrics.sh"

test_mistakes_are_refused_where_they_are_made()
{
	run kjvm run Charted mistakes
	expect_status 0
	expect_stdout "true
'two words' cannot name a metric
'kjvm_up' cannot name a metric
'queue_count' cannot name a gauge or a histogram
the label 'vm' is taken
the label 'a' of x has no value
there is already used_total, a counter with the labels [a]
y has the labels [a, b], but got 1 values
a histogram needs 1 to 200 bounds in ascending order, not [2, 1]
a script has at most 1000 metrics"
}

guest_test_metrics_are_shown_also_by_a_vm_that_is_paused_or_stuck_with_a_full_heap()
{
	local expected='depth{} -2
events_total{kind="plain"} 2
level{} 4.5
wait_seconds_bucket{le="0.000001"} 1
wait_seconds_bucket{le="0.0000025"} 1
wait_seconds_bucket{le="+Inf"} 2
wait_seconds_sum{} 3.000001
wait_seconds_count{} 2'

	start --name chart -Xmx8m Charted plain hang
	kjvm call chart event 1000
	kjvm call chart event 3000000000
	wait_until comes_to_have 'level{} 4.5'
	expect_equal "$(<series)" "$expected" 'what the script shows'
	expect_stdout_has $'# HELP events_total Events\n# TYPE events_total counter'

	kjvm pause chart
	scrape
	expect_equal "$(<series)" "$expected" 'what the paused script shows'
	expect_stdout_matches '^kjvm_paused.* 1$'
	kjvm resume chart
	scrape
	expect_equal "$(kjvm logs chart 2>&1 | grep -c 'the gauge broken has no value')" 1 \
		'the number of complaints'

	kjvm call chart hang 2>/dev/null &
	wait_until has_logged chart hanging
	wait_until comes_to_have 'level{} 4.5'
	expect_equal "$(<series)" "$expected" 'what the stuck script shows'
}

run_tests
