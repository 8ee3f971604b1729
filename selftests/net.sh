#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# Packet filters: their hooks, verdicts and packets. carriers.sh has how their handlers run.
#
# inputs: net
# packages: nftables

# shellcheck source=selftests/frame/lib.sh
. "$(dirname "$0")/frame/lib.sh"
# shellcheck source=selftests/frame/net.sh
. "$(dirname "$0")/frame/net.sh"

test_a_filter_needs_its_grant_and_a_kernel()
{
	run kjvm run -cp "$INPUTS/classes" Discard
	expect_status 1
	if in_guest; then
		expect_stderr_has 'SecurityException: a packet filter needs the option --allow net'
	else
		expect_stderr_has UnsupportedOperationException
	fi
}

guest_test_a_filter_works_from_the_end_of_main_to_that_of_its_vm()
{
	start_script Discard
	expect_traffic hello udp 127.0.0.1 7 hello
	traffic -x udp 127.0.0.1 9 one two
	traffic -x udp ::1 9 three
	wait_until counter_is drops 3
	expect_traffic hello tcp ::1 9 hello
	expect_no_failures
	stop_script
	expect_traffic hello udp 127.0.0.1 9 hello
}

guest_test_each_hook_sees_its_packets_in_the_order_of_priority_and_can_reject_them()
{
	local family client router server last hook

	make_network
	inside=router start_script Everywhere
	for family in "10.0.1.2 10.0.1.1 10.0.2.2 x" "fd00:1::2 fd00:1::1 fd00:2::2 y"; do
		read -r client router server last <<<"$family"
		set -- 7000 path..... slow.....
		expect_traffic "path024.. slow024.." -f client -t server udp "$server" "$@"
		expect_traffic "path0a1$last. slow0a1$last." -f client -t router udp "$router" "$@"
		expect_traffic "path34... slow34..." -f router -t client udp "$client" "$@"

		for hook in "0 client server $server" "1 client router $router" \
			"2 client server $server" "3 router client $client" "4 client server $server"; do
			# shellcheck disable=SC2086
			set -- $hook
			expect_traffic refused -f "$2" -t "$3" udp "$4" 7000 "reject $1"
			expect_traffic refused -f "$2" -t "$3" tcp "$4" "710$1" hello
		done
	done
	expect_traffic path..... udp 127.0.0.1 7000 path.....
	expect_no_failures
}

guest_test_changed_packets_are_routed_anew_and_keep_their_checksums()
{
	make_network
	need_module nf_conntrack
	inside=router start_script Rewrite
	set -- -f router -t server -l 7000
	expect_traffic "hELLo from 10.0.2.1 port 4001 ttl 9 dscp 46" \
		"$@" -v -p 4000 udp 10.0.1.2 80 hello
	expect_traffic "hELLo from fd00:2::1 port 4001 ttl 9 dscp 46" \
		"$@" -v -p 4000 udp fd00:1::2 80 hello
	expect_traffic hELLo "$@" tcp 10.0.1.2 80 hello
	expect_traffic hELLo "$@" tcp fd00:1::2 80 hello
	wait_until has_printed "ESTABLISHED mark 5 out right"
	expect_equal "$(uniq script.out | head -n 3 | xargs)" \
		"ready NEW mark 5 out right ESTABLISHED mark 5 out right" "the connection's states"
	expect_no_failures
}

# ipv4 PROTOCOL REST [FRAGMENT [FIRST-BYTE]], ipv6 NEXT-HEADER REST: in hex, with a TTL of $ttl.
ipv4()
{
	echo "${4-45}b8 0000 0001 ${3-0000} $ttl$1 0000 7f000002 7f000001 $2"
}

ipv6()
{
	printf '60000000 0000 %s%s %032x %032x %s\n' "$1" "$ttl" 2 1 "$2"
}

# expect_seen TEXT HEX
expect_seen()
{
	: >script.out
	traffic raw "$([[ $2 == 6* ]] && echo ::1 || echo 127.0.0.1)" "$2"
	wait_until has_printed via
	expect_equal "$(<script.out)" "$1 via >lo" "the description of $2"
}

