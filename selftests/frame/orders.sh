# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# shellcheck disable=SC2154
#
# Giving orders to a test program, and checking the line that it prints for each.

# try OPTION... Try ORDER...: paths in the output are relative to the case's folder.
try()
{
	run "${starter[@]}" kjvm run -cp "$INPUTS/classes" "$@"
	expect_status 0
	sed -i "s,$PWD/,,g" stdout
}

expect_lines()
{
	diff <(printf '%s\n' "$@") stdout || fail 'the output differs'
}
