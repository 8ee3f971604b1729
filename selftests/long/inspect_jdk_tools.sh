#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# The JDK's own jcmd and jmap on the pid of a launcher, and the rules of the attach socket.
#
# inputs: inspect

# shellcheck source=selftests/frame/lib.sh
. "$(dirname "$0")/../frame/lib.sh"
# shellcheck source=selftests/frame/inspection.sh
. "$(dirname "$0")/../frame/inspection.sh"

quick_tool=("${quick_java[@]/#/-J}")
attach=$TOP/selftests/frame/attach

test_the_jdks_jmap_counts_and_dumps()
{
	start_subject 'threads plant'
	ask jmap "${quick_tool[@]}" -histo:live "$launcher"
	expect_histogram 0
	ask jmap "${quick_tool[@]}" -dump:live,format=b,file=heap.hprof "$launcher"
	expect_stdout_has 'Heap dump file created ['
	ask jmap "${quick_tool[@]}" -dump:live,gz=1,file=small.gz "$launcher"
	end_subject
	expect_dump heap.hprof live
	expect_compressed small.gz
	expect_dump small.hprof live
}

guest_test_the_jdks_jcmd_reaches_a_resident_vm_through_attach()
{
	local vm

	vm=$(kjvm start -XX:NativeMemoryTracking=summary -cp "$INPUTS/classes" Subject threads)
	kjvm attach "$vm" >said &
	wait_until grep -q ready said
	printf '%s\n' 'VM.native_memory summary scale=MB' 'Thread.print -l' VM.command_line >commands
	ask jcmd "${quick_tool[@]}" $! -f commands
	expect_stdout_matches '^- +Java Heap \(reserved=64MB, '
	expect_thread_dump
	expect_adjacent 'java_command: Subject threads'
	kill $!
	wait $!
	[ ! -e "/tmp/.java_pid$!" ]
	kjvm stop "$vm"
}

guest_test_a_resident_vm_is_dumped_only_while_something_is_attached()
{
	local vm options=(-Xmx16m -XX:+HeapDumpOnOutOfMemoryError -XX:HeapDumpPath=heap.hprof)

	run kjvm start "${options[@]}" -cp "$INPUTS/classes" Subject
	expect_stderr_has "only while 'kjvm attach' runs"
	vm=$(<stdout)
	kjvm send "$vm" overflow
	run kjvm logs -f "$vm"
	expect_stdout_has 'Unable to dump the heap: no launcher is attached'
	[ ! -e heap.hprof ]

	run kjvm start "${options[@]}" -cp "$INPUTS/classes" Subject
	run kjvm attach "$(<stdout)" <<<overflow
	expect_stdout_has "Heap dump file created [$(stat -c %s heap.hprof) bytes"
	for vm in $(kjvm jps -q); do kjvm stop "$vm"; done
}

guest_test_the_socket_refuses_bad_requests_and_other_users()
{
	start_subject '' -Xrs
	run "$attach" "$launcher" 1 printflag MaxHeapSize
	expect_stdout $'0\n-XX:MaxHeapSize=67108864'
	run "$attach" "$launcher" 2 threaddump
	expect_stdout 101
	run "$attach" "$launcher" 1 load instrument
	expect_adjacent -1 '.*loads no agents.*'
	run "$attach" "$launcher" 1 jcmd "$(printf '%20000s' '')"
	expect_stdout ''

	chmod 666 "/tmp/.java_pid$launcher"
	run setpriv --reuid=65534 --regid=65534 --clear-groups perl - "$launcher" 1 properties <"$attach"
	expect_status 0
	expect_stdout ''
	run "$attach" "$launcher" 1 properties
	expect_stdout_has 'java.vm.name='
}

test_attaching_can_be_turned_off()
{
	start_subject '' -XX:+DisableAttachMechanism
	touch ".attach_pid$launcher"
	kill -QUIT "$launcher"
	wait_until grep -q '^Full thread dump' said
	[ ! -e "/tmp/.java_pid$launcher" ]
}

run_tests
