#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# The manual's examples do what it shows. A case is a page.
# Documentation/internals/code.md has the rules.
#
# inputs: manual

# shellcheck source=selftests/frame/lib.sh
. "$(dirname "$0")/../frame/lib.sh"
# shellcheck source=selftests/frame/pages.sh
. "$(dirname "$0")/../frame/pages.sh"
# shellcheck source=selftests/frame/resident.sh
. "$(dirname "$0")/../frame/resident.sh"

unset CLASSPATH
PATH=$INPUTS/bin:$PATH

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
