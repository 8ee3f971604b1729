# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
#
# A guest in which systemd is the first process. A test that uses it runs three times: on the host;
# with the argument "init" as process 1, to set up and become systemd; and with "cases" as a unit.

# shellcheck source=selftests/inputs/install/overlay.sh
. "$TOP/selftests/inputs/install/overlay.sh"

# unit NAME LINE...
unit()
{
	printf '%s\n' "${@:2}" >"/etc/systemd/system/$1"
}

prepare_the_system()
{
	cd /run || exit
	overlay_the_system
	mount -t tmpfs none /etc/systemd/system
	printf '%s\n' '[Manager]' DefaultTimeoutStartSec=1h DefaultTimeoutStopSec=1h \
		>/etc/systemd/system.conf
	systemctl --root=/ --quiet mask systemd-{udevd,udev-trigger,remount-fs,random-seed}.service \
		systemd-{firstboot,sysusers,modules-load,binfmt,machine-id-commit}.service \
		{ldconfig,user@}.service timers.target
	cp -rL "$KSELFTEST_DIR/kselftest" /run
	mkdir /run/top
	mount --bind "$TOP" /run/top
}

# start_systemd [UNIT...]: the cases run once those are up, and the guest reboots after them.
# shellcheck disable=SC2120
start_systemd()
{
	unit cases.service '[Unit]' "Wants=dbus.service $*" "After=dbus.service $*" \
		IgnoreOnIsolate=yes \
		'[Service]' "ExecStart=bash /run/top/selftests/long/${0##*/} cases" \
		"Environment=TOP=/run/top KSELFTEST_DIR=/run KJVM_TARGET=6.12 KJVM_CASE=$KJVM_CASE" \
		"Environment=TMPDIR=/run INPUTS=/run/top/${INPUTS#"$TOP"/}" \
		'ExecStopPost=systemctl --no-block reboot' StandardOutput=file:/run/guest/stdout
	# A boot empties /tmp, and the checkout may be there.
	mount -t tmpfs -o "${tmp_options:-rw}" none /tmp
	container='' exec /lib/systemd/systemd --unit=cases.service
}

skip_unless_on_host()
{
	if in_guest; then
		ktap_skip_all 'it starts a guest itself; run it with --on hosted'
		exit "$KSFT_SKIP"
	fi
}

# boot_guest OPTION...: sets $guest_status, and $said to a file with all that the guest has printed.
# Any $init_argument follows "init".
boot_guest()
{
	scratch=$(mktemp -d)
	trap 'rm -rf "$scratch"' EXIT
	said=$scratch/said
	"$TOP/scripts/guest" --init "$@" -- env TOP="$TOP" INPUTS="$INPUTS" \
		KSELFTEST_DIR="$KSELFTEST_DIR" KJVM_TARGET=6.12 KJVM_CASE="$KJVM_CASE" \
		bash "$0" init "${init_argument-}" | tee "$said"
	# shellcheck disable=SC2034
	guest_status=${PIPESTATUS[0]}
}
