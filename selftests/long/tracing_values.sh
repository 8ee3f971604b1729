#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# What probes can read, test and count, and the patterns that choose them.
#
# inputs: tracing

# shellcheck source=selftests/frame/lib.sh
. "$(dirname "$0")/../frame/lib.sh"
# shellcheck source=selftests/frame/tracing.sh
. "$TOP/selftests/frame/tracing.sh"

guest_test_tracepoints_give_their_arrays_and_addresses()
{
	local sock='((struct sock *)skaddr)'

	show "tracepoint sock:inet_sock_set_state; where newstate == 2; read address daddr; \
read address daddr_v6; read arg dport; read bytes daddr" \
		"tracepoint sock:inet_sock_set_state; where daddr == '127.0.0.2' && newstate == 2; \
with $sock->sk_socket->state:: $sock->__sk_common.skc_prot->name; read string $sock->sk_socket->state; \
read string $sock->__sk_common.skc_prot->name" \
		"tracepoint raw_syscalls:sys_enter; where args[2] == 1000; read array args" \
		"syscall connect; with uservaddr; read address uservaddr; read port uservaddr" \
		"syscall connect; count address(uservaddr)"
	workload tcp
	unwatch
	expect_stdout_has "inet_sock_set_state 127.0.0.2 ::ffff:127.0.0.2 4242 [127, 0, 0, 2]"
	expect_stdout_has "inet_sock_set_state 0.0.0.0 ::1 4242"
	expect_equal "$(grep -c 'inet_sock_set_state SS_UNCONNECTED TCP$' stdout)" 1 "the count"
	expect_stdout_matches '^raw_syscalls:sys_enter \[[0-9], [0-9]+, 1000(, -?[0-9]+){3}\]$'
	expect_stdout_matches '^connect 127.0.0.2 4242$'
	expect_stdout_matches '^connect ::1 4242$'
	expect_stdout_matches '^ +1 127.0.0.2$'
	expect_stderr ""
}

guest_test_null_and_wild_pointers_read_as_nothing()
{
	local bytes='bytes(buf, count)' wild='((struct file *)count)'

	show "syscall write; with $bytes:: path(fd); read arg count; read bytes $bytes; \
read string path(fd)" \
		"kprobe vfs_write; with $wild->f_inode->i_ino:: path($wild):: path((struct file *)pos); \
read has $wild->f_inode->i_ino; read string path($wild)"
	workload files
	unwatch
	expect_stdout_has "write 3 [97, 98, 99] $PWD/folder/file"
	expect_stdout_matches '^write 1 \[112\] pipe:\[[0-9]+\]$'
	expect_stdout_has "write 4 null $PWD/folder/file"
	expect_stdout_has "write 5 null $PWD/folder/file"
	expect_equal "$(grep -c '^vfs_write false null$' stdout)" 4 "the number of wild reads"
}

guest_test_an_event_has_its_processs_arguments_parent_cgroup_and_namespaces()
{
	local facts=(cgroup exe cwd) numbers=(cgroup_id netns mntns pidns userns task-\>tgid) name
	local probe="syscall exit_group; read argv x" expected='exit_group [bin/subject, a b, ]'

	for name in "${facts[@]}"; do probe+="; with $name; read string $name"; done
	for name in "${numbers[@]}"; do probe+="; with $name; read arg $name"; done
	show "$probe; with argv" "exit execve; read argv x; read ppid x; read result x" \
		"tracepoint sched:sched_process_exec; read argv x" "syscall execveat; read argv x"
	workload none "$(printf %5000s .)"
	make_cgroup
	"${starter[@]}" bin/subject 'a b' '' &
	wait $!
	expected+=" /${cgroup##*/} $(realpath "$INPUTS/workload") $PWD $(stat -c %i "$cgroup")"
	expected+=" $(stat -Lc %i /proc/self/ns/{net,mnt,pid,user} | xargs) $!"
	rmdir "$cgroup"
	starter=()
	ln -sf "$INPUTS/odd_calls" subject
	./subject
	unwatch
	expect_stdout_has "$expected"
	expect_stdout_has "execve [bin/subject, a b, ] $BASHPID 0"
	expect_stdout_has "sched:sched_process_exec [bin/subject, a b, ]"
	expect_stdout_matches '^execve \[bin/subject, none, +\] cut '
	expect_equal "$(grep -cx 'execveat \[true\]' stdout)" 2 "the number of entries"
}

