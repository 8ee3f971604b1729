#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# jmap, jstack and jcmd, kjvm's and the JDK's, on a program whose objects and threads are known.
#
# packages: jq

# shellcheck source=selftests/frame/lib.sh
. "$(dirname "$0")/frame/lib.sh"
# shellcheck source=selftests/frame/inspection.sh
. "$(dirname "$0")/frame/inspection.sh"

as_nobody=(setpriv --reuid=65534 --regid=65534 --clear-groups)

# expect_no_kernel_address FILE: the high half of none of the module's, in either byte order.
expect_no_kernel_address()
{
	local knob=/proc/sys/kernel/kptr_restrict restriction pattern

	restriction=$(<$knob)
	echo 1 >$knob
	pattern=$(sed -nE 's/^0x(ff)(ff)(..)(..).*\[kjvm\].*/\\x\1\\x\2\\x\3\\x\4|\\x\4\\x\3\\x\2\\x\1/p' \
		/proc/vmallocinfo | grep -v 'xff.xff.xff' | sort -u | paste -sd'|')
	echo "$restriction" >$knob
	expect_equal "$(LC_ALL=C grep -caP "${pattern:?}" "$1" || true)" 0 "the lines with an address"
}

guest_test_objects_are_counted_and_dumped()
{
	start_subject 'threads plant litter' -Xms32m -verbose:gc -Xloggc:log
	ask kjvm jmap -histo "$vm"
	expect_histogram 500
	expect_equal "$(grep -c Initiated log || true)" 0 "the collections for -histo"
	ask kjvm jmap -histo:live "$vm"
	expect_histogram 0
	wait_until grep -q 'Full GC (Heap Inspection Initiated GC)' log
	ask kjvm jcmd --json "$vm" GC.class_histogram -all
	expect_json '.classes[] | select(.name | endswith("Leaked")) | [.instances, .bytes]' '[1000,56000]'

	ask kjvm jmap -finalizerinfo "$vm"
	expect_adjacent '#instances  class name' '-+' '         7  Subject.Doomed'
	ask kjvm jmap -clstats "$vm"
	expect_adjacent '(0x[0-9a-f]{16}  ){3}     1 +[1-9][0-9]+ +[1-9][0-9]+  Subject.Loader'
	ask kjvm jmap -heap "$vm"
	expect_adjacent '   MaxHeapSize              = 67108864 \(64.0MB\)'
	expect_adjacent 'PS Old Generation' '   capacity = [0-9]{8} .*' '   used     = [1-9][0-9]{6} .*'

	ask kjvm jmap -dump:live,format=b,file=heap.hprof "$vm"
	expect_adjacent 'Dumping heap to heap.hprof ...' \
		"Heap dump file created \\[$(stat -c %s heap.hprof) bytes in [0-9.]+ secs\\]"
	expect_equal "$(stat -c %a heap.hprof)" 600 "the dump's mode"
	expect_no_kernel_address heap.hprof

	ask kjvm jcmd "$vm" GC.heap_dump -gz=2 second.gz
	expect_stdout_has "Heap dump file created [$(stat -c %s second.gz) bytes"
	ask kjvm jmap -dump:live,gz=1,file=first.gz "$vm"
	end_subject
	expect_compressed second.gz
	expect_compressed first.gz
	# The ninth byte of gzip's header marks the fastest level.
	expect_equal "$(od -An -tu1 -j8 -N1 first.gz) $(od -An -tu1 -j8 -N1 second.gz)" '   4    0' \
		'the marks of the levels'
	expect_dump first.hprof
}

has_latecomer()
{
	ask kjvm jstack -l "$vm"
	grep -q 'waiting on the Class initialization monitor for Subject.SlowStart' stdout
}

guest_test_threads_are_shown_with_their_locks_deadlocks_and_pids()
{
	local nid

	start_subject threads
	wait_until has_latecomer
	expect_thread_dump
	nid=$(sed -n 's/^"holder" .* nid=\(0x[0-9a-f]*\) .*/\1/p' stdout)
	expect_equal "$(<"/proc/$((nid))/comm")" holder "the task that nid names"

	ask kjvm jstack --json -l "$vm"
	# shellcheck disable=SC2016
	expect_json '(.threads | INDEX(.id)) as $all | [
		(.deadlocks | map(map($all[tostring].name))),
		($all[] | select(.name == "relocker") | $all[.waiting.owner | tostring].name),
		($all[] | select(.name == "waiter") | [.frames[].locks[].held]),
		($all[] | select(.synchronizers != []) | .name),
		($all[] | .name | select(startswith("odd")))]' \
		'[[["left","right"],["parker","locker"]],"notifier",[false],"locker","odd\u001b[2J\n\"é😀�"]'
}

