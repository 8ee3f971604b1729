#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# Script.onCommand(), kjvm call, and the same through libkjvm.

# shellcheck source=selftests/frame/lib.sh
. "$(dirname "$0")/frame/lib.sh"
# shellcheck source=selftests/frame/resident.sh
. "$(dirname "$0")/frame/resident.sh"
# shellcheck source=selftests/frame/commands.sh
. "$(dirname "$0")/frame/commands.sh"

are_waiting()
{
	[ "$(kjvm call desk waiting)" = "$1" ]
}

test_a_commands_name_is_checked()
{
	run kjvm run Desk names
	expect_status 0
	expect_stdout "there is already a command 'echo'
'' cannot name a command
'-x' cannot name a command
'two words' cannot name a command
'xxxx' cannot name a command"
}

guest_test_a_command_gets_its_words_and_its_input_and_replies()
{
	start --name desk -Xmx256m -Dkjvm.handlerMillis=100 Desk
	expect_reply 'a b||--help|grüß' echo 'a b' '' --help grüß
	expect_reply spun spin
	run kjvm call desk
	expect_equal "$(xargs <stdout)" 'big close count crash echo fail hoard lines spin wait waiting'

	expect_reply '[a] 0 0' lines a
	expect_reply '[] 200000 1288895' lines < <(seq 200000)
	expect_refusal 'the input is larger than 64 MiB' kjvm call desk lines </dev/zero
	expect_equal "$(printf '1\n2\n' | while read -r n; do kjvm call desk echo "$n"; done)" \
		$'1\n2' 'what a loop over its own input prints'

	expect_refusal 'kjvm: java.io.IOException: on purpose' kjvm call desk fail
	expect_stderr_has 'Caused by: java.lang.IllegalStateException: the cause'
	expect_stderr_has '(Desk.java:'
	! grep kjvm.internal stderr || fail "the trace has the API's frames"
	expect_refusal "no command 'eco'; it has: big, close, count," kjvm call desk eco
	expect_equal "$(kjvm call desk big 10000000 | wc -c)" 10000001 'the size of the reply'
	expect_refusal '104857600 bytes or more, and the most is 64 MiB' kjvm call desk big 104857600
	expect_failure 'cannot write the output' sh -c 'kjvm call desk big 100000 >/dev/full'
	run kjvm metrics desk
	expect_stdout_matches '^kjvm_hook_failures_total\{.*kind="command",target="fail"\} 1$'
	expect_equal "$(kjvm logs desk 2>&1)" '' 'the log'

	# Only the commands have kept the VM alive. It may end before this reply is made.
	kjvm call desk close || true
	wait_until is_in_state desk 'exited(0)'
}

guest_test_a_script_outlasts_its_callers_a_pause_and_a_full_heap()
{
	local caller

	start --name desk -Xmx8m Desk gate
	kjvm call desk wait unheard &
	caller=$!
	wait_until are_waiting 1
	kill $caller
	expect_end $caller 143
	expect_refusal 'has not replied within 0.200 s' kjvm call --timeout 0.2 desk wait
	wait_until are_waiting 2
	kjvm send desk 2
	wait_until has_said desk 'command wait: java.lang.IllegalStateException: unheard'

	kjvm pause desk
	expect_refusal "VM $id is paused; 'kjvm resume $id'" kjvm call desk echo
	kjvm resume desk
	expect_refusal 'OutOfMemoryError: Java heap space' kjvm call desk hoard
	expect_refusal 'OutOfMemoryError' kjvm call desk lines < <(head -c 10M /dev/zero)

	run "$INPUTS/daemon" desk
	expect_stdout "11 commands, from big
wait: ETIMEDOUT -
echo: ok next
lines: ENODATA the command 'lines'
lines: ok [] 2 4
big: ok xxxxxxxxxxxxxxxxxxx
absent: ENOENT the script has no c
fail: EREMOTEIO java.io.IOException
java.io.IOException: on purpose"

	kjvm call desk wait 2>complaint &
	caller=$!
	wait_until are_waiting 2
	kjvm stop desk
	expect_end $caller 1
	expect_equal "$(<complaint)" "kjvm: VM $id ended before it could reply"
}

run_tests
