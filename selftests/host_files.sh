#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# --allow-read and --allow-write give a program the host's files under those paths, and no others.
#
# packages: e2fsprogs

# shellcheck source=selftests/frame/lib.sh
. "$(dirname "$0")/frame/lib.sh"
# shellcheck source=selftests/frame/orders.sh
. "$(dirname "$0")/frame/orders.sh"

PATH=$PATH:/usr/sbin:/sbin
no_read='No such file or directory; the program lacks --allow-read'
no_write='Read-only file system; the program lacks --allow-write'
special='Not an ordinary file; kjvm opens no devices, FIFOs, sockets or kernel interfaces'

# serve OPTION... Try ORDER...: starts the resident VM "files".
serve()
{
	trap 'kjvm stop files 2>/dev/null || true; end_background_jobs' EXIT
	"${starter[@]}" kjvm start --name files --wait 100 -cp "$INPUTS/classes" "$@" serve >/dev/null
}

has_logged()
{
	kjvm logs files 2>/dev/null | grep -qxF -- "$1"
}

# ask ORDER ANSWER
ask()
{
	kjvm send files "$1"
	wait_until has_logged "$2"
}

# mount_disk FOLDER
mount_disk()
{
	truncate -s 16M disk
	mkfs.ext4 -q disk
	mkdir "$1"
	modprobe loop
	mount -o loop disk "$1"
}

has_no_vm_thread()
{
	! grep -qsxE 'Thread-[0-9]+|kjvm-janitor' /proc/[0-9]*/comm
}

test_without_a_grant_the_exception_names_it()
{
	try Try 'read /etc/hosts' 'old-read /etc/../etc/hosts' 'write /srv/x' 'old-write /srv/x' \
		'mkdirs /srv'
	expect_lines "NoSuchFileException: /etc/hosts: $no_read /etc/hosts" \
		"FileNotFoundException: /etc/../etc/hosts ($no_read /etc/hosts)" \
		"FileSystemException: /srv/x: $no_write /srv/x" \
		"FileNotFoundException: /srv/x ($no_write /srv/x)" \
		"FileSystemException: /srv: $no_write /"
}

test_a_path_that_cannot_be_granted_is_refused_with_the_cure()
{
	expect_refusal "--allow-write $PWD/none: No such file or directory; create it first" \
		kjvm run --allow-write none Try
	expect_refusal '--allow-read /dev/zero: it is a device' kjvm run --allow-read=/dev/zero Try
}

guest_test_the_file_apis_behave_as_on_stock_java()
{
	umask 022
	mkdir plain
	mount_disk ext4
	for folder in plain ext4; do
		run kjvm run --allow-write $folder -cp "$INPUTS/classes" Tour $folder
		expect_status 0
		diff "$INPUTS/tour.expected" stdout
	done
	# The VM has let go of the mount.
	umount ext4
}

guest_test_dots_links_and_renames_never_lead_outside()
{
	mkdir in ro
	echo secret >secret
	echo fixed >ro/fixed
	ln -s ../secret in/relative
	ln -s "$PWD" in/absolute
	ln -s ../ro/fixed in/granted
	try --allow-write in --allow-read ro Try 'read in/../secret' 'read in/relative' \
		'write in/absolute/secret' 'read in/granted' 'write in/granted' 'delete ro/fixed' \
		'touch ro/fixed' 'move ro/fixed in/x' 'link ro/fixed in/x' 'move in/relative out' \
		'list .' 'symlink in/made /etc/hosts' 'read in/made' 'mkdirs in/a/b'
	expect_lines "NoSuchFileException: in/../secret: $no_read secret" \
		"NoSuchFileException: in/relative: $no_read secret" \
		"FileSystemException: in/absolute/secret: $no_write secret" \
		fixed \
		"FileSystemException: in/granted: $no_write ro/fixed" \
		"FileSystemException: ro/fixed: $no_write ro/fixed" \
		"FileSystemException: ro/fixed: $no_write" \
		"FileSystemException: ro/fixed -> in/x: $no_write ro" \
		"FileSystemException: in/x -> ro/fixed: $no_write ro" \
		"FileSystemException: in/relative -> out: $no_write $PWD" \
		"NoSuchFileException: .: $no_read $PWD" \
		in/made "NoSuchFileException: in/made: $no_read /etc/hosts" in/a/b
	expect_equal "$(cat secret ro/fixed)" $'secret\nfixed'
}

