#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# A filter, a tracer, a policy and a server run under load, while things go wrong around them.
# Nothing forbidden may get through, the counts must add up, each must come back to service by
# itself, and in the end the kernel must have its memory back.
#
# Each round has two troubles at once. "--env" takes SEED, and CHAOS_SECONDS: the rounds go on until
# that time has passed and each trouble has happened.
#
# inputs: chaos

# The troubles are called by name.
# shellcheck disable=SC2317

# shellcheck source=selftests/frame/lib.sh
. "$(dirname "$0")/../frame/lib.sh"
# shellcheck source=selftests/frame/resident.sh
. "$TOP/selftests/frame/resident.sh"
# shellcheck source=selftests/frame/policy.sh
. "$TOP/selftests/frame/policy.sh"
# shellcheck source=selftests/frame/memory.sh
. "$TOP/selftests/frame/memory.sh"

roles=(filter tracer policy server)
collectors=(Serial ParNew Parallel ConcMarkSweep G1)
second_cpu=/sys/devices/system/cpu/cpu1/online

# By role: the load's totals and the VM's report, now and after the round before.
declare -A attempts served life run counted missed
declare -A old_attempts old_served old_life old_run old_counted old_missed

# launch NAME ROLE...: starts or replaces a VM, with any collector.
launch()
{
	run "${starter[@]}" kjvm start --wait 100 --replace --name "$1" -Xmx16m \
		--allow net,trace,policy,socket "-XX:+Use${collectors[RANDOM % 5]}GC" \
		Chaos "$PWD/secret" "${@:2}"
	# Without memory, a replacement may fail. The old VM must then go on.
	[ -e ballast/file ] || expect_status 0
}

# ask ROLE: notes its VM's report. An order is lost if the VM crashes, or has no memory to answer.
ask()
{
	local line

	kjvm send "$1" report $((++reports)) || return
	for _ in {1..20}; do
		line=$(kjvm logs "$1" 2>/dev/null | grep "^report $reports ") && break
		sleep 0.1
	done
	[ -n "$line" ] && read -r _ _ "life[$1]" "run[$1]" "counted[$1]" "missed[$1]" <<<"$line"
}

# A VM that is short of memory may have failed even to crash, and is then told again.
has_crashed_and_returned()
{
	ask "$1" || return
	[ "${life[$1]}" = "${old_life[$1]}" ] || return 0
	kjvm send "$1" crash
	return 1
}

# Each trouble gets a role. One that lasts is ended by calm_down().

crash()
{
	kjvm send "$1" crash || true
	crashed=$1
}

replace()
{
	launch "$1" "$1"
}

pause()
{
	kjvm pause "$1"
	paused=$1
}

# QEMU 7.2 can go on running a breakpoint that another CPU has removed. So this is also done while
# probes and policies are attached or detached.
unplug_cpu()
{
	echo 0 >$second_cpu
}

plug_cpu()
{
	echo 1 >$second_cpu
}

# Drops the inodes that nobody holds, and leaves so little free that the VMs are refused memory.
squeeze()
{
	local free

	echo 2 >/proc/sys/vm/drop_caches
	free=$(awk '$1 == "MemFree:" { print $2 }' /proc/meminfo)
	fallocate -l $((free - 120000))K ballast/file
}

# The VMs' cgroup may not grow, and one VM takes what is left.
starve()
{
	echo $(($(<"$cgroup/memory.current") + (1 << 20))) >"$cgroup/memory.max"
	kjvm send "$1" hoard || true
}

calm_down()
{
	sleep 0.$((RANDOM % 10))
	echo max >"$cgroup/memory.max"
	rm -f ballast/file
	[ -z "$paused" ] || kjvm resume "$paused" || true
	[ -z "$crashed" ] || wait_until has_crashed_and_returned "$crashed"
	plug_cpu
}

# Lets the load go on until each role has served it once more, and notes its totals.
rest()
{
	local role tries successes

	echo rest >&3
	for _ in "${roles[@]}"; do
		read -r -t "$time_limit" role tries successes <&4 ||
			fail "in round $round, the load ended or is not served: $(<errors)"
		attempts[$role]=$tries served[$role]=$successes
	done
}

