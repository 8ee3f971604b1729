#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# Random programs print what they do on java, whether they are interpreted or compiled.
# "make fuzz-compiler" tries further seeds.

# shellcheck source=selftests/frame/lib.sh
. "$(dirname "$0")/frame/lib.sh"

test_each_mode_gives_what_java_gives()
{
	local expected options seeds='*'

	# A guest is slow, and the hosted build has the same compiler.
	! in_guest || seeds=1
	for expected in "$INPUTS"/programs/Random$seeds.expected; do
		while read -ra options; do
			run kjvm run "${options[@]}" -cp "$INPUTS/programs" \
				"$(basename "$expected" .expected)" </dev/null
			expect_status 0
			expect_stdout "$(<"$expected")"
		done < <(grep '^-' "$INPUTS/modes")
	done
}

run_tests
