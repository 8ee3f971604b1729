#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# How packet handlers run: inline, parked, queued and failed.
#
# inputs: net

# shellcheck source=selftests/frame/lib.sh
. "$(dirname "$0")/frame/lib.sh"
# shellcheck source=selftests/frame/net.sh
. "$(dirname "$0")/frame/net.sh"

passes_a_round_inline()
{
	local parks

	parks=$(counter parks)
	flood 127.0.0.1 7000 1000 4 >/dev/null || fail "the flood failed"
	counter_is parks "$parks"
}

# The first packets are held while their code is loaded, and others then queue up behind them.
guest_test_ordinary_java_runs_inline()
{
	start_script -Xms96m -Xmx96m -Xmn64m -XX:BiasedLockingStartupDelay=0 Numbered busy
	wait_until passes_a_round_inline
	# By now, much of the handler has been compiled.
	flood 127.0.0.1 7000 4000 4 >/dev/null
	wait_until passes_a_round_inline
	expect_no_failures
}

# start_hot KIND
start_hot()
{
	start_script -XX:CompileThreshold=300 -XX:+PrintCompilation Hot "$1"
}

# is_compiled_after COMMAND...
is_compiled_after()
{
	"$@" >/dev/null || fail "$* failed: $(<script.err)"
	grep -q 'Carrier::call ([0-9]* bytes)$' script.out
}

guest_test_a_compiled_handler_reads_what_the_packet_holds_even_after_a_change()
{
	start_hot change
	wait_until is_compiled_after flood 127.0.0.1 7000 500 4
	for _ in 1 2; do
		flood ::1 7000 1000 4
		flood 127.0.0.1 7000 1000 4
	done
	expect_no_failures
}

guest_test_a_compiled_handler_cannot_read_a_packet_that_it_has_kept()
{
	start_hot keep
	wait_until is_compiled_after flood 127.0.0.1 7000 96 1
	flood 127.0.0.1 7000 1000 1
	expect_no_failures
}

send_datagrams()
{
	perl -MIO::Socket -e '$s = IO::Socket::INET->new(Proto => "udp", PeerAddr => "127.0.0.1:9");
		$s->send("") for 1 .. 5000'
}

eden_used()
{
	kjvm jstat -gc script | awk 'NR == 1 { for (i = 1; i <= NF; i++) at[$i] = i }
		NR == 2 { print $at["EU"], $at["YGC"] }'
}

allocates_nothing()
{
	local before

	before=$(eden_used)
	send_datagrams
	[ "$(eden_used)" = "$before" ]
}

guest_test_a_compiled_handler_counts_by_address_without_allocating()
{
	start_script -XX:CompileThreshold=300 -XX:-UseTLAB Hot count
	wait_until allocates_nothing
	counter_is_over drops 4999 || fail "the datagrams did not reach the filter"
	expect_no_failures
}

guest_test_collections_cost_no_verdict_and_no_order()
{
	local sent received

	start_script -Xmx16m -Xmn2m -verbose:gc Numbered allocating
	flood 127.0.0.1 7000 8000 64 >counts
	read -r sent received <counts
	expect_equal "$(counter calls) $(counter drops)" "$sent $((sent - received))" "calls and drops"
	[ "$(grep -c '^\[GC' script.out)" -ge 5 ] || fail "too few collections: $(<script.out)"
	expect_no_failures
}

guest_test_a_parked_handler_runs_once_and_holds_up_only_its_flow()
{
	local port waiting parks

	start_script Commands DROP 64 3600000 stay
	expect_traffic "1 & 3 a 4 & 6 b 7 & 9" udp 127.0.0.1 7000 count a count drop b count

	# More flows are blocked than there are CPUs, and a packet of yet another frees them.
	traffic -v -p 1 udp 127.0.0.1 7000 wait behind >first &
	waiting=$!
	wait_until counter_is calls 8
	for port in 2 3 4 5 6; do
		traffic -x -p $port udp 127.0.0.1 7000 wait
	done
	wait_until counter_is calls 13
	expect_equal "$(<first)" "" "what has passed a blocked packet"
	traffic -x -p 7 udp 127.0.0.1 7000 open
	wait "$waiting"
	expect_equal "$(awk '$5 == 1 { print $1 }' first | xargs)" "wait behind" "the flow"
	expect_no_failures

	# What a filter holds when it is closed still gets its handler's verdict.
	kjvm pause script
	parks=$(counter parks)
	traffic udp 127.0.0.1 7000 close drop a >last &
	waiting=$!
	wait_until counter_is parks $((parks + 4))
	kjvm resume script
	wait "$waiting"
	expect_equal "$(xargs <last)" "close a" "what was held"
	wait_until counter_is calls 0
	expect_traffic drop udp 127.0.0.1 7000 drop
}

