// SPDX-License-Identifier: GPL-2.0
/* The steps of a young collection: copying what lives, and then emptying the spaces. */
#include "gc/collectors/generational/young.h"

#include "gc/heap/cards.h"
#include "gc/heap/fill.h"
#include "gc/objects.h"

static void scavenge(struct kjvm_copying *copying, struct kjvm_scavenger *scavenger)
{
	struct kjvm_young_job *job = container_of(copying, struct kjvm_young_job, copying);
	struct kjvm_range stripe;

	if (kjvm_visit_unclaimed_roots(&copying->roots, &scavenger->trace.keep))
		return;
	while (kjvm_claim_stripe(&job->stripes, &stripe)) {
		if (copying->ops->scavenge_cards(scavenger, stripe))
			return;
	}
	copying->ops->scavenge_all(scavenger);
}

/* After a promotion failure, makes ordinary objects again of those that stayed in @space. */
static int restore_marks(struct kjvm_collector *gc, const struct kjvm_space *space)
{
	const struct kjvm_objects *objects = &gc->heap->objects;
	u32 at = space->bottom, work = 0;

	while ((at = kjvm_next_marked(gc->grey.marks, at, space->top)) < space->top) {
		kjvm_object_at(objects, at)->mark &= ~KJVM_MARK_STAYS;
		at += kjvm_size_at(objects, at);
		if (kjvm_gc_work(gc, &work, 1))
			return -EINTR;
	}
	return kjvm_clear_marks(gc, space->bottom, space->top);
}

static int empty_space(struct kjvm_collector *gc, struct kjvm_space *space)
{
	int err = kjvm_poison(gc, space->bottom, space->top);

	kjvm_space_reset(space, space->start, space->start);
	return err;
}

/* The estimate is what the last collections copied, plus a little for each byte in the spaces. */
bool kjvm_start_young_helpers(struct kjvm_collector *gc)
{
	u32 copied = kjvm_space_used(kjvm_from_space(gc)) + kjvm_promotions_of(gc)->average;
	u32 old_used = kjvm_space_used(&gc->spaces[KJVM_OLD]);

	return kjvm_start_helpers_for(gc, copied + kjvm_young_used(gc) / 64 + old_used / 256);
}

int kjvm_copy_young(struct kjvm_collector *gc, bool shared, struct kjvm_ages *ages)
{
	struct kjvm_space *old = &gc->spaces[KJVM_OLD], *eden = &gc->spaces[KJVM_EDEN];
	u64 overflows = gc->grey.overflows;
	struct kjvm_young_job job = { .copying = { .scavenge = scavenge, .ages = ages } };
	u32 old_used = kjvm_space_used(old);

	if (kjvm_generations_of(gc)->old_ops->prepare_young(gc, &job, shared) ||
	    kjvm_copy_reachable(gc, &job.copying, job.promotion_start, shared))
		return -EINTR;
	kjvm_note_promotion(gc, kjvm_space_used(old) - old_used);

	/* Copies that overflowed a stack were marked in the bitmap, which must be left clear. */
	if (gc->grey.overflows != overflows &&
	    (kjvm_clear_marks(gc, job.promotion_start, old->top) ||
	     kjvm_clear_marks(gc, kjvm_to_space(gc)->bottom, kjvm_to_space(gc)->top)))
		return -EINTR;
	if (job.copying.failed)
		return restore_marks(gc, eden) ?: restore_marks(gc, kjvm_from_space(gc)) ?: -ENOSPC;

	kjvm_swap_survivors(gc);
	return empty_space(gc, eden) ?: empty_space(gc, kjvm_to_space(gc));
}
