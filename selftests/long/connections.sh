#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# Answers, new packets, address translation, marks and owners, at netfilter's hooks.
#
# inputs: net
# packages: curl nftables

# shellcheck source=selftests/frame/lib.sh
. "$(dirname "$0")/../frame/lib.sh"
# shellcheck source=selftests/frame/net.sh
. "$(dirname "$0")/../frame/net.sh"

guest_test_each_hook_can_answer_and_resize_with_and_without_offloads()
{
	local hook from to path address

	make_network
	for hook in "LOCAL_IN client router 1::1" "FORWARD client server 2::2" \
		"LOCAL_OUT router server 2::2" "POST_ROUTING router server 2::2"; do
		read -r hook from to path <<<"$hook"
		inside=router start_script Actions "$hook"
		for address in "10.0.${path/::/.}" "fd00:$path"; do
			expect_traffic "1 9000 7" -f "$from" ask "$address" 7000 "reply 1" "reply 9000" \
				"slow-reply 7"
			expect_traffic "3 1001" -f "$from" -t "$to" udp "$address" 7000 "resize 3" \
				"slow-resize 1001"
			# The other family runs with the sender's checksum left to its device.
			ip netns exec client ethtool -K eth0 tx on >/dev/null
		done
		ip netns exec client ethtool -K eth0 tx off >/dev/null
		expect_no_failures
		stop_script
	done
}

# chat NAMESPACE ADDRESS LINE...: prints the echo of each line, and expects none for "vanish".
chat()
{
	# shellcheck disable=SC2016
	timeout "$time_limit" ip netns exec "$1" bash -c 'exec 3<>"/dev/tcp/$0/7"
		for line; do
			echo "$line" >&3
			if [ "$line" = vanish ]; then
				until ss -Htn state established "dport = 7" | grep -q "^0  *0 "; do
					sleep 0.1
				done
			else
				read -r line <&3 && echo "${line/HHHH*/${#line}}"
			fi
		done' "${@:2}" | xargs
}

guest_test_tcp_segments_change_their_length_and_the_stream_stays_whole()
{
	local place hook from address host

	make_network
	ip netns exec router nft -f - <<-END
		table inet rules {
			chain arrivals { type filter hook prerouting priority 0; ct state invalid drop; }
		}
	END
	mkdir pages
	{ echo grow; seq 40000; } >pages/S
	for host in server router; do
		ip netns exec $host busybox httpd -f -h pages &
		ip netns exec $host busybox nc -ll -p 7 -e cat &
		wait_until is_listening 80 $host
		wait_until is_listening 7 $host
	done
	for place in "FORWARD client 10.0.2.2" "PRE_ROUTING client fd00:2::2" \
		"POST_ROUTING router 127.0.0.1" "LOCAL_IN router ::1"; do
		read -r hook from address <<<"$place"
		inside=router start_script Edits "$hook"
		expect_equal "$(chat "$from" "$address" one grow shrink grow-shrink mislay vanish \
			two huge shrink three)" \
			"one GROWN-A-LOT S GROWN-A-LOT-S FOUND-AGAIN two 3000 S three" "the echo at $hook"
		# The server's first segments are one buffer, which is cut up after the change.
		[[ $address != *:* ]] || address=[$address]
		ip netns exec "$from" curl -sS --max-time "$time_limit" --ignore-content-length \
			"http://$address/shrink" >page
		sed s/grow/GROWN-A-LOT/ pages/S | cmp - page
		expect_no_failures
		stop_script
	done
}

guest_test_an_untracked_segment_cannot_change_its_length()
{
	make_network
	inside=router start_script -Duntracked=true Edits FORWARD
	traffic -f client -t server tcp 10.0.2.2 7 grow &
	wait_until has_logged 'a filter with trackConnections()'
}

sent_by_router()
{
	ip netns exec router cat /proc/net/snmp | awk '/^Ip:/ && ++line == 2 { print $11 }'
}

has_sent()
{
	[ "$(sent_by_router)" = "$1" ]
}

# forged SOURCE [UDP-CHECKSUM]: a datagram with "reply 1", for 10.0.1.1.
forged()
{
	echo "4500 0023 0001 0000 4011 0000 $1 0a000101 0001 1b58 000f ${2-0000} 7265706c792031"
}

guest_test_no_answer_goes_to_a_broadcast_multicast_or_forged_source()
{
	local before

	make_network
	inside=router start_script Actions PRE_ROUTING
	expect_traffic 1 -f client ask 10.0.1.1 7000 "reply 1"
	before=$(sent_by_router)
	traffic -f client raw 10.0.1.1 "$(forged ffffffff)" "$(forged e0000001)" "$(forged 0a0001ff)" \
		"$(forged 7f000001)" "$(forged 0a000101)" "$(forged 0a000102 1234)"
	wait_until counter_is drops 7
	expect_equal "$(sent_by_router)" "$before" "the number of packets that the router has sent"
	traffic -f client raw 10.0.1.1 "$(forged 0a000102)"
	wait_until has_sent $((before + 1))
	expect_no_failures
}

guest_test_impossible_actions_say_why()
{
	make_network
	need_module nf_nat
	inside=router start_script Actions FORWARD
	traffic -x -f client udp 10.0.2.2 7000 "reply 70000" "resize 70000" "dnat 10.0.2.2" \
		"dnat ::1" back
	wait_until counter_is failures 5
	wait_until has_logged "the packet would be too long for IP"
	wait_until has_logged "dnat() works at PRE_ROUTING and LOCAL_OUT"
	wait_until has_logged "::1 is no IPv4 address"
	wait_until has_logged "this needs XDP or tc"
}

guest_test_new_packets_are_routed_fragmented_and_have_their_fields()
{
	local address

	make_network
	inside=router start_script Actions LOCAL_IN POST_ROUTING
	for address in "10.0.2.2 10.0.2.1 20" "fd00:2::2 fd00:2::1 40"; do
		# shellcheck disable=SC2086
		set -- $address
		expect_traffic "3000 from $2 port 4001 ttl 9 dscp 0" -f client -t server -l 7100 -v \
			-n udp "${2//2/1}" 7000 "send $1"
		wait_until has_printed "segment 4294967280 7 window 512 mss 0506 at $3 $(($3 + 28))"
	done
	expect_no_failures
}

guest_test_sources_are_translated_and_marks_and_owners_are_known()
{
	make_network
	need_module nf_nat
	need_module nf_socket_ipv4
	need_module nf_socket_ipv6
	inside=router start_script Actions POST_ROUTING LOCAL_IN
	set -- -f client -t server
	expect_traffic "snat 10.0.2.1 from 10.0.2.1 port 4444 ttl 63 dscp 0" "$@" -n -v \
		udp 10.0.2.2 7000 "snat 10.0.2.1"
	expect_traffic "snat fd00:2::1 from fd00:2::1 port 4444 ttl 63 dscp 0" "$@" -n -v \
		udp fd00:2::2 7000 "snat fd00:2::1"
	expect_traffic "was 0" "$@" -n -p 4000 udp 10.0.2.2 7000 "mark 4294967295"
	expect_traffic "was 4294967295 owner -1" "$@" -p 4000 udp 10.0.2.2 7000 "mark 1" owner
	expect_traffic "owner 1234" -u 1234 -f router -t server udp 10.0.2.2 7000 owner
	expect_traffic "owner 1234" -u 1234 -f client -t router udp 10.0.1.1 7000 owner
	expect_traffic "owner 0" -f client -t router udp fd00:1::1 7000 owner
	expect_no_failures
	stop_script
	run rmmod nf_socket_ipv4
	expect_status 0
}

run_tests
