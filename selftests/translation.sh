#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# -XX:+PrintTranslation lists each method's instructions.

# shellcheck source=selftests/frame/lib.sh
. "$(dirname "$0")/frame/lib.sh"

# Leaves the listings of Victim's methods in the file stdout, with single spaces.
list_victim()
{
	run kjvm run -Xint -XX:+PrintTranslation -cp "$INPUTS/classes" Victim listed
	expect_status 0
	mv stdout all
	sed -n '/^Victim\./,/^$/{s/  */ /g;p}' all >stdout
}

test_a_listing_shows_operands_jumps_and_the_parts_of_fusions()
{
	list_victim
	expect_stdout_has 'Victim.sum([I)I: 3 locals, 7 slots
 0 @1 CONST s1 = #0 fused: CONST + CONST
 1 @3 CONST s2 = #0
 2 @6 LENGTH s4 = s0 fused: LENGTH + IF_LE
 3 @7 IF_LE ^s4, s2 -> 8
 4 @13 LOAD_32 s4 = s0, s2
 5 @15 IMUL_K s4 = ^s4, #3
 6 @16 IADD s1 = ^s4, s1
 7 @6 LOOP_LENGTH s2 = s2, s0, #1 -> 4
 8 @25 RETURN s1'
}

test_a_listing_shows_calls_switches_and_catch_clauses()
{
	list_victim
	expect_stdout_matches 'CALL_SITE s5 = \(s1, s3, s0, s9, s3\) invokestatic Victim.join; refs \{s3\}$'
	expect_stdout_matches '^ case 900 -> [0-9]+$'
	expect_stdout_matches '^ catch java/lang/IllegalStateException from @0 up to @[0-9]+ -> [0-9]+$'
	expect_stdout_has 'ldc "seven?"'
}

run_tests
