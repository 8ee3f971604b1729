#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# A VM keeps to the limits of its starter's cgroup, and never keeps that from ending or freezing.
# long/systemd.sh shows the same under systemd.
#
# inputs: resident

# shellcheck source=selftests/frame/lib.sh
. "$(dirname "$0")/frame/lib.sh"
# shellcheck source=selftests/frame/resident.sh
. "$(dirname "$0")/frame/resident.sh"

root=/sys/fs/cgroup

# Makes $slice, and in it $scope, for the next VM to start in; $mirror is the scope's mirror.
make_login()
{
	echo +memory +cpu +cpuset >$root/cgroup.subtree_control
	slice=$(mktemp -d $root/slice.XXXXXX)
	echo +memory +cpu +cpuset >"$slice/cgroup.subtree_control"
	scope=$slice/scope
	mirror=$root/kjvm:${slice##*/}/kjvm:scope
	mkdir "$scope"
	# shellcheck disable=SC2016
	starter=(sh -c 'echo $$ >"$0/cgroup.procs" && exec "$@"' "$scope")
}

holds() { [ "$(<"$1")" = "$2" ]; }
is_gone() { [ ! -e "$1" ]; }
is_frozen() { grep -qx 'frozen 1' "$1/cgroup.events"; }

# Prints the CPU time of all threads in the mirror, in hundredths of a second.
ticks()
{
	sed 's|.*|/proc/&/stat|' "$mirror/threads/cgroup.procs" | xargs cat |
		sed 's/.*) //' | awk '{ sum += $12 + $13 } END { print sum }'
}

# expect_cpu_share_below PERCENT: over the next three seconds.
expect_cpu_share_below()
{
	local start=${EPOCHREALTIME/./} before used share

	before=$(ticks)
	sleep 3
	used=$(($(ticks) - before))
	share=$((used * 1000000 / (${EPOCHREALTIME/./} - start)))
	note "$share% of a CPU"
	((used > 0 && share < $1)) || fail "the VMs used $share% of a CPU"
}

guest_test_the_starters_cgroup_freezes_and_pauses_its_vms_but_no_filter()
{
	local plain filter

	make_login
	start --allow net Service 'filter 9'
	filter=$id
	"${starter[@]}" kjvm run Service tick >ticks &
	wait_until test -s ticks
	plain=$(kjvm jps -q | grep -vx "$filter")
	for cgroup in "$scope" "$slice"; do
		echo 1 >"$cgroup/cgroup.freeze"
		wait_until is_frozen "$cgroup"
		wait_until is_in_state "$plain" paused
		is_in_state "$filter" running
		echo 0 >"$cgroup/cgroup.freeze"
		wait_until is_in_state "$plain" running
	done
}

guest_test_vms_share_a_cpu_quota_and_keep_it_when_the_cgroup_is_gone()
{
	make_login
	start Service listen
	kjvm send "$id" spin
	start Service listen
	kjvm send "$id" spin
	echo 20000 100000 >"$slice/cpu.max"
	wait_until holds "${mirror%/*}/cpu.max" '20000 100000'
	expect_cpu_share_below 30
	rmdir "$scope" "$slice"
	expect_cpu_share_below 30
}

guest_test_a_vm_gets_only_the_quota_that_the_processes_leave()
{
	make_login
	start Service listen
	kjvm send "$id" spin
	echo 10000 100000 >"$scope/cpu.max"
	"${starter[@]}" sh -c 'while :; do :; done' &
	wait_until holds "$mirror/cpu.max" '1000 100000'
	kill $!
	wait_until holds "$mirror/cpu.max" '10000 100000'
	echo -cpu >"$slice/cgroup.subtree_control"
	wait_until holds "$mirror/cpu.max" 'max 100000'
}

guest_test_vms_share_a_memory_limit_when_the_cgroup_is_gone()
{
	local first

	make_login
	echo 100M >"$slice/memory.max"
	start -Xmx256m Service listen
	first=$id
	start -Xmx256m Service listen
	rmdir "$scope" "$slice"
	kjvm send "$first" direct 60
	kjvm send "$first" say 'done'
	wait_until has_logged "$first" 'done'
	kjvm send "$id" hold 60
	wait_until has_logged "$id" 'out of memory'
	kjvm stop "$first"
	kjvm send "$id" hold 20
	wait_until has_logged "$id" holding
}

guest_test_old_and_new_threads_follow_a_cpuset_that_shrinks()
{
	local task

	make_login
	start Service listen
	echo 0 >"$slice/cpuset.cpus"
	wait_until holds "$mirror/cpuset.cpus.effective" 0
	kjvm send "$id" threads 2
	wait_until has_logged "$id" started
	expect_equal "$(sed 's|.*|/proc/&/comm|' "$mirror/threads/cgroup.procs" |
		xargs cat | grep -c extra)" 2 'the number of new threads'
	for task in $(<"$mirror/threads/cgroup.procs"); do
		grep -qE '^Cpus_allowed_list:\s0$' "/proc/$task/status"
	done
}

guest_test_threads_keep_to_their_cpuset_when_other_cpus_are_isolated_and_given_back()
{
	local task

	make_login
	echo 0 >"$slice/cpuset.cpus"
	start Service listen
	mkdir $root/quiet
	echo 1 >$root/quiet/cpuset.cpus
	echo isolated >$root/quiet/cpuset.cpus.partition
	expect_equal "$(<$root/quiet/cpuset.cpus.partition)" isolated 'the partition'
	echo member >$root/quiet/cpuset.cpus.partition
	rmdir $root/quiet
	for task in $(<"$mirror/threads/cgroup.procs"); do
		grep -qE '^Cpus_allowed_list:\s0$' "/proc/$task/status"
	done
}

guest_test_a_user_can_start_a_vm_in_a_cpuset()
{
	make_login
	echo 0 >"$slice/cpuset.cpus"
	cp -r "$(command -v kjvm)" "$CLASSPATH" .
	chmod -R a+rX .
	chmod 666 /dev/kjvm
	run "${starter[@]}" setpriv --reuid 1000 --regid 1000 --clear-groups \
		./kjvm run -cp classes Service 'threads 2'
	chmod 600 /dev/kjvm
	expect_stdout started
}

guest_test_a_partition_and_the_hierarchys_options_are_left_alone()
{
	local task

	mount -o remount,nsdelegate $root
	make_login
	echo 1 >"$slice/cpuset.cpus"
	echo root >"$slice/cpuset.cpus.partition"
	rmmod kjvm
	load_module
	start Service listen
	expect_equal "$(<"$slice/cpuset.cpus.partition")" root 'the partition'
	for task in $(<"$mirror/threads/cgroup.procs"); do
		grep -qE '^Cpus_allowed_list:\s1$' "/proc/$task/status"
	done
	echo member >"$slice/cpuset.cpus.partition"
	grep -q 'cgroup2.*nsdelegate' /proc/mounts
}

guest_test_a_cgroup_that_is_too_deep_is_refused()
{
	make_login
	scope+=$(printf '/deep%.0s' {1..31})
	mkdir -p "$scope"
	expect_refusal 'over 32 levels deep' "${starter[@]:0:3}" "$scope" kjvm run Service
}

guest_test_mirrors_go_with_their_last_vm_and_with_the_module()
{
	make_login
	start Service listen
	[ -d "$mirror" ]
	kjvm stop "$id"
	wait_until is_gone "${mirror%/*}"
	"${starter[@]}" kjvm run Service
	trap - EXIT
	rmmod kjvm
	expect_equal "$(find $root -name 'kjvm:*')" '' 'what is left'
}

run_tests
