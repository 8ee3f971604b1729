#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# kjvm.trace, and the examples that use it.

# shellcheck source=selftests/frame/lib.sh
. "$(dirname "$0")/frame/lib.sh"
# shellcheck source=selftests/frame/tracing.sh
. "$TOP/selftests/frame/tracing.sh"
# shellcheck source=selftests/frame/resident.sh
. "$TOP/selftests/frame/resident.sh"

guest_test_each_kind_of_probe_sees_its_events_with_their_arguments()
{
	watch Watch kinds
	writes 100 taskset -c 0
	./subject if=/absent status=none 2>&- || true
	./subject if=/absent/"$(printf 'x/%.0s' {1..200})" status=none 2>&- || true
	unwatch
	expect_stdout_has "100 enter write[fd, buf, count] 1 7 uid 0 cpu 0"
	expect_stdout_has "100 exit 7 in order true"
	expect_stdout_matches '^1 open 7 -100 -2$'
	expect_stdout_has "1 open 255 -100 -2 cut"
	expect_stdout_has "100 kprobe 7 '' null from true"
	expect_stdout_has "100 kretprobe 7 7 true"
	expect_stdout_has "3 exec ./subject true"
	expect_stdout_has "1 switch from subject true"
	expect_stdout_matches 'subject/[0-9]+ sched:sched_process_exit\(comm="subject", pid=[0-9]+, '
	expect_stdout_has "1 sampled 500 Hz"
	expect_stderr ""
}

guest_test_the_pid_filter_acts_before_the_ring()
{
	mkfifo go
	(read -r <go && echo one && echo two) >/dev/null &
	local pid=$!

	watch -Dkjvm.trace.ringKiB=8 Watch pid $pid
	writes 5000
	echo >go
	wait $pid
	unwatch
	expect_stdout $'ready\n'"2 write by $pid"$'\nsyscall write: 2 events, 0 lost, 0 failures'
}

guest_test_a_handler_that_blocks_and_throws_is_counted_with_what_was_lost()
{
	watch -Dkjvm.trace.ringKiB=8 -Dkjvm.handlerMillis=200 Watch failures
	writes 1000
	wait_until grep -q "it has not returned for 200 ms" stderr
	wait_until grep -qE '^kjvm: syscall write: lost [0-9]+ events; .*ringKiB' stderr
	kjvm hooks "$(kjvm jps -q)" >listing
	grep -qE '^ +[0-9]+ syscall +0 +0 +0 +1 +[1-9][0-9]{2} .* write$' listing || fail "$(<listing)"
	unwatch
	expect_stderr_has "write has no argument 'size', only [fd, buf, count]"
	expect_stdout_matches '^syscall write: 1000 events, [1-9][0-9]{2} lost, [1-9][0-9]+ failures$'
	expect_stderr_has "syscall write: lost $(grep -oP '\d+(?= lost)' stdout) events in all"
}

# The second CPU is offline whenever a probe patches the kernel's code: see plans/covering.
with_second_cpu_offline()
{
	switch=/sys/devices/system/cpu/cpu1/online
	[ -e $switch ] || skip "this guest has no second CPU"
	# shellcheck disable=SC2064
	trap "end_background_jobs; echo $(<$switch) >$switch" EXIT
	echo 0 >$switch
}

# The long wait is for a busy host, which can stop the guest's CPUs for seconds.
guest_test_a_handler_sees_every_call_when_both_cpus_flood_it()
{
	local first

	with_second_cpu_offline
	watch "-Dkjvm.trace.waitMillis=${time_limit}000" Watch flood
	echo 1 >$switch
	writes 15000 taskset -c 0 &
	first=$!
	writes 15000 taskset -c 1
	wait $first
	echo 0 >$switch
	unwatch
	expect_stdout_matches '^30000 subject write$'
	expect_stdout_matches ' 0 lost, 0 failures$'
	expect_stderr ""
}

