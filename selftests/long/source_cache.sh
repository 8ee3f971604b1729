#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# The cache of compiled programs, with jars, options, damage, other users and runs side by side.

# shellcheck source=selftests/frame/lib.sh
. "$(dirname "$0")/../frame/lib.sh"
# shellcheck source=selftests/frame/source_cache.sh
. "$(dirname "$0")/../frame/source_cache.sh"

time_limit=400

test_the_jars_that_a_manifest_names_count_even_while_they_are_missing()
{
	cp "$INPUTS/refers.jar" .
	cp "$INPUTS/1.jar" late.jar
	write_program lib.Limits.VERSION
	expect_compiled 1 -cp refers.jar Show.java
	expect_cached 1 -cp refers.jar Show.java
	cp "$INPUTS/2.jar" late.jar
	expect_compiled 2 -cp refers.jar Show.java
	cp "$INPUTS/1.jar" early.jar
	expect_compiled 1 -cp refers.jar Show.java
}

test_a_new_package_in_an_earlier_folder_and_a_new_jar_under_a_wildcard_count()
{
	mkdir jars early
	write_program lib.Limits.VERSION
	set -- -cp "early:jars/*:$INPUTS/1" Show.java
	expect_compiled 1 "$@"
	cp "$INPUTS/2.jar" jars
	expect_compiled 2 "$@"
	cp -r "$INPUTS/1/lib" early
	expect_compiled 1 "$@"
	expect_cached 1 "$@"
}

# The cache watches no source file but the program's own, because javac is given no other.
test_another_source_file_is_not_compiled_along()
{
	echo 'class Other { static final int ONE = 1; }' >Other.java
	write_program Other.ONE
	expect_refusal 'cannot find symbol' kjvm run Show.java
}

test_the_release_and_the_compilers_variable_count()
{
	write_program '"a".isBlank()'
	expect_compiled false --source 11 Show.java
	expect_cached false --source 11 Show.java
	expect_refusal isBlank kjvm run --source 10 Show.java
	JDK_JAVAC_OPTIONS=--wrong expect_refusal --wrong kjvm run --source 11 Show.java
}

test_a_new_script_api_counts()
{
	mkdir bin
	cp "$(command -v kjvm)" "$TOP"/build/kjvm-{api,cli}.jar bin
	PATH=$PWD/bin:$PATH
	write_program 1
	expect_compiled 1 Show.java
	expect_cached 1 Show.java
	cp "$TOP/build/kjvm-api.jar" bin
	expect_compiled 1 Show.java
}

test_a_class_that_changes_during_the_compilation_is_not_trusted()
{
	cp -r "$INPUTS/1/lib" .
	write_program lib.Limits.VERSION
	while sleep 0.05; do touch lib/deep/Base.class; done &
	expect_compiled 1 Show.java
	expect_equal "$(ls $entries)" '' 'what was kept'
}

test_runs_side_by_side_share_one_entry()
{
	local job

	write_program 7
	for job in 1 2 3; do
		{ kjvm run Show.java; kjvm run Show.java; } >$job.out 2>/dev/null &
	done
	wait
	expect_equal "$(cat ./?.out | tr -d '\n')" 777777 'the output'
	expect_equal "$(find $entries -type f | wc -l)" 1 'the number of entries'
}

test_an_entry_that_is_damaged_or_that_others_can_write_is_not_used()
{
	write_program '"intact"'
	expect_compiled intact Show.java
	LC_ALL=C sed -i 's/\x06intact/\x06broken/' $entries/*
	expect_compiled intact Show.java
	chmod o+w $entries/*
	expect_compiled intact Show.java
	expect_cached intact Show.java
}

test_the_oldest_entries_make_room()
{
	mkdir -m 700 cache cache/kjvm $entries
	touch -d '2 days ago' $entries/older-{1..300}
	truncate -s 20M $entries/{large,larger}
	touch -d '3 days ago' $entries/larger
	write_program 1
	expect_compiled 1 Show.java
	expect_cached 1 Show.java
	expect_equal "$(find $entries -type f | wc -l)" 256 'the number of entries'
	expect_equal "$(echo $entries/large*)" $entries/large 'the large entries'
}

guest_test_root_neither_reads_nor_writes_another_users_cache()
{
	write_program '"for root"'
	expect_compiled 'for root' Show.java
	mkdir home
	mv cache home/.cache
	chown -R nobody home
	find home -printf '%p %C@\n' >before
	unset XDG_CACHE_HOME
	HOME=$PWD/home expect_compiled 'for root' Show.java
	HOME=$PWD/home expect_cached 'for root' Show.java
	find home -printf '%p %C@\n' | diff before -
}

guest_test_a_read_only_home_still_has_a_cache()
{
	write_program '"read-only"'
	mkdir home
	mount -t tmpfs -o ro,mode=700 home home
	trap 'umount home' EXIT
	unset XDG_CACHE_HOME
	HOME=$PWD/home expect_compiled read-only Show.java
	HOME=$PWD/home expect_cached read-only Show.java
}

run_tests
