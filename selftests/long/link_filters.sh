#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# Filters at XDP and tc: their verdicts, odd frames, and what happens around them.
#
# inputs: net

# shellcheck source=selftests/frame/lib.sh
. "$(dirname "$0")/../frame/lib.sh"
# shellcheck source=selftests/frame/net.sh
. "$(dirname "$0")/../frame/net.sh"

refuses()
{
	run "${starter[@]}" kjvm run --allow net -cp "$INPUTS/classes" Actions "$1"
	expect_status 1
	expect_stderr_has "$2"
}

guest_test_a_filter_that_cannot_be_attached_says_why()
{
	if ! has_bridge; then
		refuses xdp:lo 'UnsupportedOperationException: XDP on lo needs'
		refuses egress:lo 'UnsupportedOperationException: tc on lo needs'
		return
	fi
	refuses xdp:nowhere "XDP on nowhere: the VM's network namespace has no such interface"
	starter=(setpriv --bounding-set '-bpf,-perfmon,-sys_admin')
	refuses ingress:lo 'SecurityException: tc on lo needs a BPF program'
}

guest_test_frames_are_sent_back_redirected_and_rejected()
{
	local place server command

	need_bridge
	make_network
	ip -n router link set left address 02:00:00:00:00:01
	ip -n server link set eth0 address 02:00:00:00:00:02
	ip -n client link set eth0 address 02:00:00:00:00:03
	ip -n router route add prohibit 10.0.2.9
	ip -n server address add 10.0.2.9/24 dev eth0
	set -- -f client -t server
	for place in xdp:left ingress:left; do
		inside=router start_script Actions $place
		for server in 10.0.2.2 fd00:2::2; do
			expect_traffic "back slow-back 3000" "$@" ask $server 7000 back slow-back "reply 3000"
			expect_traffic refused "$@" udp $server 7000 reject
			expect_traffic "02:00:00:00:00:03 02:00:00:00:00:01" "$@" udp $server 7000 macs
		done
		# Only a redirected frame reaches this address.
		for command in {,slow-}"redirect right"; do
			expect_traffic "$command" "$@" -n udp 10.0.2.9 7000 "$command"
		done
		expect_no_failures
		stop_script
	done
}

guest_test_a_frame_that_is_redirected_in_a_circle_is_dropped()
{
	need_bridge
	make_network
	inside=router start_script Actions egress:right
	expect_traffic "" -f client -t server udp 10.0.2.2 7000 "redirect right" "slow-redirect right"
	wait_until counter_is drops 8
	traffic -x -f client udp 10.0.2.2 7000 "redirect nowhere" back
	wait_until counter_is failures 2
	wait_until has_logged 'there is no interface "nowhere"'
	wait_until has_logged 'sendBack() also needs a frame that has arrived'
}

guest_test_held_frames_keep_their_offloaded_checksums_and_pass_each_filter_once()
{
	local address

	need_bridge
	make_network
	ip netns exec client ethtool -K eth0 tx on >/dev/null
	inside=router start_script Actions {xdp,xdp,ingress,ingress}:left {egress,egress}:right \
		{xdp,ingress,egress}:lo
	for address in "client server 10.0.2.2" "client router fd00:1::1" "router router 127.0.0.1" \
		"router router ::1"; do
		# shellcheck disable=SC2086
		set -- $address
		expect_traffic "slow slow-uppeR 300" -f "$1" -t "$2" udp "$3" 7000 slow slow-upper \
			"resize 300"
		expect_traffic hello -f "$1" -t "$2" tcp "$3" 7001 hello
		expect_traffic 70 -f "$1" ask "$3" 7000 "reply 70"
	done
	expect_traffic pattern:30000 -f router -t router udp 127.0.0.1 7000 pattern:30000
	expect_no_failures
	kjvm hooks script >table
	expect_equal "$(awk '/right egress/ { print $3 }' table | uniq | wc -l)" 1 \
		"the number of different counts at one hook: $(<table)"
}

# expect_frame TEXT HEX: HEX follows the Ethernet addresses.
expect_frame()
{
	traffic -f client frame eth0 "020000000001 020000000003 $2"
	wait_until has_printed "$1"
}

