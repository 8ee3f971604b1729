#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# Policies: failures, crashes and replacements, mounts, changes, sockets, signals, and the recipes.
#
# inputs: policy

# shellcheck source=selftests/frame/lib.sh
. "$(dirname "$0")/../frame/lib.sh"
# shellcheck source=selftests/frame/resident.sh
. "$TOP/selftests/frame/resident.sh"
# shellcheck source=selftests/frame/policy.sh
. "$TOP/selftests/frame/policy.sh"

as_nobody=(setpriv --reuid 65534 --regid 65534 --clear-groups)
with_mounts=(unshare --mount sh -ec)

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

guest_test_only_the_real_tool_is_exempt_and_stays_so_after_an_upgrade()
{
	mkdir tool
	cp "$TOP/build/kjvm" tool/kjvm
	cp "$TOP/build/kjvm" tool/next
	ln -s "$TOP/build/kjvm-api.jar" tool
	make_secret
	mkdir impostor
	cp /bin/cat impostor/kjvm
	cp /bin/true ld-denied
	PATH=$PWD/tool:$PATH
	policy Rules names kjvm ld-denied closed
	expect_denied impostor/kjvm secret/closed
	expect_denied ./ld-denied
	expect_denied "${with_mounts[@]}" 'mount --bind impostor tool; env tool/kjvm secret/closed'
	expect_denied "${as_nobody[@]}" tool/kjvm --version
	mv tool/next tool/kjvm
	kjvm stop policy
}

guest_test_each_change_is_a_request_for_each_of_its_names()
{
	touch file other
	policy Rules log "$PWD/"
	# The last call exchanges two names, with renameat2().
	# shellcheck disable=SC2016
	perl -e 'mkdir "folder"; rmdir "folder"; symlink "file", "soft"; link "file", "hard";
		 chmod 0600, "soft"; chown 1, 1, "file"; truncate "file", 0; rename "hard", "other";
		 unlink "soft"; syscall 316, -100, $a = "file", -100, $b = "other", 2'
	expect_equal "$(kjvm logs policy | xargs)" "CREATE folder DELETE folder CREATE soft LINK file\
 CREATE hard CHMOD file CHOWN file TRUNCATE file MOVE hard DELETE other CREATE other DELETE soft\
 MOVE file MOVE other CREATE file CREATE other" "the requests"
}

guest_test_an_open_that_makes_or_empties_a_file_is_a_change()
{
	mkdir files
	echo text >files/old
	policy Rules log "$PWD/files/"
	: >>files/old
	: >files/new
	: >files/old
	run kjvm logs policy
	expect_equal "$(xargs <stdout)" "CREATE new TRUNCATE old" "the requests"
}

guest_test_a_change_that_the_kernel_forbids_is_not_asked_about()
{
	mkdir -m 755 files files/inner
	chmod 755 . ..
	policy Rules log "$PWD/files/"
	run "${as_nobody[@]}" perl -e 'mkdir "files/new" or warn $!; rmdir "files/inner" or warn $!;
				       chmod 0777, "files/inner" or warn $!'
	expect_equal "$(cut -d' ' -f1 stderr | xargs)" "Permission Permission Operation" "the errors"
	rmdir files/inner
	run kjvm logs policy
	expect_stdout "DELETE inner"
}

guest_test_scripts_deleted_files_and_memfds_are_seen_for_what_they_are()
{
	cp /bin/true interpreter
	cp /bin/true gone
	echo "#!$PWD/interpreter" >script
	chmod +x script
	exec 3<gone
	rm gone
	policy Rules log "$PWD/"
	./script
	/proc/self/fd/3
	# shellcheck disable=SC2016
	perl -e '$fd = syscall 319, $name = "made", 0; open M, ">&=$fd"; local $/;
		 syswrite M, <STDIN>; exec "/proc/self/fd/$fd" or die "$!"' </bin/true
	run kjvm logs policy
	expect_stdout_has $'EXEC script\nEXEC interpreter\nOPEN gone is deleted\nEXEC gone is deleted'
	expect_stdout_has "EXEC /memfd:made (deleted) is deleted"
}

guest_test_a_script_is_not_judged_by_its_own_policy()
{
	make_secret
	printf '%s\n' closed list >secret/list
	policy --allow-read "$PWD/secret" Rules reader "$PWD/secret/list"
	has_logged policy "listed [closed, list]"
	cat secret/open >/dev/null
	expect_denied cat secret/closed
	expect_denied cat secret/list
}

