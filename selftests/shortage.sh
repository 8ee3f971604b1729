#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# A VM recovers from each kind of shortage of memory, and says which limit was in the way.

# shellcheck source=selftests/frame/lib.sh
. "$(dirname "$0")/frame/lib.sh"
# shellcheck source=selftests/frame/resident.sh
. "$(dirname "$0")/frame/resident.sh"

export CLASSPATH=$INPUTS/classes
parameters=/sys/module/kjvm/parameters
plenty=(-Xmx16m -XX:MaxDirectMemorySize=4g --memory-limit 4g)

test_the_heap_gives_back_its_room_under_every_collector()
{
	local collector

	for collector in Serial Parallel ConcMarkSweep G1; do
		run kjvm run -XX:+Use${collector}GC -Xmx64m --memory-limit 20m Needy heap
		expect_stdout $'Java heap space: --memory-limit is reached\nwent on with 8 MiB'
	done
}

test_dead_classes_make_room_in_metaspace()
{
	run kjvm run -XX:MaxMetaspaceSize=3m Needy metaspace
	expect_stdout 'went on after Metaspace'
}

test_cleaners_make_room_for_zip_streams_and_direct_buffers()
{
	run kjvm run -Xmx8m -XX:MaxDirectMemorySize=1g --memory-limit 20m Needy garbage 40
	expect_stdout 'done'
}

test_an_empty_heap_makes_room_for_stacks_and_threads()
{
	run kjvm run -Xmx64m -Xss8m --memory-limit 12m Needy stack
	expect_stdout $'50000\nstarted'
}

test_a_library_class_survives_a_full_heap_or_stack_in_its_initialiser()
{
	run kjvm run -Xmx2m Needy library
	expect_stdout 'true  1.50 2021-02-28'
	run kjvm run -Xss256k Needy overflow
	expect_stdout ' 1.50 2021-02-28'
}

guest_test_a_resident_vm_keeps_its_class_path_through_a_full_heap()
{
	cp -r "$CLASSPATH" first
	mkdir second
	mv first/*Late.class second
	start -Xmx2m -cp first:second Needy late
	wait_until has_logged "$id" "Needy\$Late"
}

test_the_services_outlive_a_full_metaspace()
{
	run kjvm run -XX:MaxMetaspaceSize=3m Needy services
	expect_stdout true
}

test_input_waits_while_the_heap_is_full()
{
	printf 'fill\n%012000d\r\n\nlast' 0 >lines
	run kjvm run -Xmx2m Needy input <lines
	expect_stdout $'12000\n0\n4'
}

guest_test_send_fails_once_the_reader_has_died()
{
	start Needy closed
	kjvm send "$id" close
	wait_until has_logged "$id" 'Caused by: java.io.IOException: Stream closed'
	expect_refusal 'the thread that read the input' kjvm send "$id" more
}

test_exit_on_out_of_memory_error_ends_the_vm()
{
	run kjvm run -Xmx4m -XX:+ExitOnOutOfMemoryError Needy heap
	expect_status 3
	expect_stdout 'Terminating due to java.lang.OutOfMemoryError: Java heap space'
	run kjvm run -XX:MaxMetaspaceSize=3m -XX:+ExitOnOutOfMemoryError Needy metaspace
	expect_status 3
	expect_stdout 'Terminating due to java.lang.OutOfMemoryError: Metaspace'
}

test_a_refusal_names_the_vms_own_limit()
{
	run kjvm run -XX:ThreadLimit=16 Needy threads
	expect_stdout 'unable to create native thread: -XX:ThreadLimit is reached'
	run kjvm run -Xmx2m --memory-limit 6m Needy threads
	expect_stdout 'unable to create native thread: --memory-limit is reached'
	run kjvm run -Xmx4m -XX:MaxDirectMemorySize=1g --memory-limit 16m Needy direct
	expect_stdout 'Out of kernel memory: --memory-limit is reached'
}

test_a_vm_that_direct_buffers_have_filled_can_still_print()
{
	run kjvm run -Xmx4m -XX:MaxDirectMemorySize=1g --memory-limit 16m Needy brim
	expect_status 0
	expect_stderr full
}

guest_test_a_vm_recovers_at_its_cgroups_limit_and_names_it()
{
	make_cgroup
	echo 24M >"$cgroup/memory.max"
	run "${starter[@]}" kjvm run "${plenty[@]}" Needy garbage 40
	expect_stdout 'done'
	run "${starter[@]}" kjvm run -Xmx64m Needy heap
	expect_stdout $'Java heap space: the cgroup\'s memory.max is reached\nwent on with 8 MiB'
	run "${starter[@]}" kjvm run "${plenty[@]}" Needy direct
	expect_stdout "Out of kernel memory: the cgroup's memory.max is reached"
}

# The limit is on the cgroup above the VM's, and the file's pages are cache that can be reclaimed.
guest_test_a_vm_takes_its_cgroups_cache_but_leaves_room_for_the_neighbours()
{
	local slice

	make_cgroup
	slice=$cgroup
	echo 32M >"$slice/memory.max"
	echo +memory >"$slice/cgroup.subtree_control"
	mkdir "$slice/vm" "$slice/neighbour"
	starter[-1]=$slice/neighbour
	dd if="$INPUTS/sparse" iflag=nocache count=0 status=none
	"${starter[@]}" cat "$INPUTS/sparse" >/dev/null
	(($(<"$slice/memory.current") > 28 << 20)) || fail "the cache has not filled the cgroup"

	mkfifo input
	starter[-1]=$slice/vm
	"${starter[@]}" kjvm run "${plenty[@]}" Needy brim <>input 2>full &
	wait_until test -s full
	expect_equal "$(<full)" full "the VM's report"
	(($(<"$slice/vm/memory.current") > 24 << 20)) || fail "the VM has not got the cache's memory"
	starter[-1]=$slice/neighbour
	run "${starter[@]}" dd if=/dev/zero of=/dev/null bs=512K count=1
	expect_status 0
	expect_equal "$(grep '^oom_kill ' "$slice/memory.events")" 'oom_kill 0' 'the count of kills'
	echo >input
	wait $!
}

guest_test_a_vm_recovers_at_the_modules_limits_and_names_them()
{
	echo 24 >$parameters/max_memory_mb
	run kjvm run "${plenty[@]}" Needy garbage 40
	expect_stdout 'done'
	run kjvm run "${plenty[@]}" Needy direct
	expect_stdout "Out of kernel memory: the module's max_memory_mb is reached"
	echo 24 >$parameters/max_threads
	run kjvm run Needy threads
	expect_stdout "unable to create native thread: the module's max_threads is reached"

	echo 0 >$parameters/max_memory_mb
	run kjvm run "${plenty[@]}" Needy direct
	expect_stdout 'Out of kernel memory: the machine has no memory to spare'
	rmmod kjvm
}

run_tests
