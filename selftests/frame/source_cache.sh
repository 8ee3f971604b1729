# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2154
#
# For the tests of the cache of compiled programs, after lib.sh.

# A stock JVM repeats this variable on stderr, which shows whether the compiler was started.
export JAVA_TOOL_OPTIONS=-Dcompiler=started
unset CLASSPATH

# Each case has a cache of its own, in this folder below its own.
# shellcheck disable=SC2034
entries=cache/kjvm/classes

# write_program EXPRESSION: Show.java prints it.
write_program()
{
	export XDG_CACHE_HOME=$PWD/cache
	echo "class Show { public static void main(String[] a) { System.out.println($1); } }" \
		>Show.java
}

# expect_compiled OUTPUT ARGUMENT...
expect_compiled()
{
	run "${starter[@]}" kjvm run "${@:2}"
	expect_stdout "$1"
	expect_stderr "Picked up JAVA_TOOL_OPTIONS: $JAVA_TOOL_OPTIONS"
}

# expect_cached OUTPUT ARGUMENT...
expect_cached()
{
	run "${starter[@]}" kjvm run "${@:2}"
	expect_stdout "$1"
	expect_stderr ''
}