guest_test_padded_tagged_and_malformed_frames_are_told_apart()
{
	local ip='4500 001e 0001 0000 4d11 0000 0a000102 0a000101 0001 0002 000a 0000 6869'
	local seen='UDP 10.0.1.2:1 > 10.0.1.1:2, 30 bytes' place

	need_bridge
	make_network
	for place in all:left ingress:left; do
		inside=router start_script Actions $place
		expect_frame "$seen vlan -1 payload 6869" "0800 $ip 00000000"
		expect_frame "$seen vlan 5 payload 6869" "88a8 0005 8100 0006 0800 $ip"
		expect_frame "UDP 10.0.1.2 > 10.0.1.1, 30 bytes, malformed" "0800 ${ip/001e/0400}"
		expect_frame "UDP 10.0.1.2 > 10.0.1.1, 24 bytes, malformed" "0800 ${ip/001e/0018}"
		expect_frame "protocol -1 :: > ::, 30 bytes, malformed" "86dd $ip"
		expect_frame "EtherType 0x8100" "$(printf '8100 0007 %.0s' {1..12}) 0800 $ip"
		[ $place != all:left ] ||
			expect_frame "0x88b5 02:00:00:00:00:03 > 02:00:00:00:00:01, 2 bytes" "88b5 6869"
		expect_no_failures
		stop_script
	done
}

guest_test_a_filter_is_closed_and_its_frames_dropped_when_its_interface_goes()
{
	need_bridge
	make_network
	inside=router start_script Actions xdp:left egress:right LOCAL_IN
	traffic -x -f client udp 10.0.1.1 7000 wait queued
	traffic -x -f router udp 10.0.2.2 7000 wait
	wait_until counter_is_over parks 2
	run ip -n router link delete left
	expect_status 0
	run ip -n router link set right netns client
	expect_status 0
	wait_until has_logged "left is detached: its interface has gone"
	wait_until has_logged "right egress is detached: its interface has gone"
}

start_resident()
{
	run ip netns exec router kjvm start --allow net --name script -Dinput=true \
		-cp "$INPUTS/classes" "$@" Actions xdp:left egress:right
	expect_status 0
}

is_down()
{
	[[ $(kjvm hooks script) == *down:* ]]
}

guest_test_link_filters_hold_in_a_pause_and_guard_after_a_crash_until_they_are_replaced()
{
	local before

	need_bridge
	make_network
	trap 'kjvm stop script; remove_network' EXIT
	set -- -f client -t server
	start_resident --restart=no
	expect_traffic one "$@" udp 10.0.2.2 7000 one drop

	kjvm pause script
	before=$(counter parks)
	traffic "$@" udp 10.0.2.2 7000 one drop two >arrived &
	wait_until counter_is_over parks $((before + 3))
	expect_equal "$(<arrived)" "" "what arrived during the pause"
	kjvm resume script
	wait $!
	expect_equal "$(xargs <arrived)" "one two" "what arrived after the pause"

	kjvm send script 3
	wait_until is_down
	before=$(counter lost)
	traffic -x "$@" udp 10.0.2.2 7000 one two three
	wait_until counter_is_over lost $((before + 2))

	start_resident --replace
	expect_traffic one "$@" udp 10.0.2.2 7000 one drop
	kjvm send script 3
	wait_until eval 'kjvm status script | grep -q restarted'
	expect_traffic one "$@" udp 10.0.2.2 7000 one drop
}

guest_test_no_frame_passes_unfiltered_or_out_of_order_during_a_replacement()
{
	local start=(ip netns exec router kjvm start --replace --allow net --name script
		-Dinterface=left -cp "$INPUTS/classes" Numbered allocating)

	need_bridge
	make_network
	trap 'kjvm stop script; remove_network' EXIT
	"${start[@]}"
	(until [ -e enough ]; do flood -f client -t router 10.0.1.1 7000 500 32; done) &
	"${start[@]}"
	"${start[@]}"
	touch enough
	wait $!
}

run_tests
