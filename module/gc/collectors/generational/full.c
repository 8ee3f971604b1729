// SPDX-License-Identifier: GPL-2.0
/* The steps of a full collection: marking, references, class unloading, compaction. */

#include "gc/collectors/generational/generations.h"
#include "gc/heap/fill.h"
#include "gc/mark/compact.h"
#include "gc/mark/marker.h"
#include "gc/trace/references.h"

/* @tops is where each space will end. Objects go to the old generation as far as they fit. */
struct plan {
	struct kjvm_compaction compaction;
	u32 tops[KJVM_NR_SPACES];
};

/* Grows the old generation to hold all that lives, as far as it may. */
static void make_room(struct kjvm_collector *gc)
{
	u32 old = kjvm_marked_bytes(gc, &gc->spaces[KJVM_OLD]), young = 0;

	for (int id = KJVM_EDEN; id < KJVM_NR_SPACES; id++)
		young += kjvm_marked_bytes(gc, &gc->spaces[id]);
	kjvm_grow_old(gc, (u64)old + young);

	/*
	 * Count this collection in the average promotion too. Otherwise one large promotion would
	 * keep the average high, and no young collection would ever be risked again.
	 */
	kjvm_note_promotion(gc, young - min(young, kjvm_space_capacity(kjvm_to_space(gc))));
}

static void set_old_cards(struct kjvm_collector *gc, u32 end, u8 value)
{
	u32 first = gc->spaces[KJVM_OLD].start >> KJVM_CARD_SHIFT;

	memset(gc->heap->cards + first, value, kjvm_card_above(end) - first);
}

static u32 room_in(const struct plan *plan, enum kjvm_space_id id)
{
	return plan->compaction.gc->spaces[id].end - plan->tops[id];
}

/* Chooses the first space that has room. In the worst case that is the objects' own space. */
static u32 place_in_generations(struct kjvm_compaction *c, u32 bytes)
{
	struct plan *plan = container_of(c, struct plan, compaction);
	enum kjvm_space_id target = KJVM_OLD;

	while (room_in(plan, target) < bytes)
		target++;
	plan->tops[target] += bytes;
	return plan->tops[target] - bytes;
}

static int make_plan(struct plan *plan, struct kjvm_collector *gc)
{
	struct kjvm_compaction *c = &plan->compaction;
	const struct kjvm_space *old = &gc->spaces[KJVM_OLD];

	kjvm_compaction_init(c, gc, place_in_generations);
	c->dense_end = kjvm_next_unmarked(c->marks, old->bottom, old->top);
	c->in_order_end = U32_MAX;
	for (int id = 0; id < KJVM_NR_SPACES; id++)
		plan->tops[id] = gc->spaces[id].start;

	kjvm_for_each_space(space, gc) {
		if (space == old || kjvm_marked_bytes(gc, space) <= room_in(plan, KJVM_OLD))
			plan->tops[KJVM_OLD] = kjvm_plan_whole(c, space, plan->tops[KJVM_OLD]);
		else if (kjvm_plan_by_block(c, space))
			return -EINTR;
		if (kjvm_gc_resched(gc))
			return -EINTR;
	}
	return 0;
}

/* Resets the spaces, the bitmap and the cards, once the weak roots have been updated. */
static int finish(const struct plan *plan, struct kjvm_collector *gc)
{
	set_old_cards(gc, gc->spaces[KJVM_OLD].top, KJVM_CARD_CLEAN);
	for (int id = 0; id < KJVM_NR_SPACES; id++) {
		struct kjvm_space *space = &gc->spaces[id];

		if (kjvm_clear_marks(gc, space->bottom, space->top) ||
		    kjvm_poison(gc, max(plan->tops[id], space->bottom), space->top))
			return -EINTR;
		kjvm_space_reset(space, space->start, plan->tops[id]);
	}
	/* If some objects had to stay young, any old object may refer to them. */
	if (kjvm_young_used(gc))
		set_old_cards(gc, gc->spaces[KJVM_OLD].top, KJVM_CARD_DIRTY);
	if (!kjvm_space_used(kjvm_from_space(gc)) && kjvm_space_used(kjvm_to_space(gc)))
		kjvm_swap_survivors(gc);
	return 0;
}

static int compact(struct kjvm_collector *gc, bool shared)
{
	struct plan plan;
	int err;

	err = make_plan(&plan, gc) ?: kjvm_compaction_move(&plan.compaction, shared);
	if (err)
		return err;
	kjvm_sweep_weak_roots(gc, &plan.compaction.liveness);
	return finish(&plan, gc);
}

int kjvm_mark_compact(struct kjvm_collector *gc, bool shared)
{
	bool unloading = gc->options->class_unloading;
	int err;

	err = kjvm_mark_heap(gc, shared, unloading);
	if (err)
		return err;
	make_room(gc);
	err = compact(gc, shared);
	if (!err && unloading)
		gc->heap->client->free_unloaded_classes(gc->heap);
	return err;
}
