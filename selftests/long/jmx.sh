#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# "kjvm jmx" with other users, with hostile values, and with VMs that are small, paused, restarted
# or replaced.
#
# inputs: jmx

# shellcheck source=selftests/frame/lib.sh
. "$(dirname "$0")/../frame/lib.sh"
# shellcheck source=selftests/frame/jmx.sh
. "$(dirname "$0")/../frame/jmx.sh"

guest_test_a_small_vm_that_never_used_jmx_shows_every_attribute()
{
	start -Xmx8m -XX:+UseG1GC Managed
	start_client
	serve --port 7091 "$id"
	expect_equal "$url" service:jmx:rmi:///jndi/rmi://127.0.0.1:7091/jmxrmi 'the URL'
	expect_answer connected connect "$url"
	expect_answer null invoke java.lang:type=Memory gc
	expect_answer '\[\]' unreadable
	expect_answer '\[G1 Old Generation, G1 Young Generation\]' collectors
	expect_refusal 'cannot listen on 127.0.0.1:7091: Address already in use' \
		kjvm jmx --port 7091 "$id"

	kill "$bridge"
	expect_end "$bridge" 143
	wait_until eval '! pgrep -x kjvm'
	is_in_state "$id" running
}

guest_test_a_full_vm_and_a_paused_one_are_refused_and_go_on()
{
	start -Xmx8m -XX:+UseSerialGC Managed full
	expect_refusal 'MiB of free heap; start the VM with a larger -Xmx' kjvm jmx "$id"
	is_in_state "$id" running
	kjvm pause "$id"
	expect_refusal "VM $id is paused" kjvm jmx "$id"
}

guest_test_a_client_outlasts_a_pause_a_restart_and_a_replacement()
{
	start --name wall --allow net Managed bean filter
	start_client
	serve "$id"
	expect_answer connected connect "$url"
	expect_answer 'done' listen $wall
	expect_answer 'done' set $wall Limit 25

	kjvm pause wall
	expect_answer "java.io.IOException: VM $id is paused*" get $wall Limit
	kjvm resume wall
	expect_answer 'banned a' invoke $wall ban a
	expect_answer "$wall a *" hear

	kjvm send wall crash
	wait_until has_said "$id" 'has been restarted'
	wait_until is_answer 1 get $wall Listeners
	expect_answer 10 get $wall Limit
	expect_answer 'banned b' invoke $wall ban b
	expect_answer "$wall b *" hear

	start --replace --name wall --allow net Managed bean filter
	wait_until has_logged "$id" 'listeners: 1'
	expect_answer "$id" get java.lang:type=Runtime Pid
	expect_answer 'banned c' invoke $wall ban c
	expect_answer "$wall c *" hear
}

guest_test_listeners_go_with_their_client_and_a_flood_is_counted()
{
	start Managed bean
	start_client
	serve "$id"
	expect_answer connected connect "$url"
	expect_answer '*InstanceNotFoundException*' listen demo:type=Absent
	expect_answer 'done' listen $wall
	expect_answer null invoke $wall flood 5000
	expect_answer 5000 count
	expect_answer 'done' forget $wall
	expect_answer 0 get $wall Listeners

	expect_answer 'done' listen $wall
	expect_answer 'done' close
	expect_answer connected connect "$url"
	expect_answer 0 get $wall Listeners

	expect_answer 'done' listen $wall
	expect_answer 'banned a' invoke $wall ban a
	expect_answer "$wall a *" hear
	kill -KILL "$bridge"
	# A session that was between two fetches stays for its lease. The next one then clears it away.
	serve "$id"
	wait_until is_cleared
}

is_cleared()
{
	ask connect "$url"
	ask listen java.lang:type=Memory
	is_answer 0 get $wall Listeners && return
	ask close
	sleep 1
	return 1
}

guest_test_only_plain_data_passes_in_either_direction()
{
	start -Xmx64m Managed bean
	start_client
	serve "$id"
	expect_answer connected connect "$url"
	expect_answer "\\[$wall\\]" query '*:type=*' Limit 10
	expect_answer '{key=file:/nowhere}' invoke $wall value url
	expect_answer '*MBeanException*Managed?Refused' invoke $wall refuse
	expect_answer '*RuntimeMBeanException*IllegalArgumentException: odd' invoke $wall value odd
	expect_answer '*AttributeNotFoundException*' get $wall Absent
	expect_answer '*not plain data*REJECTED' invoke $wall value class
	expect_answer 'java.io.IOException: the VM*' invoke $wall value deep
	expect_answer '*more than 16 MiB' invoke $wall value huge
	expect_answer '*takes only the JDK?s plain data*' set-url $wall Limit
	expect_answer '*REJECTED' rebind "$port"
	expect_answer 10 get $wall Limit

	ask invoke $wall value slow
	expect_end "$bridge" 1
	grep -q 'a value from the VM took over 30 s to read' warnings
	is_in_state "$id" running
}

guest_test_the_owner_and_root_are_admitted_and_nobody_else()
{
	cp -r "$TOP"/build/kjvm{,-api.jar,-cli.jar} "$CLASSPATH" .
	export PATH=$PWD:$PATH CLASSPATH=$PWD/classes
	chmod 666 /dev/kjvm
	starter=("${as_owner[@]}")
	start Managed bean
	trap 'chmod 600 /dev/kjvm; stop_residents' EXIT
	expect_refusal "VM $id belongs to another user" "${as_other[@]}" kjvm jmx "$id"
	CLASSPATH=$INPUTS/classes

	serve "$id"
	expect_equal "$(greeting 127.0.0.1)" N "the owner's answer to root"
	expect_equal "$(greeting 127.0.0.1 "${as_other[@]}")" '' "the owner's answer to another"
	kill "$bridge"

	starter=()
	serve "$id"
	start_client "${as_owner[@]}"
	expect_answer connected connect "$url"
	expect_answer 10 get $wall Limit
	start_client "${as_other[@]}"
	expect_answer 'java.io.IOException*' connect "$url"
	grep -q 'refused a client of user 1002' warnings
}

run_tests
