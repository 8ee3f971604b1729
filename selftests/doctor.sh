#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# kjvm doctor names what is wrong, with the cure; and every command has its help.

# shellcheck source=selftests/frame/lib.sh
. "$(dirname "$0")/frame/lib.sh"

guest_test_a_sound_installation_has_no_problem()
{
	local subject

	run kjvm doctor
	expect_status 0
	for subject in kernel module signing device release compiler JDK API library; do
		expect_stdout_matches "^ok +$subject "
	done
}

guest_test_another_java_is_named()
{
	mkdir jdk
	echo 'JAVA_VERSION="29.0.2"' >jdk/release
	JAVA_HOME=$PWD/jdk run kjvm doctor
	expect_status 1
	expect_stdout_matches '^PROBLEM +JDK .*is Java 29.0.2.*set JAVA_HOME'
}

guest_test_a_closed_device_is_named()
{
	cp "$(command -v kjvm)" .
	run setpriv --reuid=65534 --regid=65534 --clear-groups ./kjvm doctor
	expect_status 1
	expect_stdout_matches '^PROBLEM +device .*Permission denied.*group'
}

# as_release RELEASE: makes ./other, the tool with another number of the same length in it.
as_release()
{
	local own

	own=$(kjvm --version | sed -n 's/^kjvm //p')
	cp "$TOP/build/kjvm-api.jar" .
	LC_ALL=C sed "s/${own//./\\.}\\x00/$1\\x00/g" "$(command -v kjvm)" >other
	chmod +x other
}

guest_test_a_tool_and_a_module_of_different_releases_get_the_cure()
{
	as_release 9.9.9
	run ./other doctor
	expect_status 1
	expect_stdout_matches '^PROBLEM +release .*9.9.9.*upgrade the module.*modprobe kjvm'
	as_release 0.0.1
	run ./other doctor
	expect_stdout_matches '^note +release .*0.0.1.*upgrade the tool'

	# A device that knows no request.
	run unshare --mount sh -c 'mount --bind /dev/null /dev/kjvm && kjvm jps'
	expect_stderr_matches 'module is too old.*upgrade the module'
}

# The files that the doctor reads are stood in for, in a mount namespace.
guest_test_a_missing_module_and_secure_boot_are_named()
{
	run unshare --mount sh -ec '
		mount -t tmpfs none /sys/module
		mount -t tmpfs none /sys/firmware
		mkdir -p /sys/firmware/efi/efivars
		printf "\6\0\0\0\1" \
			>/sys/firmware/efi/efivars/SecureBoot-8be4df61-93ca-11d2-aa0d-00e098032b8c
		exec kjvm doctor'
	expect_status 1
	expect_stdout_matches '^PROBLEM +module '
	expect_stdout_has "apt install linux-headers-$(uname -r)"
	expect_stdout_matches '^note +signing +Secure Boot is on.*mokutil'
}

test_every_command_has_its_help()
{
	local command commands

	commands=$(kjvm --help | sed -n 's/^  \([a-z]\+\) .*/\1/p')
	[[ $commands == *run*doctor* ]]
	for command in $commands; do
		run kjvm "$command" --help
		expect_status 0
		expect_stdout_matches "^Usage: kjvm $command"
	done
}

# completed WORD...: prints what the Tab key offers after these words.
completed()
{
	# As in an interactive shell, a list that matches nothing is no error.
	set +e
	trap - ERR
	COMP_WORDS=(kjvm "$@") COMP_CWORD=$#
	_kjvm kjvm "${COMP_WORDS[-1]}" "${COMP_WORDS[-2]}"
	echo "${COMPREPLY[*]}"
}

test_the_shell_completes_commands_options_and_programs()
{
	# shellcheck source=userspace/system/completion.bash
	. "$TOP/userspace/system/completion.bash"
	touch One.java One.txt
	expect_equal "$(completed doc)" doctor
	expect_equal "$(completed jstat -gcu)" -gcutil
	expect_equal "$(completed run On)" One.java
}

run_tests
