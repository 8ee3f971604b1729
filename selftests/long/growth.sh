#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# Ten times as large a class takes about ten times the work to load, verify and run. This starts on
# the host, and runs the benchmark in a guest whose clock counts instructions.
#
# builds: build/bench/.built

# shellcheck source=selftests/frame/lib.sh
. "$(dirname "$0")/../frame/lib.sh"

time_limit=1000

test_ten_times_the_input_takes_at_most_twelve_times_the_instructions()
{
	local rows=('try blocks' 'verifying loads' 'such classes' signatures superclasses)
	local row column thousandths

	run "$TOP/scripts/guest" --count --timeout 0 -- \
		kjvm run -Xbatch -Xms256m -Xmx256m -Xss32m -Dcounting=true -cp "$TOP/build/bench" \
		Scaling "${rows[@]}"
	expect_status 0
	expect_equal "$(grep -c $'\tratio\t' stdout)" ${#rows[@]} 'the number of rows'
	while IFS=$'\t' read -r row column thousandths; do
		[ "$column" = ratio ] || continue
		note "$row: $thousandths thousandths"
		((thousandths <= 12000)) || fail "$row: the ratio is over 12"
	done <stdout
}

run_tests
