#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# Service files: checking them, and starting what they describe. long/systemd.sh has the unit.

# shellcheck source=selftests/frame/lib.sh
. "$(dirname "$0")/frame/lib.sh"

# describe LINE...: writes a.conf, beside the classes.
describe()
{
	[ -e classes ] || ln -s "$INPUTS/classes" .
	printf '%s\n' "$@" >a.conf
}

# This is the real tool also in a hosted run, where it has no module to ask.
check()
{
	run "$TOP/build/kjvm" service check "${1:-./a.conf}"
}

# expect_wrong_lines NUMBER...
expect_wrong_lines()
{
	expect_status 1
	expect_stdout ''
	expect_equal "$(sed -n 's/^kjvm: .*a.conf:\([0-9]*\): .*/\1/p' stderr | xargs)" "$*" \
		'the list of wrong lines'
}

# Prints the words of the shell command in the file, one to a line.
words_in()
{
	eval "printf '[%s]\n' $(<"$1")"
}

test_each_wrong_line_is_named_in_one_run()
{
	describe 'program = Absent.java' 'allow = nte' 'memory-limit = 1gb' \
		'arguments = "a\d+"' 'options = -Xmx16m' 'options = -XX:+UseNoGC' \
		'options = -javaagent:a.jar' 'cpu-limit = soon' 'restart = maybe' 'colour = red' \
		'options = --add-modules java.prefs' 'options = --wait long' 'options = -ea stray' \
		'options = @absent' 'class-path = nowhere' 'arguments = right'
	check
	expect_wrong_lines 1 2 3 4 6 7 8 9 10 11 12 13 14 15
	expect_stderr_has "a.conf:2: --allow knows no grant 'nte'"
	expect_stderr_matches 'a.conf:3: .*1gb.*needs a size'
}

test_options_are_judged_together()
{
	describe 'options = -XX:MinHeapFreeRatio=80' 'options = -Xmx8m' 'options = -Xms16m' \
		'options = -XX:MaxHeapFreeRatio=90' 'program = Gate' 'class-path = classes'
	check
	expect_wrong_lines 3
	expect_stderr_has 'larger than the maximum'
}

test_a_name_that_no_vm_can_have_is_refused()
{
	describe 'program = Gate' 'class-path = classes'
	mv a.conf 'my wall.conf'
	check './my wall.conf'
	expect_status 1
	expect_stderr_has 'my wall.conf: invalid option --name=my wall'
}

test_a_program_that_would_not_start_is_named()
{
	local program

	echo 'class Broken { int x = ; }' >Broken.java
	echo 'no archive' >broken.jar
	for program in Gaet "Gate\$Helper" Broken.java broken.jar Absent.class; do
		describe 'class-path = classes' "program = $program"
		check
		expect_wrong_lines 2
		expect_stderr_matches "a.conf:2: .*${program##*$}"
	done
}

test_a_check_runs_nothing_of_the_program()
{
	echo 'class Loud { static { System.exit(3); } public static void main(String[] a) { } }' \
		>Loud.java
	describe 'program = Loud.java'
	check
	expect_stdout 'kjvm start --name=a Loud.java'
}

test_the_printed_command_gives_a_shell_the_same_words()
{
	# shellcheck disable=SC2016
	describe 'program = Gate' 'class-path = classes' \
		'arguments = "it'\''s" a\d+ $HOME `id` ; ~ "" "a b" ? [x] "two\nlines"'
	check
	# shellcheck disable=SC2016
	expect_equal "$(words_in stdout | tail -n +7 | paste -sd' ')" \
		'[it'\''s] [a\d+] [$HOME] [`id`] [;] [~] [] [a b] [?] [[x]] [two lines]'
}

# Each .expected has the command for which release 0.2.0 took the file.
test_files_of_an_earlier_release_are_read_as_before()
{
	local file

	cp "$TOP"/selftests/inputs/service/0.2.0/* .
	ln -s "$INPUTS/classes" .
	for file in keys quotes saved; do
		check "./$file.conf"
		expect_status 0
		expect_equal "$(words_in stdout)" "$(words_in "$file.expected")" "$file.conf"
	done
}

guest_test_arguments_reach_the_program_in_any_locale()
{
	describe 'program = Gate' 'class-path = classes' "arguments = \"it's\" a\\d+ grüße"
	LC_ALL=C kjvm service start ./a.conf
	run kjvm logs a
	kjvm stop a
	expect_stdout "up with [it's] [a\\d+] [grüße]"
}

guest_test_a_source_file_starts_while_tmp_is_unusable()
{
	mkdir -p /run/early
	cp "$TOP"/selftests/inputs/service/Gate.java "$TOP"/build/kjvm{,-api.jar} /run/early
	echo 'program = Gate.java' >/run/early/early.conf
	run unshare --mount sh -c 'mount -t tmpfs -o ro none /tmp &&
		exec /run/early/kjvm service start /run/early/early.conf'
	expect_status 0
	kjvm stop early
}

in_guest || make -s -C "$TOP" tool >&2
run_tests
