#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# The last test in every guest: whatever ran before has left nothing behind, and has
# kept to half of a kernel stack, and the guest's clock could be trusted meanwhile.

# The cases are called by name.
# shellcheck disable=SC2317

# shellcheck source=selftests/frame/lib.sh
. "$(dirname "$0")/lib.sh"

module_is_idle()
{
	[ "$(</sys/module/kjvm/refcnt)" = 0 ]
}

the_module_unloads_after_the_tests()
{
	wait_until module_is_idle
	rmmod kjvm
	[ ! -e /dev/kjvm ]
}

# KASAN doubles the size of a stack.
no_thread_has_used_half_of_its_stack()
{
	local size=16384 deepest

	[ "$KJVM_TARGET" != debug ] || size=32768
	deepest=$(sort -n /run/guest/stacks | tail -n 1)
	note "the deepest stack had $deepest of $size bytes in use"
	[ "$deepest" -lt $((size / 2)) ]
}

# The real-time clock is the host's, and counts whole seconds. The guest's own was set from it at
# boot, and may differ by the 1% within which the kernel adjusts its frequency.
the_guests_clock_has_kept_time_with_the_hosts()
{
	local before=$EPOCHSECONDS host uptime slack

	read -r host </sys/class/rtc/rtc0/since_epoch
	read -r uptime _ </proc/uptime
	slack=$((3 + ${uptime%.*} / 100))
	((host >= before - slack && host <= EPOCHSECONDS + slack)) ||
		fail "after $uptime s, the guest is $((before - host)) s ahead of the host"
}

# An object is reported once it is five seconds old and has not changed between two scans.
nothing_has_leaked()
{
	local kmemleak=/sys/kernel/debug/kmemleak

	sleep 5
	echo scan >$kmemleak
	echo scan >$kmemleak
	[ -n "$(head -n 1 $kmemleak)" ] || return 0
	# At its old address, the module gives the reports their names.
	insmod "$KJVM_MODULE"
	fail "$(head -n 150 $kmemleak)"
}

# Nothing follows that would need the module.
load_module() { :; }

cases=(the_module_unloads_after_the_tests no_thread_has_used_half_of_its_stack)
[ ! -e /sys/class/rtc/rtc0 ] || cases+=(the_guests_clock_has_kept_time_with_the_hosts)
[ "$KJVM_TARGET" != debug ] || cases+=(nothing_has_leaked)
begin_cases ${#cases[@]}
for name in "${cases[@]}"; do
	run_case "$name" "$name"
done
ktap_finished
