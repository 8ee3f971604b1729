// SPDX-License-Identifier: GPL-2.0
/*
 * G1's full collection. All live objects, even humongous ones, slide into the lowest regions, so
 * the free regions form one run afterwards. The objects of one region fill up the region that is
 * open and then start at most one more. So the destination never overtakes the source, and no
 * object has to move up.
 */
#include "gc/collectors/g1/g1.h"
#include "gc/heap/fill.h"
#include "gc/mark/compact.h"
#include "gc/mark/marker.h"
#include "gc/objects.h"
#include "gc/trace/references.h"

/*
 * A region with less than this share left counts as full, since filling it needs a pass over
 * objects.
 */
#define FULL_FRACTION 64

/**
 * struct plan - where the objects go
 * @compaction: the shared part
 * @g1: the collector. The plan for each region is stored in its @notes.
 * @open: the region that takes the next ones; 0, which has no room, at first
 * @unused: the first region that the plan has no use for yet
 */
struct plan {
	struct kjvm_compaction compaction;
	struct kjvm_g1 *g1;
	u32 open, unused;
};

static u32 room(const struct plan *plan)
{
	return plan->g1->regions.spaces[plan->open].end - plan->g1->notes[plan->open].planned_top;
}

static u32 use_region(struct plan *plan, enum kjvm_region_kind kind)
{
	struct kjvm_region_notes *notes = &plan->g1->notes[plan->unused];

	notes->planned_kind = kind;
	notes->planned_top = plan->g1->regions.spaces[plan->unused].start;
	return plan->unused++;
}

static u32 place(struct kjvm_compaction *compaction, u32 bytes)
{
	struct plan *plan = container_of(compaction, struct plan, compaction);

	if (room(plan) < bytes)
		plan->open = use_region(plan, KJVM_REGION_OLD);
	plan->g1->notes[plan->open].planned_top += bytes;
	return plan->g1->notes[plan->open].planned_top - bytes;
}

static void plan_humongous(struct plan *plan, const struct kjvm_space *space)
{
	struct kjvm_region_notes *first = &plan->g1->notes[use_region(plan, KJVM_REGION_HUMONGOUS)];

	first->planned_top = kjvm_plan_whole(&plan->compaction, space, first->planned_top);
	while (plan->unused << plan->g1->regions.shift < first->planned_top)
		use_region(plan, KJVM_REGION_HUMONGOUS_TAIL);
}

static int plan_region(struct plan *plan, u32 i)
{
	const struct kjvm_regions *regions = &plan->g1->regions;
	const struct kjvm_space *space = &regions->spaces[i];
	u32 live = kjvm_marked_bytes(regions->gc, space);

	if (!live)
		return 0;
	if (regions->kinds[i] == KJVM_REGION_HUMONGOUS)
		plan_humongous(plan, space);
	else if (live <= room(plan) || room(plan) < kjvm_region_size(regions) / FULL_FRACTION)
		kjvm_plan_whole(&plan->compaction, space, place(&plan->compaction, live));
	else if (kjvm_plan_by_block(&plan->compaction, space))
		return -EINTR;
	return kjvm_gc_resched(regions->gc);
}

static int finish(struct plan *plan)
{
	struct kjvm_g1 *g1 = plan->g1;
	struct kjvm_regions *regions = &g1->regions;
	struct kjvm_collector *gc = regions->gc;
	u32 objects_end = 0;

	regions->eden.index = 0;
	kjvm_for_each_region(i, regions) {
		struct kjvm_space *space = &regions->spaces[i];
		bool was_used = regions->kinds[i] != KJVM_REGION_FREE;

		kjvm_g1_reset_region(g1, i);
		if (i < plan->unused) {
			kjvm_space_reset(space, space->start, g1->notes[i].planned_top);
			WRITE_ONCE(regions->kinds[i], g1->notes[i].planned_kind);
		}
		objects_end = max(objects_end, space->top);
		if (was_used && (kjvm_clear_marks(gc, space->start, space->end) ||
				 kjvm_poison(gc, objects_end, space->end)))
			return -EINTR;
		if (kjvm_gc_resched(gc))
			return -EINTR;
	}
	regions->old.index = plan->open;
	return kjvm_snapshot_reset(g1);
}

static int compact(struct kjvm_g1 *g1, bool shared)
{
	struct kjvm_collector *gc = &g1->gc;
	struct plan plan = { .g1 = g1, .unused = 1 };

	kjvm_compaction_init(&plan.compaction, gc, place);
	kjvm_for_each_region(i, &g1->regions) {
		if (plan_region(&plan, i))
			return -EINTR;
	}
	if (kjvm_compaction_move(&plan.compaction, shared))
		return -EINTR;
	kjvm_sweep_weak_roots(gc, &plan.compaction.liveness);
	return finish(&plan);
}

int kjvm_g1_compact(struct kjvm_collector *gc)
{
	struct kjvm_g1 *g1 = kjvm_g1_of(gc);
	bool shared = kjvm_start_helpers_for(gc, kjvm_heap_used(gc->heap));
	bool unloading = gc->options->class_unloading;
	int err;

	kjvm_g1_drop_candidates(g1);
	err = kjvm_g1_abort_cycle(g1) ?: kjvm_mark_heap(gc, shared, unloading) ?:
	      compact(g1, shared);
	if (!err && unloading)
		gc->heap->client->free_unloaded_classes(gc->heap);
	return err;
}
