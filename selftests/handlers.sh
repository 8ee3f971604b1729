#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# Every handler of the interpreter is run by a test program, and the VM catches mistakes in its
# own code. These cases use a hosted build with the probes of selftests/handlers/.
#
# inputs: translation
# builds: build/kjvm-hosted-probed
# programs: lang translator

# shellcheck source=selftests/frame/lib.sh
. "$(dirname "$0")/frame/lib.sh"

probed=("$TOP/build/kjvm-hosted-probed" run -XX:+VerifyTranslation)

# cover GROUP/NAME [OPTION...]: a handler counts only if its program gives stock java's output.
cover()
{
	local expected=$PREPARED/programs/$1 arguments

	mapfile -t arguments <"$expected/arguments"
	COVERAGE=$PWD/coverage run "${probed[@]}" "${@:2}" "${arguments[@]}"
	expect_status "$(<"$expected/status")"
	cmp -s "$expected/stdout" stdout || fail "the output of $1 differs from stock java's"
}

test_every_handler_is_run_by_a_test_program()
{
	local file missed

	for file in "$TOP"/selftests/programs/{lang,translator}/*.java; do
		file=${file#"$TOP"/selftests/programs/}
		cover "${file%.java}" -Xint
	done
	cover translator/RareOperations -Xint -XX:+UseG1GC
	WEAK_LOADS=1 cover translator/RareOperations -Xint
	cover lang/Dispatch

	missed=$(awk '{ runs[$1] += $2 } END { for (op in runs) if (!runs[op]) print op }' coverage)
	last_command=
	[ -z "$missed" ] || fail "add to programs/translator/RareOperations.java what runs:"$'\n'"$missed"
	grep -q '^IADD 1$' coverage || fail "nothing was recorded"
}

# expect_fault DAMAGE METHOD TEXT [OPTION...]
expect_fault()
{
	DAMAGE=$1 run "${probed[@]}" -Xint "${@:4}" -cp "$INPUTS/classes" Victim "$2"
	expect_status 134
	expect_stdout ''
	expect_stderr_matches "^WARNING: kjvm: internal error in Victim\..*$3"
	expect_stderr_matches "^kjvm: internal error in Victim\..*$3"
}

test_the_checker_accepts_sound_code()
{
	run "${probed[@]}" -cp "$INPUTS/classes" Victim damagedCode
	expect_status 0
	expect_stdout survived
}

test_the_checker_refuses_wrong_operands()
{
	expect_fault opcode damagedCode 'opcode is unknown'
	expect_fault slot damagedCode 'a slot is outside the frame'
	expect_fault argument damagedCode 'an argument is outside the frame'
	expect_fault frame damagedCode "callee's frame is out of place"
	expect_fault accumulator damagedCode 'not in the accumulator'
	expect_fault fusion damagedCode 'fused with other instructions'
}

test_the_checker_refuses_wrong_control_flow()
{
	expect_fault jump damagedCode 'instruction .* leads to where no instruction starts'
	expect_fault catch damagedCode 'catch clause 0 .* leads to where no instruction starts'
	expect_fault end damagedCode 'falls off the end'
}

test_the_checker_refuses_wrong_reference_maps()
{
	expect_fault no-map damagedCode 'has no reference map'
	expect_fault lost-reference damagedCode 'a reference that its reference map lacks'
	expect_fault stray-reference damagedCode 'map has a slot outside the frame'
}

# A collection that had begun would have logged its cause on stdout.
test_an_unknown_pc_ends_the_vm_before_a_collection_begins()
{
	local collector

	for collector in Serial Parallel ConcMarkSweep G1; do
		expect_fault pc loseCallerAndCollect "main: a frame's pc is outside" \
			"-XX:+Use${collector}GC" -XX:+PrintGCDetails
	done
}

test_an_unknown_pc_ends_the_vm_when_an_exception_reaches_it()
{
	expect_fault pc loseCallerAndThrow "main: a frame's pc is outside"
}

run_tests
