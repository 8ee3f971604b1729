#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# Many VMs, killed at random; many at once; and many reloads. Each time the kernel's memory
# must return to where it began. "--env" takes LIFETIMES, RELOADS and SEED.
#
# inputs: resident

# shellcheck source=selftests/frame/lib.sh
. "$(dirname "$0")/../frame/lib.sh"
# shellcheck source=selftests/frame/resident.sh
. "$(dirname "$0")/../frame/resident.sh"
# shellcheck source=selftests/frame/memory.sh
. "$(dirname "$0")/../frame/memory.sh"

collectors=(Serial ParNew Parallel ConcMarkSweep G1)
orders=('thread spin' 'hold 12' 'threads 8' timer 'filter 9' 'direct 4' 'hook block' 'flood 20000')

# Starts one VM for each collector and order, so that the shared library has parsed their classes.
warm_up()
{
	local collector start_us

	for collector in "${collectors[@]}"; do
		start_us=${EPOCHREALTIME/./}
		start --allow net "-XX:+Use${collector}GC" Service "${orders[@]:1}" ready
		life_us=$((${EPOCHREALTIME/./} - start_us))
		kjvm stop --wait 0.1 "$id"
	done
	mkfifo never
	exec 4<>never
	wait_until module_is_idle
}

# Ends a VM at any time from its creation to a while after its start. Small times are the likelier.
live_once()
{
	local us=$((life_us * (RANDOM % 1000) * (RANDOM % 1000) / 1000000)) tool status=0

	kjvm run --allow net --name soak "-XX:+Use${collectors[RANDOM % 5]}GC" Service \
		"${orders[RANDOM % ${#orders[@]}]}" "${orders[RANDOM % ${#orders[@]}]}" 'say ran' \
		block >output 2>errors &
	tool=$!
	printf -v us %d.%06d $((us / 1000000)) $((us % 1000000))
	read -r -t "$us" _ <&4 || true
	if ((RANDOM % 4)) || ! kjvm stop --wait 0.0$((RANDOM % 2 * 5)) soak 2>/dev/null; then
		kill -KILL $tool
	fi
	wait $tool 2>/dev/null || status=$?
	[[ $status == 137 || $status == 143 || $(<errors) == *killed* ]] ||
		fail "a VM ended with status $status: $(<errors)"
	[ ! -s output ] || in_main=$((in_main + 1))
}

guest_test_vms_that_are_killed_at_random_leave_nothing()
{
	local before count=${LIFETIMES:-1000} in_main=0 i

	RANDOM=${SEED:-1}
	warm_up
	before=$(kernel_memory)
	for ((i = 0; i < count; i++)); do
		live_once
	done
	note "$in_main of $count VMs had output from main() when they were killed"
	wait_until module_is_idle
	expect_memory_back "$before"
}

crowd()
{
	local i tools=()

	for i in {1..20}; do
		kjvm start --wait 600 --name "vm$i" --allow net -Xms4m \
			"-XX:+Use${collectors[i % 5]}GC" Service listen timer "filter $i" >/dev/null &
		tools+=($!)
	done
	for i in {1..20}; do
		wait "${tools[i - 1]}"
		kjvm send "vm$i" hold 4
	done
	expect_equal "$(kjvm jps -q | wc -l)" 20 'the number of VMs'
	for i in {1..20}; do
		wait_until has_logged "vm$i" holding
	done
	stop_residents
	wait_until module_is_idle
}

# The first crowd leaves what the kernel keeps for the next, such as vmalloc's page tables.
guest_test_twenty_vms_at_once_leave_nothing()
{
	local before

	crowd
	before=$(kernel_memory)
	crowd
	expect_memory_back "$before"
}

# Unloading also has to free a resident VM that has ended.
reload()
{
	load_module
	kjvm start Service listen >id
	kjvm send "$(<id)" exit 0
	wait_until module_is_idle
	rmmod kjvm
}

guest_test_reloads_leave_nothing()
{
	local before i

	rmmod kjvm
	reload
	before=$(kernel_memory)
	for ((i = 0; i < ${RELOADS:-100}; i++)); do
		reload
	done
	expect_memory_back "$before"
}

run_tests
