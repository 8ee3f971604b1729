#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# Accesses by wrong references, indexes and class ids stay in the VM's own memory. These cases use
# a hosted build in which selftests/handlers/forgery.c lets a program make such values.
#
# builds: build/kjvm-hosted-probed

# shellcheck source=selftests/frame/lib.sh
. "$(dirname "$0")/frame/lib.sh"

# forge WHAT [OPTION...]: the young generation is large enough that no collection runs.
forge()
{
	FORGERY=1 run "$TOP/build/kjvm-hosted-probed" run -Xint -XX:+VerifyTranslation \
		-Xms100m -Xmx100m -Xmn40m "${@:2}" -cp "$INPUTS/classes" Forger "$1"
}

expect_confined()
{
	forge "$@"
	expect_status 0
	expect_stdout confined
}

test_a_wrong_reference_stays_in_the_cage()
{
	expect_confined references
	expect_confined references -XX:+UseG1GC
}

test_a_wrong_index_stays_in_the_cage()
{
	expect_confined indexes
	expect_confined indexes -XX:+UseG1GC
}

test_intrinsics_and_natives_keep_a_wrong_range_in_the_cage()
{
	expect_confined ranges
}

test_a_wrong_class_id_gives_a_class_of_the_vm()
{
	expect_confined classes
}

test_an_object_of_a_class_that_lacks_the_method_or_the_elements_ends_the_vm()
{
	local mistake

	for mistake in vtable store; do
		forge $mistake
		expect_status 134
		expect_stderr_matches '^kjvm: internal error in Forger\..*of the wrong class'
	done
}

test_a_wrong_handler_cannot_take_a_constant_for_an_address()
{
	forge handler
	expect_status 99
	expect_stderr_matches '^fault at 0x[0-9a-f]{1,2}$'
}

test_the_same_accesses_leave_a_heap_that_has_no_cage()
{
	local mistake

	for mistake in references indexes ranges; do
		forge $mistake -XX:-UseCage
		expect_stdout ''
		expect_stderr_matches '^fault at |AssertionError'
	done
}

run_tests
