#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# Scripts under a real systemd, from its boot to its reboot.
#
# inputs: service
# packages: systemd libpam-systemd dbus

# shellcheck source=selftests/frame/lib.sh
. "$(dirname "$0")/../frame/lib.sh"
# shellcheck source=selftests/frame/systemd.sh
. "$(dirname "$0")/../frame/systemd.sh"

time_limit=300
user=4242
slice=user-$user.slice

# describe NAME LINE...
describe()
{
	printf '%s\n' 'program = Gate' 'class-path = /run/classes' "${@:2}" >"/etc/kjvm/$1.conf"
}

install_kjvm()
{
	mkdir -p /etc/kjvm
	cp "$TOP"/build/kjvm{,-api.jar} /usr/local/bin
	cp -r "$INPUTS/classes" /run/classes
	chmod -R a+rX /run/classes
	chmod 666 /dev/kjvm
	sed 's|@BINDIR@|/usr/local/bin|' "$TOP/userspace/system/kjvm@.service.in" \
		>/etc/systemd/system/kjvm@.service
	cp "$TOP/selftests/inputs/service/Gate.java" /etc/kjvm
	printf '%s\n' 'program = Gate.java' 'allow = net' 'arguments = filter' >/etc/kjvm/boot.conf
	systemctl --root=/ --quiet enable kjvm@boot
}

become_systemd()
{
	prepare_the_system
	install_kjvm
	echo "someone:x:$user:$user::/:/bin/sh" >>/etc/passwd
	printf '%s\n' 'account required pam_permit.so' 'auth required pam_permit.so' \
		'session required pam_systemd.so' >/etc/pam.d/someone
	printf '%s\n' '[Login]' KillUserProcesses=yes KillExcludeUsers= UserStopDelaySec=0 \
		>/etc/systemd/logind.conf
	unit network.service '[Unit]' DefaultDependencies=no After=network-pre.target \
		'[Service]' Type=oneshot 'ExecStart=-kjvm hooks boot' StandardOutput=file:/run/at-boot
	# It runs when all else is over, and speaks through the port that stdout had.
	# shellcheck disable=SC2016
	printf '%s\n' '#!/bin/sh' 'kjvm status | sed "s/^/# at the end: /" >$(echo /dev/vport*p2)' \
		>/lib/systemd/system-shutdown/last
	chmod +x /lib/systemd/system-shutdown/last

	# Whatever a boot does to /tmp, it is no worse than this.
	tmp_options=ro start_systemd network.service systemd-logind.service
}

property() { systemctl show --value --property "$2" "$1"; }
has_property() { [[ $(property "$1" "$2") == *"$3"* ]]; }
is_in_state() { [ "$(property "$1" ActiveState)" = "$2" ]; }
is_in_journal() { journalctl --output cat --identifier "$1" | grep -qxF -- "$2"; }
id_of() { kjvm status "$1" | awk 'NR == 2 { print $1 }'; }
is_gone() { [ ! -e "$1" ]; }
has_other_watcher() { [[ $(property "$1" MainPID) != @(0|$2) ]] && is_in_state "$1" active; }

# How many packets have passed the filters, to find nobody listening.
passed() { awk '$1 == "Udp:" && $3 ~ /^[0-9]+$/ { print $3 }' /proc/net/snmp; }
has_passed_more_than() { [ "$(passed)" -gt "$1" ]; }

keep_knocking()
{
	passed_before=$(passed)
	while :; do
		echo >/dev/udp/127.0.0.1/23 || true
		sleep 0.05
	done &
}

expect_closed()
{
	echo >/dev/udp/127.0.0.1/23
	expect_equal "$(passed)" "$passed_before" 'the count of packets that passed'
}

is_listed() { kjvm status | grep -qE "$1"; }

# log_in NAME COMMAND [RESIDENT]: starts a session that runs the command, and lasts until log_out.
log_in()
{
	systemd-run --quiet --unit="login-$1" --uid="${login_user:-$user}" \
		--property=PAMName=someone --property=StandardError=append:"$case_log" \
		sh -c "$2 && exec sleep infinity"
	wait_until is_listed " $1 +running +${3:-yes} "
	scope=$(sed 's|.*/||' "/proc/$(property "login-$1" MainPID)/cgroup")
	[[ $scope == session-*.scope ]]
}

