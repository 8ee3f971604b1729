# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
#
# What commands.sh and long/commands.sh share.

# expect_reply TEXT WORD...: of the script desk.
expect_reply()
{
	run kjvm call desk "${@:2}"
	expect_status 0
	expect_stdout "$1"
	expect_stderr ''
}