# The tests' folders are on an overlay, which numbers a folder anew each time that it reads it in.
guest_test_a_place_is_known_through_mounts_and_after_a_rename()
{
	mkdir above elsewhere empty
	(cd above && make_secret)
	policy Rules within "$PWD/above/secret"
	echo 2 >/proc/sys/vm/drop_caches
	expect_denied cat above/secret/closed
	expect_denied "${with_mounts[@]}" 'mount --bind above/secret elsewhere; cat elsewhere/closed'
	expect_denied "${with_mounts[@]}" \
		'mount -t overlay -o lowerdir=above/secret:empty none elsewhere; cat elsewhere/closed'
	mv above moved
	expect_denied cat moved/secret/closed
	cat moved/secret/open >/dev/null
}

is_held()
{
	grep -q kjvm_await_decision "/proc/$1/stack"
}

# A request that held the file alone would make the kernel complain at the unmount.
guest_test_a_file_system_can_be_unmounted_while_an_abandoned_request_is_held()
{
	mkdir mounted
	mount -t tmpfs none mounted
	touch mounted/sleep
	policy Rules stuck
	cat mounted/sleep &
	wait_until is_held $!
	kill -KILL $!
	expect_end $! 137
	umount --lazy mounted
	kjvm stop --wait 0 policy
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
	ln -s listening link
	perl -MSocket -e 'socket L, PF_UNIX, SOCK_STREAM, 0; bind L, sockaddr_un("listening");
			  socket S, PF_UNIX, SOCK_STREAM, 0; connect S, sockaddr_un("link")'
	expect_denied perl -MSocket -e "$bind" 23
	perl -MSocket -e "$bind" 24
	# These connect and bind without those calls: by TCP Fast Open, and by listen() alone.
	expect_denied perl -MSocket -e 'socket S, PF_INET, SOCK_STREAM, 0;
		send S, "data", 0x20000000, sockaddr_in(9, inet_aton("127.0.0.9")) or die $!'
	expect_denied perl -MSocket -e 'socket S, PF_INET, SOCK_STREAM, 0; listen S, 1 or die $!'
	run "${connect_to[@]}" 0.0.0.0
	run kjvm logs policy
	expect_stdout_matches '^connect bash [0-9]+ ::1 9 null$'
	expect_stdout_matches '^connect perl [0-9]+ null -1 @name'
	expect_stdout_matches '^connect bash [0-9]+ 127.0.0.1 9 null$'
	expect_stdout_matches "^connect perl [0-9]+ null -1 $PWD/listening$"
	run kjvm hooks policy
	expect_stdout_matches ' policy +[0-9]+ +[0-9]+ +3 .* connect$'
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
	[ "$KJVM_TARGET" != 6.1 ] ||
		expect_stdout_has "UnsupportedOperationException: a policy needs Linux 6.12 or later"
	expect_stdout_has "cannot find '/absent'"
	expect_stdout_has "'relative' is no absolute path"
	expect_stdout_has "cannot send the signal 18 to the process 1 "
	expect_stdout_has "cannot send the signal 18 to the process 2 "
	expect_stdout_has "sent false"
}

guest_test_recipe_protect_a_folder()
{
	local change

	make_secret
	mkdir elsewhere
	echo planted >planted
	chmod -R a+rwX .
	policy -cp "$TOP/build/examples" ProtectFolder "$PWD/secret" 65534
	expect_denied cat secret/open
	expect_denied ls secret
	expect_denied "${with_mounts[@]}" 'mount --bind secret elsewhere; cat elsewhere/open'
	for change in 'ln secret/open hard' 'mv secret/open moved' 'mv secret moved' 'rm secret/open' \
		'mv planted secret/open' 'ln planted secret' 'ln -s planted secret/new' 'touch secret/new' \
		'mkfifo secret/new' 'mkdir secret/new' 'chmod 0 secret/open' 'chown 1 secret/open'; do
		expect_denied sh -c "$change"
	done
	expect_equal "$("${as_nobody[@]}" sh -c 'mv secret/open secret/new; ls secret; cat secret/new')" \
		$'closed\nnew\nhidden' "what the listed user saw"
	wait_until has_logged policy "denied OPEN of $PWD/secret/open to cat of user 0"
}

guest_test_recipe_allow_only_listed_programs()
{
	cp /bin/true listed
	cp /bin/true other
	ln -s listed link
	echo "#!$PWD/other" >script
	chmod +x script
	chmod -R a+rX .
	policy -cp "$TOP/build/examples" AllowPrograms "$PWD/listed" "$PWD/script" /bin/sh
	"${as_nobody[@]}" ./link
	"${as_nobody[@]}" /bin/sh -c ./listed
	expect_denied "${as_nobody[@]}" ./other
	expect_denied "${as_nobody[@]}" ./script
	expect_denied "${as_nobody[@]}" /lib64/ld-linux-x86-64.so.2 ./other
	# shellcheck disable=SC2016
	expect_denied unshare --mount sh -c 'mount --bind other listed && "$@" ./listed' sh \
		"${as_nobody[@]}"
	./other
	wait_until has_logged policy "denied $PWD/other to user 65534"
}

run_tests