# What the VM has counted lies between what the load tried and what it saw served. A request that
# waits while its VM is replaced may be counted by both. If the same run has lasted the whole round,
# it has reported each attempt that it did not count.
counts_add_up()
{
	local tries=$((attempts[$1] - old_attempts[$1])) successes=$((served[$1] - old_served[$1]))
	local count

	ask "$1" || return
	count=$((counted[$1] - old_counted[$1]))
	echo "round $round, $1: $tries attempts, $successes served, $count counted," \
		"$((missed[$1] - old_missed[$1])) missed" >sums
	if [ "${life[$1]}" != "${old_life[$1]-}" ]; then
		((counted[$1] <= tries))
	elif [ "${run[$1]}" != "${old_run[$1]}" ]; then
		((count <= tries + 1)) && [[ $1 == tracer || $count -ge $successes ]]
	else
		((count <= tries)) && [[ $1 == tracer || $count -ge $successes ]] &&
			((missed[$1] < 0 || count + missed[$1] - old_missed[$1] >= tries))
	fi
}

# A tracer's handler runs a little after its event, so the counts may need a moment.
check_counts()
{
	local role deadline

	for role in "${roles[@]}"; do
		deadline=$((SECONDS + time_limit))
		until counts_add_up "$role"; do
			[ $SECONDS -lt $deadline ] || fail "$(<sums)"$'\n'"$(kjvm logs "$role" 2>&1 | tail)"
			sleep 0.2
		done
		old_attempts[$role]=${attempts[$role]} old_served[$role]=${served[$role]}
		old_life[$role]=${life[$role]} old_run[$role]=${run[$role]}
		old_counted[$role]=${counted[$role]} old_missed[$role]=${missed[$role]}
	done
}

# One trouble of each list. The first three rounds have each once, and the rest are random.
play_round()
{
	local around=(pause unplug_cpu squeeze) within=(crash replace starve) paused='' crashed=''
	local first=$((round < 3 ? round : RANDOM % 3)) second=$((round < 3 ? round : RANDOM % 3))
	local index=$((RANDOM % 4))
	local victim=${roles[index]} other=${roles[(index + 1 + RANDOM % 3) % 4]}

	echo "round $round: ${around[first]} $other, ${within[second]} $victim"
	echo run >&3
	[ "$victim" != tracer ] || unplug_cpu
	"${around[first]}" "$other"
	"${within[second]}" "$victim"
	calm_down
	rest
	check_counts
}

# What this prints is shown only after a failure.
clean_up()
{
	local role

	kjvm status
	for role in $(kjvm status | awk 'NR > 1 { print $2 }'); do
		kjvm logs "$role" 2>&1 | tail -n 20 | sed "s/^/$role: /"
	done
	umount ballast
	stop_residents
	plug_cpu
}

guest_test_hooks_and_servers_come_through_chaos()
{
	local before round=0 reports=0 end role

	need_policies
	[ -e $second_cpu ] || skip "this takes two CPUs"
	RANDOM=${SEED:-1}
	make_secret
	make_cgroup
	mkdir ballast
	mount -t tmpfs -o size=100% none ballast
	trap clean_up EXIT
	unplug_cpu
	# The first use of each hook leaves what the kernel keeps for the next, such as its parsed BTF.
	launch first "${roles[@]}"
	kjvm stop --wait 0 first
	wait_until module_is_idle
	before=$(kernel_memory)

	for role in "${roles[@]}"; do
		launch "$role" "$role"
	done
	plug_cpu
	mkfifo orders totals
	"$INPUTS/load" <orders >totals 2>errors &
	exec 3>orders 4<totals
	echo run >&3
	rest
	check_counts
	for ((end = SECONDS + ${CHAOS_SECONDS:-0}; round < 3 || SECONDS < end; round++)); do
		play_round
	done
	exec 3>&-
	wait $!
	note "seed ${SEED:-1}: $round rounds, in which $(for role in "${roles[@]}"; do
		echo -n "the $role served ${served[$role]} of ${attempts[$role]}; "; done)"
	unplug_cpu
	stop_residents
	wait_until module_is_idle
	expect_memory_back "$before"
}

run_tests
