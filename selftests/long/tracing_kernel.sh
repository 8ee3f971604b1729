#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# Tracing while the kernel changes under it. Lockdown lasts, so this needs a guest of its own.
#
# inputs: tracing

# shellcheck source=selftests/frame/lib.sh
. "$(dirname "$0")/../frame/lib.sh"
# shellcheck source=selftests/frame/tracing.sh
. "$TOP/selftests/frame/tracing.sh"

guest_test_a_module_cannot_go_under_a_tracepoint()
{
	modprobe sunrpc
	watch Watch tracepoint sunrpc:rpc_request
	! rmmod sunrpc 2>/dev/null || fail "the module went"
	unwatch
	rmmod sunrpc
}

guest_test_lockdown_refuses_new_probes_of_a_running_vm()
{
	mount -t securityfs securityfs /sys/kernel/security 2>/dev/null || true
	[ -e /sys/kernel/security/lockdown ] || skip "this kernel has no lockdown"
	watch Watch later
	echo confidentiality >/sys/kernel/security/lockdown
	! unwatch || fail "a probe was attached"
	expect_stderr_has "SecurityException: the kernel is locked down"
}

run_tests
