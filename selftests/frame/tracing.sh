# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
#
# For tests of tracing: running inputs/tracing/Watch.java, and giving it something to see.

# watch ARGUMENT...: starts a VM, and waits until its probes are attached.
watch()
{
	ln -sf "$(command -v dd)" subject
	rm -f input stdout
	mkfifo input
	# shellcheck disable=SC2034
	last_command="kjvm run $*"
	# shellcheck disable=SC2154
	"${starter[@]}" env --default-signal=INT kjvm run "-Dkjvm.handlerMillis=${time_limit}000" \
		--allow trace -cp "$INPUTS/classes" "$@" <input >stdout 2>stderr &
	watcher=$!
	exec 3>input
	wait_until is_ready
}

is_ready()
{
	grep -qsx ready stdout || { kill -0 "$watcher" || fail "the VM has ended"; false; }
}

unwatch()
{
	exec 3>&-
	wait "$watcher"
}

has_begun()
{
	[ -s stdout ] || [ -s stderr ]
}

# tool ARGUMENT...: starts "kjvm tool". Each tool prints a line when its probes are attached.
tool()
{
	ln -sf "$(command -v dd)" subject
	rm -f stdout stderr
	# shellcheck disable=SC2034
	last_command="kjvm tool $*"
	kjvm tool "$@" >stdout 2>stderr &
	watcher=$!
	wait_until has_begun
}

# A signal would leave the handlers only 7.5 s for the events that wait, which is too little on a
# busy host.
stop_patiently()
{
	kjvm stop --wait "$time_limit" "$(kjvm jps -q)" 2>stop_errors
	expect_equal "$(<stop_errors)" "" "what kjvm stop said"
}

end_tool()
{
	stop_patiently
	expect_end "$watcher" 137
	! grep -q 'lost\|Exception' stderr || fail "$(<stderr)"
}

# has_used_two_seconds PID
has_used_two_seconds()
{
	(($(cut -d ' ' -f 14 "/proc/$1/stat") >= 200))
}

# Prints the name of the kernel function behind unlink(), which has changed.
function_of_unlink()
{
	grep -owm 1 -E '(do|filename)_unlinkat' /proc/kallsyms
}

# writes COUNT [COMMAND...]: as many writes of seven bytes, by a program named "subject".
writes()
{
	"${@:2}" ./subject if=/dev/zero of=/dev/null bs=7 count="$1" status=none
}

# show PROBE...: like watch, for inputs/tracing/Show.java.
show()
{
	# shellcheck disable=SC2154
	watch "${show_options[@]}" Show "$@"
}

# workload ARGUMENT...: runs inputs/tracing/workload.c under the name "subject".
workload()
{
	mkdir -p folder bin
	ln -sfn folder link
	ln -sf "$INPUTS/workload" bin/subject
	bin/subject "$@"
}
