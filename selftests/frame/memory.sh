# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
#
# For tests that the kernel's memory comes back.

# What the kernel's caches come and go by. The smallest thing that a VM has is a page.
slack_kib=1024

module_is_idle()
{
	[ "$(</sys/module/kjvm/refcnt)" = 0 ]
}

# All pages that are neither free nor a process's nor a file's, in KiB.
kernel_memory()
{
	sleep 3
	echo 2 >/proc/sys/vm/drop_caches
	tee /sys/kernel/slab/*/shrink <<<1 >/dev/null 2>&1 || true
	sleep 1
	echo >/proc/sys/vm/stat_refresh
	awk '/^MemTotal:/ { used += $2 }
	     /^(MemFree|Buffers|Cached|AnonPages):/ { used -= $2 }
	     /^ *count:/ { used -= $2 * 4 }
	     END { print used }' /proc/meminfo /proc/zoneinfo
}

# expect_memory_back BEFORE
expect_memory_back()
{
	local after

	after=$(kernel_memory)
	note "kernel memory went from $1 to $after KiB"
	# KASAN keeps freed memory in quarantine. There, the last test's scan has to do.
	[ "$KJVM_TARGET" = debug ] || [ "$after" -le $(($1 + slack_kib)) ] ||
		fail "$((after - $1)) KiB have not come back"
}
