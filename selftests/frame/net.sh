# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2154
#
# For the tests of packet filters, after lib.sh. Their programs are in inputs/net.
#
# packages: iproute2 ethtool

traffic()
{
	timeout "$time_limit" "$INPUTS/traffic" "$@"
}

flood()
{
	timeout "$time_limit" "$INPUTS/flood" "$@"
}

has_hooks()
{
	kill -0 "$script" || fail "the script has ended: $(<script.err)"
	grep -q ready script.out || [[ -n $1 && $(kjvm hooks script 2>/dev/null) == *"$1"* ]]
}

# start_script [OPTION...] CLASS [ARGUMENT...]: as the VM "script", in the namespace $inside if
# that is set. Returns once it has printed "ready", or has a hook of the kind $awaited.
start_script()
{
	: >script.out
	${inside:+ip netns exec "$inside"} kjvm run --allow net --name script \
		-cp "$INPUTS/classes:$TOP/build/examples" "$@" >>script.out 2>script.err &
	script=$!
	wait_until has_hooks "${awaited-}"
}

# Runs its shutdown hooks.
stop_script()
{
	kill -TERM "$script"
	wait "$script" || true
}

# counter NAME: its sum over the script's filters.
counter()
{
	kjvm hooks script | awk -v name="${1^^}" '
		NR == 1 { for (i = 1; i <= NF; i++) if ($i == name) column = i }
		$2 ~ /^(netfilter|xdp|tc)$/ { sum += $column }
		END { print sum + 0 }'
}

counter_is()
{
	[ "$(counter "$1")" = "$2" ]
}

counter_is_over()
{
	[ "$(counter "$1")" -gt "$2" ]
}

# expect_traffic WORDS ARGUMENT...: the lines that "traffic" prints, joined by spaces.
expect_traffic()
{
	local lines

	lines=$(traffic "${@:2}") || fail "traffic ${*:2} failed; the script says: $(<script.err)"
	expect_equal "${lines//$'\n'/ }" "$1" "the outcome of 'traffic ${*:2}'"
}

has_logged()
{
	[[ $(<script.err) == *"$1"* ]]
}

has_printed()
{
	[[ $(<script.out) == *"$1"* ]]
}

expect_no_failures()
{
	expect_equal "$(<script.err)" "" "the script's stderr"
	expect_equal "$(counter failures)" 0 "the number of failures"
}

# A kernel that has it built in may have no list of modules.
need_module()
{
	modprobe -q "$1" || true
}

# XDP and tc need type information in the module.
has_bridge()
{
	[ -e /sys/kernel/btf/kjvm ]
}

need_bridge()
{
	[[ $KJVM_TARGET != @(6.12|latest) ]] || return 0
	has_bridge || skip "this kernel has no XDP or tc for kjvm"
}

# is_listening PORT [NAMESPACE]
is_listening()
{
	[ -n "$(ip netns exec "${2-server}" ss -Hltn "sport = $1")" ]
}

remove_network()
{
	ip -all netns delete
	end_background_jobs
}

# Three namespaces in a row, for the rest of the case. Checksums are real on the way.
#
#   client  10.0.1.2 -- 10.0.1.1 [left] router [right] 10.0.2.1 -- 10.0.2.2  server
#           fd00:1::2   fd00:1::1                      fd00:2::1   fd00:2::2
make_network()
{
	local side name link number

	need_module veth
	trap remove_network EXIT
	printf 'netns add %s\n' client router server | ip -batch -
	ip netns exec router bash -c 'cd /proc/sys/net &&
		tee ipv4/ip_forward ipv6/conf/all/forwarding <<<1 &&
		tee ipv{4,6/icmp}/*ratemask ipv6/conf/default/accept_dad <<<0' >/dev/null
	for side in "client left 1" "server right 2"; do
		read -r name link number <<<"$side"
		ip -n router -batch - <<-END
			link set lo up
			link add $link up type veth peer name eth0 netns $name
			address add 10.0.$number.1/24 dev $link
			address add fd00:$number::1/64 dev $link nodad
		END
		ip -n "$name" -batch - <<-END
			link set lo up
			link set eth0 up
			address add 10.0.$number.2/24 dev eth0
			address add fd00:$number::2/64 dev eth0 nodad
			route add default via 10.0.$number.1
			route add ::/0 via fd00:$number::1
		END
		ip netns exec router ethtool -K "$link" tx off >/dev/null
	done
	ip netns exec client ethtool -K eth0 tx off >/dev/null
	# A packet that waits for a neighbour's address can be overtaken by those that follow it.
	for name in 10.0.2.2 fd00:2::2; do
		traffic -f client -t server udp "$name" 6999 hello >/dev/null
	done
}