guest_test_devices_and_kernel_interfaces_stay_closed_under_a_grant_of_everything()
{
	mkfifo fifo
	mknod zero c 1 5
	try --allow-write / Try 'read fifo' 'read zero' 'setuid zero' 'read /proc/self/status' \
		'read /proc/1/root/etc/hosts' 'write /proc/sys/kernel/hostname' 'read /proc/kmsg' \
		'read /sys/fs/cgroup/cgroup.procs' 'write /sys/class/net/lo/mtu' \
		'read /sys/class/net/lo/mtu' 'write /dev/null' 'read /proc/version'
	expect_lines "FileSystemException: fifo: $special" "FileSystemException: zero: $special" \
		"FileSystemException: zero: $special" \
		"FileSystemException: /proc/self/status: $special" \
		"FileSystemException: /proc/1/root/etc/hosts: $special" \
		"FileSystemException: /proc/sys/kernel/hostname: $special" \
		"FileSystemException: /proc/kmsg: $special" \
		"FileSystemException: /sys/fs/cgroup/cgroup.procs: $special" \
		'FileSystemException: /sys/class/net/lo/mtu: Read-only file system' \
		65536 /dev/null "$(</proc/version)"
	expect_refusal "cannot grant /proc/sys: it is in the kernel's own file system 'proc'" \
		kjvm run --allow-read /proc/sys Try
}

guest_test_access_is_by_the_starters_identity_and_limits()
{
	mkdir -m 777 open
	install -m 600 /etc/hosts open/private
	chmod 666 /dev/kjvm
	trap 'chmod 600 /dev/kjvm' EXIT
	# shellcheck disable=SC2016
	starter=(setpriv --reuid 1234 --regid 1235 --clear-groups
		bash -c 'umask 027; ulimit -f 100 -n 50; exec "$@"' -)
	try --allow-write open Try 'read open/private' 'link open/private open/mine' \
		'write open/new' 'fill open/large' 'open-all open/new'
	expect_lines 'AccessDeniedException: open/private' \
		'FileSystemException: open/mine -> open/private: Operation not permitted' open/new \
		'IOException: File too large' '50 open/new (Too many open files)'
	expect_equal "$(stat -c '%u %g %a' open/new)" '1234 1235 640'
	expect_equal "$(stat -c %s open/large)" 102400
	expect_refusal 'Permission denied; start the program as a user who may open it' \
		"${starter[@]}" kjvm run --allow-read open/private Try
}

guest_test_a_program_makes_no_set_user_id_file_and_respects_a_read_only_mount()
{
	mkdir in in/mounted
	install -m 4755 /dev/null in/old
	mount -t tmpfs -o ro none in/mounted
	try --allow-write in Try 'write in/new' 'setuid in/new' 'write in/old' 'map in/old' \
		'write in/mounted/x'
	umount in/mounted
	expect_lines in/new in/new in/old \
		"IOException: kjvm cannot map a file READ_WRITE; use the channel's write()" \
		'FileSystemException: in/mounted/x: Read-only file system'
	expect_equal "$(stat -c %a in/new in/old)" $'755\n755'
}

guest_test_a_mount_point_of_the_starters_namespace_stays()
{
	mkdir -p in/mounted
	# shellcheck disable=SC2016
	starter=(unshare --mount bash -c 'mount -t tmpfs none in/mounted && exec "$@"' -)
	try --allow-write in Try 'delete in/mounted' 'move in/mounted in/moved'
	expect_equal "$(grep -c 'Device or resource busy' stdout)" 2 "refusals in $(<stdout)"
	expect_equal "$(ls in)" mounted
}

