#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# Usage: programs.sh programs/GROUP/Name...
#
# Runs each program with $KJVM_FLAGS and the checker of translated code, and compares its
# output and exit status with those that Prepare.java recorded.

# shellcheck source=selftests/frame/lib.sh
. "$(dirname "$0")/lib.sh"

# Applies "// timeout: SECONDS" and "// skip: WORD REASON".
read_directives()
{
	local slashes key word reason setting="$KJVM_TARGET $KJVM_FLAGS jdk$KJVM_JAVA"

	if in_guest; then setting+=" guest"; else setting+=" hosted"; fi
	while read -r slashes key word reason; do
		case "$slashes $key" in
		"// timeout:")	time_limit=$word ;;
		"// skip:")	[[ $setting != *"$word"* ]] || skip "$reason" ;;
		"import "*)	break ;;
		esac
	done <"$1"
}

agrees_with_java()
{
	local expected=$PREPARED/$1 flags arguments

	read_directives "$TOP/selftests/$1.java"
	[ -e "$expected/.prepared" ] || fail "it could not be prepared on the host"
	read -ra flags <<<"$KJVM_FLAGS"
	mapfile -t arguments <"$expected/arguments"
	run kjvm run -XX:+VerifyTranslation "${flags[@]}" "${arguments[@]}"
	if ! cmp -s "$expected/stdout" stdout; then
		diff -a -U1 --label expected --label kjvm "$expected/stdout" stdout | head -n 20
		: >stdout
		fail "the output differs; the exit status is $status"
	fi
	expect_status "$(<"$expected/status")"
}

begin_cases $#
for program; do
	run_case "${program#programs/}" agrees_with_java "$program"
done
ktap_finished
