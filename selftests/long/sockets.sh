#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# Sockets with real clients and libraries, host names, and peers that try to use up memory.
#
# inputs: sockets
# packages: curl dnsmasq-base iproute2 libmemcached-tools libnetty-java nftables openssl

# shellcheck source=selftests/frame/lib.sh
. "$(dirname "$0")/../frame/lib.sh"
# shellcheck source=selftests/frame/orders.sh
. "$(dirname "$0")/../frame/orders.sh"
# shellcheck source=selftests/frame/sockets.sh
. "$(dirname "$0")/../frame/sockets.sh"

time_limit=600
MIB=$((1 << 20))
fetch=(curl --silent --show-error --noproxy '*')

guest_test_stock_java_gives_the_tours_expected_output()
{
	run java -Xint -cp "$INPUTS/classes" Tour "$PWD"
	expect_status 0
	diff "$INPUTS/tour.expected" stdout
}

guest_test_compiled_code_uses_sockets_as_the_interpreter_does()
{
	try --allow socket --allow-write . -XX:CompileThreshold=2 Tour "$PWD"
	diff "$INPUTS/tour.expected" stdout
}

guest_test_a_packet_handler_can_use_a_socket()
{
	try --allow socket --allow net -XX:CompileThreshold=50 Trouble relay 500
	expect_lines 'done'
}

guest_test_the_cache_serves_memcacheds_own_clients()
{
	local server=--servers=127.0.0.1 name

	serve Cache
	head -c 300000 /dev/urandom >large
	memccp $server large
	memccat $server --file=copy large
	cmp large copy
	memcrm $server large
	! memccat $server large || fail 'the item is still there'
	for name in version quit get mget flush {set,add,replace,delete}{,' noreply'}; do
		run memccapable -h 127.0.0.1 -t 100 -a -T "ascii $name"
		expect_stdout_matches "^ascii $name +\[pass\]"
	done
	"$INPUTS/clients" cache 11211 8 20
}

guest_test_the_status_page_keeps_its_port_and_its_count_when_replaced()
{
	serve StatusPage
	run "${fetch[@]}" http://127.0.0.1:8080/status
	expect_stdout_matches "^\{\"uptime\": [0-9]+, \"cpus\": $(nproc), .*\"requests\": 1\}$"
	serve --replace StatusPage
	run "${fetch[@]}" http://127.0.0.1:8080/status
	expect_stdout_has '"requests": 2}'
}

guest_test_the_jdks_http_client_and_server_speak_tls()
{
	serve --allow-read "$INPUTS" Web "$INPUTS"
	run kjvm logs server
	expect_lines '200 20000 plain' '200 20000 TLSv1.3' '200 over an SSLSocket'
	run "${fetch[@]}" --cacert "$INPUTS/certificate.pem" --data secret https://127.0.0.1:8443/
	expect_stdout secret
}

guest_test_netty_serves_http()
{
	jars=$INPUTS/netty:$(<"$INPUTS/netty.path") serve NettyHello
	head -c 500000 /dev/urandom >sent
	"${fetch[@]}" --data-binary @sent --output echoed http://127.0.0.1:8001/
	cmp sent echoed
}

guest_test_virtual_threads_wait_for_sockets_without_a_kernel_thread()
{
	((KJVM_JAVA > 17)) || skip 'Java 17 has no virtual threads'
	try --allow socket -XX:ThreadLimit=50 Try 'virtual 200'
	expect_lines 400
}

is_listening_for_dns()
{
	ss -Hltn 'sport = 53' | grep -q .
}

