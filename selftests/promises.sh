#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# Programs that follow the last release's manual still build and work. Their sources are in
# inputs/promises. Change those only at a release, to follow the manual of that release.

# shellcheck source=selftests/frame/lib.sh
. "$(dirname "$0")/frame/lib.sh"
# shellcheck source=selftests/frame/resident.sh
. "$(dirname "$0")/frame/resident.sh"

survey='Survey 24 count@16 3'

test_a_script_that_uses_the_api_runs()
{
	run kjvm run Survey
	expect_status 0
	expect_stdout "$survey"
}

guest_test_a_resident_filter_takes_its_input_and_drops_packets()
{
	start --name ports --allow net Ports
	kjvm send ports 9
	wait_until has_logged ports 'closed: [9]'
	expect_closed 9
	wait_until is_open 10
}

guest_test_a_launcher_that_uses_libkjvm_runs_the_script()
{
	cp "$INPUTS/classes/Survey.class" .
	run "$INPUTS/by_library" Survey
	expect_status 0
	expect_stdout "$survey"
}

guest_test_a_launcher_that_uses_the_ioctls_runs_the_script()
{
	kjvm library status >/dev/null 2>&1 || kjvm library load
	run "$INPUTS/by_ioctl" <"$INPUTS/classes/Survey.class"
	expect_status 0
	expect_stdout "$survey"$'\n8 MiB'
}

run_tests