guest_test_a_failed_handler_gets_the_declared_verdict_and_is_counted_and_logged()
{
	start_script -Xmx16m -Xss128k Commands DROP 64 3600000
	# Only the first five failures are logged, so the others wait until those are in the log.
	expect_traffic "a keep c" udp 127.0.0.1 7000 throw a null overrun keep use hog c
	for text in "netfilter LOCAL_IN IPv4: java.io.IOException: as asked" NullPointerException \
		"Range [4, 4 + 4) out of bounds for length 7" "a Packet is valid only in its handler" \
		"OutOfMemoryError: Java heap space"; do
		wait_until has_logged "$text"
	done
	expect_traffic b udp 127.0.0.1 7000 recurse lend rerun b
	expect_equal "$(counter failures) $(counter drops)" "8 8" "failures and drops"
}

# stops_in COMMAND TEXT: on a busy host, the time may run out before the handler has got that far.
stops_in()
{
	expect_traffic "$1" udp 127.0.0.1 7000 "$1"
	has_printed "$2"
}

guest_test_a_handler_is_stopped_at_its_time_limit()
{
	start_script Commands ACCEPT 64 500
	wait_until stops_in loop "the loop has ended"
	wait_until stops_in hang "the sleep has ended"
	wait_until has_logged "Error: the handler has run past its time limit"
	wait_until has_logged "too slow for packets (timeLimit is 500 ms), which got the verdict ACCEPT"
	wait_until counter_is_over failures 1
}

guest_test_a_paused_vm_queues_and_then_gives_the_declared_verdict()
{
	start_script Commands ACCEPT 3 3600000
	kjvm pause script
	# The last three find the queue full, and pass unseen.
	expect_traffic "drop d" udp 127.0.0.1 7000 a drop b drop d
	expect_equal "$(counter calls) $(counter parks) $(counter lost)" "0 3 3" "calls, parks and lost"
	kjvm resume script
	wait_until counter_is drops 1
	wait_until has_logged "no room for packets (queueLimit is 3), which got the verdict ACCEPT"
}

guest_test_one_at_a_time_a_plain_map_is_safe()
{
	local other

	start_script Numbered turns
	flood 127.0.0.1 7001 1500 32 >counts &
	other=$!
	flood 127.0.0.1 7000 1500 32 >counts2
	wait $other
	expect_no_failures
	stop_script
	expect_equal "$(tail -n 1 script.out)" "$(awk '{ sum += $1 } END { print sum }' counts*)" \
		"the number of packets in the map"
}

guest_test_a_vm_can_be_killed_under_traffic_and_with_packets_held()
{
	start_script -Xmx16m -Xmn2m Numbered allocating 64
	"$INPUTS/flood" 127.0.0.1 7000 100000000 0 2>verdict &
	wait_until counter_is_over calls 3000
	kill -KILL "$script"
	# It complains of the first packet that is no longer dropped, or has passed one that is held.
	wait_until grep -qE "was not dropped|and expects" verdict
	wait

	start_script Commands ACCEPT 64 3600000
	traffic udp 127.0.0.1 7000 wait drop >held &
	wait_until counter_is parks 3
	kill -KILL "$script"
	wait $!
	expect_equal "$(xargs <held)" "wait drop" "what was held"
}

guest_test_a_replaced_filter_lets_no_packet_through_unfiltered()
{
	local script=(--wait 100 --allow net --name script -cp "$INPUTS/classes" Numbered allocating)

	trap 'kjvm stop script; end_background_jobs' EXIT
	kjvm start "${script[@]}"
	"$INPUTS/flood" -u 127.0.0.1 7000 100000000 8 2>verdict &
	wait_until counter_is_over calls 100
	kjvm start --replace "${script[@]}"
	wait_until counter_is_over calls 100
	expect_equal "$(<verdict)" "" "the complaint of the receiver"
}

run_tests