guest_test_the_calls_of_32_bit_programs_are_seen()
{
	[ "$(uname -m)" = x86_64 ] || skip "this is no x86"
	show "exit close; where fd == 777"
	workload 32
	unwatch
	expect_stdout_matches ' close\(fd=777\) = -9$'
	expect_stderr ""
}

guest_test_conditions_choose_by_numbers_texts_and_constants()
{
	show "exit openat; where filename ~ 'link/*' && flags & 0100 || retval < -100; read arg mode" \
		"exit unlink; where pathname != '/absent'" \
		"exit write; where retval < 0; where count >= 5; read arg count" \
		"kprobe inet_stream_connect; where sock->state == SS_UNCONNECTED; count"
	workload files
	workload tcp
	unwatch
	expect_stdout $'ready\nopenat 384\nwrite 5\n           2\n2 counted, 0 lost'
}

guest_test_patterns_cover_calls_tracepoints_and_functions()
{
	show "syscall unlink*; read string pathname" "tracepoint sched:sched_process_ex*; count name" \
		"kprobe vfs_writ[e]; read arg count" "kretprobe ksys_wr*; count name" "kprobe *" \
		"kprobe nothing_*" "tracepoint *:*"
	workload files
	unwatch
	expect_stdout_matches '^unlink /absent$'
	expect_stdout_matches '^ +1 sched:sched_process_exec$'
	expect_stdout_matches '^ +1 sched:sched_process_exit$'
	expect_stdout_matches '^vfs_write 3$'
	expect_stdout_matches '^ +4 ksys_write$'
	expect_stdout_matches "'\*' matches [0-9]{5,} functions, and a kprobe covers at most 512"
	expect_stdout_has "the kernel has no function 'nothing_*'"
	expect_stdout_has "'*:*' matches more than 256 tracepoints"
}

guest_test_a_modules_functions_have_their_types()
{
	modprobe -q dummy numdummies=0 || skip "this kernel has no module 'dummy'"
	show "kprobe dummy_dev_init; with dev->name; read string dev->name"
	mkdir bin
	cp "$(command -v ip)" bin/subject
	(exec -a ip bin/subject link add traced type dummy)
	unwatch
	rmmod dummy
	expect_stdout_has "dummy_dev_init traced"
}

is_linux_6_1()
{
	[[ $(uname -r) == 6.1.* ]]
}

guest_test_fentry_and_fexit_see_arguments_and_results_or_say_why_not()
{
	show "fentry vfs_write; where count == 3; with path(file); read string path(file)" \
		"fexit vfs_write; where count == 3" "fexit $(function_of_unlink); read result x" \
		"fentry nope"
	workload files
	unwatch
	if is_linux_6_1; then
		expect_stdout_has "fentry needs Linux 6.12 or later"
		expect_stdout_has "fexit needs Linux 6.12 or later"
		return
	fi
	expect_stdout_has "vfs_write $PWD/folder/file"
	expect_stdout_matches ' vfs_write\(file=0x[0-9a-f]+, buf=0x[0-9a-f]+, count=3, .*\) = 3$'
	expect_stdout_matches '_unlinkat -(2|30)$'
	expect_stdout_has "the kernel describes no function 'nope'"
}

