#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# VMs that outlive their starter: start, logs, send, attach, pause, stop and --replace.

# shellcheck source=selftests/frame/lib.sh
. "$(dirname "$0")/frame/lib.sh"
# shellcheck source=selftests/frame/resident.sh
. "$(dirname "$0")/frame/resident.sh"

guest_test_a_started_vm_needs_no_process_and_answers_by_name()
{
	local follower

	cp -r "$CLASSPATH" classes
	start --name web -client -cp classes Service name 'complain oh' 'hook say goodbye' listen
	expect_stdout_matches '^[0-9]+$'
	expect_stderr_has 'ignoring -client'
	expect_equal "$(grep -lsx kjvm /proc/[0-9]*/comm || true)" '' 'what processes are left'
	expect_equal "$(kjvm jps)" "$id Service (web)" 'the list of VMs'
	expect_refusal 'in use' rmmod kjvm
	expect_refusal "VM $id has the name web" kjvm start --name web Service
	kjvm jstat -gcutil web >/dev/null
	run kjvm logs web
	expect_stdout web
	expect_stderr oh

	# A handler's exception costs one line, and the class path is no longer needed.
	rm -r classes
	kjvm send web throw
	kjvm send web late
	wait_until has_logged web 'loaded late'
	has_logged web 'Exception in thread "Script Input" java.lang.IllegalStateException: on purpose'

	echo 'say through attach' | kjvm attach web >attached 2>&1 &
	wait_until grep -qx 'through attach' attached
	kill $!
	expect_end $! 0
	is_in_state web running

	kjvm logs -f -n 1 web >followed &
	follower=$!
	wait_until test -s followed
	run kjvm stop web
	expect_status 0
	expect_stderr ''
	expect_end $follower 0
	expect_equal "$(<followed)" $'through attach\ngoodbye' 'the followed log'
	expect_refusal "there is no VM $id" kjvm logs "$id"
	expect_equal "$(</sys/module/kjvm/refcnt)" 0 "the module's use count"
}

guest_test_start_fails_with_the_programs_own_error()
{
	expect_refusal 'IllegalStateException: on purpose' kjvm start --wait 100 Service listen throw
	run kjvm start --wait 100 Service 'say last words' 'exit 3'
	expect_status 3
	expect_stdout ''
	expect_stderr_has 'last words'
	truncate -s 65M large
	expect_refusal "the folder '.' has over 64 MiB" env -u CLASSPATH kjvm start Service
	expect_equal "$(kjvm status)" '' 'the list of VMs'
}

guest_test_a_full_log_drops_the_oldest_and_outlasts_its_vm()
{
	local dropped

	start --name talker -XX:LogSize=4100 Service 'flood 1000' listen
	run kjvm logs talker
	dropped=$(sed -n 's/^kjvm: \([0-9]*\) bytes of output were dropped.*/\1/p' stderr)
	expect_equal "$dropped" $((8000 - 4096)) 'what was dropped'
	expect_stdout "$(seq $((1000000 + dropped / 8)) 1000999)"

	run kjvm attach talker <<<'exit 7'
	expect_status 7
	is_in_state talker 'exited(7)'
	run kjvm logs -n 2 talker
	expect_stdout $'1000998\n1000999'
	expect_stderr "kjvm: VM $id has exited with status 7"
	expect_refusal 'has ended' kjvm send talker anything
	expect_refusal 'has ended' kjvm pause talker
	# Only a VM that lives pins the module.
	rmmod kjvm
}

# holds_less_than ID USE KIB
holds_less_than()
{
	kjvm metrics "$1" | awk -v use="use=\"$2\"" -v most="$3" '
		/^kjvm_kernel_memory_bytes/ && index($0, use) { small = $NF < most * 1024 }
		END { exit !small }'
}

guest_test_an_idle_vm_gives_its_heap_back_and_takes_it_again()
{
	start --allow net -XX:+PrintGC -XX:+VerifyAfterGC Service 'filter 9' listen
	wait_until holds_less_than "$id" heap 1200
	run kjvm logs "$id"
	expect_stdout_has '[GC (Idle VM)'
	echo >/dev/udp/127.0.0.1/9
	wait_until has_logged "$id" dropped
	kjvm send "$id" hold 3
	wait_until has_logged "$id" holding
}

last_line_is_not()
{
	[ "$(kjvm logs -n 1 "$1")" != "$2" ]
}