guest_test_host_names_come_from_the_hosts_file_and_then_from_dns()
{
	printf '%s\n' '127.0.0.1 localhost' '10.0.0.1 first both.test # 10.9.9.9' 'fd00::1 first' \
		"10.0.0.9 $HOSTNAME" >"$names/hosts"
	printf '%s\n' 'nameserver 127.0.0.1' 'search test' 'options timeout:30' \
		>"$names/resolv.conf"
	try --allow socket Try 'find FIRST' 'name 10.0.0.1' own 'find www.test'
	expect_lines '[10.0.0.1, fd00:0:0:0:0:0:0:1]' first "$HOSTNAME/10.0.0.9" \
		'UnknownHostException: www.test: Temporary failure in name resolution'

	# So many addresses do not fit a datagram.
	printf '10.1.0.%d many.test\n' {1..60} >zone
	dnsmasq --no-daemon --conf-file=/dev/null --no-resolv --no-hosts --local=/#/ \
		--bind-interfaces --listen-address=127.0.0.1 --addn-hosts="$PWD/zone" \
		--host-record=both.test,10.0.0.3 --host-record=www.test,10.0.0.2,fd00::2 \
		--cname=alias.test,www.test 2>dnsmasq.log &
	wait_until is_listening_for_dns
	try --allow socket Try 'find www' 'find alias.test.' 'find both.test' 'name 10.0.0.2' \
		'count many' 'find none' 'find a..b'
	expect_lines '[10.0.0.2, fd00:0:0:0:0:0:0:2]' '[10.0.0.2, fd00:0:0:0:0:0:0:2]' \
		'[10.0.0.1]' www.test 60 'UnknownHostException: none: Name or service not known' \
		'UnknownHostException: a..b: Name or service not known'
}

guest_test_damaged_answers_from_a_name_server_only_fail_their_look_up()
{
	printf '%s\n' 'nameserver 127.0.0.1' 'options timeout:30 attempts:1' >"$names/resolv.conf"
	try --allow socket Trouble names 300
	expect_lines 'Name or service not known' 'Temporary failure in name resolution' found 'done'
}

guest_test_a_kill_ends_every_wait_and_frees_the_ports()
{
	kjvm run --allow socket -cp "$INPUTS/classes" Trouble block &>output &
	wait_until test -s output
	expect_equal "$(<output)" blocked 'the output'
	kill -KILL $!
	wait_until eval "! ss -Hltun 'sport = 7000' | grep -q ."
}

guest_test_sockets_do_not_keep_an_interface_from_going()
{
	local program

	modprobe -q veth || true
	trap 'ip netns delete host; end_background_jobs' EXIT
	ip netns add host
	ip -n host -batch - <<-END
		link set lo up
		link add going up type veth peer name other
		link set other up
		address add 10.0.3.1/24 dev going
	END
	ip netns exec host kjvm run --allow socket -cp "$INPUTS/classes" Trouble outlive going \
		>output &
	program=$!
	wait_until grep -q joined output
	run ip -n host link delete going
	expect_status 0
	expect_end $program 0
	expect_equal "$(xargs <output)" 'joined Network is unreachable done' 'the output'
}

# The limit has room for 2,048 sockets.
guest_test_a_datagram_socket_that_is_closed_with_unread_data_is_freed()
{
	try --allow socket -Xmx16m --memory-limit 48m Trouble abandon 2500
	expect_lines 'done'
}

guest_test_firewall_rules_see_the_starters_user_and_cgroup()
{
	serve Try 'greet 7000 hello'
	make_cgroup
	trap 'nft delete table ip own; kjvm stop server' EXIT
	nft -f - <<-END
		table ip own {
			chain out {
				type filter hook output priority 0
				tcp dport 7000 meta skuid 0 \
					socket cgroupv2 level 1 "${cgroup##*/}" reject with tcp reset
			}
		}
	END
	try --allow socket Try 'connect 7000'
	expect_lines 'ConnectException: Connection refused'
	starter=()
	try --allow socket Try 'connect 7000'
	expect_lines ok
}

guest_test_the_number_of_sockets_is_limited()
{
	ulimit -n 100
	try --allow socket Try exhaust
	expect_lines 'SocketException: Too many open files'
}

