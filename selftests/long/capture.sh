#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# "kjvm capture" at the link layer, through a script's life, and with bad readers and callers.
#
# inputs: net
# packages: tshark

# shellcheck source=selftests/frame/lib.sh
. "$(dirname "$0")/../frame/lib.sh"
# shellcheck source=selftests/frame/net.sh
. "$(dirname "$0")/../frame/net.sh"
# shellcheck source=selftests/frame/capture.sh
. "$(dirname "$0")/../frame/capture.sh"

# The frames have a TTL of 77, or an experimental EtherType.
send_odd_frames()
{
	local macs=ffffffffffff020000000001 v4=0a0001020a000101 frame
	local v6=fd000001000000000000000000000002fd000001000000000000000000000001

	for frame in 88b5abcdef 8100000588b5abcd \
		"88a8000581000006 0800 4500001c000000004d110000 $v4 0001000200080000 0000" \
		"0800 45000018000000004d110000 $v4 00010002" \
		"0800 450000ff000000004d060000 $v4 00010002" \
		"0800 4600001c000000014d110000 $v4 01010101 00010002" \
		"86dd 600000000018004d $v6 2c00000000000000 1100000100000000 0001000200ff0000" \
		"86dd 6000000000102c4d $v6 3c00000800000000 0000000000000000" \
		"86dd 6000000000082b4d $v6 1109000000000000"; do
		traffic -f client frame eth0 "$macs $frame"
	done
}

has_seen()
{
	[ "$(grep -c ^saw script.out)" -ge "$1" ]
}

guest_test_frames_at_xdp_and_tc_are_captured_and_replayed_field_by_field()
{
	local place count

	need_bridge
	make_network
	for place in xdp:left ingress:left egress:right; do
		inside=router start_script Replayed $place
		begin_capture seen.pcapng -w -
		expect_traffic "uppeR pattern:1400" -f client -t server udp 10.0.2.2 7000 \
			drop upper pattern:1400
		expect_traffic 9 -f client -t server ask fd00:2::2 7000 "reply 9"
		count=5
		[ $place = egress:right ] || { send_odd_frames; count=14; }
		wait_until has_seen $count
		stop_script
		expect_end "$capture" 0
		expect_replay seen.pcapng $count
	done
}

guest_test_tshark_shows_verdicts_and_its_extract_keeps_them()
{
	start_script Replayed LOCAL_IN
	begin_capture out -w seen.pcapng -s 0
	expect_traffic pattern:60000 udp 127.0.0.1 7000 drop pattern:60000
	stop_script
	expect_end "$capture" 0
	time_limit=600 run tshark -r seen.pcapng -Y 'frame.comment contains "verdict=DROP"' \
		-w dropped.pcapng -P -T fields -e udp.length -e frame.comment
	expect_stdout_matches '^12	kjvm verdict=DROP .*hook=LOCAL_IN in=lo state=NEW'
	stock_java Replayed dropped.pcapng >stdout
	expect_stdout_matches 'payload=64726f70,.* DROP '
}

guest_test_a_capture_goes_on_through_replacements_and_a_crash()
{
	local round

	start_resident Unreliable
	begin_capture lines --print
	for round in 1 2; do
		start_resident --replace -Dhasty=true --restart=no Unreliable
		send_to 1$round
		await_line lines ":1$round verdict=ACCEPT .*vm=$(<stdout) filter=2"
	done
	expect_equal "$(grep -c ':11 .*filter=1' lines)" 1 'the records of one packet at one filter'
	send_to 3
	await_line lines ':3 verdict=DROP failure=time-limit held='
	send_to 4
	await_line lines ':4 verdict=DROP .*sent=1 '
	send_to 2
	kjvm send script 1
	await_line lines ':2 verdict=DROP failure=vm-down held='
	send_to 5
	await_line lines ':5 verdict=DROP failure=vm-down vm='
	kjvm stop script
	expect_end "$capture" 0
	await_line lines.err 'the script has ended'
}

guest_test_every_packet_is_captured_or_counted_while_the_reader_is_stuck()
{
	local before stuck captured missed

	start_resident Unreliable
	begin_capture stuck.pcapng -B 1
	stuck=$capture
	kill -STOP $stuck
	begin_capture all.pcapng -s 64
	before=$(($(counter calls) + $(counter lost)))
	traffic sources 127.0.0.1 9 5000
	wait_until counter_is calls $((before + 5000 - $(counter lost)))
	end_capture
	await_line all.pcapng.err ' 5000 packets captured, 0 missed'
	kill -CONT $stuck
	capture=$stuck end_capture
	read -r _ captured _ _ missed _ < <(tail -1 stuck.pcapng.err)
	expect_equal $((captured + missed)) 5000 'the sum of the captured and the missed packets'
	[[ $captured -gt 1000 && $missed -gt 1000 ]] || fail "$captured captured, $missed missed"
	expect_equal "$(tcpdump -nr - <stuck.pcapng 2>/dev/null | wc -l)" "$captured" "tcpdump's count"
}

guest_test_a_reader_may_vanish_or_hang_and_the_script_goes_on()
{
	start_resident Unreliable
	run bash -o pipefail -c 'kjvm capture script -w - | head -c 4 >/dev/null'
	expect_status 0
	expect_stderr_has 'the reader has gone'
	expect_failure 'No space left' kjvm capture script -w /dev/full

	mkfifo pipe
	exec 7<>pipe
	begin_capture out -w pipe
	traffic sources 127.0.0.1 9 2000
	kill -TERM "$capture"
	expect_end "$capture" 1
	await_line out.err 'the reader takes no more'

	begin_capture out -w killed.pcapng
	send_to 2
	kill -KILL "$capture"
	begin_capture lines --print -c 1
	send_to 9
	expect_end "$capture" 0
	await_line lines ':9 verdict=DROP'
}

guest_test_only_those_who_could_run_tcpdump_and_control_the_vm_may_capture()
{
	local user=(setpriv --reuid 1000 --regid 1000 --clear-groups) mode id

	start_resident Unreliable
	id=$(<stdout)
	cp "$(command -v kjvm)" .
	echo kept >file
	expect_refusal CAP_NET_RAW setpriv --bounding-set -net_raw kjvm capture script -w file
	expect_equal "$(<file)" kept 'the file of a refused capture'
	mode=$(stat -c %a /dev/kjvm)
	chmod 666 /dev/kjvm
	run "${user[@]}" --inh-caps +net_raw,+net_admin --ambient-caps +net_raw,+net_admin \
		./kjvm capture "$id"
	chmod "$mode" /dev/kjvm
	expect_status 1
	expect_stderr_has 'belongs to another user'
}

guest_test_bad_arguments_and_too_many_captures_are_refused()
{
	start_resident Unreliable
	expect_refusal 'there is no VM 99999' kjvm capture 99999
	expect_refusal 'Unable to create absent/file' kjvm capture script -w absent/file
	expect_refusal '-B takes a number from 1 to 1024' kjvm capture script -B 0
	expect_refusal "not '-1'" kjvm capture script -c -1
	expect_refusal 'either -w or --print' kjvm capture script -w - --print
	for _ in {1..16}; do
		begin_capture out -B 1
	done
	expect_refusal 'has 16 captures already' kjvm capture script
	kjvm start --wait 100 --name plain -Dinput=true -cp "$INPUTS/classes" Actions
	run kjvm capture plain
	kjvm stop plain
	expect_stderr_has 'without --allow net'
}

run_tests