guest_test_floods_of_signals_faults_and_uprobes_wait_for_the_handlers_too()
{
	local flood

	with_second_cpu_offline
	watch "-Dkjvm.trace.waitMillis=${time_limit}000" -Dkjvm.trace.ringKiB=8 Watch slow \
		"$INPUTS/workload"
	for flood in signals faults call; do
		workload $flood 200
	done
	unwatch
	expect_stdout_has "syscall kill: 200 events, 0 lost"
	expect_stdout_has "uprobe workload:doubled: 200 events, 0 lost"
	[ "$(uname -m)" != x86_64 ] || expect_stdout_matches 'fault_user: [2-9][0-9]{2} events, 0 lost'
	expect_stderr ""
}

guest_test_a_paused_vm_holds_up_nobody()
{
	watch -Dkjvm.trace.waitMillis=600000 -Dkjvm.trace.ringKiB=8 Watch flood
	kjvm pause "$(kjvm jps -q)"
	writes 2000 timeout "$time_limit"
	kjvm resume "$(kjvm jps -q)"
	unwatch
	expect_stderr_matches '^kjvm: syscall \*: lost [0-9]+ events in all'
}

guest_test_a_functions_arguments_have_their_names_types_and_fields()
{
	local common='sk->__sk_common' port='sk->__sk_common.skc_dport'

	show "kretprobe $(function_of_unlink); with name->name" \
		"kprobe tcp_connect; with $port:: $common.skc_daddr:: $common.skc_reuse; read arg $port; \
read address $common.skc_daddr; read arg $common.skc_reuse" \
		"kprobe vfs_write; where count == 3; with path(file):: bytes(buf, count); \
read string path(file); read bytes bytes(buf, count)" \
		"kprobe tcp_connect; with $common.skc_prot->nope"
	workload files
	workload tcp
	unwatch
	expect_stdout_matches '_unlinkat\(dfd=-100, name=0x[0-9a-f]+, name->name="/absent"\) = -(2|30)$'
	expect_stdout_has "tcp_connect 4242 127.0.0.2 0"
	expect_stdout_has "vfs_write $PWD/folder/file [97, 98, 99]"
	expect_stdout_has "struct proto has no field 'nope', only [close, "
	expect_stderr ""
}

guest_test_a_probe_filters_counts_and_sums_by_itself()
{
	show "exit write; where retval == 7 && fd == 1; count comm:: name" "exit write; sum retval" \
		"exit write; histogram count:: fd" "syscall write; count"
	writes 300
	unwatch
	expect_stdout_matches '^ +300 subject write$'
	expect_stdout_matches '^ +2100$'
	expect_stdout_matches '^\[4, 8\) +300 '
	expect_equal "$(grep -cx '300 counted, 0 lost' stdout)" 4 "the number of exact tallies"
}

# pile_up HOW: 1,000 events wait for the handler of Ending.java when it begins to end.
pile_up()
{
	watch Ending "$1"
	writes 1000
	echo >&3
}

guest_test_a_program_that_ends_first_gets_what_was_recorded()
{
	local how

	for how in exit return close close-in-turn; do
		pile_up $how
		unwatch
		expect_stdout $'ready\n1000 seen, 0 lost'
		expect_stderr ""
	done
	pile_up exit-in-handler
	unwatch
	expect_stdout_matches '^10 seen, 0 lost$'
	expect_stderr ""
}

guest_test_a_signal_first_delivers_what_was_recorded()
{
	local signal

	for signal in INT TERM; do
		pile_up wait
		kill -$signal "$watcher"
		expect_end "$watcher" $((128 + $(kill -l $signal)))
		expect_stdout_matches '^1000 seen, 0 lost$'
		expect_stderr ""
	done
}

# end_resident HOW COMMAND...: ends a resident VM with 1,000 events waiting. Its log is in "log".
end_resident()
{
	ln -sf "$(command -v dd)" subject
	start --name ending --allow trace "-Dkjvm.handlerMillis=${time_limit}000" Ending "$1"
	rm -f log
	kjvm logs -f ending >log 2>&1 &
	wait_until grep -qsx ready log
	writes 1000
	kjvm send ending go
	"${@:2}"
	wait $! || true
}