guest_test_jcmd_tells_how_the_vm_is_set_up_even_while_it_is_paused()
{
	start_subject plant -Xmx32m -XX:+DisableExplicitGC -XX:-DisableExplicitGC -Dgiven=1 \
		-verbose:gc -Xloggc:log
	kjvm pause "$vm"
	echo nothing >&3
	printf '%s\r\n' VM.version VM.uptime VM.flags VM.command_line VM.system_properties '# no' \
		GC.run GC.heap_info 'help VM.flags' Thread.print 'GC.heap_dump "a dump"' >commands
	ask kjvm jcmd Subj -f commands
	expect_adjacent "$vm:" 'kjvm 64-Bit Kernel VM version [0-9.]+' 'JDK 17[0-9.]*' '[0-9]+\.[0-9]{3} s'
	expect_stdout_matches '-XX:-DisableExplicitGC .*-XX:MaxHeapSize=33554432 '
	expect_adjacent 'jvm_args: -Xmx32m .* -Dgiven=1 ' 'java_command: Subject plant' \
		"java_class_path \\(initial\\): $INPUTS/classes"
	expect_adjacent 'given=1'
	expect_stdout_has 'set\ later=a\=b\n\u00E9'
	expect_stdout_matches '^ ParOldGen +total [0-9]+K, used [1-9][0-9]{3}K '
	expect_adjacent 'Syntax : VM.flags \[options\]'
	expect_stdout_matches '^"main" #1 prio=5 '
	[ -s "a dump" ]
	wait_until grep -q 'Full GC (Diagnostic Command)' log
	expect_equal "$(<said)" ready "what the paused program said"
	kjvm resume "$vm"
	wait_until grep -q 'done nothing' said
	ask kjvm jcmd
	expect_adjacent "$vm Subject plant"
}

guest_test_native_memory_tracking_agrees_with_the_cgroup()
{
	make_cgroup
	start_subject '' -Xmx128m -XX:NativeMemoryTracking=summary
	expect_cgroup_agrees .committed
	expect_failure 'No baseline' kjvm jcmd "$vm" VM.native_memory summary.diff
	ask kjvm jcmd "$vm" VM.native_memory baseline
	order direct
	order grow
	expect_cgroup_agrees .committed
	ask kjvm jcmd "$vm" VM.native_memory summary.diff scale=MB
	expect_adjacent '-                     Other \(reserved=8MB \+8MB, committed=8MB \+8MB\)'
	expect_stdout_matches '^-                 Java Heap \(reserved=128MB, committed=[0-9]+MB \+[0-9]{2,3}MB\)'
	ask kjvm jcmd "$vm" VM.native_memory summary
	expect_equal "$(sed -n 's/^- *\(.*\) (reserved=.*/\1/p' stdout | paste -sd,)" \
		'Java Heap,Class,Thread,Code,GC,Compiler,Internal,Other,Symbol,Native Memory Tracking,Arena Chunk' \
		"the categories"
	end_subject
	rmdir "$cgroup"
}

