#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# How virtual threads get along with resident VMs, the tools, hooks and file grants.
#
# inputs: virtual_threads
# since: 21

# shellcheck source=selftests/frame/lib.sh
. "$(dirname "$0")/../frame/lib.sh"
# shellcheck source=selftests/frame/resident.sh
. "$(dirname "$0")/../frame/resident.sh"

time_limit=300

progress_of()
{
	kjvm logs "$1" | grep -c progress || true
}

has_progressed_past()
{
	[ "$(progress_of "$1")" -gt "$2" ]
}

guest_test_a_vm_with_busy_threads_is_paused_dumped_and_killed()
{
	local seen

	start Crowd bustle
	wait_until has_logged "$id" progress
	kjvm pause "$id"
	run kjvm jstack "$id"
	expect_stdout_has '"ForkJoinPool-1-worker-1"'
	run kjvm jmap -histo:live "$id"
	expect_stdout_matches '^ *[0-9]+: +100 +[0-9]+  Crowd.Treasure$'
	kjvm jmap -dump:live,format=b,file=heap.hprof "$id" >/dev/null
	# A pointer into the kernel's direct map or vmalloc area, as a frozen frame would store it.
	expect_equal "$(LC_ALL=C grep -caP '(?s)\xff.{5}[\x80-\xe9]\xff\xff\xff.{5}[\x80-\xe9]\xff\xff' \
		heap.hprof || true)" 0 'the number of lines with kernel addresses'
	seen=$(progress_of "$id")
	kjvm resume "$id"
	wait_until has_progressed_past "$id" "$seen"
	kjvm stop --wait 0 "$id"
}

has_written()
{
	[ "$(cat "$1" 2>/dev/null)" = 'virtual: true' ]
}

guest_test_handlers_start_threads_that_write_granted_files()
{
	local port

	mkdir out
	start --allow net,trace --allow-write "$PWD/out" Spawner "$PWD/out"
	wait_until has_logged "$id" ready
	for port in {9000..9019}; do
		expect_closed "$port"
	done
	: </dev/zero
	for port in {9000..9019}; do
		wait_until has_written "out/port$port"
	done
	wait_until has_written out/opened
	expect_equal "$(kjvm logs "$id" 2>&1)" ready 'the log'
}

run_tests
