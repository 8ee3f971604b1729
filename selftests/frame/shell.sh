# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2154
#
# For the tests of "kjvm shell", after lib.sh. They type into a shell that runs in the background.

unset CLASSPATH

# open_shell ARGUMENT...: sets $shell. Its history stays in the case's folder.
open_shell()
{
	mkfifo keys
	: >screen
	JAVA_TOOL_OPTIONS=-Duser.home=$PWD kjvm shell "$@" <keys >>screen 2>&1 &
	shell=$!
	exec 3>keys
	seen=0
}

is_on_screen()
{
	local is_open=yes

	kill -0 "$shell" 2>/dev/null || is_open=
	[[ $(tail -c +$((seen + 1)) screen) != *"$1"* ]] || return 0
	[[ $is_open && $SECONDS -lt $patience ]] || fail "the shell did not show '$1': $(<screen)"
	return 1
}

# expect_shown TEXT: since the last keys were typed.
expect_shown()
{
	local patience=$((SECONDS + time_limit))

	until is_on_screen "$1"; do sleep 0.1; done
}

# press KEYS [TEXT...]: waits until each text is shown. Some JDKs echo the keys.
press()
{
	local text

	seen=$(stat -c %s screen)
	printf %s "$1" >&3
	for text in "${@:2}"; do
		expect_shown "$text"
	done
}

# enter LINE [TEXT...]
enter()
{
	press "$1"$'\n' "${@:2}"
}

press_ctrl_c()
{
	press $'\3' "$@"
}

# leave_shell STATUS
leave_shell()
{
	enter "/exit $1"
	expect_end "$shell" "$1"
}
