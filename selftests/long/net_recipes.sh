#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# The cookbook's network services, with real clients.
#
# inputs: net
# packages: bind9-dnsutils curl openssl nftables

# shellcheck source=selftests/frame/lib.sh
. "$(dirname "$0")/../frame/lib.sh"
# shellcheck source=selftests/frame/net.sh
. "$(dirname "$0")/../frame/net.sh"

# start_recipe CLASS ARGUMENT...: in the router, in place of any earlier one.
start_recipe()
{
	trap 'kjvm stop script; remove_network' EXIT
	run ip netns exec router kjvm start --replace --allow net --name script \
		-cp "$TOP/build/examples" "$@"
	expect_status 0
	: >script.err
}

in_client()
{
	run ip netns exec client "$@"
}

# serve_page PORT TEXT
serve_page()
{
	mkdir "$1"
	echo "$2" >"$1/index.html"
	ip netns exec server busybox httpd -f -p "$1" -h "$1" &
	wait_until is_listening "$1"
}

is_banned()
{
	traffic -x -s 10.0.1.66 -f client udp 10.0.2.2 9 {1..500}
	[[ $(kjvm logs script) == *"banned 10.0.1.66"* ]]
}

guest_test_the_flood_guard_bans_a_flooder_and_serves_others()
{
	need_bridge
	make_network
	ip -n client address add 10.0.1.66/24 dev eth0
	serve_page 80 hello
	start_recipe FloodGuard left 40
	wait_until is_banned
	in_client curl -sS --interface 10.0.1.66 --connect-timeout 2 http://10.0.2.2/
	expect_status 28
	in_client curl -sS http://10.0.2.2/
	expect_stdout hello
	expect_no_failures
}

has_reached_filter()
{
	[ $(($(counter calls) + $(counter lost))) -gt "$1" ]
}

guest_test_a_flood_from_150000_new_sources_costs_no_packet()
{
	need_bridge
	make_network
	start_recipe FloodGuard left 1000000
	expect_traffic hello -f client -t router udp 10.0.1.1 7000 hello
	time_limit=900 traffic -f client sources 10.0.1.1 7000 150000
	wait_until has_reached_filter 150000
	note "$(kjvm hooks script; kjvm jstat -gc script)"
	expect_equal "$(counter lost)" 0 "the number of packets that the handler never saw"
	expect_no_failures
}

guest_test_the_dns_responder_answers_dig()
{
	local ask=(dig +tries=1 +timeout=60)

	make_network
	start_recipe DnsResponder printer.lan=192.0.2.7 nas.lan=fd00::5
	in_client "${ask[@]}" +short @10.0.1.1 Printer.LAN
	expect_stdout 192.0.2.7
	in_client "${ask[@]}" +short @fd00:1::1 nas.lan AAAA
	expect_stdout fd00::5
	in_client "${ask[@]}" @10.0.1.1 nas.lan A
	expect_stdout_has 'status: NOERROR'
	expect_stdout_has 'ANSWER: 0'
	in_client "${ask[@]}" @10.0.1.1 other.lan
	expect_stdout_has 'connection refused'
	expect_no_failures
}

handshake()
{
	in_client openssl s_client -brief -connect 10.0.2.2:443 "$@" </dev/null
}

guest_test_the_filter_on_server_names_reads_hellos_across_segments()
{
	local protocols

	make_network
	openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=test \
		-keyout key.pem -out certificate.pem 2>/dev/null
	ip netns exec server openssl s_server -quiet -www -accept 443 -key key.pem \
		-cert certificate.pem &>/dev/null &
	wait_until is_listening 443
	start_recipe ServerNames good.example
	in_client curl -sSk --resolve www.good.example:443:10.0.2.2 https://www.good.example/
	expect_stdout_has s_server

	# This hello takes several segments, and several records.
	protocols=$(printf 'protocol-%03d,' {1..300})h2
	handshake -servername GOOD.example -alpn "$protocols" -max_send_frag 512
	expect_stderr_has 'CONNECTION ESTABLISHED'

	# These come last, because the server waits for ever for the first hello that is rejected.
	in_client curl -sSk --resolve notgood.example:443:10.0.2.2 https://notgood.example/
	expect_stderr_has 'reset by peer'
	handshake -noservername
	expect_status 1
	handshake -servername bad.example -alpn "$protocols" -max_send_frag 512
	expect_status 1
	expect_no_failures
}

guest_test_the_load_balancer_works_beside_a_rule_against_invalid_packets_and_through_a_swap()
{
	local balancer=(LoadBalancer 10.0.9.9:80 10.0.2.2:8001 10.0.2.2:8002) pages

	make_network
	need_module nf_nat
	ip netns exec router nft -f - <<-END
		table inet rules {
			chain forward { type filter hook forward priority 0; ct state invalid counter drop; }
		}
	END
	ip -n router route add 10.0.9.9 via 10.0.2.2
	serve_page 8001 one
	serve_page 8002 two
	start_recipe "${balancer[@]}"
	pages=$(ip netns exec client curl -sS http://10.0.9.9/{,,}
		ip netns exec router curl -sS http://10.0.9.9/)
	expect_equal "$(xargs <<<"$pages")" "one two one two" "the pages"

	ip netns exec client bash -c 'exec 3<>/dev/tcp/10.0.9.9/80; touch connected
		until [ -e replaced ]; do sleep 0.2; done
		printf "GET / HTTP/1.0\r\n\r\n" >&3; tail -n 1 <&3' >page &
	wait_until test -e connected
	start_recipe "${balancer[@]}"
	touch replaced
	wait $!
	expect_equal "$(<page)" one "the page of a connection from before the swap"
	expect_no_failures
}

run_tests
