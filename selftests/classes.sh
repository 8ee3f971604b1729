#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# Watching classes come and go, and the flags that govern Metaspace.

# shellcheck source=selftests/frame/lib.sh
. "$(dirname "$0")/frame/lib.sh"

# drop COUNT OPTION...
drop()
{
	run kjvm run "${@:2}" -cp "$INPUTS/classes" Drop "$1"
	expect_status 0
}

# expect_count COUNT TEXT: so many lines of stdout have TEXT in them.
expect_count()
{
	local count

	count=$(grep -cF -- "$2" stdout) || true
	[ "$count" = "$1" ] || fail "$count lines, not $1, have: $2"
}

test_verbose_class_tells_of_each_class_and_its_source()
{
	drop 3 -verbose:class
	expect_count 1 '[Loaded java.lang.Object from jrt:/java.base]'
	expect_count 1 "[Loaded Drop from file:$INPUTS/classes/]"
	expect_count 3 "[Loaded Drop\$Guest from __JVM_DefineClass__]"
	expect_count 3 "[Unloading class Drop\$Guest]"
}

test_noclassgc_keeps_every_class()
{
	drop 3 -XX:+TraceClassUnloading -Xnoclassgc
	expect_count 0 '[Unloading class'
}

test_passing_metaspace_size_starts_a_collection()
{
	drop 500 -verbose:gc
	expect_count 0 'Metadata GC Threshold'
	drop 500 -verbose:gc -XX:MetaspaceSize=1m
	expect_stdout_has 'Metadata GC Threshold'
}

test_ten_thousand_dropped_loaders_leave_metaspace_flat()
{
	drop 10000 -XX:MaxMetaspaceSize=4m -XX:+TraceClassUnloading
	expect_count 10000 "[Unloading class Drop\$Guest]"
}

test_without_unloading_they_exhaust_it()
{
	run kjvm run -XX:MaxMetaspaceSize=4m -Xnoclassgc -cp "$INPUTS/classes" Drop 10000
	expect_status 1
	# With nothing to unload, there may be no room to print more than the error's name.
	expect_stderr_has 'java.lang.OutOfMemoryError'
}

run_tests
