// SPDX-License-Identifier: GPL-2.0
/* Which settings of a cgroup bind a VM's threads, and how each is copied to the cgroup's mirror. */

#ifdef CONFIG_CGROUPS

#include <linux/cgroup.h>
#include <linux/math64.h>
#include <linux/sizes.h>

#include "sandbox/threads/cgroup_files.h"
#include "sandbox/threads/cgroup_limits.h"

#define MILLION			1000000
#define SHORTEST_SAMPLE_NS	(500 * NSEC_PER_MSEC)
#define SMALLEST_QUOTA_US	1000	/* the smallest that the kernel accepts */
#define QUOTA_STEPS		20
#define FEWEST_STEPS		2

/* The caller runs one copy at a time, so one set of buffers will do. */
static char wanted[SZ_4K], found[SZ_4K];

static void sample_usage(const char *original, struct kjvm_cgroup_limits *limits)
{
	u64 now = ktime_get_ns(), usage_us;

	if (now - limits->sample_ns < SHORTEST_SAMPLE_NS ||
	    kjvm_cgroup_read(original, "cpu.stat", found, sizeof(found)) ||
	    sscanf(found, "usage_usec %llu", &usage_us) != 1)
		return;
	limits->busy_ppm = 0;
	if (limits->sample_ns && usage_us > limits->usage_us)
		limits->busy_ppm = mul_u64_u64_div_u64(usage_us - limits->usage_us,
						       MILLION * NSEC_PER_USEC,
						       now - limits->sample_ns);
	limits->sample_ns = now;
	limits->usage_us = usage_us;
}

/*
 * A cgroup's processes and its VMs should share one CPU quota, so the mirror gets the part that the
 * processes have recently left unused. It always gets at least a tenth, or a busy process would
 * stop the VMs altogether. Writing a new quota also refills it, so the value moves in coarse steps,
 * and does not change with every sample.
 */
static void share_quota(const char *original, struct kjvm_cgroup_limits *limits)
{
	u64 quota_us, period_us, steps_used, steps;

	if (sscanf(wanted, "%llu %llu", &quota_us, &period_us) != 2) {
		WRITE_ONCE(limits->quota_ppm, 0);
		return;
	}
	sample_usage(original, limits);
	steps_used = DIV64_U64_ROUND_CLOSEST(limits->busy_ppm * period_us / MILLION * QUOTA_STEPS,
					     quota_us);
	steps = QUOTA_STEPS - min_t(u64, steps_used, QUOTA_STEPS - FEWEST_STEPS);
	quota_us = max_t(u64, quota_us * steps / QUOTA_STEPS, SMALLEST_QUOTA_US);
	WRITE_ONCE(limits->quota_ppm, mul_u64_u64_div_u64(quota_us, MILLION, period_us));
	snprintf(wanted, sizeof(wanted), "%llu %llu\n", quota_us, period_us);
}

/*
 * A cpuset partition owns its CPUs exclusively, and the kernel would invalidate it if the mirror
 * named the same CPUs. So the mirror of a partition names none. The VM's threads still stay on
 * those CPUs, because they inherit their starter's CPU mask.
 */
static void spare_partition(const char *original, struct kjvm_cgroup_limits *limits)
{
	if (kjvm_cgroup_read(original, "cpuset.cpus.partition", found, sizeof(found)) ||
	    strcmp(found, "member\n"))
		strscpy(wanted, "\n", sizeof(wanted));
}

/*
 * The settings that are copied. @unset is the value to use if the original cgroup lacks the file.
 * @adjust may change the value in wanted[] before it is written.
 */
static const struct setting {
	const char *file, *controller, *unset;
	void (*adjust)(const char *original, struct kjvm_cgroup_limits *limits);
} settings[] = {
	{ "cpu.max", "+cpu", "max 100000\n", share_quota },
	{ "cpu.idle", "+cpu", "0\n" },
	{ "cpu.weight", "+cpu", "100\n" },
	{ "cpu.uclamp.max", "+cpu", "max\n" },
	{ "cpuset.cpus", "+cpuset", "\n", spare_partition },
	{ "cpuset.mems", "+cpuset", "\n" },
};

/*
 * Enables a controller for the children of @copy, which need it. That also prevents the controller
 * from being disabled at the root.
 */
static int enable_controller(const char *copy, int index, struct kjvm_cgroup_limits *limits)
{
	int err;

	if (test_bit(index, &limits->enabled))
		return 0;
	err = kjvm_cgroup_write(copy, "cgroup.subtree_control", settings[index].controller);
	if (!err)
		__set_bit(index, &limits->enabled);
	return err;
}

/*
 * A file is missing either because its controller is off, which lifts the limit, or because the
 * cgroup is being removed, which must not. The kernel marks a cgroup as offline before it removes
 * the files, so looking at that mark afterwards tells the two apart.
 */
static bool is_lifted(struct cgroup *cgroup, int err)
{
	return err == -ENOENT && READ_ONCE(cgroup->self.flags) & CSS_ONLINE;
}

static int copy_setting(struct cgroup *cgroup, const char *original, const char *copy, int index,
			struct kjvm_cgroup_limits *limits)
{
	const struct setting *setting = &settings[index];
	int err = kjvm_cgroup_read(original, setting->file, wanted, sizeof(wanted));

	if (is_lifted(cgroup, err)) {
		if (!test_bit(index, &limits->enabled))
			return 0;
		strscpy(wanted, setting->unset, sizeof(wanted));
	} else {
		err = err ?: enable_controller(copy, index, limits);
		if (err)
			return err;
	}
	if (setting->adjust)
		setting->adjust(original, limits);
	err = kjvm_cgroup_read(copy, setting->file, found, sizeof(found));
	if (err || !strcmp(found, wanted))
		return err;
	return kjvm_cgroup_write(copy, setting->file, wanted);
}

static int note_memory_max(struct cgroup *cgroup, const char *original,
			   struct kjvm_cgroup_limits *limits)
{
	int err = kjvm_cgroup_read(original, "memory.max", found, sizeof(found));
	u64 bytes;

	if (err && !is_lifted(cgroup, err))
		return err;
	if (err || kstrtou64(found, 10, &bytes))
		bytes = U64_MAX;
	WRITE_ONCE(limits->memory_max, bytes);
	return 0;
}

int kjvm_cgroup_copy_limits(const char *original, const char *copy,
			    struct kjvm_cgroup_limits *limits)
{
	struct cgroup *cgroup = cgroup_get_from_path(original);
	int first_err;

	limits->is_frozen = !IS_ERR(cgroup) && test_bit(CGRP_FREEZE, &cgroup->flags);
	if (IS_ERR(cgroup))
		return PTR_ERR(cgroup);
	first_err = note_memory_max(cgroup, original, limits);
	for (int i = 0; i < ARRAY_SIZE(settings); i++) {
		int err = copy_setting(cgroup, original, copy, i, limits);

		first_err = first_err ?: err;
	}
	cgroup_put(cgroup);
	return first_err;
}

#endif
