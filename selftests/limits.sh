#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# CPU time, the module's limits for a user and for all, and who may have a grant.
#
# inputs: resident

# shellcheck source=selftests/frame/lib.sh
. "$(dirname "$0")/frame/lib.sh"
# shellcheck source=selftests/frame/resident.sh
. "$(dirname "$0")/frame/resident.sh"

parameters=/sys/module/kjvm/parameters
user=(setpriv --reuid 1000 --regid 1000 --clear-groups)

# Lets other users run the tool. Unloading the module at the end undoes what a case has set.
open_to_users()
{
	chmod 666 /dev/kjvm
	cp -r "$(command -v kjvm)" "$TOP/build/kjvm-api.jar" "$CLASSPATH" .
	chmod -R a+rX .
	PATH=$PWD:$PATH
	CLASSPATH=$PWD/classes
}

reset_module()
{
	stop_residents
	rmmod kjvm
}

test_the_cpu_limit_counts_all_threads_and_names_itself()
{
	run kjvm run --cpu-limit 1.5 Service 'thread spin' 'thread spin' block
	expect_status 137
	expect_stderr 'kjvm: out of time: --cpu-limit is 1.5 s'
}

# Nobody reads the pipe, and the shutdown hook never returns.
guest_test_stop_ends_a_vm_whatever_it_does()
{
	mkfifo full
	exec 3<>full
	kjvm run --name knot Service 'hook block' tangle >full 2>errors &
	wait_until grep -qs tangled errors
	run kjvm stop --wait 0.5 knot
	expect_status 0
	expect_equal "$(kjvm jps)" '' 'the list of VMs'
	cat <&3 >/dev/null &
	wait_until grep -q 'the VM was killed: it did not shut down in time' errors
}

# The kernel would take half an hour over this one allocation.
guest_test_stop_ends_a_vm_that_its_cgroup_throttles()
{
	make_cgroup
	start -XX:MaxDirectMemorySize=256m Service listen 'direct 1'
	echo $(($(<"$cgroup/memory.current") + (4 << 20))) >"$cgroup/memory.high"
	kjvm send "$id" direct 200
	wait_until grep -q '^high [1-9][0-9]' "$cgroup/memory.events"
	run kjvm stop --wait 0 "$id"
	echo max >"$cgroup/memory.high"
	expect_status 0
	rmdir "$cgroup"
}

guest_test_only_root_or_the_kernels_command_line_turns_the_cage_off()
{
	local default=true

	open_to_users
	! grep -qw mitigations=off /proc/cmdline || default=false
	run "${user[@]}" kjvm run -XX:+PrintFlagsFinal Absent
	expect_stdout_matches " UseCage +:?= $default"
	run kjvm run -XX:-UseCage -XX:+PrintFlagsFinal Absent
	expect_stdout_matches ' UseCage +:?= false'
	[ $default = false ] ||
		expect_refusal 'only root may give it' "${user[@]}" kjvm run -XX:-UseCage Service
}

guest_test_a_heap_may_have_a_cage_that_is_larger_than_the_machines_memory()
{
	local memory size=1

	memory=$(awk '/^MemTotal/ { print int($2 / 1024) }' /proc/meminfo)
	while ((2 * size < memory && size < 2048)); do
		((size *= 2))
	done
	start "-Xmx${size}m" Service listen
}

guest_test_grants_take_capabilities_outside_any_user_namespace()
{
	local admin=("${user[@]}" --inh-caps +net_admin --ambient-caps +net_admin)

	open_to_users
	expect_refusal '--allow device needs CAP_' "${user[@]}" kjvm run --allow device Service
	expect_refusal '--allow net needs CAP_NET_ADMIN' unshare -Urn kjvm run --allow net Service
	expect_refusal 'trace needs CAP_SYS_ADMIN' "${admin[@]}" kjvm run --allow net,trace Service

	starter=("${admin[@]}")
	start --allow net --name filter Service listen
	expect_refusal 'net needs CAP_NET_ADMIN' "${user[@]}" kjvm send filter exit 1
	expect_equal "$("${user[@]}" kjvm jps)" '' 'the list of VMs'
	expect_refusal 'another user' setpriv --reuid 1001 kjvm stop "$id"
	expect_refusal "is not a VM's ID or name" setpriv --reuid 1001 kjvm logs filter
	expect_refusal 'only its owner' kjvm start --replace=filter Service
	"${admin[@]}" kjvm stop filter
	reset_module
}

guest_test_a_users_vms_share_the_modules_limits()
{
	open_to_users
	[ "$(<$parameters/max_memory_mb)" -gt "$(<$parameters/max_user_memory_mb)" ]
	echo 1 >$parameters/max_user_vms
	echo 24 >$parameters/max_user_threads
	echo 48 >$parameters/max_user_memory_mb
	starter=("${user[@]}")
	start -Xmx128m -XX:+UseSerialGC Service listen 'threads 30' 'hold 64'
	expect_equal "$(kjvm logs "$id" | xargs)" 'out of threads out of memory' 'the log'
	dmesg | grep -q 'limit max_user_threads=24'
	expect_refusal 'max_user_vms is 1' "${user[@]}" kjvm run Service

	# Root has only the limits on all VMs together.
	run kjvm run -Xmx128m Service 'threads 30' 'hold 64'
	expect_stdout $'started\nholding'
	echo 1 >$parameters/max_vms
	expect_refusal 'max_vms is 1' kjvm run Service
	echo 0 >$parameters/max_vms
	echo 24 >$parameters/max_threads
	expect_refusal 'max_threads' kjvm run -XX:+UseSerialGC Service
	echo 1 >$parameters/max_memory_mb
	expect_refusal 'max_memory_mb' kjvm run Service

	# A stop needs no thread and no memory, and everything comes back.
	kjvm stop "$id"
	echo 48 >$parameters/max_memory_mb
	run "${user[@]}" kjvm run -XX:+UseSerialGC Service 'threads 10' 'hold 8'
	expect_stdout $'started\nholding'
	reset_module
}

# What a service manager does to a login session's cgroup.
guest_test_a_resident_vm_outlives_its_cgroup()
{
	make_cgroup
	start Service listen
	echo 1 >"$cgroup/cgroup.kill"
	kjvm send "$id" hold 8
	wait_until has_logged "$id" holding
	[ "$(<"$cgroup/memory.current")" -gt $((8 << 20)) ]

	rmdir "$cgroup"
	kjvm send "$id" hold 16
	kjvm send "$id" threads 2
	wait_until has_logged "$id" started
	expect_equal "$(kjvm logs "$id" | xargs)" 'holding holding started' 'the log'
}

run_tests