guest_test_a_stop_or_a_replacement_first_delivers_what_was_recorded()
{
	end_resident wait kjvm stop ending
	grep -qx '1000 seen, 0 lost' log || fail "$(<log)"
	end_resident wait start --name ending --replace --allow trace Ending wait
	grep -qx '1000 seen, 0 lost' log || fail "$(<log)"
}

guest_test_what_cannot_be_delivered_in_time_is_reported()
{
	local seen lost

	end_resident crawl kjvm stop --wait 12 ending
	read -r seen _ lost _ < <(grep ' seen, ' log) || fail "the hook did not run: $(<log)"
	expect_equal $((seen + lost)) 1000 "the number of events"
	grep -qx "kjvm: syscall write: lost $lost events in all" log || fail "$(<log)"

	pile_up halt
	unwatch
	expect_stderr "kjvm: lost up to 1000 events that still waited for a trace handler"
}

# This starts no process, because on a busy host that can take longer than the collector rests.
collector_rests()
{
	local before after

	[ -p idle ] || mkfifo idle
	mapfile before <stdout
	read -rt 0.7 <>idle || true
	mapfile after <stdout
	[ ${#before[@]} = ${#after[@]} ]
}

guest_test_events_wait_while_the_heap_is_full_and_nothing_spins()
{
	local calls lost

	watch -Xmx4m -XX:+UseSerialGC -verbose:gc Starved
	writes 1
	echo >&3
	wait_until grep -qx full stdout
	writes 900
	wait_until collector_rests
	kjvm metrics | awk '/^kjvm_hook_calls_total/ { exit $NF > 900 }' || fail "no event had to wait"
	echo >&3
	writes 100
	unwatch
	read -r calls _ lost _ < <(grep ' calls, ' stdout)
	expect_equal $((calls + lost)) 1001 "the number of events"
	((calls >= 900)) || fail "only $calls were handled"
	((lost == 0)) || expect_stderr_has "lost $lost events in all"
}

guest_test_tracepoints_and_samplers_follow_a_cpu_that_comes_online()
{
	with_second_cpu_offline
	watch Watch cpus
	for _ in 1 2; do
		echo 1 >$switch
		writes 1000000000 exec taskset -c 1 &
		wait_until grep -qx "sampled $!" stdout
		kill $!
		wait $! || true
		echo 0 >$switch
	done
	unwatch
	expect_stdout_matches '^2 exec 1$'
	expect_stderr ""
}

guest_test_a_probe_covers_each_function_of_its_name_and_finds_the_compilers_copies()
{
	local copy shared

	shared=$(grep -cE ' [tT] type_show(\s|$)' /proc/kallsyms)
	((shared > 1)) || skip "this kernel has only one type_show()"
	copy=$(grep -m 1 -oE ' finish_task_switch\.(isra|constprop)\.[0-9]+$' /proc/kallsyms) ||
		skip "this kernel has finish_task_switch() under its plain name"
	watch Watch functions type_show finish_task_switch __x64_sys_getppid
	expect_equal "$(grep -c ' type_show+' /sys/kernel/debug/kprobes/list)" $((2 * shared)) \
		"the number of probes on type_show()"
	expect_equal "$(grep -cF "$copy+" /sys/kernel/debug/kprobes/list)" 2 "the number on$copy"
	cat /sys/class/net/lo/type /sys/devices/system/cpu/cpu0/cache/index0/type >/dev/null
	sh -c :
	unwatch
	expect_stdout_matches '^2 type_show$'
	expect_stdout_matches '^2 type_show returned$'
	expect_stdout_matches '^[0-9]+ finish_task_switch$'
	expect_stdout_matches '^[0-9]+ __x64_sys_getppid$'
	expect_equal "$(</sys/kernel/debug/kprobes/list)" "" "the list of probes"
}

guest_test_a_kprobe_follows_its_module_through_a_reload()
{
	modprobe -q dummy numdummies=0 || skip "this kernel has no module 'dummy'"
	watch Watch functions dummy:dummy_dev_init dummy_dev_init
	ip link add traced type dummy
	rmmod dummy
	# This one is made while the module starts.
	modprobe dummy numdummies=1
	unwatch
	rmmod dummy
	expect_stdout_matches '^2 dummy:dummy_dev_init$'
	expect_stdout_matches '^2 dummy_dev_init returned$'
	expect_stderr ""
}

guest_test_pids_are_those_of_the_starters_namespace()
{
	starter=(unshare --pid --fork --kill-child)
	watch Watch namespace
	writes 2
	# shellcheck disable=SC2016
	writes 3 nsenter --pid="/proc/$watcher/ns/pid_for_children" \
		sh -c 'echo 499 >/proc/sys/kernel/ns_last_pid; "$@"; exit' sh
	unwatch
	expect_stdout_matches '^3 chosen subject$'
	expect_stdout_matches '^3 500/500$'
	expect_stdout_matches '^2 0/0$'
}

guest_test_calls_that_overwrite_their_registers_end_as_themselves()
{
	watch Watch odd
	ln -sf "$INPUTS/odd_calls" subject
	./subject
	unwatch
	expect_stdout_matches '^1 execve ./subject = 0$'
	expect_stdout_matches '^1 execveat -100 /absent = -2$'
	expect_stdout_matches '^1 execveat -100 /bin/true = 0$'
	! grep -E '^[0-9]+ execve (null|/bin/true)' stdout || fail "execveat ended as execve"
	expect_stdout_matches '^1 rt_sigreturn$'
	expect_stdout_matches '^1 enter /bin/true$'
	expect_stdout_matches '^1 /absent/value$'
	expect_stdout_matches '^1 /absent/quotas$'
	expect_stderr ""
}

# Prints a line for each system call of this kernel that takes a "char *" which is no buffer:
# its name, its number, and for each parameter 0 or a path that names that parameter.
calls_with_strings()
{
	local table=$KSELFTEST_DIR/../../../../linux-$KJVM_TARGET/build/arch/x86/include/generated

	# shellcheck disable=SC2016
	perl -ne '
		my ($number, $call) = /\((\d+), sys_(\w+)/ or next;
		open my $format, "/sys/kernel/tracing/events/syscalls/sys_enter_$call/format" or next;
		my @words = map { /char \* (\w+);/ ? "/absent/$call/$1" : 0 }
			grep { /field:/ && !/ common_|__syscall_nr|__data_loc/ } <$format>;
		s{.*/(u?buf|list|optval|shmaddr|u_msg_ptr|vec|set(host|domain)name/name)$}{0} for @words;
		print "$call $number @words\n" if grep { $_ } @words' "$table/asm/syscalls_64.h"
}

guest_test_every_path_of_every_system_call_is_recorded()
{
	calls_with_strings >calls
	grep -q /absent/umount/name calls || fail "the list lacks umount(): $(<calls)"
	# shellcheck disable=SC2046
	watch Watch strings $(cut -d ' ' -f 1 calls)
	ln -sf "$(command -v perl)" subject
	# shellcheck disable=SC2016
	./subject -ane 'BEGIN { $< = $> = 65534 } syscall $F[1], map { $_ || 0 } @F[2 .. $#F]' <calls
	unwatch
	note "$(wc -l <calls) calls have $(grep -o /absent/ calls | wc -l) strings"
	diff <(grep -o '/absent/[^ ]*' calls | sort) <(sed -n 's|^1 /|/|p' stdout | sort)
}

guest_test_a_tracer_does_not_feed_itself_and_can_be_killed_under_load()
{
	watch Watch everything
	writes 10
	wait_until grep -qx "saw subject" stdout
	unwatch
	! grep -E "^saw (Tracer|main|kjvm)$|a switch to the tracer" stdout || fail "it saw itself"

	watch Watch everything
	writes 1000000000 exec &
	wait_until grep -qx "saw subject" stdout
	kill -KILL "$watcher"
	wait "$watcher" || true
	wait_until test -z "$(</sys/kernel/debug/kprobes/list)"
}

guest_test_refusals_name_their_cause()
{
	run kjvm run -cp "$INPUTS/classes" Watch refusals
	expect_stdout_has "SecurityException: tracing needs the option --allow trace"
	run kjvm run --allow trace -cp "$INPUTS/classes" Watch refusals
	expect_equal "$(grep -c accepted stdout)" 1 "the number that were accepted"
	expect_stdout_has "the kernel has no system call 'opennat'"
	expect_stdout_has "the kernel has no tracepoint 'sched_switch'"
	expect_stdout_has "the kernel has no tracepoint 'ftrace:function'"
	expect_stdout_has "the kernel has no function 'no_such_function'"
	expect_stdout_has "the kernel does not allow a probe on 'do_int3'"
	expect_stdout_has "the probe's name is too long"
	run kjvm run --allow trace --memory-limit=64m -Xmx16m -Dkjvm.trace.ringKiB=65536 \
		-cp "$INPUTS/classes" Watch refusals
	expect_stderr_has "65536 KiB for each CPU (-Dkjvm.trace.ringKiB): --memory-limit is reached"
}

test_handlers_can_be_tested_on_a_stock_jvm_with_made_up_events()
{
	run java -cp "$INPUTS/classes:$TOP/build/kjvm-api.jar" MadeUpEvents
	diff - stdout <<-'EOF'
		test/1000 openat(dfd=-100, filename="/a\x0a")
		a name that is /8 openat(dfd=-100, filename="/a\x0a") = -2
		test/1000 tcp_connect(daddr=c0000201, to=::1, args=[1, -2], sock->state=SS_UNCONNECTED, path="/long"..., sk->sk_mark=null) = 0
		7 8 9 3 4 1 55 [dfd, filename] -100 -100 /a\x0a false false []
		[daddr, to, args, path] 192.0.2.1 [-64, 0, 2, 1] ::1 443 [1, -2] 1 SS_UNCONNECTED true
		false 0 null null -1 [curl, -s] 12 [tcp_connect, connect] [main]
		java.lang.IllegalStateException: only a probe at an exit or a return has a result
		java.lang.IllegalStateException: only a kretprobe has a duration
		java.lang.IllegalArgumentException: openat has no argument 'flags', only [dfd, filename]
		java.lang.IndexOutOfBoundsException: Index 2 out of bounds for length 2
		java.lang.IllegalArgumentException: dfd is no IP address
	EOF
}

example()
{
	ln -sf "$(command -v dd)" subject
	kjvm run --allow trace,device "-Dkjvm.handlerMillis=${time_limit}000" \
		-cp "$TOP/build/examples" "$@" >stdout 2>stderr &
	last_command="kjvm run $*"
}

guest_test_example_syscall_count()
{
	example --name syscalls SyscallCount subject
	wait_until kjvm call syscalls top
	writes 500
	wait_until sh -c 'kjvm call syscalls top | grep -qx "500.write"'
	kill $!
	wait $! || true
}

guest_test_example_open_snoop()
{
	example OpenSnoop '^/(etc/passwd|absent)'
	wait_until test -s stdout
	cat /etc/group /etc/passwd $'/absent\nline' >/dev/null 2>&1 || true
	wait_until grep -qE '^[0-9]+ +cat +-2 /absent\?line$' stdout
	expect_stdout_matches '^[0-9]+ +cat +[0-9] /etc/passwd$'
	! grep -q group stdout || fail "the pattern let all through"
	kill $!
	wait $! || true
}

guest_test_example_open_snoop_prints_every_open_before_it_ends()
{
	example OpenSnoop '^/dev/full$'
	wait_until test -s stdout
	perl -e 'open F, "/dev/full" for 1 .. 3000'
	stop_patiently
	wait $! || true
	expect_equal "$(grep -c /dev/full stdout)" 3000 "the number of lines"
	expect_stderr "kjvm: the VM was killed"
}

guest_test_example_latency()
{
	perl -e 'require Time::HiRes; Time::HiRes::sleep(0.04) while 1' &
	example Latency do_nanosleep 2
	wait $!
	expect_stdout_matches '^\[(32K|64K|[0-9]{3}K|[0-9]+M), [0-9]+[KM]\) +[1-9][0-9]* \|#'
	expect_stdout_matches '^[1-9][0-9]* calls, 0 lost; 99% took at most [0-9]+$'
}

run_tests
