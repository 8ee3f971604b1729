#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# What compiled code does that a program's output does not show: it allocates less, it can be
# looked at and stopped, and it is freed.

# shellcheck source=selftests/frame/lib.sh
. "$(dirname "$0")/frame/lib.sh"

export CLASSPATH=$INPUTS/classes

test_objects_that_do_not_escape_are_not_allocated()
{
	run kjvm run -Xbatch -XX:+UseSerialGC -Xmn2m Garbage
	expect_status 0
	expect_stdout ''
	run kjvm run -Xbatch -XX:+UseSerialGC -Xmn2m -XX:-DoEscapeAnalysis Garbage
	expect_stdout "$(printf '%s\n' records boxes iterators lambdas 'side paths' locks)"
}

test_inlined_code_of_an_unloaded_class_is_never_run()
{
	run kjvm run -Xbatch -XX:CompileThreshold=500 Unloader
	expect_stdout 'done'
}

# The code cache has room for only a few of the forty classes' units.
test_the_code_of_an_unloaded_class_is_freed()
{
	run kjvm run -Xbatch -XX:CompileThreshold=500 -XX:+PrintCompilation \
		-XX:ReservedCodeCacheSize=16k \
		-XX:CompileCommand={quiet,'compileonly,*Guest*::applyAsInt'} Unloader
	expect_status 0
	expect_equal "$(grep -c 'applyAsInt ([0-9]* bytes)$' stdout)" 40 'the number of units'
}

test_floats_stay_interpreted_where_calls_are_slow()
{
	local options=(-Xbatch -XX:+PrintCompilation '-XX:CompileCommand=compileonly,Roots::*' Roots)

	run kjvm run -XX:+AssumeSlowReturns "${options[@]}"
	expect_stdout_matches 'Roots::nested .*SKIPPED: its floats are faster in the interpreter'
	expect_stdout_matches 'Roots::whole \([0-9]+ bytes\)$'
	in_guest && return
	run kjvm run "${options[@]}"
	expect_stdout_matches 'Roots::nested \([0-9]+ bytes\)$'
}

guest_test_a_compiled_loop_shows_its_inlined_frames_and_can_be_killed()
{
	local pid id

	kjvm run -Xbatch -XX:CompileThreshold=100 -XX:+PrintCompilation Spinner >said &
	pid=$!
	wait_until grep -qs '%.*Spinner::main' said
	id=$(kjvm jps -q | tail -n 1)
	wait_until shows_inner_frame "$id"
	expect_equal "$(grep -o 'at Spinner[^)]*' stdout | cut -d: -f1 | xargs)" \
		'at Spinner.inner(Spinner.java at Spinner.middle(Spinner.java at Spinner.main(Spinner.java' frames
	expect_stdout_has 'middle(Spinner.java:13)'
	run kjvm profile -d 1s "$id"
	expect_stdout_has 'Spinner.inner'
	kill -KILL "$pid"
	wait_until has_ended "$id"
}

shows_inner_frame()
{
	run kjvm jstack "$1"
	grep -q 'at Spinner.inner' stdout
}

has_ended()
{
	! kjvm jps -q | grep -qx "$1"
}

run_tests