guest_test_odd_and_malformed_packets_are_told_apart()
{
	local udp='0001 0002 000a 0000 6869' tcp='0001 0002 00000000 00000000 6012 0000 0000 0000 01010101 68'
	local v4='127.0.0.2 > 127.0.0.1' ports4='127.0.0.2:1 > 127.0.0.1:2' ports6='[::2]:1 > [::1]:2'
	local none='flags 0 icmp -1/-1' ttl=4d chain

	start_script Describe LOCAL_OUT
	expect_seen "UDP $ports4, 31 bytes; $none dscp 46 payload 2" "$(ipv4 11 "$udp ff")"
	expect_seen "TCP $ports4, 49 bytes; flags 18 icmp -1/-1 dscp 46 payload 1" \
		"$(ipv4 06 "01010101 $tcp" 0000 46)"
	expect_seen "ICMP $v4, 29 bytes; flags 0 icmp 8/1 dscp 46 payload 1" \
		"$(ipv4 01 "0801 0000 00000000 68")"
	expect_seen "protocol 253 $v4, 22 bytes; $none dscp 46 payload 2" "$(ipv4 fd 6869)"
	expect_seen "UDP $ports4, 30 bytes, fragment; $none dscp 46 payload 2" \
		"$(ipv4 11 "${udp/000a/0400}" 2000)"
	expect_seen "UDP $v4, 30 bytes, fragment; $none dscp 46 payload 0" "$(ipv4 11 "$udp" 0001)"
	expect_seen "UDP $v4, 30 bytes, malformed; $none dscp 46 payload 0" \
		"$(ipv4 11 "${udp/000a/000b}")"
	expect_seen "TCP $v4, 45 bytes, malformed; $none dscp 46 payload 0" \
		"$(ipv4 06 "${tcp/6012/f012}")"
	expect_seen "TCP $v4, 28 bytes, fragment, malformed; $none dscp 46 payload 0" \
		"$(ipv4 06 "0001 0002 00000000" 2000)"

	# The kernel delivers this one, so a rule on ports must see it.
	expect_seen "UDP $ports6, 50 bytes; $none dscp 0 payload 2" "$(ipv6 11 "${udp/000a/0000}")"

	# Hop-by-hop options, a routing header, and a first fragment.
	chain='2b00 0104 00000000  2c00 0000 00000000  0600 0001 00000007'
	expect_seen "TCP $ports6, 89 bytes, fragment; flags 18 icmp -1/-1 dscp 0 payload 1" \
		"$(ipv6 00 "$chain $tcp")"
	expect_seen "UDP ::2 > ::1, 58 bytes, fragment; $none dscp 0 payload 0" \
		"$(ipv6 2c "1100 0008 00000007 $udp")"
	expect_seen "protocol -1 ::2 > ::1, 58 bytes, malformed; $none dscp 0 payload 0" \
		"$(ipv6 3c "11ff 0104 00000000 $udp")"

	ttl=63
	traffic cut 127.0.0.1 "$(ipv4 06 "01010101 $tcp" 0000 46)" "$(ipv4 11 "$udp")"
	traffic cut ::1 "$(ipv6 00 "$chain $tcp")"
	wait_until counter_is drops $((13 + 26 + 11 + 50))
	expect_no_failures
}

guest_test_payloads_are_read_across_pages_and_fragments()
{
	make_network
	inside=router start_script Describe LOCAL_IN
	expect_traffic pattern:20000 -f router -t router -p 1 udp ::1 2 pattern:20000
	expect_traffic pattern:9000 -f client -t router -p 1 udp 10.0.1.1 2 pattern:9000
	has_printed "[::1]:1 > [::1]:2, 20048 bytes; flags 0 icmp -1/-1 dscp 0 payload 20000 via lo>"
	has_printed "10.0.1.1:2, 9028 bytes; flags 0 icmp -1/-1 dscp 0 payload 9000 via left>"
	expect_no_failures
}

guest_test_a_held_packet_keeps_neither_its_device_nor_its_namespace()
{
	make_network
	inside=router start_script Commands ACCEPT 16 3600000
	traffic -x -f client udp 10.0.1.1 7000 wait queued
	traffic -x -f server udp 10.0.2.1 7000 wait
	wait_until counter_is parks 3
	run ip -n router link delete left
	expect_status 0
	expect_equal "$(counter drops)" 2 "the number of drops"

	# The tool is in the namespace, and would keep it.
	stop_script
	run ip netns exec router kjvm start --allow net --name script -cp "$INPUTS/classes" \
		Commands ACCEPT 16 3600000
	expect_status 0
	traffic -x -f server udp 10.0.2.1 7000 wait
	wait_until counter_is parks 1
	kjvm logs -f script >script.err 2>&1 &
	ip netns delete router
	wait_until has_logged "LOCAL_IN IPv4 is detached: its network namespace has gone"
	wait $!
}

guest_test_a_held_packet_is_dropped_when_its_port_leaves_the_bridge()
{
	modprobe -q br_netfilter || skip "this kernel has no br_netfilter"
	make_network
	ip -n router -batch - <<-END
		link add bridge up type bridge
		address flush dev left
		link set left master bridge
		address add 10.0.1.1/24 dev bridge
	END
	inside=router start_script -Dhook=PRE_ROUTING Commands ACCEPT 16 3600000
	traffic -x -f client udp 10.0.1.1 7000 wait
	wait_until counter_is_over parks 0
	ip -n router link set left nomaster
	traffic -x -f router udp 127.0.0.1 7000 open
	wait_until counter_is drops 1
}