guest_test_control_needs_the_capabilities_that_the_file_calls_have()
{
	local user=(setpriv --reuid 1234 --regid 1234 --clear-groups)

	chmod 666 /dev/kjvm
	"${user[@]}" --inh-caps +dac_read_search --ambient-caps +dac_read_search \
		kjvm start --name files --wait 100 --allow-read /etc -cp "$INPUTS/classes" Try serve
	local id
	id=$(kjvm jps -q)
	# shellcheck disable=SC2064
	trap "kjvm stop $id; chmod 600 /dev/kjvm" EXIT
	run "${user[@]}" kjvm send "$id" read /etc/hosts
	expect_status 1
	run "${user[@]}" --inh-caps +dac_read_search --ambient-caps +dac_read_search \
		kjvm send "$id" read /etc/hosts
	expect_status 0
}

guest_test_control_needs_the_starters_groups()
{
	local user=(setpriv --reuid 1234 --regid 1234)

	chmod 666 /dev/kjvm
	starter=("${user[@]}" --groups 7)
	serve --allow-read /etc Try
	trap 'kjvm stop files; chmod 600 /dev/kjvm' EXIT
	expect_refusal 'reaches files with a group that you do not have' \
		"${user[@]}" --groups 8 kjvm send files read /etc/hosts
	"${user[@]}" --groups 7,8 kjvm send files read /etc/hosts
}

guest_test_paths_are_granted_and_the_vm_is_started_with_the_same_credentials()
{
	run "$INPUTS/change_hands"
	sed -Ei 's/;.*//; s/VM [0-9]+/VM/' stdout
	expect_lines 'start as root: the VM was granted paths with other credentials' \
		'grant as root: the VM was granted paths with other credentials' \
		'start as another user: VM reaches files with a user ID that you do not have' \
		'grant again: done'
}

guest_test_each_vm_creates_with_its_own_umask()
{
	mkdir in
	umask 077
	serve --allow-write in Try
	umask 002
	try --allow-write in Try 'mkdirs in/c' 'write in/d'
	ask 'mkdirs in/a' in/a
	ask 'write in/b' in/b
	expect_equal "$(stat -c %a in/* | xargs)" '700 600 775 664' 'the modes'
	expect_equal "$(grep -h Umask /proc/[12]/status | xargs)" 'Umask: 0022 Umask: 0022' \
		'the umasks of init and kthreadd'
}

guest_test_only_a_file_can_be_renamed_onto_a_single_granted_file()
{
	mkdir -p in/folder
	touch lone
	echo new >in/file
	ln -s /etc in/link
	try --allow-write in --allow-write lone Try 'move in/link lone' 'delete lone' \
		'move in/folder lone' 'move in/file lone' 'read lone'
	expect_lines "FileSystemException: in/link -> lone: $no_write $PWD" true \
		"FileSystemException: in/folder -> lone: $no_write $PWD" lone new
}

guest_test_a_vm_without_open_files_ends_without_a_janitor()
{
	local tracing=/sys/kernel/tracing

	trap 'echo 0 >/sys/kernel/tracing/events/sched/sched_kthread_stop/enable' EXIT
	echo >$tracing/trace
	echo 1 >$tracing/events/sched/sched_kthread_stop/enable
	mount_disk ext4
	try --allow-write ext4 Try 'write ext4/x'
	expect_equal "$(grep -c comm=kjvm-janitor $tracing/trace || true)" 0 'the number of janitors'
	try --allow-write ext4 Try 'old-read ext4/x'
	expect_equal "$(grep -c comm=kjvm-janitor $tracing/trace)" 1 'the number of janitors'
	umount ext4
}

# The kernel frees watches a moment later, with the module's code. The guest would oops.
guest_test_the_module_can_be_unloaded_straight_after_a_vm_with_watches()
{
	mkdir -p in/{1..300}
	kjvm run --allow-read in -cp "$INPUTS/classes" Try 'watch-all in' |
		timeout "$time_limit" "$INPUTS/unload_soon" >stdout
	expect_lines 301
}

guest_test_a_single_file_is_watched_and_read_anew_after_a_rename()
{
	echo first >list
	serve --allow-read list Try
	ask 'read list' first
	ask 'watch .' watching
	echo second >draft
	ask 'read draft' "NoSuchFileException: draft: $no_read $PWD/draft"
	mv draft list
	wait_until has_logged 'ENTRY_CREATE list'
	ask 'read list' second
}

