#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# A kernel that would refuse an unsigned module refuses an unsigned library. None of these settings
# can be undone, so this runs on the host and starts a guest of its own.

# shellcheck source=selftests/frame/lib.sh
. "$(dirname "$0")/../frame/lib.sh"

# Each setting is one that the module looks at before the last.
tighten()
{
	local file

	insmod "$KJVM_MODULE"
	mount -t securityfs none /sys/kernel/security
	for file in /sys/module/module/parameters/sig_enforce=1 /sys/kernel/security/lockdown=integrity \
		/proc/sys/kernel/modules_disabled=1; do
		echo "${file#*=}" >"${file%=*}"
		kjvm library load 2>&1 && exit 1
		kjvm doctor && exit 1
	done
	! kjvm library status
}

test_each_refusal_names_its_cause_and_so_does_the_doctor()
{
	local cause

	! in_guest || skip 'it starts a guest itself; run it with --on hosted'
	run "$TOP/scripts/guest" --no-module -- bash -ec "$(declare -f tighten); tighten"
	expect_status 0
	for cause in 'modules_disabled is set' 'enforces module signatures' 'is locked down'; do
		expect_stdout_matches "^kjvm: .*$cause"
		expect_stdout_matches "^PROBLEM +library .*$cause"
	done
}

time_limit=900
run_tests
