# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2154
#
# What the tests of resident VMs share. Their program is Service.java.

export CLASSPATH=$INPUTS/classes

stop_residents()
{
	kjvm status | awk 'NR > 1 { print $1 }' | xargs -r kjvm stop --wait 0
	end_background_jobs
}

# start ARGUMENT...: sets $id. The VM goes at the end of the case.
start()
{
	trap stop_residents EXIT
	run "${starter[@]}" kjvm start --wait 100 "$@"
	expect_status 0
	# shellcheck disable=SC2034
	id=$(<stdout)
}

# has_logged ID LINE
has_logged()
{
	kjvm logs "$1" 2>&1 | grep -qxF -- "$2"
}

# is_in_state ID STATE
is_in_state()
{
	[ "$(kjvm status "$1" | awk 'NR == 2 { print $3 }')" = "$2" ]
}

# has_said ID TEXT: anywhere in its log.
has_said()
{
	[[ $(kjvm logs "$1" 2>&1) == *"$2"* ]]
}

# Nobody listens, so this counts the datagrams that no filter has dropped.
datagrams_let_through()
{
	awk '$1 == "Udp:" { count = $3 } END { print count }' /proc/net/snmp
}

# is_open PORT: of a filter that is running, this is only certain once the packet has left it.
is_open()
{
	local before

	before=$(datagrams_let_through)
	echo >"/dev/udp/127.0.0.1/$1"
	[ "$(datagrams_let_through)" -gt "$before" ]
}

expect_closed()
{
	! is_open "$1" || fail "port $1 is open"
}

# begin_siege PAUSE-MICROSECONDS: of Wall.java, until end_siege.
begin_siege()
{
	"$INPUTS/siege" "$1" >siege &
	siege=$!
	wait_until grep -q '^SigCgt:.*4000$' "/proc/$siege/status"
}

# Waits until port 80 is open, fails if port 23 ever was, and sets $sent and $arrived for port 80,
# and $total for all packets.
end_siege()
{
	local forbidden

	kill "$siege"
	wait_until test -s siege
	# shellcheck disable=SC2034
	read -r forbidden sent arrived total <siege
	expect_equal "$forbidden" 0 'the number of packets that reached port 23'
}
