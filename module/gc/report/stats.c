// SPDX-License-Identifier: GPL-2.0
/*
 * Publishing the heap's counters. Allocation updates none of them: they are computed from the
 * spaces' tops when somebody reads them.
 */
#include "gc/report/stats.h"

#include "gc/report/history.h"

static const struct {
	enum kjvm_stat used, capacity, max;
} space_stats[KJVM_NR_SPACES] = {
	[KJVM_OLD]	  = { KJVM_STAT_OLD_USED, KJVM_STAT_OLD_CAPACITY, KJVM_STAT_OLD_MAX },
	[KJVM_EDEN]	  = { KJVM_STAT_EDEN_USED, KJVM_STAT_EDEN_CAPACITY, KJVM_STAT_EDEN_MAX },
	[KJVM_SURVIVOR_0] = { KJVM_STAT_S0_USED, KJVM_STAT_S0_CAPACITY, KJVM_STAT_S0_MAX },
	[KJVM_SURVIVOR_1] = { KJVM_STAT_S1_USED, KJVM_STAT_S1_CAPACITY, KJVM_STAT_S1_MAX },
};

static void refresh(void *data)
{
	struct kjvm_collector *gc = data;
	struct kjvm_stats *stats = &gc->sandbox->stats;
	struct kjvm_usage usage = kjvm_measure(gc);
	u64 allocated = 0;
	int cpu;

	for_each_possible_cpu(cpu)
		allocated += kjvm_buffers_total(gc, cpu);
	kjvm_stat_set(stats, KJVM_STAT_ALLOCATED, allocated);

	/*
	 * A running pause may have grown a space without yet publishing its capacity. A tool must
	 * not see a use that is larger than the capacity.
	 */
	for (int id = 0; id < KJVM_NR_SPACES; id++)
		kjvm_stat_set(stats, space_stats[id].used,
			      min_t(u64, usage.pools[id].used,
				    kjvm_stat_get(stats, space_stats[id].capacity)));
}

void kjvm_gc_publish_stats(struct kjvm_collector *gc)
{
	struct kjvm_stats *stats = &gc->sandbox->stats;
	struct kjvm_usage usage = kjvm_measure(gc);

	for (int id = 0; id < KJVM_NR_SPACES; id++)
		kjvm_stat_set(stats, space_stats[id].capacity, usage.pools[id].capacity);
	kjvm_stat_set(stats, KJVM_STAT_TENURING_THRESHOLD, gc->tenuring_threshold);
	kjvm_stat_set(stats, KJVM_STAT_DESIRED_SURVIVOR_SIZE,
		      kjvm_desired_survivor_size(gc, usage.survivor_room));
	refresh(gc);
}

void kjvm_gc_publish_limits(struct kjvm_collector *gc, u32 young_min, u32 young_max, u32 old_min)
{
	struct kjvm_stats *stats = &gc->sandbox->stats;

	kjvm_stat_set(stats, KJVM_STAT_YOUNG_MIN, young_min);
	kjvm_stat_set(stats, KJVM_STAT_YOUNG_MAX, young_max);
	kjvm_stat_set(stats, KJVM_STAT_OLD_MIN, old_min);
}

void kjvm_gc_stats_init(struct kjvm_collector *gc)
{
	struct kjvm_stats *stats = &gc->sandbox->stats;
	struct kjvm_usage usage = kjvm_measure(gc);

	for (int id = 0; id < KJVM_NR_SPACES; id++)
		kjvm_stat_set(stats, space_stats[id].max, usage.pools[id].max);
	kjvm_stat_set(stats, KJVM_STAT_MAX_TENURING_THRESHOLD, gc->options->max_tenuring_threshold);
	kjvm_gc_publish_stats(gc);
	kjvm_stats_set_refresh(stats, refresh, gc);
}

void kjvm_gc_stats_destroy(struct kjvm_collector *gc)
{
	kjvm_stats_set_refresh(&gc->sandbox->stats, NULL, NULL);
}

void kjvm_gc_set_cause(struct kjvm_collector *gc, enum kjvm_gc_cause cause)
{
	struct kjvm_stats *stats = &gc->sandbox->stats;

	if (cause == KJVM_CAUSE_NONE)
		kjvm_stat_set(stats, KJVM_STAT_LAST_GC_CAUSE, gc->cause);
	else if (gc->cause == KJVM_CAUSE_NONE)
		kjvm_history_begin(gc, cause);
	kjvm_stat_set(stats, KJVM_STAT_GC_CAUSE, cause);
	gc->cause = cause;
}

void kjvm_gc_count(struct kjvm_collector *gc, enum kjvm_stat count, enum kjvm_stat time,
		   u64 start_ns)
{
	kjvm_stat_add(&gc->sandbox->stats, count, 1);
	kjvm_stat_add(&gc->sandbox->stats, time, ktime_get_ns() - start_ns);
	kjvm_history_end(gc, count, start_ns);
}
