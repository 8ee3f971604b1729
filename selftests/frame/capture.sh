# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2154
#
# For the tests of "kjvm capture", after lib.sh and net.sh.
#
# packages: tcpdump

is_capturing()
{
	grep -qs capturing "$1" && return
	kill -0 "$capture" || fail "the capture has ended: $(<"$1")"
	return 1
}

# begin_capture NAME OPTION...: of the VM "script", with its streams in NAME and NAME.err.
begin_capture()
{
	rm -f "$1.err"
	kjvm capture script "${@:2}" >"$1" 2>"$1.err" &
	capture=$!
	wait_until is_capturing "$1.err"
}

end_capture()
{
	kill -TERM "$capture"
	expect_end "$capture" 0
}

# await_line FILE PATTERN
await_line()
{
	wait_until grep -qE -- "$2" "$1"
}

send_to()
{
	echo hello >"/dev/udp/127.0.0.1/$1"
}

stop_resident()
{
	kjvm stop --wait 0 script 2>/dev/null || true
	end_background_jobs
}

# start_resident [OPTION...] CLASS: as the VM "script", until the end of the case.
start_resident()
{
	trap stop_resident EXIT
	run kjvm start --wait 100 --allow net --name script -cp "$INPUTS/classes" "$@"
	expect_status 0
}

stock_java()
{
	java -Xshare:auto -XX:TieredStopAtLevel=1 -XX:+UseSerialGC \
		-cp "$INPUTS/classes:$TOP/build/examples:$TOP/build/kjvm-api.jar" "$@"
}

# expect_replay FILE COUNT: on stock java, the handler of Replayed must see and decide the same.
expect_replay()
{
	expect_equal "$(grep -c ^saw script.out)" "$2" 'the number of packets that the script saw'
	stock_java Replayed "$1" >replayed
	expect_equal "$(grep ^saw replayed | sort)" "$(grep ^saw script.out | sort)" 'the replay'
}
