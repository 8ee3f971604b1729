#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# A script's own metrics: odd texts, the limits, promtool, and a replacement.
#
# inputs: script_metrics

# shellcheck source=selftests/frame/lib.sh
. "$(dirname "$0")/../frame/lib.sh"
# shellcheck source=selftests/frame/resident.sh
. "$(dirname "$0")/../frame/resident.sh"
# shellcheck source=selftests/frame/script_metrics.sh
. "$(dirname "$0")/../frame/script_metrics.sh"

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

test_long_labels_cannot_fill_a_small_heap()
{
	run kjvm run -Xmx8m -cp "$INPUTS/classes" Charted long
	expect_stdout true
	expect_stderr_has 'the metric texts_total has no room for more series'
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
