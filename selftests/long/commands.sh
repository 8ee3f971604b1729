#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# Who may call a command, and calls across a replacement and a restart.
#
# inputs: commands

# shellcheck source=selftests/frame/lib.sh
. "$(dirname "$0")/../frame/lib.sh"
# shellcheck source=selftests/frame/resident.sh
. "$(dirname "$0")/../frame/resident.sh"
# shellcheck source=selftests/frame/commands.sh
. "$(dirname "$0")/../frame/commands.sh"

guest_test_any_vm_answers_but_only_its_owner_and_root()
{
	local mode

	mode=$(stat -c %a /dev/kjvm)
	cp -r "$CLASSPATH" "$(command -v kjvm)" .
	chmod -R a+rX .
	chmod 666 /dev/kjvm
	starter=(setpriv --reuid 1001 --regid 1001 --clear-groups)
	start --name desk -cp classes Desk
	expect_equal "$("${starter[@]}" ./kjvm call desk echo owner)" owner
	expect_reply root echo root
	expect_refusal "VM $id belongs to another user" \
		setpriv --reuid 1002 --regid 1002 --clear-groups ./kjvm call "$id" echo other
	chmod "$mode" /dev/kjvm

	kjvm run --name mute Mute >said &
	wait_until test -s said
	expect_refusal "no command 'echo'; it has none" kjvm call mute echo
	run kjvm call mute
	expect_status 0
	expect_stdout ''
	expect_stderr_has 'the script has no commands'
}

guest_test_no_call_is_lost_or_counted_twice_across_a_replacement_and_a_restart()
{
	local first caller

	start --name desk --allow net Desk filter gate
	first=$id
	until [ -e enough ]; do kjvm call desk count; done >counts &
	caller=$!
	wait_until test -s counts
	start --name desk --replace --allow net Desk filter gate
	start --name desk --replace --allow net Desk filter gate
	touch enough
	expect_end $caller 0
	expect_equal "$(<counts)" "$(seq "$(wc -l <counts)")" 'the list of counts'
	expect_refusal "VM $first" kjvm call "$first" count

	expect_refusal "VM $id ended before it could reply" kjvm call desk crash
	wait_until kjvm call desk echo
	expect_reply 1 count
}

run_tests