# router_rules TEXT: the body of a table.
router_rules()
{
	ip netns exec router nft -f - <<<"table ip rules { $1; }"
}

# Puts the client and the server in one network, across a bridge that has no address.
make_bridge()
{
	modprobe -q br_netfilter || skip "this kernel has no br_netfilter"
	make_network
	ip -n router -batch - <<-END
		link add bridge up type bridge mcast_snooping 0
		address flush dev left
		address flush dev right
		link set left master bridge
		link set right master bridge
	END
	ip -n server -batch - <<-END
		address add 10.0.1.3/24 dev eth0
		address add fd00:1::3/64 dev eth0 nodad
	END
}

guest_test_a_bridge_without_an_address_rejects_for_the_destination()
{
	local server hook

	make_bridge
	inside=router start_script Refuser
	for server in 10.0.1.3 fd00:1::3; do
		expect_traffic hello -f client -t server tcp $server 7000 hello
		for hook in 0 2 4; do
			expect_traffic refused -f client -t server tcp $server "710$hook" hello
			expect_traffic refused -f client -t server udp $server 7000 "reject $hook"
		done
	done
	expect_no_failures
}

is_tracked_as()
{
	ip netns exec router grep -qw "$1" /proc/net/nf_conntrack
}

guest_test_a_rejected_connection_is_closed_for_connection_tracking()
{
	make_network
	need_module nf_conntrack
	[ -e /proc/net/nf_conntrack ] || skip "this kernel does not list its connections in /proc"
	ip netns exec router bash -c 'echo 600 >/proc/sys/net/netfilter/nf_conntrack_tcp_timeout_close'
	inside=router start_script Refuser track
	traffic -f client -t server tcp 10.0.2.2 7000 "reject 2" &
	wait_until counter_is_over drops 0
	wait_until is_tracked_as CLOSE
}

guest_test_a_reset_that_a_rule_has_changed_is_not_rejected_in_turn()
{
	make_network
	router_rules 'chain out { type filter hook output priority -100; @th,104,8 set 0x10; }'
	inside=router start_script Refuser
	traffic -x -f router tcp 10.0.1.2 7103
	wait_until counter_is_over drops 1
	expect_traffic hello -f router -t client udp 10.0.1.2 7000 hello
	[ "$(counter drops)" -lt 20 ] || fail "$(counter drops) packets were rejected"
}

guest_test_each_limit_on_filters_is_named()
{
	start_script Everywhere
	# The kernel waits for a grace period after each of the thousands of filters.
	echo 1 >/sys/kernel/rcu_expedited
	run kjvm run --allow net -cp "$INPUTS/classes" ManyFilters
	echo 0 >/sys/kernel/rcu_expedited
	expect_status 0
	expect_stdout_matches '^102[0-3] too many filters at this hook: the kernel allows 1024'
	expect_stdout_has '1024 too many filters: a VM may have 1024 at once'
}

guest_test_a_held_duplicate_is_not_duplicated_again()
{
	modprobe -q nft_dup_ipv4 || skip "this kernel cannot duplicate packets"
	make_network
	router_rules 'chain out { type filter hook output priority 100; dup to 10.0.2.2; }'
	inside=router start_script -Dhook=LOCAL_OUT Commands ACCEPT 16 3600000
	traffic -x -f router udp 10.0.1.2 7000 count
	wait_until counter_is_over parks 1
	sleep 1
	expect_equal "$(counter calls)" 2 "the calls for a packet and its copy"
}

guest_test_a_new_connection_with_a_helper_is_not_held()
{
	modprobe -qa nf_conntrack_tftp nft_ct || skip "this kernel has no TFTP helper"
	make_network
	router_rules 'ct helper files { type "tftp" protocol udp; }
		chain early { type filter hook prerouting priority 0; ct helper set "files"; }'
	inside=router start_script Commands DROP 16 3600000
	traffic -x -f client udp 10.0.1.1 7000 wait
	wait_until counter_is drops 1
	expect_equal "$(counter parks)" 0 "the number of held packets"
}

is_connected()
{
	ip netns exec router ss -Hun dport = 4000 | awk '{ sub(/.*:/, "", $3); print $3 }' >port
	[ -s port ]
}

guest_test_a_redirected_packet_leaves_the_socket_that_it_was_meant_for()
{
	make_network
	inside=router start_script Commands ACCEPT 16 3600000
	ip netns exec router bash -c 'exec sleep 600 3<>/dev/udp/10.0.1.2/4000' &
	wait_until is_connected
	expect_traffic hello -f client -t router -p 4000 -l 7000 udp 10.0.1.1 "$(<port)" hello
}

run_tests
