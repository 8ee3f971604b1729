// SPDX-License-Identifier: GPL-2.0
/* The layout of regions: where new objects go in it, and what the tools see of it. */
#include <linux/jiffies.h>

#include "gc/collectors/g1/g1.h"
#include "gc/collectors/g1/log.h"
#include "gc/driver/collect.h"
#include "gc/report/stats.h"

#define MAX_STALL_MS 50

static bool is_humongous(const struct kjvm_regions *regions, u32 size)
{
	return size > kjvm_region_size(regions) / 2;
}

static u32 claim_buffer(struct kjvm_collector *gc, u32 least, u32 *size)
{
	return is_humongous(gc->regions, least) ? 0 :
	       kjvm_cursor_claim(&gc->regions->eden, least, size);
}

static u32 claim_now(struct kjvm_collector *gc, u32 size)
{
	struct kjvm_regions *regions = gc->regions;
	struct kjvm_remset *set;
	u32 at;

	if (!is_humongous(regions, size))
		return kjvm_cursor_claim(&regions->eden, size, &size);
	at = kjvm_claim_humongous(regions, size);
	if (!at)
		return 0;
	kjvm_record_start(gc->starts, at, size);
	/* Its class is not known here. The next pause drops the set if it is of no use. */
	set = &regions->remsets[at >> regions->shift];
	WRITE_ONCE(set->tracked, true);
	set->complete = true;
	return at;
}

/* Humongous objects pass Eden by, so they have to call for a pause themselves. */
static u32 claim(struct kjvm_collector *gc, u32 size)
{
	u32 count = kjvm_regions_for(gc->regions, size);
	const struct kjvm_g1 *g1 = kjvm_g1_of(gc);

	if (is_humongous(gc->regions, size) &&
	    (kjvm_g1_cycle_is_due(g1, count) || size > kjvm_g1_spare_bytes(g1)))
		return 0;
	return claim_now(gc, size);
}

/*
 * As room runs out, Eden shrinks and pauses follow each other so closely that the cycle
 * gets no time. A short wait before each of them is cheaper than a full collection.
 */
static int stall(struct kjvm_mutator *self)
{
	struct kjvm_collector *gc = self->heap->collector;
	struct kjvm_g1 *g1 = kjvm_g1_of(gc);
	u64 start_ns = ktime_get_ns();

	if (!kjvm_g1_cycle_is_late(g1))
		return 0;
	kjvm_enter_safe_region(self);
	wait_event_idle_timeout(gc->concurrent.changed,
				!kjvm_concurrent_is_busy(gc) || kjvm_killed(gc->sandbox),
				msecs_to_jiffies(min_t(u64, gc->options->max_gc_pause_millis,
						       MAX_STALL_MS)));
	atomic64_add(ktime_get_ns() - start_ns, &g1->stalled_ns);
	return kjvm_leave_safe_region(self) ?: -EAGAIN;
}

static u32 grow_and_claim(struct kjvm_collector *gc, u32 size)
{
	struct kjvm_regions *regions = gc->regions;
	u64 end = regions->committed;

	while (regions->kinds[end - 1] == KJVM_REGION_FREE)
		end--;
	end += kjvm_regions_for(regions, size);
	if (end > regions->committed && end <= regions->count)
		kjvm_g1_grow(kjvm_g1_of(gc), end - regions->committed);
	return claim_now(gc, size);
}

/* The room is taken before the pause ends, so that no other thread can use it up. */
static u32 claim_in_pause(struct kjvm_collector *gc, u32 size)
{
	bool humongous = is_humongous(gc->regions, size);
	enum kjvm_gc_cause cause = humongous ? KJVM_CAUSE_G1_HUMONGOUS_ALLOCATION :
					       KJVM_CAUSE_G1_EVACUATION_PAUSE;
	u32 at = claim(gc, size);

	kjvm_g1_of(gc)->asked_regions = humongous ? kjvm_regions_for(gc->regions, size) : 0;
	for (int scope = KJVM_GC_YOUNG; !at && scope <= KJVM_GC_FULL_CLEAR_SOFT; scope++) {
		scope = kjvm_collect(gc, cause, scope);
		if (scope < 0)
			return 0;
		at = claim_now(gc, size) ?: grow_and_claim(gc, size);
		cause = KJVM_CAUSE_ALLOCATION_FAILURE;
	}
	kjvm_g1_of(gc)->asked_regions = 0;
	kjvm_gc_publish_stats(gc);
	return at;
}

/* As in HotSpot: there is one survivor space, and all that is not young counts as old. */
static void measure(const struct kjvm_collector *gc, struct kjvm_usage *usage)
{
	const struct kjvm_regions *regions = gc->regions;
	struct kjvm_census census = kjvm_g1_census(regions);
	u32 eden = clamp(READ_ONCE(kjvm_g1_of(gc)->policy.eden_regions), census.eden,
			 census.eden + census.free);
	u32 old = census.old + census.free + census.eden - eden, shift = regions->shift;
	u32 most = (regions->count - 1) << shift;

	usage->pools[KJVM_EDEN] = (struct kjvm_pool){ census.eden_bytes, eden << shift, most };
	usage->pools[KJVM_SURVIVOR_1] =
		(struct kjvm_pool){ census.survivor_bytes, census.survivor << shift, most };
	usage->pools[KJVM_OLD] = (struct kjvm_pool){ census.old_bytes, old << shift, most };
	usage->heap.capacity = (eden + census.survivor + old) << shift;
	usage->heap.used = min(census.eden_bytes + census.survivor_bytes + census.old_bytes,
			       usage->heap.capacity);
	usage->heap.max = most;
}

static const char *space_name(const struct kjvm_collector *gc, u32 at)
{
	u32 i = at >> gc->regions->shift;

	if (!kjvm_region_is_young(gc->regions, i))
		return "old";
	return gc->regions->kinds[i] == KJVM_REGION_EDEN ? "eden" : "survivor";
}

const struct kjvm_layout kjvm_regions_layout = {
	.init = kjvm_g1_init,
	.claim_buffer = claim_buffer,
	.claim = claim,
	.stall = stall,
	.claim_in_pause = claim_in_pause,
	.collect = kjvm_g1_collect,
	.measure = measure,
	.space_name = space_name,
	.log_heap = kjvm_g1_log_heap,
};