# do_mmap() has eight or nine parameters, and the last two are pointers into the caller's frame.
guest_test_arguments_after_the_sixth_are_seen()
{
	local kinds=(kprobe kretprobe) probes=() kind

	is_linux_6_1 || kinds+=(fentry fexit)
	for kind in "${kinds[@]}"; do
		probes+=("$kind do_mmap; where len == 12345; with uf->next:: uf; read arg pgoff; \
read arg uf->next; read arg uf")
	done
	show "${probes[@]}"
	workload map
	unwatch
	# The list that uf points to is empty, so it points to itself.
	expect_equal "$(grep -cE '^do_mmap 2 (-[0-9]+) \1$' stdout)" ${#kinds[@]} "the number of lines"
}

guest_test_uprobes_and_markers_see_into_programs()
{
	cp "$INPUTS/workload" subject.elf
	head -c 3000 subject.elf >cut.elf
	show "uprobe $PWD/subject.elf:: doub*; with str(arg1); read arg arg0; read string str(arg1)" \
		"uretprobe $PWD/subject.elf:: doubled; read result x" \
		"usdt $PWD/subject.elf:: test:mark; with str(arg1); read arg arg0; \
read string str(arg1); read arg arg2" \
		"uprobe $PWD/cut.elf:: doubled" "uprobe /etc/passwd:: main"
	mkdir bin
	ln -s ../subject.elf bin/subject
	bin/subject call
	bin/subject mark
	unwatch
	expect_stdout_matches '^doubled 21 answer$'
	expect_stdout_matches '^doubled 42$'
	expect_stdout_matches '^test:mark -5 text 7$'
	expect_stdout_has "cut.elf has no function 'doubled'"
	expect_stdout_has "cannot open '/etc/passwd' as a program or library"
	run kjvm probes "usdt:$PWD/subject.elf:*"
	expect_stdout "usdt:$PWD/subject.elf:test:mark"
}

guest_test_a_processs_stack_has_names_that_outlive_it()
{
	show "uprobe $INPUTS/workload:: doubled; with ustack; read ustack x"
	workload none
	LINGER=1 bin/subject call &
	wait_until grep -q '^doubled' stdout
	kill $!
	wait $! || true
	unwatch
	expect_stdout_matches '^doubled \[doubled, call_often, main, '
	expect_stdout_matches '^at the end \[doubled, call_often, main, '
}

# There are more exits than a kretprobe has room for, so the room of each must come back.
guest_test_a_process_that_exits_midway_reads_as_nothing_and_leaves_nothing_behind()
{
	show "tracepoint sched:sched_switch; where prev_state & 0x30; \
count exe:: cwd:: argv:: netns:: ustack:: task->mm->pgd" \
		"kretprobe do_group_exit; count" "syscall exit_group; count ustack"
	workload exits 700
	unwatch
	expect_stdout_matches '^ +70[01] null null \[\] null \[\] null$'
	expect_stdout_matches '^0 counted, 0 lost$'
	expect_stdout_matches '^ +1 \[0x[0-9a-f]+(, 0x[0-9a-f]+)*\]$'
	expect_stdout_matches '^701 counted, 0 lost$'
	expect_stderr ""
}

guest_test_a_probe_on_what_probes_call_loses_only_those_hits_and_says_so()
{
	local inner=("kprobe copy_from_kernel_nofault; with task->pid")

	is_linux_6_1 || inner+=("fentry copy_from_kernel_nofault; with task->pid")
	show "${inner[@]}" "syscall write; where count == 3; with path(fd); read string path(fd)"
	workload files
	unwatch
	expect_stdout_has "write $PWD/folder/file"
	expect_stderr_matches '^kjvm: kprobe copy_from_kernel_nofault: lost [0-9]+ events in all$'
}

guest_test_names_that_others_choose_stay_text()
{
	mkdir bin
	ln -s "$(command -v perl)" bin/subject
	show "exit chdir" "exit chdir; count filename:: argv"
	bin/subject -e 'chdir shift' \
		$'/\e[2J\n\r\xc2\x9b\xe2\x80\xae\xc0\x8a\x9b'
	unwatch
	expect_equal "$(grep -cF '/\x1b[2J\x0a\x0d\x9b\u202e' stdout)" 2 "the number of lines"
	! LC_ALL=C grep -qP '[\x00-\x1f]|\x9b|\xc0' stdout || fail "a control character came through"
}

guest_test_the_tables_of_a_pattern_share_their_memory()
{
	show_options=(--memory-limit=48m -Xmx16m)
	show "tracepoint sched:*; count name"
	workload exits 3
	unwatch
	expect_stdout_matches '^ +3 sched:sched_process_fork$'
}

guest_test_a_million_keys_fill_a_table_and_are_reported()
{
	local counted lost

	show_options=(-Dkjvm.trace.tableKiB=64)
	show "syscall fsync; count fd"
	workload keys 1000000
	unwatch
	read -r counted _ lost _ < <(tail -n 1 stdout)
	expect_equal $((counted + lost)) 1000000 "the number of calls"
	expect_equal "$(grep -cE '^ +1 [0-9]+$' stdout)" "$counted" "the number of keys"
	expect_stderr_has "its table is full, and -Dkjvm.trace.tableKiB=N makes room"
}

guest_test_a_read_that_is_cut_short_loses_no_count()
{
	watch -Xint -Dkjvm.handlerMillis=50 Watch cut-short
	workload keys 10000
	unwatch
	expect_stdout_has "10000 calls"
	expect_stderr_has "it has not returned for 50 ms"
}

guest_test_stacks_are_keys()
{
	show "kprobe vfs_write; count kstack"
	writes 20
	unwatch
	expect_stdout_matches '^ +20 \[vfs_write, .*sys_write.*\]$'
}

guest_test_wrong_expressions_name_their_fault()
{
	local f="kprobe vfs_write"

	show "$f; with fil" "$f; with count->x" "$f; with ((struct nope *)arg0)->x" "$f; with file[" \
		"$f; where count ==" "$f; where buf < 3" "$f; sum comm" "$f; with bytes(buf, 5000)" \
		"$f; with path(buf)" "$f; with task->comm[16]" "$f; with $(printf '(%.0s' {1..900})" \
		"syscall write:: sendfile; with count" "$f; with exe:: cwd:: argv:: path(file)"
	unwatch
	expect_stdout_has "vfs_write has no argument 'fil', only [file, buf, count, pos]"
	expect_stdout_has "'size_t' has no fields"
	expect_stdout_has "the kernel has no type 'struct nope'"
	expect_stdout_has 'expected a number at column 6 of "file["'
	expect_stdout_has 'expected a number at column 9 of "count =="'
	expect_stdout_has "expected ==, !=, ~ or !~"
	expect_stdout_has "'comm' is no number"
	expect_stdout_has "bytes() reads 1 to 4096 bytes, not 5000"
	expect_stdout_has "path() takes a struct file"
	expect_stdout_has "'char[16]' has no element 16"
	expect_stdout_has "expected a name at column 901"
	expect_stdout_has "'count' is not the same argument in each of write,sendfile"
	expect_stdout_matches "the probe's values may take [0-9]+ bytes, and the limit is 16384"
}

guest_test_probes_lists_each_kind_with_its_types()
{
	run kjvm probes '*_read'
	expect_stdout_has "kprobe:vfs_read(struct file *file, char *buf, size_t count, loff_t *pos) -> ssize_t"
	run kjvm probes fentry:vfs_read
	expect_stdout_has "kprobe:vfs_read(struct file *file, "
	run kjvm probes 'syscall:open*'
	expect_stdout_has "syscall:openat(int dfd, const char *filename, int flags, umode_t mode)"
	run kjvm probes 'tracepoint:sched:sched_sw*'
	expect_stdout_matches '^tracepoint:sched:sched_switch\(char prev_comm\[\w+\], pid_t prev_pid, '
	run kjvm probes no_such_thing
	expect_status 1
	expect_stderr_has "nothing that can be traced matches 'no_such_thing'"
}

run_tests
