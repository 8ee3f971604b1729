#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# kjvm.Metrics: a script's own figures in the output of kjvm metrics.

# shellcheck source=selftests/frame/lib.sh
. "$(dirname "$0")/frame/lib.sh"
# shellcheck source=selftests/frame/resident.sh
. "$(dirname "$0")/frame/resident.sh"

# Puts the series of the script chart in the file series, without the labels that name the VM.
scrape()
{
	run kjvm metrics chart
	expect_status 0
	sed -nE '/^(#|kjvm_)/d; s/vm="[0-9]+",name="chart",?//p' stdout >series
}

has_series() { grep -qxF -- "$1" series; }
comes_to_have() { scrape && has_series "$1"; }
sum_of() { awk -v name="$1{" 'index($0, name) == 1 { sum += $NF } END { print sum }' series; }

expect_series()
{
	local line

	for line; do
		has_series "$line" || fail "there is no '$line' in: $(head -n 30 series)"
	done
}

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

guest_test_any_text_and_any_number_of_values_give_bounded_output_that_promtool_accepts()
{
	start --name chart Charted plain hostile
	scrape
	expect_series 'odd_total{a="q\"\\\n} 1",b="null"} 1' 'odd_total{a="�",b="null"} 3' \
		'odd_total{a="😀",b="null"} 1' 'odd_total{a="",b="null"} 1' \
		'many_total{n="999"} 1' 'many_total{n="(other)"} 2000' 'usual_bucket{le="5"} 1'
	expect_equal "$(grep -c ^many_total series)" 1001 'the number of series of many_total'
	expect_equal "$(grep -c ^wide_count series)" 450 'the number of series of wide'
	expect_equal "$(sum_of wide_count)" 1000 'the number of values in wide'
	has_said chart 'the metric many_total has no room for more series'

	start Charted plain
	start Charted rival stay
	run kjvm metrics
	expect_stderr_has "leaving out the histogram depth of VM $id, because it is a gauge in VM"
	expect_equal "$(grep -c '^events_total' stdout)" 2 'the number of series of events_total'
	expect_equal "$(sed -n '/^#/!s/ [^ ]*$//p' stdout | sort | uniq -d)" '' 'what comes twice'
	"$INPUTS/promtool" check metrics <stdout
}

guest_test_a_replacement_loses_no_count()
{
	local sender sent

	start --name chart --allow net Charted plain filter
	kjvm call chart event 2000
	(
		for ((sent = 0; ; sent++)); do
			[ ! -e enough ] || break
			echo >/dev/udp/127.0.0.1/$((1000 + sent % 500))
			sleep 0.01
		done
		echo $sent >sent
	) &
	sender=$!
	wait_until sh -c 'kjvm metrics chart | grep -q ^packets_total'
	start --name chart --replace --allow net Charted plain filter
	touch enough
	wait $sender
	kjvm call chart event 2000
	wait_until has_counted "$(<sent)"
	expect_series 'events_total{kind="plain"} 2' 'depth{} -2' 'wait_seconds_count{} 2'

	start --name chart --replace --no-state --allow net Charted plain filter
	scrape
	expect_series 'events_total{kind="plain"} 0'
}

has_counted()
{
	scrape && [ "$(sum_of packets_total)" = "$1" ]
}

run_tests
