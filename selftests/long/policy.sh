#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# Policies: failures, crashes and replacements, sockets, signals, and the two recipes.
#
# inputs: policy

# shellcheck source=selftests/frame/lib.sh
. "$(dirname "$0")/../frame/lib.sh"
# shellcheck source=selftests/frame/resident.sh
. "$TOP/selftests/frame/resident.sh"
# shellcheck source=selftests/frame/policy.sh
. "$TOP/selftests/frame/policy.sh"

as_nobody=(setpriv --reuid 65534 --regid 65534 --clear-groups)

guest_test_a_handler_that_fails_gives_the_declared_decision()
{
	local file

	make_secret
	touch secret/{throw,sleep,null}
	policy Rules failing "$PWD/secret" DENY
	for file in throw sleep null; do
		expect_denied cat secret/$file
	done
	wait_until has_said policy "IllegalStateException: broken"
	kjvm stop policy
	policy Rules failing "$PWD/secret" ALLOW
	cat secret/{throw,sleep,null}
}

# Opens both files again and again until "done" exists, and prints each wrong result.
try_both()
{
	until [ -e "done" ]; do
		{ true <secret/closed; } 2>/dev/null && echo "closed was opened"
		{ true <secret/open; } 2>/dev/null || echo "open was denied"
	done
	echo finished
}

guest_test_a_replacement_leaves_no_gap_and_denies_nothing_wrongly()
{
	make_secret
	policy Rules within "$PWD/secret"
	try_both >results &
	policy --replace Rules within "$PWD/secret"
	touch "done"
	wait $!
	expect_equal "$(sort -u results)" finished "the results"
}

has_restarted()
{
	kjvm status policy | grep -q restarted
}

guest_test_a_crash_leaves_no_gap()
{
	make_secret
	policy Rules within "$PWD/secret"
	try_both >results &
	kjvm send policy crash
	wait_until has_restarted
	touch "done"
	wait $!
	! grep "closed was opened" results || fail "there was a gap"
	cat secret/open >/dev/null
	expect_denied cat secret/closed
}

guest_test_a_policy_that_is_down_or_paused_fails_only_within_its_place()
{
	make_secret
	policy --restart=no Rules within "$PWD/secret"
	kjvm pause policy
	expect_denied cat secret/open
	kjvm resume policy
	cat secret/open >/dev/null
	expect_denied perl -MFcntl -e 'sysopen F, "secret/open", O_RDONLY | O_TRUNC or die "$!"'
	kjvm send policy crash
	wait_until is_in_state policy down
	expect_denied cat secret/open
	kjvm stop policy
	expect_equal "$(<secret/open)" hidden "the file"
}

guest_test_a_long_or_foreign_path_is_judged_too()
{
	local folder

	folder=secret/é$(printf '/%0200d' 1 2 3)
	mkdir -p "$folder"
	touch "$folder/file"
	policy Rules prefix "$PWD/$folder/"
	expect_denied cat "$folder/file"
	ls secret >/dev/null
}

# Takes one of the guest's own addresses, where nothing listens.
# shellcheck disable=SC2016
connect_to=(bash -c 'exec 3<>"/dev/tcp/$0/9"')

guest_test_connections_and_bindings_are_judged_by_address_and_port()
{
	# shellcheck disable=SC2016
	local bind='socket S, PF_INET, SOCK_STREAM, 0; bind S, sockaddr_in(shift, INADDR_LOOPBACK) or die $!'

	policy Rules sockets
	expect_denied "${connect_to[@]}" 127.0.0.9
	expect_denied "${connect_to[@]}" ::ffff:127.0.0.9
	run "${connect_to[@]}" ::1
	expect_stderr_has "Connection refused"
	perl -MSocket -e 'socket S, PF_UNIX, SOCK_STREAM, 0; connect S, sockaddr_un("\0name")'
	expect_denied perl -MSocket -e "$bind" 23
	perl -MSocket -e "$bind" 24
	run kjvm logs policy
	expect_stdout_matches '^connect bash [0-9]+ ::1 9 null$'
	expect_stdout_matches '^connect perl [0-9]+ null -1 @name'
	run kjvm hooks policy
	expect_stdout_matches ' policy +[0-9]+ +[0-9]+ +2 .* connect$'
}

guest_test_a_trace_handler_can_kill_a_process()
{
	ln -s "$(command -v perl)" subject
	policy --allow trace Rules kill
	touch file
	./subject -e 'unlink "file"; sleep shift' "$time_limit" &
	expect_end $! 137
}

guest_test_refusals_name_their_cause()
{
	run kjvm run -cp "$INPUTS/classes" Rules refusals
	expect_stdout_has "SecurityException: a policy needs the option --allow policy"
	expect_stdout_has "SecurityException: sending a signal needs the option --allow policy"
	run kjvm run --allow policy -cp "$INPUTS/classes" Rules refusals
	expect_stdout_has "cannot find '/absent'"
	expect_stdout_has "'relative' is no absolute path"
	expect_stdout_has "cannot send the signal 18 to the process 1 "
	expect_stdout_has "cannot send the signal 18 to the process 2 "
	expect_stdout_has "sent false"
}

guest_test_recipe_protect_a_folder()
{
	make_secret
	mkdir elsewhere
	chmod -R a+rX .
	policy -cp "$TOP/build/examples" ProtectFolder "$PWD/secret" 65534
	expect_denied cat secret/open
	expect_denied ls secret
	expect_denied unshare --mount sh -c 'mount --bind secret elsewhere && cat elsewhere/open'
	expect_equal "$("${as_nobody[@]}" cat secret/open)" hidden "what the listed user read"
	wait_until has_logged policy "denied $PWD/secret/open to cat of user 0"
}

guest_test_recipe_allow_only_listed_programs()
{
	cp /bin/true listed
	cp /bin/true other
	ln -s listed link
	chmod -R a+rX .
	policy -cp "$TOP/build/examples" AllowPrograms "$PWD/listed"
	"${as_nobody[@]}" ./link
	expect_denied "${as_nobody[@]}" ./other
	# shellcheck disable=SC2016
	expect_denied unshare --mount sh -c 'mount --bind other listed && "$@" ./listed' sh \
		"${as_nobody[@]}"
	./other
	wait_until has_logged policy "denied $PWD/other to user 65534"
}

run_tests