guest_test_a_paused_vm_stands_still_can_be_inspected_and_stops()
{
	local before

	start Service 'thread spin' 'hook complain hook ran' ready tick
	kjvm pause "$id"
	kjvm pause "$id"
	is_in_state "$id" paused
	before=$(kjvm logs -n 1 "$id")
	run kjvm jmap -histo:live "$id"
	expect_stdout_has java.lang.String
	run kjvm jstack "$id"
	expect_stdout_has 'at Service.spin'
	expect_equal "$(kjvm logs -n 1 "$id")" "$before" 'the last line'
	kjvm resume "$id"
	wait_until last_line_is_not "$id" "$before"

	kjvm logs -f "$id" >followed 2>errors &
	wait_until test -s followed
	kjvm pause "$id"
	kjvm stop "$id"
	expect_end $! 0
	expect_equal "$(<errors)" 'hook ran'
}

guest_test_start_waits_only_so_long_and_stop_kills_a_stuck_hook()
{
	start --wait 0.2 Service 'hook spin' 'say hooked' spin
	wait_until has_logged "$id" hooked
	# It reads nothing, so its input fills up.
	kjvm send "$id" "$(printf %16383s x)"
	expect_refusal 'is not reading its input' kjvm send "$id" more
	expect_refusal 'the most is 16384' kjvm send "$id" "$(printf %16384s x)"
	run kjvm stop --wait 0.5 "$id"
	expect_status 0
	expect_stderr_has 'did not shut down in time'
	expect_equal "$(kjvm status)" '' 'the list of VMs'
}

guest_test_a_successor_inherits_state_and_name_and_a_failed_one_changes_nothing()
{
	local old

	start --name app --replace Service keep 'count apples' inherit 'offer 5' listen
	old=$id
	expect_equal "$(kjvm logs app | xargs)" 'apples 1 0' 'the first log'

	expect_refusal "VM $old stays" kjvm start --wait 100 --name app --replace Service keep throw
	kjvm send app count apples
	wait_until has_logged "$old" 'apples 2'

	start --replace Service name keep 'count apples' inherit 'offer unparsable' listen
	expect_equal "$(kjvm logs app | xargs)" 'app apples 3 5' 'the second log'
	expect_equal "$(kjvm status | awk 'NR > 1 { print $1, $2 }')" "$id app" 'the list of VMs'

	expect_refusal "failed to hand over 'setting': java.lang.NumberFormatException" \
		kjvm start --wait 100 --replace="$id" Service inherit listen
	is_in_state app running
}

guest_test_no_packet_passes_unfiltered_while_a_filter_is_replaced()
{
	local before old

	start --name wall --allow net Service 'filter 9'
	old=$id
	before=$(datagrams_let_through)
	while sleep 0.1; do echo >/dev/udp/127.0.0.1/9; done &
	wait_until has_logged wall dropped

	start --replace=wall --allow net Service timer 'nap 1000' 'filter 9' ready block
	expect_refusal "there is no VM $old" kjvm status "$old"
	wait_until has_logged wall dropped
	expect_equal "$(datagrams_let_through)" "$before" 'the count of what passed'

	kjvm stop wall
	echo >/dev/udp/127.0.0.1/9
	[ "$(datagrams_let_through)" -gt "$before" ]
}

test_a_signal_runs_the_shutdown_hooks()
{
	env --default-signal=INT kjvm run Service 'hook say goodbye' 'say ready' spin >out &
	wait_until test -s out
	if in_guest; then
		expect_refusal 'is not resident' kjvm logs "$(kjvm jps -q)"
		expect_refusal 'is not resident' kjvm send "$(kjvm jps -q)" hello
		expect_refusal 'is not resident' kjvm start --replace="$(kjvm jps -q)" Service
	fi
	kill -INT $!
	expect_end $! 130
	expect_equal "$(xargs <out)" 'ready goodbye'
}

test_input_handlers_and_state_work_in_a_vm_that_is_not_resident()
{
	run kjvm run Service name keep inherit listen <<<$'count pears\r\ncount pears'
	expect_status 0
	expect_stdout $'nameless\n0\npears 1\npears 2'
}

test_bad_arguments_are_explained()
{
	local command

	in_guest || expect_refusal 'ends with its process' kjvm start Service
	for command in stop status logs attach pause resume; do
		expect_refusal "'absent' is not a VM's ID or name" kjvm $command absent
	done
	expect_refusal 'name a class' kjvm start
	expect_refusal 'and a line' kjvm send 1
	expect_refusal 'is not a number of lines' kjvm logs -n x 1
	expect_refusal 'needs seconds' kjvm stop --wait soon 1
	expect_refusal 'there is no VM 999999' kjvm start --replace=999999 Service
	expect_refusal "is for 'kjvm start'" kjvm run --replace Service
	expect_refusal 'is not a number' kjvm start --name 12 Service
	expect_refusal 'a name has' kjvm start --name 'a b' Service
	expect_refusal "no grant 'disk'" kjvm run --allow net,disk Service
	expect_refusal 'needs seconds' kjvm run --cpu-limit 0 Service
	expect_refusal 'it is no or on-failure' kjvm run --restart=never Service
}

run_tests
