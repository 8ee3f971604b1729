#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# A stock JMX client reaches a resident script through "kjvm jmx". long/jmx.sh has the rest.

# shellcheck source=selftests/frame/lib.sh
. "$(dirname "$0")/frame/lib.sh"
# shellcheck source=selftests/frame/jmx.sh
. "$(dirname "$0")/frame/jmx.sh"

guest_test_a_stock_client_reads_the_collectors_and_uses_a_scripts_bean()
{
	local old='java.lang:type=GarbageCollector,name=PS MarkSweep'

	start --name wall -XX:+UseParallelGC Managed bean turns
	start_client
	serve wall
	expect_answer connected connect "$url"
	expect_answer '\[PS MarkSweep, PS Scavenge\]' collectors
	expect_answer 0 get "$old" CollectionCount
	expect_answer 'done' listen "$old"
	expect_answer null invoke java.lang:type=Memory gc
	expect_answer 'PS MarkSweep System.gc() true' hear
	expect_answer 1 get "$old" CollectionCount

	expect_answer 'done' set $wall Limit 25
	expect_answer 25 get $wall Limit
	expect_answer 'done' listen $wall
	expect_answer 'banned 10.0.0.1' invoke $wall ban 10.0.0.1
	expect_answer "$wall 10.0.0.1 my own" hear
	expect_answer '{key=\[my own\]}' invoke $wall value own
	expect_answer true invoke $wall value turn

	expect_equal "$(greeting 127.0.0.1)" N "the answer to root"
	expect_equal "$(greeting 127.0.0.1 "${as_other[@]}")" '' 'the answer to another user'
	grep -q 'refused a client of user 1002' warnings
	expect_equal "$(greeting 127.0.0.2)" '' 'the answer at another address'

	kjvm stop wall
	expect_end "$bridge" 1
	grep -q "VM $id has ended" warnings
}

test_wrong_arguments_are_explained()
{
	expect_refusal 'there is no VM 999999' kjvm jmx 999999
	expect_refusal "the port must be from 1 to 65535, not '70000'" kjvm jmx --port 70000 1
}

run_tests
