#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# Every native method, called directly with nulls, extreme numbers and unconstructed objects.
# NATIVE_CALLS sets the number of calls for each, and NATIVE_SEED which they are.
#
# inputs: natives

# shellcheck source=selftests/frame/lib.sh
. "$(dirname "$0")/frame/lib.sh"

# call_every_native CALLS OPTION...: a copy of the tool submits the jar that is beside it.
call_every_native()
{
	cp "$(command -v kjvm)" "$INPUTS/kjvm-api.jar" .
	cp -r "$INPUTS/classes" "$INPUTS/calls" .
	! in_guest || ./kjvm library load >/dev/null
	time_limit=900
	# Otherwise the reflection of Java 21 and 25 would examine and rewrap what a native throws.
	run ./kjvm run -Djdk.reflect.useNativeAccessorOnly=true -Xmx32m -XX:+VerifyBeforeGC \
		"${@:2}" CallEveryNative "$PWD/calls" "${NATIVE_CALLS:-$1}" "${NATIVE_SEED:-1}"
	! in_guest || kjvm library load >/dev/null
	sed -i '/^\[/d' stdout	# some natives turn logs on
	expect_status 0
	expect_stdout_matches '^[0-9]{3,} methods, [1-9][0-9]* calls returned, [1-9][0-9]* threw, 0 faults$'
}

test_no_argument_makes_a_native_harm_the_vm()
{
	if in_guest; then
		call_every_native 10 --allow net,trace,device -cp classes:.
	else
		call_every_native 25 -cp classes:.
	fi
}

run_tests
