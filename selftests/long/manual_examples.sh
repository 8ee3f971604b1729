#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# The manual's examples do what it shows. A case is a page.
# Documentation/internals/code.md has the rules.
#
# inputs: manual

# shellcheck source=selftests/frame/lib.sh
. "$(dirname "$0")/../frame/lib.sh"
# shellcheck source=selftests/frame/resident.sh
. "$(dirname "$0")/../frame/resident.sh"

unset CLASSPATH
PATH=$INPUTS/bin:$PATH

# What these print may come a little after the command that causes it.
readers='^(kjvm logs|kjvm hooks|grep|jstat) '

# levelled KIND: drops from its input the differences that do not count.
levelled()
{
	local figures=

	[[ $1 != *figures-vary ]] || figures='s/[0-9]+(\.[0-9]+)?/0/g'
	sed -E "s|^$0: line [0-9]+: |bash: |; s/[[:space:]]+/ /g; s/^ | \$//g; $figures"
}

# has_printed STEP KIND
has_printed()
{
	local pattern newline=$'\n'

	pattern=$(tail -n +3 "$1" | levelled "$2" | sed 's/[][\\.*+?(){}|^$]/\\&/g')$newline
	pattern=$newline$pattern
	pattern=${pattern//$newline'\.\.\.'$newline/$newline(.*$newline)?}
	pattern=${pattern//'\.\.\.'/[^$newline]*}
	[[ $newline$(levelled "$2" <.output)$newline =~ ^$pattern$ ]]
}

take_step()
{
	local kind command shown status deadline=$((SECONDS + 20))

	{ read -r kind; read -r command; shown=$(cat); } <"$1"
	while :; do
		status=0
		eval "$command" >.output 2>&1 || status=$?
		if [[ $status = 0 || ($shown && $shown != *...*) ]]; then
			if [ -z "$shown" ] || has_printed "$1" "$kind"; then return 0; fi
		fi
		[[ $command =~ $readers && $SECONDS -lt $deadline ]] || break
		sleep 0.5
	done
	echo "'$command' has status $status, and printed:"
	head -n 40 .output
	return 1
}

# The next page gets a module that has just been loaded, so its first VM is 1.
start_over()
{
	end_background_jobs
	stop_residents
	umount "$javac"
	wait_until rmmod kjvm
}

follow_page()
{
	local step failures=0

	javac=$(readlink -f "$(command -v javac)")
	mount --bind "$INPUTS/javac" "$javac"
	trap start_over EXIT
	cp -r "$TOP"/userspace/examples/* "$INPUTS/pages/$1"/* .
	for step in steps/*; do
		take_step "$step" || failures=$((failures + 1))
	done
	expect_equal $failures 0 'the number of wrong examples'
}

follow_pages()
{
	local page pages

	pages=("$INPUTS"/pages/*"$KJVM_CASE"*)
	rmmod kjvm
	load_module
	begin_cases ${#pages[@]}
	for page in "${pages[@]##*/}"; do
		run_case "$page" follow_page "$page"
	done
	ktap_finished
}

follow_pages
