// SPDX-License-Identifier: GPL-2.0
/* Writing the lines of a cycle. Without -XX:+PrintGCDetails only its two pauses have one. */
#include "gc/collectors/cms/log.h"

#include <linux/sched/cputime.h>

#include "gc/collectors/generational/generations.h"
#include "gc/report/log.h"

static void read_times(struct kjvm_cpu_times *times)
{
	task_cputime_adjusted(current, &times->user_ns, &times->system_ns);
	times->real_ns = ktime_get_ns();
}

void kjvm_cms_log_phase_begin(struct kjvm_collector *gc, const char *name,
			      struct kjvm_cpu_times *times)
{
	if (!gc->options->print_gc_details)
		return;
	read_times(times);
	kjvm_gc_log_time_stamp(gc, times->real_ns);
	kjvm_gc_print(gc, "[CMS-concurrent-%s-start]\n", name);
}

void kjvm_cms_log_phase_end(struct kjvm_collector *gc, const char *name,
			    const struct kjvm_cpu_times *times)
{
	struct kjvm_cpu_times spent;
	u64 busy_ms, real_ms;

	if (!gc->options->print_gc_details)
		return;
	read_times(&spent);
	kjvm_gc_log_time_stamp(gc, spent.real_ns);
	spent.user_ns -= times->user_ns;
	spent.system_ns -= times->system_ns;
	spent.real_ns -= times->real_ns;
	real_ms = spent.real_ns / NSEC_PER_MSEC;
	busy_ms = min_t(u64, real_ms, (spent.user_ns + spent.system_ns) / NSEC_PER_MSEC);
	kjvm_gc_print(gc, "[CMS-concurrent-%s: %llu.%03llu/%llu.%03llu secs]", name, busy_ms / 1000,
		      busy_ms % 1000, real_ms / 1000, real_ms % 1000);
	kjvm_gc_log_times(gc, &spent);
}

void kjvm_cms_log_young_occupancy(struct kjvm_collector *gc)
{
	if (gc->options->print_gc_details)
		kjvm_gc_print(gc, "[YG occupancy: %u K (%u K)]", kjvm_young_used(gc) / SZ_1K,
			      kjvm_young_capacity(gc) / SZ_1K);
}

u64 kjvm_cms_log_part_begin(struct kjvm_collector *gc, const char *name)
{
	u64 start_ns = ktime_get_ns();

	if (gc->options->print_gc_details) {
		kjvm_gc_log_time_stamp(gc, start_ns);
		kjvm_gc_print(gc, "[%s", name);
	}
	return start_ns;
}

void kjvm_cms_log_part_end(struct kjvm_collector *gc, u64 start_ns)
{
	if (gc->options->print_gc_details)
		kjvm_gc_log_duration(gc, start_ns);
}

void kjvm_cms_log_pause_end(struct kjvm_collector *gc, const char *name)
{
	const struct kjvm_space *old = &gc->spaces[KJVM_OLD];

	if (gc->options->print_gc_details)
		kjvm_gc_print(gc, "[1 CMS-%s: %uK(%uK)]", name, kjvm_space_used(old) / SZ_1K,
			      kjvm_space_capacity(old) / SZ_1K);
	else if (!gc->options->print_gc)
		return;
	kjvm_gc_print(gc, " %lluK(%lluK)", kjvm_heap_used(gc->heap) / SZ_1K,
		      kjvm_heap_capacity(gc->heap) / SZ_1K);
	kjvm_gc_log_close(gc);
}
