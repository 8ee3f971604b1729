#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# Filters at XDP and tc, and answering and resizing packets. long/link_filters.sh and
# long/connections.sh have more.
#
# inputs: net

# shellcheck source=selftests/frame/lib.sh
. "$(dirname "$0")/frame/lib.sh"
# shellcheck source=selftests/frame/net.sh
. "$(dirname "$0")/frame/net.sh"

guest_test_xdp_and_tc_drop_hold_change_and_answer_frames_and_leave_nothing_behind()
{
	local server place

	need_bridge
	make_network
	for place in xdp:left ingress:left egress:right; do
		inside=router start_script Actions $place
		for server in 10.0.2.2 fd00:2::2; do
			set -- -f client -t server
			expect_traffic "one slow-uppeR uppeR 700 slow 5" "$@" udp $server 7000 \
				one drop slow-upper upper slow-drop "resize 700" slow "slow-resize 5"
			expect_traffic "9 1200" "$@" ask $server 7000 "reply 9" "slow-reply 1200"
			expect_traffic refused "$@" tcp $server 7002 hello
		done
		expect_no_failures
		stop_script
		expect_traffic drop -f client -t server udp 10.0.2.2 7000 drop
	done
	[[ $(ip -n router link show left) != *xdp* ]] || fail "the XDP program is still attached"
}

guest_test_netfilter_answers_resizes_and_translates_packets()
{
	make_network
	need_module nf_nat
	inside=router start_script Actions PRE_ROUTING
	set -- -f client -t server
	expect_traffic "9 20000" "$@" ask 10.0.2.2 7000 "reply 9" "slow-reply 20000"
	expect_traffic "3000 2" "$@" udp 10.0.2.2 7000 "resize 3000" "resize 2"
	expect_traffic "dnat 10.0.2.2" "$@" -n -l 7100 udp 10.0.1.1 7000 "dnat 10.0.2.2"
	expect_traffic "dnat fd00:2::2" "$@" -n -l 7100 udp fd00:1::1 7000 "dnat fd00:2::2"
	expect_no_failures
}

run_tests