guest_test_bad_input_is_named_and_leaves_no_partial_dump()
{
	start_subject flood -XX:ThreadLimit=16
	ask kjvm jstack "$vm"
	expect_failure 'there is no VM 99999' kjvm jmap -dump:file=dump 99999
	expect_failure "no VM has the name or the main class 'Absent'" kjvm jcmd Absent VM.uptime
	expect_failure "Unknown diagnostic command 'GC.walk'" kjvm jcmd "$vm" GC.walk
	expect_failure "Unknown argument '-x'" kjvm jcmd "$vm" Thread.print -x
	expect_failure "invalid option 'dead'" kjvm jmap -histo:dead "$vm"
	expect_failure 'out of range (1-9): 0' kjvm jmap -dump:gz=0,file=dump "$vm"
	expect_failure 'out of range (1-9): 10' kjvm jcmd "$vm" GC.heap_dump -gz=10 dump
	expect_failure '-XX:NativeMemoryTracking=summary' kjvm jcmd "$vm" VM.native_memory
	run kjvm jstack -e -F "$vm"
	expect_status 0
	expect_stderr_has 'ignoring -e'
	expect_stderr_has 'ignoring -F'
	run kjvm jcmd "$vm" GC.class_histogram -all -parallel=4
	expect_status 0
	expect_stderr_has 'ignoring parallel=4'
	chmod 666 /dev/kjvm
	run "${as_nobody[@]}" "$(command -v kjvm)" jstack "$vm"
	chmod 600 /dev/kjvm
	expect_stderr_has "VM $vm belongs to another user"

	echo precious >old
	expect_failure 'Unable to create old: File exists' kjvm jmap -dump:file=old "$vm"
	expect_failure 'there is no VM 99999' kjvm jmap -histo:file=old 99999
	ln -s old link
	expect_failure 'it is a symbolic link' kjvm jcmd "$vm" GC.heap_dump -overwrite link
	expect_equal "$(<old)" precious "the file"
	ask kjvm jcmd "$vm" GC.heap_dump -overwrite old
	expect_equal "$(head -c 18 old)" 'JAVA PROFILE 1.0.2' "the file"
	mkdir small
	mount -t tmpfs -o size=256k none small
	expect_failure 'Unable to write small/dump: No space left' kjvm jmap -dump:file=small/dump "$vm"
	expect_equal "$(ls -A small)" '' "what is left"
	head -c 252k /dev/zero >small/filler
	expect_failure 'Unable to write small/dump: No space left' \
		kjvm jmap -dump:gz=1,file=small/dump "$vm"
	expect_failure 'Unable to write small/table: No space left' \
		kjvm jmap -histo:file=small/table "$vm"
	expect_equal "$(ls -A small)" filler "what is left"
	umount small
	[ ! -e dump ]
}

# stall_dump OPTION...: a dump, in $dumper, has begun, and nobody takes the rest from descriptor 4.
stall_dump()
{
	exec 4<>pipe
	kjvm jcmd "$@" "$vm" GC.heap_dump -all -overwrite pipe >stdout 2>stderr 3>&- 4>&- &
	dumper=$!
	head -c 1 <&4 >/dev/null
}

# expect_dump_fails TEXT: once it can go on.
expect_dump_fails()
{
	cat pipe >/dev/null 4>&- &
	status=0
	wait "$dumper" || status=$?
	exec 4>&-
	wait $!
	expect_status 1
	expect_stderr_has "$1"
}

guest_test_a_slow_or_dead_reader_lets_the_vm_go_on_and_its_end_is_told()
{
	start_subject grow -Xmx128m
	mkfifo pipe
	stall_dump --patience 0.5
	order after-slow
	expect_dump_fails "VM $vm waited 0.500 s for its report to be read, and went on"

	stall_dump --patience 600
	kill -KILL "$dumper"
	order after-dead
	exec 4>&-

	run script -qec "kjvm jmap -dump:file=shown $vm" /dev/null
	expect_stdout_matches '\[#* *\] +[0-9]+% +[0-9.]+ MiB.*Heap dump file created'

	stall_dump --patience 600
	kill -KILL "$launcher"
	wait "$launcher" || true
	expect_dump_fails "VM $vm ended while it was being inspected"
}

test_running_out_of_memory_dumps_the_heap_before_the_error_is_thrown()
{
	mkdir dumps
	run kjvm run -Xmx16m -XX:+HeapDumpOnOutOfMemoryError -XX:HeapDumpPath=dumps \
		-cp "$INPUTS/classes" Subject threads plant overflow
	expect_status 1
	expect_adjacent 'java.lang.OutOfMemoryError: Java heap space' \
		'Dumping heap to dumps/java_pid[0-9]+.hprof ...' \
		"Heap dump file created \\[$(stat -c %s dumps/*) bytes in [0-9.]+ secs\\]"
	expect_stderr_has 'Exception in thread "main" java.lang.OutOfMemoryError: Java heap space'
	in_guest || expect_dump dumps/*.hprof
}

test_the_jdks_jstack_attaches_and_sigquit_prints_the_threads()
{
	start_subject threads
	kill -QUIT "$launcher"
	wait_until grep -q '^ Metaspace' said
	grep -q '^Found 2 deadlocks' said
	[ ! -e "/tmp/.java_pid$launcher" ]

	ask jstack "${quick_java[@]/#/-J}" -l "$launcher"
	expect_thread_dump
	expect_equal "$(stat -c %a "/tmp/.java_pid$launcher")" 600 "the socket's mode"
	end_subject
	[ ! -e "/tmp/.java_pid$launcher" ]
}

run_tests
