#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# The memory system from outside: the logs of the manual's examples, the kernel's
# pages, and the refusal of bad flags.

# shellcheck source=selftests/frame/lib.sh
. "$(dirname "$0")/frame/lib.sh"

change='[0-9]+K->[0-9]+K\([0-9]+K\)'
secs='[0-9]+\.[0-9]{7} secs'
stamp='[0-9]+\.[0-9]{3}: '
times='\[Times: user=[0-9.]+ sys=[0-9.]+, real=[0-9.]+ secs\] $'
offsets='\[0x0000000[01][0-9a-f]{8}, 0x[0-9a-f]{16}, 0x[0-9a-f]{16}\)$'

# example NAME OPTION...
example()
{
	run kjvm run -XX:+UseSerialGC -Xms20m -Xmx20m -Xmn10m "${@:2}" -cp "$TOP/build/examples" "$1"
	expect_status 0
}

# expect_found PATTERN TEXT: all that matches PATTERN in stdout, joined by "; ".
expect_found()
{
	expect_equal "$(grep -oE -- "$1" stdout | sed ':a; N; s/\n/; /; ba')" "$2" "what matches $1"
}

test_a_young_collection_and_the_heap_at_exit_are_logged_as_by_jdk_8()
{
	example EdenFirst -XX:+PrintGCDetails
	expect_stdout_matches \
		"^\[GC \(Allocation Failure\) \[DefNew: $change, $secs\] $change, $secs\] $times"
	expect_found 'GC' 'GC'
	expect_stdout_matches "^ def new generation   total 9216K, used [0-9]+K $offsets"
	expect_stdout_matches "^  eden space 8192K,  5[0-9]% used $offsets"
	expect_stdout_matches "^ tenured generation   total 10240K, used 6144K $offsets"
	expect_stdout_matches '^ Metaspace       used [0-9]+K, capacity'
}

test_a_pretenured_array_causes_no_collection_and_the_flags_are_printed()
{
	example Pretenuring -XX:+PrintGCDetails -XX:PretenureSizeThreshold=3m -XX:+PrintFlagsFinal
	expect_found '^\[(Full )?GC' ''
	expect_stdout_has 'tenured generation   total 10240K, used 4096K'
	expect_stdout_matches ' PretenureSizeThreshold += 3145728 .*command line'
	expect_stdout_matches ' MaxTenuringThreshold += 15 .*default'
}

test_the_age_table_shows_promotion_at_the_threshold()
{
	example Tenuring -XX:+PrintTenuringDistribution -XX:MaxTenuringThreshold=2
	expect_stdout_has 'Desired survivor size 524288 bytes, new threshold 2 (max 2)'
	expect_found 'age +[0-9]+: +26[0-9]' 'age   1:     262; age   2:     262'
}

test_the_age_table_shows_the_threshold_drop_and_recover()
{
	example CrowdedSurvivor -XX:+PrintTenuringDistribution
	expect_found 'threshold [0-9]+' 'threshold 15; threshold 2; threshold 15'
}

test_a_young_collection_is_risked_and_a_failed_promotion_loses_nothing()
{
	example PromotionGuarantee -XX:+PrintGCDetails
	expect_found 'DefNew( \(promotion failed\))?|Tenured' \
		'DefNew; DefNew; DefNew (promotion failed); Tenured'
	expect_stdout_has 'nothing was lost'
}

test_without_handle_promotion_failure_only_a_safe_young_collection_runs()
{
	example PromotionGuarantee -XX:+PrintGCDetails -XX:-HandlePromotionFailure
	expect_found 'DefNew|Tenured' 'DefNew; Tenured; Tenured'
	expect_stdout_has 'nothing was lost'
}

test_references_buffers_and_pauses_are_logged_to_a_file()
{
	local kind

	example Reachability -Xloggc:log -XX:+PrintGCDetails -XX:+PrintGCTimeStamps \
		-XX:+PrintReferenceGC -XX:+PrintTLAB -XX:+PrintGCApplicationStoppedTime
	expect_found 'GC|holds|cleared|true|false' 'holds; cleared; false; false; cleared'
	mv log stdout
	expect_stdout_matches "^$stamp\[Full GC \(System.gc\(\)\) "
	for kind in Soft Weak Final Phantom; do
		expect_stdout_matches "$stamp\[${kind}Reference, [1-9][0-9]* refs, .*$secs\]"
	done
	expect_stdout_matches 'TLAB: gc cpu: [0-9]+ desired_size: [0-9]+KB'
	expect_stdout_matches "^${stamp}Total time for which application threads were stopped: "
	expect_stdout_matches '^Heap$'
}

test_the_api_is_loaded_only_by_a_program_that_uses_it()
{
	example Hello -verbose:class
	expect_found 'Loaded [a-z.]*(ScriptApi|ObjectView)' ''
	example LockStates -XX:BiasedLockingStartupDelay=0
	expect_found '\b[A-Z]{6,}' 'BIASABLE; BIASED; BIASED; LIGHTWEIGHT; UNLOCKED; INFLATED; UNLOCKED'
}

test_a_source_file_can_import_the_api()
{
	! in_guest || skip "javac is slow under emulation, and runs on the host in any case"
	run kjvm run "$TOP/userspace/examples/FieldLayout.java"
	expect_status 0
	expect_stdout_has "16     8  long FieldLayout\$Order.number"
}

# refused 'OPTION...' TEXT...
refused()
{
	local options text

	read -ra options <<<"$1"
	run kjvm run "${options[@]}" -cp "$TOP/build/examples" Hello
	expect_status 1
	expect_stdout ''
	for text in "${@:2}"; do
		expect_stderr_has "$text"
	done
}

test_a_misspelt_flag_a_bad_value_and_a_conflict_are_refused_by_name()
{
	refused -XX:MaxTenuringTreshold=3 MaxTenuringTreshold MaxTenuringThreshold
	refused -XX:MaxTenuringThreshold=16 MaxTenuringThreshold 15
	refused '-Xms32m -Xmx16m' -Xms -Xmx
	refused '-XX:MinHeapFreeRatio=80 -XX:MaxHeapFreeRatio=50' MinHeapFreeRatio MaxHeapFreeRatio
}

# In MiB. Freed pages rest on the CPUs' lists before they count as MemFree.
free_memory()
{
	awk '/^MemFree:/ { free += $2 } /^ *count:/ { free += $2 * 4 } END { print int(free / 1024) }' \
		/proc/meminfo /proc/zoneinfo
}

guest_test_the_heap_takes_pages_from_the_kernel_and_returns_them()
{
	local step free=()

	mkfifo input
	kjvm run -XX:+UseSerialGC -Xmx256m -cp "$INPUTS/classes" GrowAndShrink <>input >steps &
	for step in started full empty; do
		wait_until grep -q $step steps
		free+=("$(free_memory)")
		echo >input
	done
	wait $!
	((free[0] - free[1] >= 36 && free[0] - free[2] <= 12)) || fail "free MiB: ${free[*]}"
}

run_tests
