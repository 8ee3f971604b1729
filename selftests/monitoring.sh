#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# Watching a VM: jps, jstat, top, metrics, profile, the JDK's own jps and jstat, and
# the tracepoints. long/monitoring.sh has the other collectors.
#
# packages: jq libxml2-utils procps tmux

# shellcheck source=selftests/frame/lib.sh
. "$(dirname "$0")/frame/lib.sh"
# shellcheck source=selftests/frame/monitoring.sh
. "$(dirname "$0")/frame/monitoring.sh"

guest_test_the_tools_the_beans_and_the_jdks_jstat_agree_and_pause_nothing()
{
	local pauses

	watch -XX:+UseParallelGC
	order churn
	check_counters 'PS Scavenge' 'PS MarkSweep'
	run kjvm metrics
	pauses=$(metric safepoints_total)
	check_stock_jstat -gc

	run kjvm jstat -gccause --json -t "$id" 0.05s 2
	expect_equal "$(jq -sc 'map([.FGC, .LGCC, .CCS, .Timestamp > 0]) | unique' stdout)" \
		'[[2,"System.gc()",null,true]]' 'the rows'
	kjvm top -b -n 1 >/dev/null
	kjvm profile -d 50ms "$id" 2>/dev/null
	run kjvm metrics
	expect_equal "$(metric safepoints_total)" "$pauses" 'the number of safepoints'
}

guest_test_names_stay_text_and_hooks_are_counted()
{
	local odd=$'a"b\\\e[2J\n'

	watch --name=edge -- "$odd"
	order tick
	run kjvm jps -m
	expect_stdout "$id Watched (edge) "'a"b\\x1b[2J\n'
	run kjvm jps --json
	jq -e --arg odd "$odd" ". == [.[0] | select(.id == $id and .pid == $pid and .name == \"edge\"
		and .main_class == \"demo.Watched\" and .arguments == [\$odd])]" stdout

	run kjvm metrics edge
	expect_between "$(metric 'hook_calls_total.vm="'"$id"'",name="edge".*kind="timer"')" 4 100000 \
		"the timer's calls"
	run kjvm top -n 1
	expect_stdout_matches "^ +$id edge +Parallel "
	expect_stdout_matches '^ timer .* [0-9.]+[mun]?s +[1-9][0-9]* +0 +0 +[0-9]+ +0$'
}

guest_test_top_prints_a_line_of_json_for_each_view()
{
	watch --name=edge -XX:+UseG1GC
	order churn tick
	run kjvm top --json -n 2 -d 100ms edge
	expect_equal "$(wc -l <stdout)" 2 'the number of lines'
	expect_equal "$(jq -c '.vms[] | [.id, .name, .young_collector, .pause_counts.full,
		.pauses[-1].cause, .regions.humongous > 0, .heap_used > 3e6, .hooks[0].kind,
		.hooks[0].calls > 3]' stdout | uniq)" \
		"[$id,\"edge\",\"G1 Young Generation\",2,\"System.gc()\",true,true,\"timer\",true]"
	jq -se '.[0].vms[0].allocated_per_second > 0 and .[0].time < .[1].time' stdout
}

# box NAME ATTRIBUTE: of the first box with that name in the flame graph.
box()
{
	xmllint --xpath "string(//*[@class='box'][*[local-name()='text']='$1']/@$2)" graph.svg
}

profile_shows_the_dozer()
{
	run kjvm profile -d 300ms -f 20 --all --threads --json "$id"
	jq -e 'any(.stacks[]; .thread == "do;zer\u001b[2J\n" and .frames[0] == "java.lang.Thread.run"
		and (.frames[-1] | endswith(".park")))' stdout
}

draw_graph()
{
	kjvm profile -d 300ms -f 20 --all --threads --flame-graph "$id" >graph.svg
	grep -q '#233' graph.svg
}