guest_test_sockets_leave_memory_for_the_rest_of_the_vm()
{
	ulimit -n 20000
	try --allow socket -Xmx16m --memory-limit 48m Try exhaust
	expect_stdout_has 'No buffer space available; sockets have used their share'
}

guest_test_ten_thousand_idle_connections_cost_little()
{
	local before each

	ulimit -n 20000
	serve Cache
	before=$(memory_used)
	clients hold 11211 10000 ''
	"$INPUTS/clients" cache 11211 1 20
	each=$((($(memory_used) - before) / 10000))
	note "$each bytes for each connection"
	((each > 8000 && each < 14000)) || fail "each connection costs $each bytes"
}

# queued: the bytes in the queues of the server's sockets on port 7000, closed ones too.
queued()
{
	ss -Htn 'sport = 7000' | awk '{ sum += $2 + $3 } END { print sum + 0 }'
}

# expect_bounded_queues ORDER COUNT CLIENTS-ARGUMENT...: without limits they would exceed 32 MiB.
expect_bounded_queues()
{
	local before paid charged

	make_cgroup
	serve -Xmx16m --memory-limit 64m Try "$1 7000"
	before=$(memory_used)
	clients "${@:3}"
	wait_until has_logged "accepted $2"
	paid=$(($(memory_used) - before))
	charged=$(awk '$1 == "sock" { print $2 }' "$cgroup/memory.stat")
	note "$(queued) bytes are queued, $paid paid for, and $charged charged to the cgroup"
	(($(queued) < 24 * MIB)) || fail 'too much is queued'
	((paid > 4 * MIB && charged > 4 * MIB)) || fail 'the queues are not counted'
	end_background_jobs
	wait_until eval "((\$(memory_used) < $before + 8 * MIB))"
}

guest_test_peers_that_never_read_cost_bounded_memory()
{
	expect_bounded_queues fill 100 hold 7000 100 ''
}

guest_test_peers_that_send_what_nobody_reads_cost_bounded_memory()
{
	local before

	serve -Xmx16m --memory-limit 64m Try 'hoard 7000'
	before=$(memory_used)
	clients flood 7000 400
	wait_until has_logged 'accepted 400'
	wait_until eval "((\$(queued) < 28 * MIB))"
	note "$(queued) bytes are queued, and $(($(memory_used) - before)) paid for"
	(($(memory_used) - before > 8 * MIB)) || fail 'the queues are not counted'
	(($(memory_used) - before < 24 * MIB)) || fail 'the queues take too much of the limit'
}

guest_test_the_cache_serves_others_while_clients_never_read()
{
	serve --memory-limit 128m Cache
	head -c 1000000 /dev/zero >large
	memccp --servers=127.0.0.1 large
	clients hold 11211 30 $'get large large large large large large large large\r\n'
	"$INPUTS/clients" cache 11211 4 20
}

guest_test_a_replacement_takes_over_a_datagram_socket()
{
	local greeting

	for greeting in old new; do
		serve --replace Trouble answer $greeting
		exec 3<>/dev/udp/127.0.0.1/7000
		echo >&3
		expect_equal "$(timeout "$time_limit" head -n 1 <&3)" $greeting 'the answer'
	done
}

guest_test_a_replacement_takes_over_a_unix_socket()
{
	local greeting

	for greeting in old new; do
		serve --replace --allow-write . Try "greet $PWD/socket $greeting"
		try --allow socket --allow-write . Try 'hear ./socket'
		expect_lines $greeting
	done
}

guest_test_a_failed_replacement_leaves_the_socket_to_the_old_program()
{
	serve Try 'greet 7000 old'
	expect_failure IllegalArgumentException kjvm start --replace --name server --allow socket \
		-cp "$INPUTS/classes" Try 'bind 7000' nonsense
	expect_equal "$(cat </dev/tcp/127.0.0.1/7000)" old 'the greeting'
	try --allow socket Try 'bind 7000'
	expect_lines 'BindException: Address already in use'
}

run_tests
