#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# Follows Documentation/tutorial.md from its first line to its last, in a guest that has systemd and
# an installed kjvm. Every command and every file comes from the page. Only Maven runs on the host,
# on the guest's files: see inputs/tutorial/mvn.
#
# packages: systemd dbus iproute2 maven junit5 libsurefire-java libmaven-compiler-plugin-java
# packages: libmaven-jar-plugin-java libmaven-resources-plugin-java

# shellcheck source=selftests/frame/lib.sh
. "$(dirname "$0")/../frame/lib.sh"
# shellcheck source=selftests/frame/pages.sh
. "$(dirname "$0")/../frame/pages.sh"
# shellcheck source=selftests/frame/systemd.sh
. "$(dirname "$0")/../frame/systemd.sh"

# become_systemd RELAY: the folder that the guest shares with the host.
become_systemd()
{
	prepare_the_system
	cp -r "$INPUTS"/root/usr /
	mkdir /run/relay
	mount --bind "$1" /run/relay
	start_systemd
}

follow_the_tutorial()
{
	local step failures=0

	for step in "$INPUTS"/steps/*; do
		echo "# $SECONDS s: $(sed -n 2p "$step")" >&3
		take_step "$step" || failures=$((failures + 1))
	done
	expect_equal $failures 0 'the number of wrong steps'
}

run_in_guest()
{
	begin_cases 1
	run_case the_tutorial_works_from_its_first_line_to_its_last follow_the_tutorial 3>&1
	# An orderly shutdown does not finish in this guest. So reset it, once the host has the result.
	wait_until test -e /run/relay/heard
	systemctl --force --force reboot
}

# run_maven REQUEST: the status comes last and at once, because the guest waits for that file.
run_maven()
{
	local arguments

	mapfile -t arguments <"$1.arguments"
	mkdir "$1"
	cd "$1" || return
	tar -xf "$1.tar" --no-same-owner
	MAVEN_OPTS='-XX:TieredStopAtLevel=1 -XX:+UseSerialGC' \
		mvn -Dmaven.repo.local="$INPUTS/repository" "${arguments[@]}" >"$1.log" 2>&1
	echo $? >"$1.ended"
	mkdir -p target
	tar -cf "$1.built" target
	mv "$1.ended" "$1.status"
}

serve_maven()
{
	local asked

	while [ -d "$relay" ]; do
		for asked in "$relay"/*.asked; do
			[[ ! -e $asked || -e ${asked%.*}.status ]] || (run_maven "${asked%.*}")
		done
		! grep -qsE '^(not )?ok ' "$relay/said" || touch "$relay/heard"
		sleep 0.5
	done
}

# selftests/run takes a test for a hosted one if it has such a function.
test_in_a_guest_of_its_own()
{
	skip_unless_on_host
	relay=$(mktemp -d)
	serve_maven &
	server=$!
	init_argument=$relay boot_guest --share "$relay" --timeout 2200 > >(tee "$relay/said")
	rm -rf "$relay"
	wait "$server"
	[ "$guest_status" = 0 ] && grep -q '^ok ' "$said"
}

case ${1-} in
init)	set -e; become_systemd "$2" ;;
cases)	run_in_guest ;;
*)	test_in_a_guest_of_its_own ;;
esac