guest_test_a_profile_comes_as_json_or_as_a_flame_graph_whose_names_stay_text()
{
	local all

	watch
	order doze markup
	wait_until profile_shows_the_dozer
	jq -e '.samples > 0 and .samples == ([.stacks[].samples] | add)' stdout

	wait_until draw_graph
	expect_equal "$(xmllint --xpath 'count(//*[local-name()="script"])' graph.svg)" 1 \
		'the number of scripts'
	xmllint --xpath 'string(/)' graph.svg | grep -qF "</text><script>&'é\\uffff\\x00 ("
	expect_equal "$(box all x) $(box all width)" '0.0000% 100.0000%' 'the bottom box'
	all=$(box all data-to)
	grep -q "VM $id, Watched: $all samples of all threads" graph.svg
	expect_equal "$(box demo.Watched.main width)" "$(box main width)" "main's width"
	expect_equal $(($(box main y) - $(box demo.Watched.main y))) 17 'the height of a row'
}

# samples PATTERN: how many have a stack that matches.
samples()
{
	grep -E -- "$1" stdout | awk '{ sum += $NF } END { print sum + 0 }'
}

spinner_has_run()
{
	top -H -b -n 1 -w 200 >threads
	grep -qE ' [0-9]+:(0[1-9]|[1-5][0-9])\.[0-9]{2} spinner$' threads
}

one_of_two_profiles_is_refused()
{
	kjvm profile -d 300ms "$id" >/dev/null 2>first &
	kjvm profile -d 300ms "$id" >/dev/null 2>second || true
	wait $! || true
	grep -qx "kjvm: VM $id is already being profiled" first second
}

guest_test_a_profile_and_top_h_show_where_the_time_goes()
{
	local all

	watch -XX:+UseParallelGC -XX:ParallelGCThreads=2
	order churn doze spin
	: >stacks
	while [ "$(awk '{ sum += $NF } END { print sum + 0 }' stacks)" -lt 1200 ]; do
		kjvm profile --duration 1 --frequency=1000 "$id" >>stacks
	done
	mv stacks stdout
	all=$(samples .)
	expect_between $((100 * $(samples '^java.lang.Thread.run;demo.Watched.spin[; ]') / all)) \
		95 100 "the spinner's percentage"
	expect_between $((100 * $(samples 'threeQuarters;demo.Watched.work ') / all)) 55 90 \
		'the percentage of three quarters'
	expect_equal "$(samples doze)" 0 'the samples of a parked thread'

	run kjvm profile -d 500ms -f 20 --all --threads "$id"
	expect_stdout_matches '^\[do:zer\\x1b\[2J\\n\];java.lang.Thread.run;demo.Watched.doze;.*park [0-9]+$'
	expect_equal "$(samples doze)" "$(samples '^\[spinner\]')" "the parked thread's samples"

	wait_until one_of_two_profiles_is_refused
	wait_until spinner_has_run
	grep -qE ' 0:00\.0[0-9] do;zer\?\[2J\?$' threads
	grep -q ' Reference Handl$' threads
	grep -q ' GC Thread#' threads
}

screen_has()
{
	tmux -S socket capture-pane -p >stdout
	grep -qE -- "$1" stdout
}

guest_test_top_follows_keys_and_resizing_and_restores_the_terminal()
{
	local first

	watch
	first=$id
	watch -XX:+UseSerialGC
	# shellcheck disable=SC2016
	tmux -S socket -f /dev/null -u new-session -d -x 80 -y 24 \
		'a=$(stty -g); kjvm top; echo "status $?"; [ "$a" = "$(stty -g)" ] && echo same; cat'
	trap 'tmux -S socket kill-server; end_background_jobs' EXIT
	wait_until screen_has "^ VM $first Watched"
	expect_stdout_matches '^ kjvm top +2 VMs .* [0-9:]{8}$'
	tmux -S socket capture-pane -e -p | grep -q $'\e\\[32m━'
	tmux -S socket send-keys Down
	wait_until screen_has "^ VM $id Watched +Copy \+ MarkSweepCompact"
	tmux -S socket resize-window -x 120 -y 30
	wait_until screen_has '^.{111}[0-9:]{8}$'
	finish
	wait_until screen_has "^ VM $first Watched"
	tmux -S socket send-keys q
	wait_until screen_has '^same$'
	expect_stdout $'status 0\nsame'
}

