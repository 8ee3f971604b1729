# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
#
# For tests of policies. It needs frame/resident.sh.

need_policies()
{
	[[ $KJVM_TARGET == @(6.12|latest) ]] || [ -e /sys/kernel/btf/kjvm ] ||
		skip "this kernel has no policies"
}

# policy ARGUMENT...: starts a resident VM named "policy".
policy()
{
	need_policies
	start --name policy --allow policy "$@"
}

make_secret()
{
	mkdir secret
	echo hidden | tee secret/closed >secret/open
}

expect_denied()
{
	run "$@"
	expect_stderr_has "Operation not permitted"
}
