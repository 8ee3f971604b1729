#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# The compiler's options, who gets the compiler, and what the tools say of it.
#
# packages: jq procps

# shellcheck source=selftests/frame/lib.sh
. "$(dirname "$0")/frame/lib.sh"

export CLASSPATH=$INPUTS/classes

parameters=/sys/module/kjvm/parameters
compiling='mixed mode, kjvm eBPF Compiler'
interpreting='interpreted mode, no bean'

# With these, nothing but the test's own methods is compiled, and at once.
only_ours=(-Xbatch '-XX:CompileCommand=quiet' '-XX:CompileCommand=compileonly,Hot*::*')

test_the_mode_is_in_the_properties_the_bean_and_the_version()
{
	run kjvm run Hot describe
	expect_stdout "$compiling"
	run kjvm run -Xint Hot describe
	expect_stdout "$interpreting"
	run kjvm run -Xcomp "${only_ours[@]}" Hot describe
	expect_stdout 'compiled mode, kjvm eBPF Compiler'
	run kjvm run --version
	expect_stdout_has ', mixed mode)'
	run kjvm run -Xcomp -Xint --version
	expect_stdout_has ', interpreted mode)'
}

test_compile_commands_are_repeated_until_quiet_and_wrong_ones_are_explained()
{
	run kjvm run -XX:CompileCommand={'exclude,Hot::leaf(I)I',quiet,'print,A.b','inline,a*b.c',log} Hot
	expect_status 0
	expect_stdout 'CompileCommand: exclude Hot.leaf(I)I bool exclude = true'
	expect_stderr_has 'ignoring -XX:CompileCommand=inline,a*b.c: a * may only begin or end'
	expect_stderr_has 'ignoring -XX:CompileCommand=log: the commands are exclude,'
}

guest_test_other_users_get_the_compiler_only_if_root_allows_it()
{
	local nobody=(setpriv --reuid=65534 --regid=65534 --clear-groups ./kjvm) mode

	cp -r "$(command -v kjvm)" "$TOP/build/kjvm-api.jar" "$CLASSPATH"/* .
	mode=$(stat -c %a /dev/kjvm)
	# shellcheck disable=SC2064
	trap "chmod $mode /dev/kjvm; echo N >$parameters/unprivileged_compiler" EXIT
	chmod 666 /dev/kjvm
	run "${nobody[@]}" run -Xcomp -cp . Hot describe
	expect_stdout "$interpreting"
	expect_stderr_has "ignoring -Xcomp: this VM has no compiler; 'kjvm doctor' says why"
	run "${nobody[@]}" doctor
	expect_stdout_matches '^note +compiler .*not root.*unprivileged_compiler'

	echo Y >$parameters/unprivileged_compiler
	run "${nobody[@]}" run -cp . Hot describe
	expect_stdout "$compiling"
}

guest_test_without_the_kernels_jit_methods_are_interpreted()
{
	trap 'sysctl -q net.core.bpf_jit_enable=1' EXIT
	sysctl -q net.core.bpf_jit_enable=0 || skip "this kernel's JIT is always on"
	run kjvm run Hot 30000 describe
	expect_stdout "$interpreting"
	run kjvm doctor
	expect_stdout_matches '^note +compiler .*JIT for eBPF is off.*bpf_jit_enable=1'
}

guest_test_the_tools_agree_on_the_compilers_work()
{
	local pid id

	kjvm run "${only_ours[@]}" -XX:NativeMemoryTracking=summary Hot 30000 surprise wait >said &
	pid=$!
	wait_until grep -qs ready said
	id=$(kjvm jps -q | tail -n 1)
	wait_until test -s "/tmp/hsperfdata_root/$pid"
	run jstat -J-Xint -J-XX:+UseSerialGC -compiler "$pid"
	expect_stdout "$(kjvm jstat -compiler "$id")"
	run kjvm jstack "$id"
	expect_stdout_matches '^Full thread dump .* mixed mode\):$'
	kill "$pid"
}

run_tests
