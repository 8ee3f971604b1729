#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# The tools of "kjvm tool", each against a known workload.
#
# inputs: tracing

# shellcheck source=selftests/frame/lib.sh
. "$(dirname "$0")/../frame/lib.sh"
# shellcheck source=selftests/frame/tracing.sh
. "$TOP/selftests/frame/tracing.sh"

guest_test_execsnoop_shows_arguments_and_parents()
{
	tool execsnoop -x
	/bin/true one 'two words' $'new\nline' &
	wait $!
	perl -e 'exec "/absent", "x"' || true
	end_tool
	expect_stdout_matches "^true +$! +$BASHPID +0 /bin/true one two words new\\\\x0aline$"
	expect_stdout_matches '^perl +[0-9]+ +[0-9]+ +-2 /absent x$'
}

guest_test_opensnoop_shows_every_open_that_matches()
{
	tool opensnoop "/[ad'][be]*"
	perl -e 'open F, "/dev/full" for 1 .. 3000; open F, "/absent\e"; open F, "/etc/group"'
	wait_until grep -q /absent stdout
	end_tool
	expect_equal "$(grep -cE '^[0-9]+ +perl +[0-9] /dev/full$' stdout)" 3000 "the number of lines"
	expect_stdout_matches ' -2 /absent\\x1b$'
	! grep -q group stdout || fail "the pattern let all through"
}

guest_test_tcpconnect_shows_both_families()
{
	tool tcpconnect
	workload tcp
	end_tool
	expect_stdout_matches '^[0-9]+ +subject +127.0.0.1 +127.0.0.2 +4242$'
	expect_stdout_matches '^[0-9]+ +subject +::1 +::1 +4242$'
	expect_equal "$(wc -l <stdout)" 3 "the number of lines"
}

guest_test_tcplife_shows_both_ends_with_their_traffic()
{
	tool tcplife
	workload tcp
	end_tool
	expect_stdout_matches '^[0-9]+ +subject +127.0.0.1 +[0-9]+ +127.0.0.2 +4242 +100[0-2] +[01] '
	expect_stdout_matches '^[0-9]+ +subject +::1 +4242 +::1 +[0-9]+ +[01] +100[01] +[0-9]+$'
}

guest_test_runqlat_shows_threads_that_share_a_cpu()
{
	local first

	tool runqlat
	writes 200000 taskset -c 0 &
	first=$!
	writes 200000 taskset -c 0
	wait $first
	end_tool
	# Each waits for the other's time slice, which is some milliseconds.
	(($(awk '/^\[[0-9]+K, / { n += $3 } END { print n + 0 }' stdout) >= 10)) || fail "few waits"
}

guest_test_biolatency_counts_each_request()
{
	local device

	modprobe -q loop || skip "this kernel has no loop devices"
	truncate -s 4M disk
	device=$(losetup --find --show disk)
	tool biolatency
	dd if="$device" of=/dev/null iflag=direct bs=4k count=200 status=none
	end_tool
	losetup -d "$device"
	expect_stdout_has "device 7:${device#/dev/loop}, 200 requests"
}

guest_test_offcputime_adds_up_sleeps()
{
	tool offcputime
	workload naps 20
	end_tool
	(($(awk '/^subject;.*nanosleep.*schedule/ { n += $NF } END { print n + 0 }' stdout) >= 500000)) ||
		fail "too little sleep"
}

guest_test_funccount_counts_each_function()
{
	tool funccount '*_sys_fs[y]nc'
	workload keys 1234
	end_tool
	expect_stdout_matches '^ +1234 __(x64|arm64)_sys_fsync$'
}

guest_test_syscount_counts_by_process()
{
	tool syscount -P
	workload keys 4321
	end_tool
	expect_stdout_matches '^ +4321 fsync [0-9]+ subject$'
	run kjvm tool syscount 1
	expect_status 0
}

guest_test_profile_finds_the_busy_function()
{
	workload none
	tool profile
	bin/subject burn &
	wait_until has_used_two_seconds $!
	end_tool
	expect_stdout_matches '^subject;.*main;burn;spin [0-9]{2,}$'
}

guest_test_wrong_arguments_get_the_tools_usage()
{
	run kjvm tool runqlat soon
	expect_stderr_has "'soon' does not fit: runqlat [SECONDS]"
	run kjvm tool syscount -p
	expect_stderr_has "'-p' does not fit: syscount [-P] [SECONDS]"
	run kjvm tool tcplife 5
	expect_stderr_has "'5' does not fit: tcplife"
	run kjvm tool funccount
	expect_stderr_has "a pattern is missing in: funccount PATTERN [SECONDS]"
	run kjvm tool funccount 'nothing_*' 1
	expect_status 1
	expect_stderr_has "the kernel has no function 'nothing_*'"
}

run_tests
