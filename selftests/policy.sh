#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# kjvm.security: what a policy sees, and that it cannot lock root out. long/policy.sh has the rest.

# shellcheck source=selftests/frame/lib.sh
. "$(dirname "$0")/frame/lib.sh"
# shellcheck source=selftests/frame/resident.sh
. "$TOP/selftests/frame/resident.sh"
# shellcheck source=selftests/frame/policy.sh
. "$TOP/selftests/frame/policy.sh"

guest_test_a_policy_sees_through_links_and_relative_names()
{
	make_secret
	ln -s secret/closed link
	policy Rules prefix "$PWD/secret/"
	expect_denied cat secret/closed
	expect_denied cat link
	expect_denied env -C secret cat ../secret/./closed
	expect_denied perl -e 'chroot "secret" or exit; open F, "/closed" or die "$!"'
	expect_denied ln secret/closed hard
	expect_denied mv secret/closed moved
	expect_denied perl -e 'truncate "secret/closed", 0 or die "$!"'
	echo fine >open
	kjvm stop policy
	expect_equal "$(<secret/closed)" hidden "the file"
}

# Only the shell's own commands work while this policy is in place.
guest_test_root_can_stop_a_policy_that_denies_everything_and_is_paused()
{
	local opened=yes ran=yes

	need_policies
	hash kjvm
	kjvm start --name policy --allow policy -cp "$INPUTS/classes" Rules nothing
	{ true </etc/passwd; } 2>&- || opened=no
	/bin/true 2>&- || ran=no
	kjvm pause policy
	kjvm stop policy
	expect_equal "$opened $ran" "no no" "what the policy allowed"
	/bin/true
}

test_handlers_can_be_tested_on_a_stock_jvm_with_made_up_requests()
{
	run java -cp "$INPUTS/classes:$TOP/build/examples:$TOP/build/kjvm-api.jar" MadeUp
	expect_status 0
	expect_stdout_matches '^20 checks$'
}

run_tests
