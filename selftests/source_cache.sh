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

run_tests
