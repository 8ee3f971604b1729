#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# The packet filters of the cookbook.
#
# inputs: net

# shellcheck source=selftests/frame/lib.sh
. "$(dirname "$0")/frame/lib.sh"
# shellcheck source=selftests/frame/net.sh
. "$(dirname "$0")/frame/net.sh"

guest_test_the_firewall_limits_each_stranger_and_closes_other_ports()
{
	local attempt

	need_module nf_conntrack
	trap remove_network EXIT
	ip netns add host
	ip -n host -batch - <<<$'link set lo up\naddress add 10.0.0.1/24 dev lo'
	inside=host awaited=timer start_script Firewall
	set -- -f host -t host -s
	for attempt in {1..10}; do
		expect_traffic "$attempt" "$@" 10.0.0.7 tcp 10.0.0.1 22 "$attempt"
	done
	expect_traffic refused "$@" 10.0.0.7 tcp 10.0.0.1 80 hello
	expect_traffic hello "$@" 10.0.0.8 tcp 10.0.0.1 443 hello
	expect_traffic hello "$@" ::1 tcp ::1 25 hello
	expect_equal "$(counter drops)" 1 "the number of drops"
	traffic -x "$@" 10.0.0.8 udp 10.0.0.1 22 hello
	wait_until counter_is drops 2
	expect_no_failures
}

# query LABEL...: for "traffic", which prints it as "query".
query()
{
	local label

	printf 'hex:%s' 717565727900000000000000
	for label; do
		printf %02x ${#label}
		printf %s "$label" | od -An -tx1 | tr -d ' \n'
	done
	echo 0000010001
}

is_blocked()
{
	[[ $(traffic udp 127.0.0.1 53 "$(query "$@")") != *query* ]]
}

guest_test_the_dns_blocklist_refuses_its_domains_and_learns_more()
{
	run kjvm start --allow net --name script -cp "$TOP/build/examples" DnsBlocklist ads.example
	expect_status 0
	trap 'kjvm stop script' EXIT
	is_blocked ads example
	is_blocked www ADS example
	expect_traffic "query query" udp ::1 53 "$(query bads example)" "$(query tracker example)"
	expect_equal "$(kjvm call script block tracker.example)" '2 domains are blocked'
	is_blocked tracker example
	expect_equal "$(printf 'a.example\n\nb.example\n' | kjvm call script load)" \
		'4 domains are blocked'
	is_blocked b example
	run kjvm metrics script
	expect_stdout_matches '^dns_refused_total\{.*\} [1-9]'
	expect_traffic query udp 127.0.0.1 53 hex:717565727900000000000000ff61
	expect_equal "$(counter failures)" 0 "the number of failures"
}

bytes_reported()
{
	awk -v host="$1" '$4 == host { sum += $1 } END { print sum + 0 }' script.out | grep -qx "$2"
}

guest_test_top_talkers_adds_up_the_bytes_of_each_sender()
{
	awaited=timer start_script TopTalkers 1
	traffic -s 127.0.0.7 udp 127.0.0.1 7000 pattern:1000 pattern:500 >/dev/null
	traffic udp ::1 7000 pattern:100 >/dev/null
	wait_until bytes_reported 127.0.0.7 $((1000 + 500 + 3 + 3 * 28))
	wait_until bytes_reported ::1 $((100 + 3 + 2 * 48))
	expect_no_failures
}

# knock SOURCE PORT...: nothing listens there.
knock()
{
	local port

	for port in "${@:2}"; do
		expect_traffic refused -s "$1" -l 1 tcp 127.0.0.1 "$port" knock
	done
}

guest_test_the_port_knocker_opens_only_for_the_right_sequence()
{
	awaited=timer start_script PortKnocker
	expect_traffic refused -s 127.0.0.7 tcp 127.0.0.1 22 hello
	knock 127.0.0.7 7001 8002 9003
	knock 127.0.0.8 7001 9003 8002 9003
	expect_traffic hello -s 127.0.0.7 tcp 127.0.0.1 22 hello
	expect_traffic refused -s 127.0.0.8 tcp 127.0.0.1 22 hello
	expect_no_failures
}

test_handlers_can_be_tested_on_a_stock_jvm_with_made_up_packets()
{
	run java -cp "$INPUTS/classes:$TOP/build/examples:$TOP/build/kjvm-api.jar" MadeUp
	expect_status 0
	expect_stdout_matches '^[1-9][0-9] checks$'
}

test_a_made_up_packet_can_have_every_field_and_shows_what_its_handler_did()
{
	run java -cp "$INPUTS/classes:$TOP/build/kjvm-api.jar" EveryField
	expect_status 0
	expect_stdout "done"
}

test_capture_files_of_each_kind_are_read_and_damaged_ones_are_refused()
{
	run java -cp "$INPUTS/classes:$TOP/build/kjvm-api.jar" CaptureFiles 2000
	expect_status 0
	expect_stdout "done"
}

test_streams_are_put_in_order_and_no_parser_throws_on_mutated_bytes()
{
	run java -cp "$INPUTS/classes:$TOP/build/examples:$TOP/build/kjvm-api.jar" Streams
	expect_status 0
	expect_stdout "done"
}

run_tests
