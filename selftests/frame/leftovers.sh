#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# The last test in every guest: whatever ran before has left no VM behind.

# shellcheck source=selftests/frame/lib.sh
. "$(dirname "$0")/lib.sh"

module_is_idle()
{
	[ "$(</sys/module/kjvm/refcnt)" = 0 ]
}

guest_test_the_module_unloads_after_the_tests()
{
	time_limit=20
	wait_until module_is_idle
	rmmod kjvm
	[ ! -e /dev/kjvm ]
}

# Nothing follows that would need the module.
load_module() { :; }

KJVM_CASE='' run_tests
