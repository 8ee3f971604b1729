// SPDX-License-Identifier: GPL-2.0
/* Where new objects go in a heap of regions, and what happens when they find no room. */
#include <linux/jiffies.h>

#include "gc/collectors/g1/g1.h"
#include "gc/collectors/g1/log.h"
#include "gc/concurrent/concurrent.h"
#include "gc/driver/collect.h"
#include "gc/report/stats.h"

#define MAX_STALL_MS 50

static bool is_humongous(const struct kjvm_regions *regions, u32 size)
{
	return size > kjvm_region_size(regions) / 2;
}

u32 kjvm_g1_claim_buffer(struct kjvm_collector *gc, u32 least, u32 *size)
{
	return is_humongous(kjvm_regions_of(gc), least) ? 0 :
	       kjvm_cursor_claim(&kjvm_regions_of(gc)->eden, least, size);
}

static u32 claim_now(struct kjvm_collector *gc, u32 size)
{
	struct kjvm_regions *regions = kjvm_regions_of(gc);
	struct kjvm_remset *set;
	u32 at;

	if (!is_humongous(regions, size))
		return kjvm_cursor_claim(&regions->eden, size, &size);
	at = kjvm_claim_humongous(regions, size);
	if (!at)
		return 0;
	kjvm_record_start(gc->starts, at, size);
	/*
	 * Only an array of primitives needs a remembered set, but the class is not known here. The
	 * next pause drops the set if the object turns out to be something else.
	 */
	set = &regions->remsets[at >> regions->shift];
	WRITE_ONCE(set->tracked, true);
	set->complete = true;
	return at;
}

/*
 * Humongous objects do not fill Eden, so their allocation itself must ask for a pause when one is
 * due.
 */
u32 kjvm_g1_claim(struct kjvm_collector *gc, u32 size)
{
	u32 count = kjvm_regions_for(kjvm_regions_of(gc), size);
	const struct kjvm_g1 *g1 = kjvm_g1_of(gc);

	if (is_humongous(kjvm_regions_of(gc), size) &&
	    (kjvm_g1_cycle_is_due(g1, count) || size > kjvm_g1_spare_bytes(g1)))
		return 0;
	return claim_now(gc, size);
}

/*
 * When room runs out during a cycle, Eden shrinks, and pauses follow each other so closely that the
 * cycle makes no progress. A short wait before each pause costs less than a full collection.
 */
int kjvm_g1_stall(struct kjvm_mutator *self)
{
	struct kjvm_collector *gc = self->heap->collector;
	struct kjvm_g1 *g1 = kjvm_g1_of(gc);
	u64 start_ns = ktime_get_ns();

	if (!kjvm_g1_cycle_is_late(g1))
		return 0;
	kjvm_enter_safe_region(self);
	wait_event_idle_timeout(gc->concurrent->changed,
				!kjvm_concurrent_is_busy(gc) || kjvm_killed(gc->sandbox),
				msecs_to_jiffies(min_t(u64, gc->options->max_gc_pause_millis,
						       MAX_STALL_MS)));
	atomic64_add(ktime_get_ns() - start_ns, &g1->stalled_ns);
	return kjvm_leave_safe_region(self) ?: -EAGAIN;
}

static u32 grow_and_claim(struct kjvm_collector *gc, u32 size)
{
	struct kjvm_regions *regions = kjvm_regions_of(gc);
	u64 end = regions->committed;

	while (regions->kinds[end - 1] == KJVM_REGION_FREE)
		end--;
	end += kjvm_regions_for(regions, size);
	if (end > regions->committed && end <= regions->count)
		kjvm_g1_grow(kjvm_g1_of(gc), end - regions->committed);
	return claim_now(gc, size);
}

/* The room is taken before the pause ends, so that no other thread can use it up. */
u32 kjvm_g1_claim_in_pause(struct kjvm_collector *gc, u32 size)
{
	bool humongous = is_humongous(kjvm_regions_of(gc), size);
	enum kjvm_gc_cause cause = humongous ? KJVM_CAUSE_G1_HUMONGOUS_ALLOCATION :
					       KJVM_CAUSE_G1_EVACUATION_PAUSE;
	u32 at = kjvm_g1_claim(gc, size);

	kjvm_g1_of(gc)->asked_regions = humongous ? kjvm_regions_for(kjvm_regions_of(gc), size) : 0;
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
