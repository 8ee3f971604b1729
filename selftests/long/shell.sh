#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# "kjvm shell": JShell's commands, the end of a VM, and what a snippet attaches to the kernel.
#
# inputs: source_cache

# shellcheck source=selftests/frame/lib.sh
. "$(dirname "$0")/../frame/lib.sh"
# shellcheck source=selftests/frame/resident.sh
. "$(dirname "$0")/../frame/resident.sh"
# shellcheck source=selftests/frame/shell.sh
. "$(dirname "$0")/../frame/shell.sh"

time_limit=300
! in_guest || time_limit=1500

# Prints the process ID of the shell's "kjvm run".
launcher()
{
	pgrep -P "$shell"
}

# levelled FILE: jshell logs that it makes its folder, and can change a method within its class.
levelled()
{
	sed '/[Pp]references/d; s/modified method/replaced method/' "$1"
}

test_values_and_exceptions_look_as_in_the_jdks_own_shell()
{
	cat >snippets <<-'END'
		"a\"b'\\\n\t\1\177" + 'é'
		'\''
		new int[][] {{1, 2}, {}, null}
		new Map.Entry[0]
		Object nothing = null
		new Object() { public String toString() { return "mine"; } }
		"x".repeat(10_000)
		int twice(int n) { return 2 * half(n); }
		twice(4)
		int half(int n) { return n / 2; }
		int kept = twice(4)
		int half(int n) { return n; }
		kept + twice(4)
		void fail() { throw new IllegalStateException(null, new IOException("cause")); }
		fail()
		/vars
		/exit
	END
	export JAVA_TOOL_OPTIONS=-Duser.home=$PWD
	jshell <snippets >expected 2>&1
	kjvm shell <snippets >actual 2>&1
	grep -q '==> 12' actual
	diff <(levelled expected) <(levelled actual)
}

test_files_and_piped_snippets_run_with_the_class_path()
{
	echo 'int version = lib.Limits.VERSION' >first.jsh
	cp "$INPUTS/2.jar" .
	export JAVA_TOOL_OPTIONS=-Duser.home=$PWD
	run kjvm shell -cp '*' first.jsh - <<-'END'
		System.out.println(Class.forName("lib.Limits").getSimpleName() + version)
		System.out.println(System.in.read())
		System.out.close()
		System.err.println("on stderr")
	END
	expect_status 0
	expect_stdout $'Limits2\n-1'
	expect_stderr_has 'on stderr'
}

test_a_vm_that_cannot_start_says_why()
{
	export JAVA_TOOL_OPTIONS=-Duser.home=$PWD
	expect_refusal 'unknown option -XX:+PrintGc' kjvm shell -XX:+PrintGc
	! grep -i exception stderr || fail 'there is more than the cause'
}

test_a_new_vm_follows_a_reset_an_exit_and_a_new_class_path()
{
	open_shell
	enter 'System.setProperty("old", "yes")' '==> null'
	enter /reset 'Resetting state'
	enter 'System.getProperty("old") + Verdict.DROP' '==> "nullDROP"'
	enter 'int kept = 6 * 7' '==> 42'
	enter 'System.exit(0)' 'State engine terminated'
	enter '/reload -restore' 'kept = 6 * 7'
	enter "/env --class-path $INPUTS/1.jar" 'Setting new options'
	enter 'Class.forName("lib.Limits").getName() + kept + Verdict.DROP' '"lib.Limits42DROP"'
	leave_shell 0
}

test_no_line_is_lost_when_the_vm_is_killed_at_the_prompt()
{
	open_shell
	enter 'int kept = 6 * 7' '==> 42'
	kill -KILL "$(launcher)"
	expect_shown 'the VM has ended; /reload'
	enter /vars 'kept = [the VM has ended]'
	enter /reload 'kept = 6 * 7'
	enter 'kept + 1' '==> 43'
	kill -KILL "$(launcher)"
	expect_shown 'the VM has ended; /reload'
	enter 'kept + 2' 'State engine terminated'
	enter '6 * 8' '==> 48'
	leave_shell 0
}

test_ctrl_c_stops_a_snippet_whatever_it_does()
{
	local ready='System.out.println("step " + ++step)'

	open_shell -Xmx16m
	enter 'int step' 'step ==> 0'
	enter "try { $ready; Thread.sleep(1L << 40); } finally { System.out.print(-step); }" 'step 1'
	press_ctrl_c -1 'jshell> '
	enter "{ $ready; Stream.generate(() -> 1).allMatch(n -> n > 0); }" 'step 2'
	press_ctrl_c 'jshell> '
	enter "{ $ready; new Semaphore(0).acquireUninterruptibly(); }" 'step 3'
	press_ctrl_c 'jshell> '
	enter "for (;;) try { if (step < 4) $ready; Thread.sleep(99); } catch (Throwable t) { }" 'step 4'
	press_ctrl_c 'has not ended yet' 'jshell> '

	enter "{ $ready; step = new Scanner(System.in).nextInt(); }" 'step 5'
	enter 20 'jshell> '
	enter 'step + 1' '==> 21'
	enter 'var all = new LinkedList<long[]>()' 'all ==> []'
	enter 'for (;;) all.add(new long[100]);' OutOfMemoryError 'at (#'
	enter 'all = null' 'all ==> null'
	leave_shell 0
}

test_the_vm_ends_if_the_shell_is_killed()
{
	local process

	open_shell
	enter '{ System.out.println(6 * 7); for (;;) { } }' 42
	process=$(launcher)
	kill -KILL "$shell"
	wait_until has_ended "$process"
}

has_ended()
{
	! grep -qs '^State:.[^Z]' "/proc/$1/status"
}

guest_test_a_filter_lasts_until_a_kill_a_reset_or_the_exit()
{
	local attach='Netfilter.attach(Hook.LOCAL_IN, p -> { if (p.destinationPort() != 7001) '

	attach+='return Verdict.ACCEPT; System.out.println("saw " + 7001); return Verdict.DROP; })'
	open_shell --allow net --name trial
	enter "$attach" '==>'
	expect_closed 7001
	expect_shown 'saw 7001'

	kjvm stop trial
	expect_shown 'the VM has ended; /reload'
	is_open 7001
	enter /reload 'Netfilter.attach'
	enter '6 * 7' '==> 42'
	expect_closed 7001
	enter /reset 'Resetting state'
	enter '6 * 8' '==> 48'
	is_open 7001

	enter "$attach" '==>'
	expect_closed 7001
	leave_shell 0
	is_open 7001
	expect_equal "$(kjvm jps -q)" '' 'what is left'
}

run_tests
