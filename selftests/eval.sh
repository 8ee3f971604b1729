#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# "--eval" runs a few statements. long/eval.sh has the cases that need a kernel.

# shellcheck source=selftests/frame/lib.sh
. "$(dirname "$0")/frame/lib.sh"

unset CLASSPATH

test_statements_get_the_api_their_own_imports_the_options_and_the_arguments()
{
	local code='import static java.lang.System.*;
		var hits = new Counter(); hits.add(Address.of("::1").version());
		out.println(hits.sum() + getProperty("a") + getProperty("b") + List.of(args)) // é'

	export XDG_CACHE_HOME=$PWD/cache
	run kjvm run -Da=é --eval "$code" -Db=! @first -second
	expect_stdout '6é![@first, -second]'
	expect_stderr ''

	# A stock JVM would repeat this variable on stderr, so nothing is compiled the second time.
	export JDK_JAVA_OPTIONS=-Dcompiler=started
	code='@SuppressWarnings("all") int status = args.length; System.exit(status)'
	run kjvm run --eval "$code" -- -x
	expect_status 1
	expect_stderr_has 'Picked up'
	run kjvm run --eval="$code" -- -x -- -y
	expect_status 3
	expect_stderr ''
}

test_a_compilers_error_shows_the_users_own_text()
{
	run kjvm run --eval $'import java.text.*; int a = "";\n\tfoo(a)'
	expect_status 1
	expect_stderr "$(printf '%s\n' \
		'--eval:1: error: incompatible types: java.lang.String cannot be converted to int' \
		'import java.text.*; int a = "";' \
		'                            ^' \
		'--eval:2: error: cannot find symbol' $'\tfoo(a)' $'\t^' \
		'  symbol:   method foo(int)' '  location: class Eval' \
		'kjvm: compilation failed: javac refused the code of --eval')"

	expect_refusal $'parsing\nif (true) {\n           ^\n' kjvm run --eval 'if (true) {'
}

test_a_stack_trace_has_the_users_line()
{
	expect_refusal $'IOException: late\n\tat Eval.main(--eval:2)' \
		kjvm run --eval $'int line = 1;\nthrow new IOException("late");'
}

test_a_wrong_command_line_is_explained()
{
	expect_refusal '--eval needs a value' kjvm run --eval
	expect_refusal '--eval is given twice' kjvm run --eval 'a()' --eval 'b()'
	expect_refusal 'either -jar or --eval' kjvm run --eval 'a()' -jar a.jar
	expect_refusal 'give --name' kjvm start --replace --eval 'a()'
}

run_tests
