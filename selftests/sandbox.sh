#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# What a running VM takes from the kernel, whom that is charged to, and that it all comes back.

# shellcheck source=selftests/frame/lib.sh
. "$(dirname "$0")/frame/lib.sh"

# hold MIB OPTION...: starts a VM that holds that much until release, through ${starter[@]}.
hold()
{
	local mib=$1

	shift
	rm -f input held
	mkfifo input
	"${starter[@]}" kjvm run "$@" -cp "$INPUTS/classes" Holder "$mib" <input >held &
	holder=$!
	exec 3>input
	wait_until test -s held
}

release()
{
	exec 3>&-
	wait "$holder"
}

# Prints the pids of the tasks of that name.
tasks_named()
{
	grep -lxs "$1" /proc/[0-9]*/comm | cut -d/ -f3
}

test_finished_threads_do_not_count_against_the_limits()
{
	run kjvm run -Xmx8m --memory-limit=24m -XX:ThreadLimit=64 -cp "$INPUTS/classes" Relay
	expect_stdout 300
}

test_the_memory_limit_gives_an_out_of_memory_error()
{
	hold 200 -Xmx256m --memory-limit=48m
	expect_equal "$(<held)" "out of memory"
	release
}

guest_test_threads_have_the_starters_limits_nice_value_and_cpus()
{
	local keeper

	make_cgroup
	starter+=(nice -n 7 chrt --idle 0 taskset -c 0)
	hold 1
	keeper=$(tasks_named keeper)
	expect_equal "$(<"/proc/$keeper/cgroup")" "0::/kjvm:${cgroup##*/}/threads" "the cgroup"
	expect_equal "$(cut -d' ' -f19 "/proc/$keeper/stat")" 7 "the nice value"
	[[ $(chrt -p "$keeper") == *SCHED_IDLE* ]]
	grep -qE '^Cpus_allowed_list:\s0$' "/proc/$keeper/status"
	release
	rmdir "$cgroup"
}

guest_test_the_starters_cgroup_pays_for_the_heap()
{
	make_cgroup
	hold 40 -Xmx128m
	expect_equal "$(<held)" holding
	[ "$(sed -n 's/^kernel //p' "$cgroup/memory.stat")" -gt $((40 << 20)) ]
	release
	[ "$(sed -n 's/^kernel //p' "$cgroup/memory.stat")" -lt $((2 << 20)) ]
	rmdir "$cgroup"
}

guest_test_a_full_cgroup_gives_an_out_of_memory_error_and_kills_nobody()
{
	make_cgroup
	echo 64M >"$cgroup/memory.max"
	hold 200 -Xmx256m
	expect_equal "$(<held)" "out of memory"
	release
	grep -qx 'oom_kill 0' "$cgroup/memory.events"
	rmdir "$cgroup"
}

guest_test_unloading_is_refused_while_a_vm_lives_and_leaves_nothing()
{
	hold 1
	run rmmod kjvm
	expect_stderr_has "in use"
	grep -q '\[kjvm\]' /proc/vmallocinfo
	kill -KILL "$holder"
	release || true

	rmmod kjvm
	expect_equal "$(tasks_named keeper)$(tasks_named "kjvm-.*")" "" "what threads are left"
	# A range whose allocator has been unloaded is listed with a bare address.
	expect_equal "$(awk '$3 ~ /^0x/' /proc/vmallocinfo)" "" "what ranges are left"
}

run_tests
