#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# "--eval" with grants, and as a resident script.

# shellcheck source=selftests/frame/lib.sh
. "$(dirname "$0")/../frame/lib.sh"
# shellcheck source=selftests/frame/resident.sh
. "$(dirname "$0")/../frame/resident.sh"

unset CLASSPATH
time_limit=400

guest_test_one_line_is_a_resident_filter_that_can_be_replaced()
{
	local code='int port = Integer.parseInt(args[0]); Netfilter.attach(Hook.LOCAL_IN,
		packet -> packet.destinationPort() == port ? Verdict.DROP : Verdict.ACCEPT)'

	expect_refusal '--allow net' kjvm run --eval "$code" 7001
	start --name gate --eval "$code" --allow net 7001
	expect_closed 7001
	start --name gate --replace --allow net --eval "$code" 7002
	expect_closed 7002
	wait_until is_open 7001
}

run_tests