# The stop's time-out is an hour, so a wait for the script's threads would fail the case.
log_out()
{
	kill "$(property "login-$1" MainPID)"
	wait_until is_in_state "$scope" inactive
}

case_the_filter_is_there_before_the_network_whatever_happens_to_tmp()
{
	grep netfilter /run/at-boot
	is_in_state kjvm@boot active
	wait_until is_in_journal kjvm@boot 'up with [filter]'
}

case_only_a_stop_opens_the_host()
{
	local first watcher signal

	describe boot 'allow = net' 'arguments = filter second'
	keep_knocking
	first=$(id_of boot)
	for signal in KILL TERM; do
		watcher=$(property kjvm@boot MainPID)
		kill -$signal "$watcher"
		wait_until has_other_watcher kjvm@boot "$watcher"
		expect_equal "$(id_of boot)" "$first" "the VM after SIG$signal to the watcher"
	done
	systemctl reload kjvm@boot
	wait_until has_property kjvm@boot StatusText "VM $(id_of boot) is running"
	wait_until is_in_journal kjvm@boot 'up with [filter] [second]'
	describe boot 'allow = net' 'arguments = filter third'
	systemctl restart kjvm@boot
	wait_until is_in_journal kjvm@boot 'up with [filter] [third]'
	kjvm start --replace --name boot --allow net -cp /run/classes Gate filter manual
	wait_until is_in_journal kjvm@boot 'up with [filter] [manual]'
	echo 'program = Absent' >/etc/kjvm/boot.conf
	expect_failure 'failed' systemctl reload kjvm@boot
	is_in_state kjvm@boot active
	expect_closed
	systemctl stop kjvm@boot
	is_in_state kjvm@boot inactive
	wait_until has_passed_more_than "$passed_before"
}

case_a_crash_and_a_restart_show_in_the_status()
{
	describe crash 'allow = net' 'arguments = filter'
	systemctl start kjvm@crash
	keep_knocking
	kjvm send crash 3
	wait_until has_property kjvm@crash StatusText 'restarts: 1; last crash: the program exited'
	is_in_state kjvm@crash active
	expect_closed
	kjvm stop crash
	wait_until is_in_state kjvm@crash inactive
}

case_a_filter_that_stays_down_fails_the_unit_and_is_replaced_without_a_gap()
{
	describe down 'allow = net' 'arguments = filter' 'restart = no'
	systemctl start kjvm@down
	keep_knocking
	kjvm send down 3
	wait_until is_in_state kjvm@down failed
	has_property kjvm@down StatusText 'is down: the program exited with status 3'
	expect_closed
	systemctl start kjvm@down
	is_in_state kjvm@down active
	expect_closed
	systemctl stop kjvm@down
	wait_until has_passed_more_than "$passed_before"
}

case_the_unit_ends_as_its_script_does()
{
	describe plain
	systemctl start kjvm@plain
	kjvm send plain 0
	wait_until is_in_state kjvm@plain inactive
	wait_until is_in_journal kjvm@plain leaving
	systemctl start kjvm@plain
	kjvm send plain 4
	wait_until is_in_state kjvm@plain failed
	has_property kjvm@plain StatusText 'exited with status 4'
	describe plain 'allow = nte'
	expect_failure 'failed' systemctl start kjvm@plain
	has_property kjvm@plain StatusText "no grant 'nte'"
}

count_in_journal() { journalctl --output cat --identifier "$1" | grep -cxF -- "$2"; }
is_so_often_in_journal() { [ "$(count_in_journal "$1" "$2")" = "$3" ]; }

