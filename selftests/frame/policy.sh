# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
#
# For tests of policies. It needs frame/resident.sh.

# policy ARGUMENT...: starts a resident VM named "policy".
policy()
{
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
