#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# What depends on the release of the JDK. "selftests/run --jdk" chooses that.

# shellcheck source=selftests/frame/lib.sh
. "$(dirname "$0")/frame/lib.sh"

test_a_class_file_of_the_next_release_is_refused_with_the_cure()
{
	local next=$((KJVM_JAVA + 1))

	# shellcheck disable=SC2059
	printf "\xca\xfe\xba\xbe\0\0\0\x$(printf %x $((next + 44)))\0\1" >Next.class
	run kjvm run -cp . Next
	expect_status 1
	expect_stderr_has "for Java $next, and this is Java $KJVM_JAVA: compile with --release $KJVM_JAVA"
}

test_a_source_file_runs_with_the_newest_kind_of_main()
{
	if [ "$KJVM_JAVA" -ge 25 ]; then
		echo 'record Word(String text) { } void main(String[] words) {' >Echo.java
	else
		echo 'class Echo { record Word(String text) { }' >Echo.java
		echo 'public static void main(String[] words) {' >>Echo.java
	fi
	echo 'System.out.println(new Word(words[0]).text() + Runtime.version().feature()); }' >>Echo.java
	[ "$KJVM_JAVA" -ge 25 ] || echo '}' >>Echo.java
	run kjvm run Echo.java Java
	expect_stdout "Java$KJVM_JAVA"
}

run_tests