case_each_line_reaches_the_journal_once_and_a_pause_shows()
{
	local watcher

	describe told 'allow = net' 'arguments = filter'
	systemctl start kjvm@told
	kjvm pause told
	wait_until has_property kjvm@told StatusText 'is paused'
	kjvm resume told
	wait_until has_property kjvm@told StatusText 'is running'

	watcher=$(property kjvm@told MainPID)
	kill -STOP "$watcher"
	kjvm call told say unwatched
	kill -KILL "$watcher"
	wait_until is_in_journal kjvm@told unwatched
	wait_until has_other_watcher kjvm@told "$watcher"

	# The shutdown hook of the old VM runs when its watcher has gone.
	systemctl restart kjvm@told
	wait_until is_so_often_in_journal kjvm@told leaving 1
	systemctl stop kjvm@told
	wait_until is_so_often_in_journal kjvm@told leaving 2
	expect_equal "$(count_in_journal kjvm@told 'up with [filter]')" 2 'the number of first lines'
	expect_equal "$(count_in_journal kjvm@told unwatched)" 1 'the number of copies of a line'
}

case_a_login_and_its_slices_freeze()
{
	local frozen

	log_in cold 'kjvm start --name cold -cp /run/classes Gate'
	for frozen in "$scope" $slice user.slice; do
		timeout $time_limit systemctl freeze "$frozen"
		has_property "$frozen" FreezerState frozen
		wait_until sh -c 'kjvm status cold | grep -q paused'
		systemctl thaw "$frozen"
		wait_until sh -c 'kjvm status cold | grep -q running'
	done
	log_out cold
	kjvm stop cold
}

case_a_script_outlives_the_login_with_the_users_limits()
{
	local mirror=/sys/fs/cgroup/kjvm:user.slice/kjvm:$slice

	systemctl set-property --runtime $slice CPUQuota=70% MemoryMax=200M AllowedCPUs=1
	log_in kept 'kjvm start --name kept -cp /run/classes Gate'
	log_out kept
	wait_until is_gone /sys/fs/cgroup/user.slice/$slice
	kjvm status kept | grep running
	[ -n "$(cat "$mirror"/*/threads/cgroup.procs)" ]
	wait_until grep -qE '^[1-7]?[0-9]{4} 100000$' "$mirror/cpu.max"
	expect_equal "$(<"$mirror/cpuset.cpus.effective")" 1 'the cpuset'
}

# The reboot that follows has these two sessions and two units to deal with.
case_a_logout_leaves_a_filter_closed()
{
	login_user=0 log_in wall 'kjvm start --name wall --allow net -cp /run/classes Gate filter'
	keep_knocking
	log_out wall
	expect_closed
	log_in open 'kjvm start --name open -cp /run/classes Gate'
	log_in attached 'sleep infinity | kjvm run --name attached -cp /run/classes Gate' no
	describe guard 'allow = net' 'arguments = filter'
	describe idle
	systemctl start kjvm@guard kjvm@idle
}

mapfile -t cases < <(grep -o '^case_[a-z_]*' "$0" | grep -F -- "${KJVM_CASE-}")

run_in_guest()
{
	local name

	begin_cases $((${#cases[@]} + 1))
	for name in "${cases[@]}"; do
		run_case "${name#case_}" "$name"
	done
}

the_reboot_finishes_with_the_filters_still_there()
{
	expect_equal "$guest_status" 0 "the guest's status"
	grep -q '^# at the end: .* guard .*running' "$said"
	expect_equal "$(sed -n '/^# at the end: .* \(idle\|attached\) /p' "$said")" '' \
		'what the shutdown did not stop'
}

run_on_host()
{
	boot_guest --timeout 1100
	KTAP_TESTNO=$((${#cases[@]} + 1))
	run_case the_reboot_finishes_with_the_filters_still_there \
		the_reboot_finishes_with_the_filters_still_there
	[ "$(grep -c '^ok ' "$said")" = ${#cases[@]} ] && [ "$KTAP_CNT_FAIL" = 0 ]
}

# selftests/run takes a test for a hosted one if it has such a function.
test_under_systemd()
{
	skip_unless_on_host
	run_on_host
}

case ${1-} in
init)	set -e; become_systemd ;;
cases)	run_in_guest ;;
*)	test_under_systemd ;;
esac
