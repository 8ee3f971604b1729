#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# "kjvm shell" behaves as JShell does. long/shell.sh has more, and what needs a kernel.

# shellcheck source=selftests/frame/lib.sh
. "$(dirname "$0")/frame/lib.sh"
# shellcheck source=selftests/frame/shell.sh
. "$(dirname "$0")/frame/shell.sh"

! in_guest || time_limit=900

# JShell is slow to start, so this is one case.
test_snippets_run_in_kjvm_and_can_be_wrong_or_be_stopped()
{
	open_shell -Dcolour=red
	enter 'System.getProperty("java.vm.name") + System.getProperty("colour")' '==> "kjvm' 'red"'
	enter 'var hits = new Counter()' 'hits ==> 0'
	enter 'int wrong = "";' 'incompatible types'
	enter 'Integer.parseInt("x")' 'Exception java.lang.NumberFormatException' 'at (#'

	enter 'Timers.every(Duration.ofMillis(300), () -> System.out.println("tick" + hits))' tick0
	enter '{ hits.increment(); for (;;) { } }' tick1
	press_ctrl_c 'jshell> '
	enter 'hits.sum() + 41' '==> 42'

	enter 'Runtime.getRuntime().addShutdownHook(new Thread(() -> System.err.print(6 * 111)))'
	leave_shell 3
	expect_shown 666
}

test_a_wrong_command_line_is_explained()
{
	expect_refusal '-jar is not for a shell' kjvm shell -jar a.jar
	expect_refusal '--add-opens is refused' kjvm shell --add-opens a/b=c
}

run_tests
