# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2154,SC2034
#
# What the tests of "kjvm jmx" share: the tool, and a stock JMX client that takes orders.

# shellcheck source=selftests/frame/resident.sh
. "$TOP/selftests/frame/resident.sh"

wall=demo:type=Wall
as_owner=(setpriv --reuid=1001 --regid=1001 --clear-groups)
as_other=(setpriv --reuid=1002 --regid=1002 --clear-groups)

has_url()
{
	[ ! -s url ] || return 0
	kill -0 "$bridge" 2>/dev/null || fail "kjvm jmx ended early: $(<warnings)"
	return 1
}

# serve ARGUMENT...: sets $bridge, $url and $port.
serve()
{
	rm -f url
	"${starter[@]}" kjvm jmx "$@" >url 2>warnings &
	bridge=$!
	wait_until has_url
	wait_until grep -q jmxrmi$ url
	url=$(head -n 1 url)
	port=${url##*:} port=${port%/*}
}

# start_client [COMMAND...]: COMMAND changes the user. It replaces any earlier client.
# shellcheck disable=SC2120
start_client()
{
	rm -f orders answers
	mkfifo orders answers
	cp -r "$CLASSPATH" .
	"$@" java -XX:TieredStopAtLevel=1 -XX:+UseSerialGC -XX:-UsePerfData -cp classes Client \
		<orders >answers &
	exec {orders}>orders {answers}<answers
}

# ask WORD...: sets $answer.
ask()
{
	local IFS='|'

	echo "$*" >&"$orders"
	read -r -t "$time_limit" -u "$answers" answer || fail "no answer to $*"
}

# is_answer PATTERN WORD...
is_answer()
{
	ask "${@:2}"
	# shellcheck disable=SC2053
	[[ $answer == $1 ]]
}

# expect_answer PATTERN WORD...
expect_answer()
{
	is_answer "$@" || fail "the answer to '${*:2}' is '$answer', not '$1'"
}

# greeting ADDRESS [COMMAND...]: prints the first byte of the answer to RMI's greeting, if any.
greeting()
{
	# shellcheck disable=SC2016
	"${@:2}" bash -c 'exec 3<>"/dev/tcp/$0/$1" && printf "JRMI\0\2K" >&3 && head -c 1 <&3' \
		"$1" "$port" 2>/dev/null || true
}