guest_test_collections_safepoints_and_classes_reach_ftrace()
{
	local tracing=/sys/kernel/tracing

	echo >$tracing/trace
	echo 1 >$tracing/events/kjvm/enable
	watch -XX:+UseSerialGC
	order churn unload
	echo 0 >$tracing/events/kjvm/enable
	grep " vm=$id " $tracing/trace >stdout
	expect_stdout_matches 'kjvm_gc_begin: .* used=[1-9][0-9]{6} cause=Allocation Failure$'
	expect_stdout_matches 'kjvm_gc_end: .* kind=young duration_ns=[1-9]'
	expect_stdout_matches 'kjvm_class_load: .* size=[1-9][0-9]+ name=demo\.Watched$'
	expect_stdout_matches 'kjvm_class_unload: .* name=demo\.Watched.Passing'
	expect_equal "$(grep -c 'kind=full .* after=[345][0-9]\{6\} .* cause=System.gc()$' stdout)" 3 \
		'the number of full collections'
	expect_equal "$(grep -c 'kjvm_safepoint_end: .* duration_ns=[1-9]' stdout)" \
		"$(kjvm metrics "$id" | sed -n 's/^kjvm_safepoints_total.* //p')" 'the safepoints'
	expect_equal "$(grep -c kjvm_safepoint_begin stdout)" "$(grep -c kjvm_safepoint_end stdout)"
}

# in_background COMMAND ARGUMENT...: its streams, and a status but 0, go to files of its name.
in_background()
{
	{ kjvm "$@" >"$1.out" 2>"$1.err" || echo $? >"$1.status"; } &
}

has_had_safepoints()
{
	run kjvm metrics "$id"
	(($(metric safepoints_total) >= $1))
}

guest_test_another_users_vm_and_one_that_ends_are_explained()
{
	local command

	watch
	cp "$TOP/build/kjvm" .
	chmod 666 /dev/kjvm
	for command in 'jstat -gc' top metrics profile; do
		# shellcheck disable=SC2086
		run setpriv --reuid=65534 --regid=65534 --clear-groups ./kjvm $command "$id"
		expect_status 1
		expect_stderr "kjvm: VM $id belongs to another user"
	done
	run setpriv --reuid=65534 --regid=65534 --clear-groups ./kjvm jps --json
	chmod 600 /dev/kjvm
	expect_stdout '[]'

	in_background jstat -gcutil "$id" 200ms 100000
	in_background top -d 200ms "$id"
	in_background profile --all -f 5 -d 10m "$id"
	wait_until test -s jstat.out -a -s top.out
	wait_until has_had_safepoints 10
	finish
	wait
	expect_equal "$(cat {jstat,top,profile}.status | xargs)" '1 1 1' 'the statuses'
	grep -q "VM $id ended after [0-9]* of 100000 samples" jstat.err
	grep -q "VM $id has ended" top.err
	grep -q "VM $id ended after" profile.err
}

test_the_jdks_jps_lists_the_process_and_its_file_goes_with_it()
{
	watch -Dcolour=blue -- one two
	wait_until test -s "$(perf_file)"
	expect_equal "$(stat -c %a "$(perf_file)")" 600 "the file's mode"
	# The guest's slow start of a JVM is spent on jstat.
	if ! in_guest; then
		run jps -lmv
		expect_stdout_matches "^$pid demo.Watched one two .*-Xms24m -Xmx24m -Dcolour=blue$"
	fi
	kill -INT "$pid"
	wait "$pid" || true
	[ ! -e "$(perf_file)" ]
}

test_wrong_arguments_are_explained()
{
	local command

	for command in top metrics profile; do
		run kjvm $command 999999
		expect_status 1
		expect_stderr 'kjvm: there is no VM 999999'
		run kjvm $command --nonsense
		expect_stderr_has "unknown option '--nonsense'; see 'kjvm $command --help'"
	done
	run kjvm profile -f 5000 1
	expect_stderr_has 'the frequency must be from 1 to 1000'
	expect_refusal 'give either --json or --flame-graph' kjvm profile --json --flame-graph 1
	run kjvm top --delay
	expect_stderr_has '--delay needs a value'
	POSIXLY_CORRECT=1 run kjvm top 999999 -bn1 --delay=0
	expect_stderr_has "'0' is not an interval"
	run kjvm top -b -- 1 2
	expect_stderr_has "one VM at a time, not '2' too"
	run kjvm profile 1 --help
	expect_stdout_has 'Usage: kjvm profile'
	run kjvm top -d 0
	expect_stderr_has "'0' is not an interval"
	run kjvm jstat -printcompilation 1
	expect_stderr_has 'start the VM with -XX:+PrintCompilation'
}

run_tests
