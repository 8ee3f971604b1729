#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# A source file is compiled again if, and only if, something that it depends on has changed.
# long/source_cache.sh has the rarer cases.

# shellcheck source=selftests/frame/lib.sh
. "$(dirname "$0")/frame/lib.sh"
# shellcheck source=selftests/frame/source_cache.sh
. "$(dirname "$0")/frame/source_cache.sh"

test_only_a_changed_text_is_compiled_again()
{
	write_program '(java.io.Serializable) new java.util.ArrayList<Show>() { }'
	expect_compiled [] Show.java
	touch Show.java notes.txt
	expect_cached [] Show.java

	cp -p Show.java before
	sed -i 's/ArrayList<Show>()/HashMap<Show,Show>()/' Show.java
	touch -r before Show.java
	expect_compiled '{}' Show.java
}

test_a_class_that_is_used_indirectly_or_hides_another_counts()
{
	cp -rp "$INPUTS/1/lib" .
	write_program 'lib.Limits.VERSION + " " + Integer.SIZE'
	expect_compiled '1 32' Show.java
	expect_cached '1 32' Show.java

	cp "$INPUTS/2/lib/deep/Base.class" lib/deep
	touch -r "$INPUTS/1/lib/deep/Base.class" lib/deep/Base.class
	expect_compiled '2 32' Show.java
	cp "$INPUTS/Integer.class" .
	expect_compiled '2 2' Show.java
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
	mkdir -p -m 700 cache cache/kjvm $entries
	touch -d '2 days ago' $entries/older-{1..300}
	truncate -s 20M $entries/{large,larger}
	touch -d '3 days ago' $entries/larger
	write_program 1
	expect_compiled 1 Show.java
	expect_cached 1 Show.java
	expect_equal "$(find $entries -type f | wc -l)" 256 'the number of entries'
	expect_equal "$(echo $entries/large*)" $entries/large 'the large entries'
}

run_tests