guest_test_a_grant_wins_over_the_class_paths_copy_but_not_over_a_compiled_source()
{
	cp -r "$INPUTS/classes" classes
	echo old >classes/list
	serve --allow-read classes -cp classes Try
	echo new >classes/list
	ask 'read classes/list' new

	# The tool moves this class into a folder under /tmp, which it removes at the start.
	cp classes/Try.class Renamed.class
	try --allow-write /tmp Renamed.class 'read classes/list'
	expect_lines new
}

guest_test_locks_hold_against_other_vms_and_end_with_the_vm()
{
	touch locked
	serve --allow-write locked Try 'lock locked'
	kjvm run --allow-write locked -cp "$INPUTS/classes" Try 'lock locked' \
		'wait-lock locked' >out &
	wait_until grep -qx busy out
	kjvm stop files
	expect_end $! 0
	expect_equal "$(<out)" $'busy\nkept'
}

has_restarted()
{
	kjvm status files | grep -q 'restarted 1 time'
}

# count_packets: how many datagrams have got past the filter, to a port that nobody has open.
count_packets()
{
	awk '$1 == "Udp:" { count = $3 } END { print count }' /proc/net/snmp
}

# has_passed_more_than COUNT
has_passed_more_than()
{
	echo >/dev/udp/127.0.0.1/9
	[ "$(count_packets)" -gt "$1" ]
}

guest_test_a_packet_handler_reads_a_file_also_after_a_restart()
{
	echo accept >verdict
	serve --allow net --allow-read verdict Try 'filter verdict'
	wait_until has_passed_more_than "$(count_packets)"
	kjvm send files crash
	wait_until has_restarted
	echo again >verdict
	wait_until has_passed_more_than "$(count_packets)"
	wait_until has_logged 'the handler has read again'
}

expect_stuck_vm_to_pause_and_stop()
{
	ask gc collected
	run kjvm pause files
	expect_status 0
	kjvm resume files
	run kjvm stop files
	expect_status 0
	expect_equal "$(kjvm jps -q)" '' 'the list of VMs'
	dmesg | tail -n 5 | grep -q 'ends without thread .*, which waits for a file system'
}

guest_test_a_file_system_that_never_answers_holds_up_no_pause_and_no_stop()
{
	mkdir -p in/mute
	"$INPUTS/mute_fuse" in/mute >fuse.log &
	local server=$!
	wait_until grep -qx mounted fuse.log
	serve --allow-read in Try
	kjvm send files read in/mute/x
	wait_until grep -qx stuck fuse.log
	expect_stuck_vm_to_pause_and_stop

	# The thread that was left behind still counts against the module's limit.
	local limit=/sys/module/kjvm/parameters/max_threads most
	most=$(<$limit)
	echo 1 >$limit
	run kjvm run -cp "$INPUTS/classes" Try
	echo "$most" >$limit
	grep -q 'cannot start the main thread.*max_threads' stderr || fail "$(<stderr)"
	kill $server
	wait_until has_no_vm_thread
	wait_until umount in/mute
}

waits_for_thaw()
{
	grep -qs percpu_rwsem_wait /proc/[0-9]*/stack
}

guest_test_a_frozen_file_system_holds_up_no_pause_and_no_stop()
{
	mount_disk ext4
	serve --allow-write ext4 Try 'old-write ext4/open' 'delete ext4/open'
	fsfreeze --freeze ext4
	kjvm send files write ext4/x
	wait_until waits_for_thaw
	expect_stuck_vm_to_pause_and_stop
	fsfreeze --unfreeze ext4
	wait_until has_no_vm_thread
	wait_until umount ext4
}

guest_test_a_service_file_grants_paths()
{
	mkdir state
	echo one >first
	echo two >second
	printf '%s\n' 'program = Try' "class-path = $INPUTS/classes" 'allow-read = first' \
		'allow-read = second' 'allow-write = state' \
		'arguments = "read first" "read second" "write state/x" serve' >files.conf
	trap 'kjvm stop files' EXIT
	kjvm service start ./files.conf
	wait_until has_logged state/x
	has_logged one
	has_logged two
}

run_tests
