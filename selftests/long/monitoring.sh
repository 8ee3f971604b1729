#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# The monitoring tools under each collector, all of the JDK's jstat, and the safety of its file.
#
# inputs: monitoring

# shellcheck source=selftests/frame/lib.sh
. "$(dirname "$0")/../frame/lib.sh"
# shellcheck source=selftests/frame/monitoring.sh
. "$(dirname "$0")/../frame/monitoring.sh"

# check_collector OPTION YOUNG-COLLECTOR OLD-COLLECTOR
check_collector()
{
	watch "$1"
	order churn
	check_counters "$2" "$3"
	check_stock_jstat -gcutil
}

guest_test_serial()
{
	check_collector -XX:+UseSerialGC Copy MarkSweepCompact
}

guest_test_par_new()
{
	check_collector -XX:+UseParNewGC ParNew MarkSweepCompact
}

guest_test_cms()
{
	check_collector -XX:+UseConcMarkSweepGC ParNew ConcurrentMarkSweep
}

guest_test_g1_with_its_region_map()
{
	local size humongous

	check_collector -XX:+UseG1GC 'G1 Young Generation' 'G1 Old Generation'
	run kjvm top -n 1 "$id"
	size=$(sed -n 's/^ Regions \([0-9]*\)[.0]*K a cell.*/\1/p' stdout)
	humongous=$(grep -E '^ [EOSHh. ]+$' stdout | grep -o 'Hh*' | wc -L)
	expect_equal "$humongous" $((3072 / size + 1)) 'the number of regions of a 3 MiB array'
}

guest_test_the_jdks_jps_and_each_table_of_its_jstat()
{
	watch -Dcolour=blue -- one two
	order churn unload
	check_stock_jstat -class -gccapacity -gccause -gcmetacapacity -gcnew -gcnewcapacity \
		-gcold -gcoldcapacity
	run jps -mv
	expect_stdout_matches "^$pid Watched one two -Xms24m -Xmx24m -Dcolour=blue$"
	finish
	[ ! -e "$(perf_file)" ]
}

# send COUNT [exec]: from one CPU, since a packet waits when it is the first on its CPU.
send()
{
	# shellcheck disable=SC2016
	${2-} taskset -c 0 bash -c 'exec 3>/dev/udp/127.0.0.1/9; for ((i = 0; i < $0; i++)); do
		echo >&3
	done' "$1"
}

is_all_decided()
{
	run kjvm metrics "$id"
	(($(metric hook_drops_total) + $(metric hook_lost_total) >= sent))
}

# The first calls are parked, and the flow queues up behind them. It must have drained, or the
# packets that follow would join the queue for as long as they come faster than it empties.
runs_inline()
{
	local before=$parks

	send 100
	sent=$((sent + 100))
	wait_until is_all_decided
	parks=$(metric hook_parks_total)
	((parks == before))
}

has_many_samples()
{
	kjvm profile -d 1 -f 1000 "$id" >>stacks
	awk '/demo.Watched.judge;demo.Watched.work / { sum += $NF } END { exit sum < 500 }' stacks
}

guest_test_a_profile_sees_inline_handlers_without_parking_them()
{
	local parks=0 sent=0

	# Packets wait during any pause, such as the one in which biased locking starts.
	watch --allow net -Xms32m -Xmx32m -Xmn16m -XX:-UseBiasedLocking
	order filter
	wait_until runs_inline
	send 1000000000 exec &
	wait_until has_many_samples
	run kjvm metrics "$id"
	expect_between $(($(metric hook_parks_total) - parks)) 0 3 'the number of parked calls'
}

# The file would be there long before the program has done all this.
expect_no_file()
{
	watch "$@"
	order churn unload
	[ ! -e "$(perf_file)" ] || fail "there is a file, with: $*"
	finish
}

guest_test_no_file_is_made_on_request_or_in_an_unsafe_folder()
{
	local folder=/tmp/hsperfdata_root

	expect_no_file -XX:-UsePerfData
	expect_no_file -XX:+PerfDisableSharedMem
	rm -rf $folder
	mkdir -m 777 $folder
	expect_no_file
	chmod 755 $folder
	chown 65534 $folder
	expect_no_file
	rmdir $folder
	mkdir elsewhere
	ln -s "$PWD/elsewhere" $folder
	expect_no_file
	rm $folder
}

guest_test_the_file_of_a_killed_process_is_removed_by_the_next()
{
	local stale

	watch
	stale=$(perf_file)
	wait_until test -s "$stale"
	kill -KILL "$pid"
	wait "$pid" || true
	[ -e "$stale" ]
	watch
	wait_until test -s "$(perf_file)"
	[ ! -e "$stale" ]
}

run_tests
