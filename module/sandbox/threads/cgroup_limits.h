/* SPDX-License-Identifier: GPL-2.0 */
/* Copying one cgroup's limits to another, in the context of sandbox/threads/cgroup_files.h. */
#ifndef KJVM_SANDBOX_THREADS_CGROUP_LIMITS_H
#define KJVM_SANDBOX_THREADS_CGROUP_LIMITS_H

#include <linux/types.h>

/**
 * struct kjvm_cgroup_limits - what is known of a cgroup; it starts out zeroed
 * @memory_max: its memory.max in bytes, or U64_MAX. It is read without a lock.
 * @quota_ppm: the millionths of a CPU that the copy's cpu.max allows, or 0 for no limit. Likewise.
 * @is_frozen: whether the cgroup is frozen, or is being frozen
 * @enabled: a bit for each setting whose controller is enabled below the copy
 * @sample_ns: when @usage_us was read, or 0
 * @usage_us: the CPU time that its processes had used by then
 * @busy_ppm: the millionths of a CPU that they used between the last two readings
 */
struct kjvm_cgroup_limits {
	u64 memory_max, quota_ppm;
	bool is_frozen;
	unsigned long enabled;
	u64 sample_ns, usage_us, busy_ppm;
};

/*
 * Gives the cgroup @copy the limits of @original, and notes the rest in @limits. If @original is
 * gone, both keep what they have. The parent of @copy must have been brought up to date first.
 */
int kjvm_cgroup_copy_limits(const char *original, const char *copy,
			    struct kjvm_cgroup_limits *limits);

#endif
