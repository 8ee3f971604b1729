#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# "kjvm capture", and replaying its files. long/capture.sh has more, and net_examples.sh tests
# TestPacket by itself.
#
# inputs: net

# shellcheck source=selftests/frame/lib.sh
. "$(dirname "$0")/frame/lib.sh"
# shellcheck source=selftests/frame/net.sh
. "$(dirname "$0")/frame/net.sh"
# shellcheck source=selftests/frame/capture.sh
. "$(dirname "$0")/frame/capture.sh"

guest_test_a_capture_has_packets_as_their_handler_saw_them_and_replays_on_stock_java()
{
	need_module nf_conntrack
	start_script Replayed LOCAL_OUT
	begin_capture out -w seen.pcapng
	expect_traffic "one uppeR 700" -u 1234 udp 127.0.0.1 7000 one drop upper "resize 700"
	expect_traffic "slow" udp ::1 7000 slow-drop slow
	expect_no_failures
	stop_script
	expect_end "$capture" 0
	expect_equal "$(stat -c %a seen.pcapng)" 600 "the file's mode"
	run cat out.err
	expect_stdout_matches '^kjvm: [0-9]+ packets captured, 0 missed$'
	run tcpdump -nAr - udp port 7000 <seen.pcapng
	expect_stdout_has '127.0.0.1.7000: '
	expect_stdout_has 'upper'
	expect_stdout_has 'resize 700'
	expect_replay seen.pcapng 8
}

guest_test_a_capture_says_why_a_packet_failed_or_waited()
{
	start_resident -Dqueue=1 --restart=no Unreliable
	begin_capture lines --print --dropped
	send_to 5
	send_to 1
	await_line lines ':1 verdict=DROP failure=exception thrown=java.lang.IndexOutOfBoundsExc'
	kjvm pause script
	for _ in 1 2 3 4; do
		send_to 9
	done
	await_line lines 'UDP 127.0.0.1:[0-9]+ > 127.0.0.1:9 verdict=DROP failure=queue-full vm='
	kjvm resume script
	await_line lines ':9 verdict=DROP held=paused held-us=[0-9]+ .*filter=. hook=LOCAL_IN in=lo$'
	wait_until awk '/:9 / { count++ } END { exit count != 4 }' lines
	send_to 2
	end_capture
	await_line lines ':2 verdict=none held='
	[[ $(<lines) != *ACCEPT* ]] || fail 'an accepted packet is listed'
}

run_tests
