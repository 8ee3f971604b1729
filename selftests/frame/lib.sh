# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
#
# The library of the shell tests. A test file sources it, defines its cases and
# ends with run_tests:
#
#	. "$(dirname "$0")/frame/lib.sh"
#
#	test_a_missing_class_is_named()
#	{
#		run kjvm run -cp "$INPUTS/classes" Absent
#		expect_status 1
#		expect_stderr_has "Absent"
#	}
#
#	run_tests
#
# A test_* function runs in the guest and on the hosted builds, a guest_test_*
# function in the guest alone. Each has an empty folder of its own to work in,
# and fails at the first command that does.
#
# selftests/run sets: TOP, the checkout; INPUTS, what was prepared from
# selftests/inputs/NAME; KJVM_TARGET, one of hosted, asan, 6.1, 6.12, latest and debug; and
# KSELFTEST_DIR, where the kernel's own helpers are.

# shellcheck disable=SC1091
. "$KSELFTEST_DIR/kselftest/ktap_helpers.sh"

# How long run() lets a command take, in seconds.
time_limit=120
[ "$KJVM_TARGET" != debug ] || time_limit=900

# What a test starts its VMs through, such as a command that changes the user.
starter=()

in_guest()
{
	[[ $KJVM_TARGET != hosted && $KJVM_TARGET != asan ]]
}

# run COMMAND...: keeps its streams in the files stdout and stderr, and its status in $status.
run()
{
	last_command=$*
	status=0
	timeout -k 5 "$time_limit" "$@" >stdout 2>stderr || status=$?
}

# fail MESSAGE
fail()
{
	echo "$*"
	if [ -n "${last_command-}" ]; then
		echo "after: $last_command"
		head -n 10 stdout | sed 's/^/stdout: /'
		head -n 25 stderr | sed 's/^/stderr: /'
	fi
	exit "$KSFT_FAIL"
}

# note TEXT: for the log, even if the case passes.
note()
{
	echo "# $*" >>"$case_log.notes"
}

# skip REASON
skip()
{
	echo "$*" >"$case_log"
	exit "$KSFT_SKIP"
}

# expect_equal ACTUAL EXPECTED [WHAT]
expect_equal()
{
	[ "$1" = "$2" ] || fail "${3:-the value} is '$1', not '$2'"
}

expect_status()
{
	expect_equal "$status" "$1" "the exit status"
}

# The whole stream, less its last newlines.
expect_stdout() { expect_equal "$(<stdout)" "$1" stdout; }
expect_stderr() { expect_equal "$(<stderr)" "$1" stderr; }

# A plain text, anywhere in the stream.
expect_stdout_has() { [[ $(<stdout) == *"$1"* ]] || fail "stdout lacks '$1'"; }
expect_stderr_has() { [[ $(<stderr) == *"$1"* ]] || fail "stderr lacks '$1'"; }

# An extended regular expression, on any line.
expect_stdout_matches() { grep -qE -- "$1" stdout || fail "no line of stdout matches '$1'"; }
expect_stderr_matches() { grep -qE -- "$1" stderr || fail "no line of stderr matches '$1'"; }

# expect_failure TEXT COMMAND...
expect_failure()
{
	run "${@:2}"
	expect_status 1
	expect_stderr_has "$1"
}

# expect_refusal TEXT COMMAND...: the same, with no output.
expect_refusal()
{
	expect_failure "$@"
	expect_stdout ''
}

# expect_end PID STATUS
expect_end()
{
	local actual=0

	wait "$1" || actual=$?
	expect_equal $actual "$2" 'the exit status'
}

# wait_until COMMAND...: for what happens in the background.
wait_until()
{
	local deadline=$((SECONDS + time_limit))

	until "$@"; do
		[ $SECONDS -lt $deadline ] || fail "after $time_limit s, still not: $*"
		sleep 0.1
	done
}

# Makes a cgroup, in $cgroup, for the next VM to start in.
make_cgroup()
{
	echo +memory >/sys/fs/cgroup/cgroup.subtree_control
	cgroup=$(mktemp -d /sys/fs/cgroup/kjvm.XXXXXX)
	# shellcheck disable=SC2016,SC2034
	starter=(sh -c 'echo $$ >"$0/cgroup.procs" && exec "$@"' "$cgroup")
}

# Puts the guest back as scripts/guest made it. This is done after any case that unloads.
# shellcheck disable=SC2120
load_module()
{
	insmod "$KJVM_MODULE" "$@"
	kjvm library load >/dev/null
}

# The module's record of stack use would go with it, and the last test wants that.
rmmod()
{
	[ "$1" != kjvm ] || cat /sys/module/kjvm/parameters/deepest_stack >>/run/guest/stacks
	command rmmod "$@"
}

end_background_jobs()
{
	local job

	for job in $(jobs -p); do
		kill -KILL "$job" 2>/dev/null || true
	done
	wait 2>/dev/null
}

# run_case NAME COMMAND...: one line of TAP, with its time, and its output if it failed.
run_case()
{
	local name=$1 start=${EPOCHREALTIME/./} folder=$scratch/$KTAP_TESTNO
	local case_log=$folder.log result tenths

	shift
	mkdir "$folder"
	(
		set -eE
		trap 'fail "line $LINENO: status $? from: $BASH_COMMAND"' ERR
		trap end_background_jobs EXIT
		cd "$folder"
		"$@"
	) </dev/null >>"$case_log" 2>&1
	result=$?
	tenths=$(((${EPOCHREALTIME/./} - start) / 100000))

	[ ! -e "$case_log.notes" ] || cat "$case_log.notes"
	set -f
	if [ $result = "$KSFT_PASS" ]; then
		ktap_test_pass "$name # $((tenths / 10)).$((tenths % 10)) s"
	elif [ $result = "$KSFT_SKIP" ]; then
		__ktap_test ok "$name" "SKIP $(<"$case_log")"
		KTAP_CNT_SKIP=$((KTAP_CNT_SKIP + 1))
	else
		sed 's/^/#   /' "$case_log"
		ktap_test_fail "$name"
	fi
	set +f
	! in_guest || [ -d /sys/module/kjvm ] || load_module
}

# begin_cases COUNT
begin_cases()
{
	scratch=$(mktemp -d)
	chmod a+x "$scratch"
	trap 'rm -rf "$scratch"' EXIT
	ktap_print_header
	ktap_set_plan "$1"
}

# Runs the file's cases in the order written; with KJVM_CASE set, those whose name has a line of it.
run_tests()
{
	local cases name prefix=test_

	! in_guest || prefix='\(guest_\)\?test_'
	mapfile -t cases < <(grep -o "^${prefix}[A-Za-z0-9_]*" "$0" | grep -F -- "${KJVM_CASE-}")
	begin_cases ${#cases[@]}
	for name in "${cases[@]}"; do
		run_case "${name#*test_}" "$name"
	done
	ktap_finished
}
