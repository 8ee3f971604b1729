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
# What "Hot 30000 sum" prints on java.
sum=-1987535336

with_compiler='mixed mode, kjvm eBPF Compiler'
without_compiler='interpreted mode, no bean'

# With these, nothing but the test's own methods is compiled, and at once.
only_ours=(-Xbatch '-XX:CompileCommand=quiet' '-XX:CompileCommand=compileonly,Hot*::*')

test_the_mode_is_in_the_properties_the_bean_and_the_version()
{
	run kjvm run Hot describe
	expect_stdout "$with_compiler"
	run kjvm run -Xint Hot describe
	expect_stdout "$without_compiler"
	run kjvm run -Xcomp "${only_ours[@]}" Hot describe
	expect_stdout 'compiled mode, kjvm eBPF Compiler'
	run kjvm run --version
	expect_stdout_has ', mixed mode)'
	run kjvm run -Xcomp -Xint --version
	expect_stdout_has ', interpreted mode)'
}

# compiling OPTION... Hot ORDER...
compiling()
{
	run kjvm run "${only_ours[@]}" -XX:+PrintCompilation "$@"
	expect_status 0
}

# The names of the methods that the last run compiled, sorted.
compiled()
{
	sed -n 's/.* Hot::\([a-z]*\).* bytes)$/\1/p' stdout | sort -u | xargs
}

has_compiled()
{
	[[ " $(compiled) " == *" $1 "* ]]
}

test_the_threshold_and_the_mode_decide_what_is_compiled()
{
	compiling Hot 300
	expect_equal "$(compiled)" ''
	compiling -XX:CompileThreshold=100 Hot 300
	expect_stdout_matches '^ +[0-9]+ +[0-9]+ +b +4 +Hot::leaf \([0-9]+ bytes\)$'
	compiling -Xcomp Hot 1
	has_compiled leaf
	compiling -Xint Hot 30000
	expect_stdout ''
}

test_an_excluded_method_is_not_compiled()
{
	compiling -XX:CompileCommand=exclude,Hot::leaf Hot 30000
	has_compiled caller
	! has_compiled leaf || fail 'leaf was compiled'
}

# Only leaf() has this constant, so it is in caller()'s code if leaf() was inlined there.
leaf_is_inlined()
{
	compiling -XX:CompileCommand=print,Hot::caller "$@" Hot 30000
	has_compiled caller || fail 'caller was not compiled'
	grep -q 40503 stdout
}

test_inlining_can_be_forbidden()
{
	leaf_is_inlined
	! leaf_is_inlined -XX:-Inline || fail 'leaf was inlined'
	! leaf_is_inlined -XX:CompileCommand=dontinline,Hot::leaf || fail 'leaf was inlined'
	leaf_is_inlined -XX:CompileCommand={dontinline,inline},Hot::leaf
}

test_a_full_code_cache_leaves_methods_to_the_interpreter()
{
	run kjvm run -Xcomp -XX:ReservedCodeCacheSize=16k -XX:+PrintCompilation \
		-XX:CompileCommand='compileonly,java.lang.String*::*' Hot 30000 sum
	expect_status 0
	expect_stdout_has 'COMPILE SKIPPED: the code cache is full'
	expect_stdout_matches "^$sum$"
}

test_the_bean_has_the_time_spent_compiling()
{
	run kjvm run -Xcomp -XX:CompileCommand='compileonly,java.lang.*::*' Hot time
	expect_stdout_matches '^time [1-9][0-9]*$'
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
	expect_stdout "$without_compiler"
	expect_stderr_has "ignoring -Xcomp: this VM has no compiler; 'kjvm doctor' says why"
	run "${nobody[@]}" doctor
	expect_stdout_matches '^note +compiler .*not root.*unprivileged_compiler'

	echo Y >$parameters/unprivileged_compiler
	run "${nobody[@]}" run -cp . Hot describe
	expect_stdout "$with_compiler"
}

guest_test_without_the_kernels_jit_methods_are_interpreted()
{
	trap 'sysctl -q net.core.bpf_jit_enable=1' EXIT
	sysctl -q net.core.bpf_jit_enable=0 || skip "this kernel's JIT is always on"
	run kjvm run Hot 30000 describe
	expect_stdout "$without_compiler"
	run kjvm doctor
	expect_stdout_matches '^note +compiler .*JIT for eBPF is off.*bpf_jit_enable=1'
}

guest_test_a_hardened_kernel_compiles_with_blinded_constants()
{
	trap 'sysctl -q net.core.bpf_jit_harden=0' EXIT
	sysctl -q net.core.bpf_jit_harden=1
	compiling Hot 30000 sum
	has_compiled leaf
	expect_stdout_matches "^$sum$"
	run kjvm doctor
	expect_stdout_matches '^note +compiler .*bpf_jit_harden is on'
}

guest_test_the_tools_agree_on_the_compilers_work()
{
	local pid id metric

	kjvm run "${only_ours[@]}" Hot 30000 surprise wait >said &
	pid=$!
	wait_until grep -qs ready said
	id=$(kjvm jps -q | tail -n 1)
	wait_until test -s "/tmp/hsperfdata_root/$pid"
	run jstat -J-Xint -J-XX:+UseSerialGC -compiler "$pid"
	expect_stdout "$(kjvm jstat -compiler "$id")"
	run kjvm jstat -compiler --json "$id"
	expect_equal "$(jq '.Compiled > 1 and .Invalid > 0 and .Time > 0' stdout)" true 'the row'
	run kjvm metrics "$id"
	for metric in 'compilations_total.*"compiled"' compiled_bytes deoptimizations_total; do
		expect_stdout_matches "^kjvm_$metric.* [1-9][0-9]*$"
	done
	run kjvm jstack "$id"
	expect_stdout_matches '^Full thread dump .* mixed mode\):$'
	kill "$pid"
}

run_tests
