#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# The tools of "kjvm tool" must agree with bpftrace, which watches the same workload at the same
# time. bpftrace is slow to start, so one runs through all cases.
#
# inputs: tracing
# packages: bpftrace
# shellcheck disable=SC2016

# shellcheck source=selftests/frame/lib.sh
. "$(dirname "$0")/../frame/lib.sh"
# shellcheck source=selftests/frame/tracing.sh
. "$TOP/selftests/frame/tracing.sh"

peer_log=$(mktemp)

# mark NAME: puts a line into bpftrace's output, after all that has happened so far.
mark()
{
	wait_until has_mark "$1-$BASHPID"
}

has_mark()
{
	cd "/mark/$1" 2>/dev/null || grep -qx "mark /mark/$1" "$peer_log"
}

# beside ARGUMENT...: like tool.
beside()
{
	workload none
	tool "$@"
	mark begin
}

# end_beside KIND: like end_tool. The lines that bpftrace has printed of that kind go to "theirs".
end_beside()
{
	mark end
	end_tool
	sed -n "\|^mark /mark/begin-$BASHPID\$|,\$ s/^$1 //p" "$peer_log" >theirs
	[ -s theirs ] || fail "bpftrace saw nothing"
}

# expect_same AWK-PROGRAM: what it makes of the tool's output must be bpftrace's lines.
expect_same()
{
	diff <(awk "$1" stdout | sort) <(sort theirs)
}

# expect_near OURS THEIRS PERCENT
expect_near()
{
	note "kjvm: $1, bpftrace: $2"
	(($1 * 100 >= $2 * (100 - $3) && $1 * 100 <= $2 * (100 + $3))) || fail "$1 is far from $2"
}

guest_test_execsnoop()
{
	beside execsnoop
	for word in one two three; do
		bin/subject none "$word"
	done
	end_beside exec
	expect_same '$1 == "subject" { print $2, $3, $5, $7 }'
}

guest_test_opensnoop()
{
	beside opensnoop
	bin/subject files
	end_beside open
	expect_same '$2 == "subject" { print $1, $3, $4 }'
}

guest_test_tcpconnect()
{
	beside tcpconnect
	bin/subject tcp
	end_beside connect
	expect_same 'NR > 1 { print $1, $4, $5 }'
}

guest_test_tcplife()
{
	beside tcplife
	bin/subject tcp
	end_beside close
	expect_same 'NR > 1 { print $6, $7, $8 }'
}

guest_test_biolatency()
{
	local device

	modprobe -q loop || skip "this kernel has no loop devices"
	truncate -s 4M disk
	device=$(losetup --find --show disk)
	beside biolatency
	dd if="$device" of=/dev/null iflag=direct bs=4k count=200 status=none
	end_beside request
	losetup -d "$device"
	expect_stdout_has "device 7:${device#/dev/loop}, $(wc -l <theirs) requests"
}

guest_test_funccount()
{
	beside funccount '*_sys_fs[y]nc'
	bin/subject keys 345
	end_beside fsync
	expect_stdout_matches "^ +$(wc -l <theirs) __(x64|arm64)_sys_fsync$"
}

guest_test_syscount()
{
	beside syscount -P
	bin/subject keys 543
	end_beside fsync
	expect_stdout_matches "^ +$(wc -l <theirs) fsync $(uniq theirs) subject$"
}

guest_test_profile()
{
	beside profile
	bin/subject burn &
	wait_until has_used_two_seconds $!
	kill $!
	end_beside sample
	expect_near "$(awk '/^subject;/ { n += $NF } END { print n + 0 }' stdout)" \
		"$(wc -l <theirs)" 30
}

guest_test_a_probe_warns_that_a_bpf_program_may_hide_its_tracepoint()
{
	show "tracepoint sched:sched_process_fork; count"
	workload exits 3
	unwatch
	expect_stderr "kjvm: tracepoint sched:sched_process_fork: a BPF program is attached there too, \
and may hide events"
}

BPFTRACE_PERF_RB_PAGES=1024 bpftrace -q --no-warnings -B line \
	"$TOP/selftests/inputs/tracing/peer.bt" >"$peer_log" &
trap end_background_jobs EXIT
until grep -qx ready "$peer_log" || ! kill -0 $!; do
	sleep 2
done
(run_tests)
