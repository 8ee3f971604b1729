#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# The memory model as a program sees it. Each test_* method in inputs/memory_model
# is a case. Those of one class share a VM, which has the class's "// flags:".

# shellcheck source=selftests/frame/lib.sh
. "$(dirname "$0")/frame/lib.sh"

sources=$TOP/selftests/inputs/memory_model

cases_in()
{
	sed -n 's/^ *static void test_\([a-z0-9_]*\)(.*/\1/p' "$@" | grep -F -- "${KJVM_CASE-}"
}

# run_suite SOURCE: in a folder of the suite's name, with an input that never ends.
run_suite()
{
	local flags cases

	read -ra flags <<<"$(sed -n 's|^// flags: ||p' "$1" | tr '\n' ' ')"
	mapfile -t cases < <(cases_in "$1")
	mkfifo input
	run kjvm run -XX:+UseSerialGC "${flags[@]}" -cp "$INPUTS/classes" Suite \
		"$(basename "$1" .java)" "${cases[@]}" <>input
	echo "$status" >ended
}

# holds SOURCE CASE
holds()
{
	local folder=$scratch/${1##*/} lines status

	# Starting a process is slow under emulation, so a case that passes starts none here.
	[ -d "$folder" ] || mkdir "$folder"
	cd "$folder"
	[ -e ended ] || run_suite "$1"
	mapfile -t lines <stdout
	read -r status <ended
	[[ $status != 0 || " ${lines[*]} " != *" ok $2 "* ]] || return 0
	sed -n "s/^$2: //p" stdout | head -n 8
	head -n 20 stderr
	last_command='' fail "in ${1##*/}, whose VM ended with status $status"
}

begin_cases "$(cases_in "$sources"/*.java | wc -l)"
for source in "$sources"/*.java; do
	for name in $(cases_in "$source"); do
		run_case "$name" holds "$source" "$name"
	done
done
ktap_finished
