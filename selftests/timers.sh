#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# What a script has without a grant: timers, the kernel log and the machine's facts; and kjvm hooks.

# shellcheck source=selftests/frame/lib.sh
. "$(dirname "$0")/frame/lib.sh"

test_timers_run_in_order_and_keep_the_vm_alive()
{
	run kjvm run -Dkjvm.handlerMillis=600000 -cp "$INPUTS/classes" Ticks order
	expect_status 0
	expect_stdout $'first\nnot early: true\nthe fifth call outlives its timer'
	expect_stderr "a timer's period must be positive, not PT0S"
}

test_handlers_that_throw_loop_or_fill_the_heap_are_counted_and_logged()
{
	run kjvm run -Dkjvm.handlerMillis=250 -cp "$INPUTS/classes" Ticks failures
	expect_status 0
	expect_stdout "1 true"
	expect_stderr_has "the handler of timer every 1 ms: java.lang.IllegalStateException: on purpose"
	expect_stderr_has "Its failures of the next seconds are only counted"
	expect_stderr_has "it has not returned for 250 ms"
	expect_stderr_has "Ticks.spin(Ticks.java:"

	run kjvm run -Xmx8m -Dkjvm.handlerMillis=600000 -cp "$INPUTS/classes" Ticks greedy
	expect_status 0
	expect_stdout "true false"
	expect_stderr_has "java.lang.OutOfMemoryError: Java heap space"
}

test_a_handler_that_exits_is_not_stopped_while_the_shutdown_hooks_run()
{
	run kjvm run -Dkjvm.handlerMillis=2000 -cp "$INPUTS/classes" Ticks exit
	expect_status 3
	expect_stdout "the hook has finished"
}

test_the_machines_facts_are_those_of_proc_and_need_a_kernel()
{
	run kjvm run -cp "$INPUTS/classes" Ticks facts
	if in_guest; then
		local total cpus uptime

		read -r total cpus uptime <stdout
		expect_equal "$total" "$(awk '/^MemTotal/ { print $2 }' /proc/meminfo)" MemTotal
		expect_equal "$cpus" "$(nproc)" "the number of CPUs"
		[[ $uptime -gt 0 && $uptime -le $(cut -d. -f1 /proc/uptime) ]]
		expect_stdout_has true
		expect_stderr_has "IllegalArgumentException: there is no CPU"
	else
		expect_stderr_has "UnsupportedOperationException: this needs the kernel"
	fi
}

guest_test_hooks_lists_the_counters()
{
	local id

	mkfifo input
	kjvm run -cp "$INPUTS/classes" Ticks listed <input >out &
	exec 3>input
	wait_until test -s out
	id=$(kjvm jps -q)
	run kjvm hooks "$id"
	expect_stdout_matches '^ +ID KIND +CALLS +PARKS +DROPS +FAILURES +LOST +TIME NAME$'
	expect_stdout_matches '^ +1 timer +[1-9][0-9]* +0 +0 +0 +[0-9]+ +[0-9.]+ every 1 ms$'
	expect_stdout_matches '^ +2 timer +0 .* after 3600 s$'
	run kjvm hooks --json "$id"
	[[ $(tr -d ' \n' <stdout) == *'"name":"after3600s","daemon":true,"calls":0,'*'"lost":0}]' ]]
	exec 3>&-
	wait $!

	run kjvm hooks "$id"
	expect_status 1
	expect_stderr_has "there is no VM $id"
	run kjvm hooks
	expect_stderr_has "see 'kjvm hooks --help'"
}

guest_test_the_kernel_log_is_limited_and_cannot_be_forged()
{
	run kjvm run -cp "$INPUTS/classes" Ticks log
	expect_stdout 18
	run dmesg --raw
	expect_stdout_matches '^<3>.*\] kjvm: VM [0-9]+: one\\n<0>forged\\r\\x1b\[2J\\xc3\\xa9 %s%n$'
	expect_stdout_matches '^<4>.*\] kjvm: VM [0-9]+: x{767}$'
	expect_equal "$(grep -c 'flood$' stdout)" 18 "the number of lines"

	chmod 666 /dev/kjvm
	cp -r "$INPUTS/classes" "$TOP/build/kjvm" .
	run setpriv --reuid=65534 --regid=65534 --clear-groups ./kjvm run -cp classes Ticks log
	chmod 600 /dev/kjvm
	expect_stderr_has "SecurityException: the kernel log is for VMs of root"
}

run_tests
