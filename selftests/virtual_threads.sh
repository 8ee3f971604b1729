#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# What virtual threads cost, and what they do at the limits of memory. The programs
# releases/Virtual* check how they behave otherwise.
#
# since: 21

# shellcheck source=selftests/frame/lib.sh
. "$(dirname "$0")/frame/lib.sh"

export CLASSPATH=$INPUTS/classes
two_carriers=-Djdk.virtualThreadScheduler.parallelism=2

# PARKED_THREADS=1000000 gives the manual's figure.
test_a_parked_thread_takes_under_1_kib_and_no_kernel_thread()
{
	local count=${PARKED_THREADS:-10000} bytes threads

	run kjvm run "-Xmx$((count / 700 + 16))m" $two_carriers Crowd measure "$count"
	expect_status 0
	expect_stdout_has "$count finished"
	{ read -r bytes _ && read -r threads _; } <stdout
	note "$bytes bytes each, $threads platform threads"
	[ "$bytes" -lt 1024 ] || fail "each takes $bytes bytes"
	[ "$threads" -lt 20 ] || fail "there were $threads platform threads"
}

test_a_thread_can_yield_with_a_full_stack()
{
	run kjvm run -Xss256k -XX:+VerifyBeforeGC $two_carriers Crowd overflow
	expect_stdout survived
}

test_a_thread_that_cannot_yield_in_a_full_heap_goes_on()
{
	run kjvm run -Xmx8m -XX:+UseSerialGC $two_carriers Crowd exhaust
	expect_stdout $'no room to yield\nwent on'
}

test_only_java_21_pins_a_thread_that_holds_a_monitor()
{
	run kjvm run -Djdk.tracePinnedThreads=short Crowd pin
	expect_status 0
	expect_stderr ''
	if [ "$KJVM_JAVA" = 21 ]; then
		expect_stdout_matches 'Crowd.lambda.*\) <== monitors:1$'
	else
		expect_stdout ''
	fi
}

run_tests
