// SPDX-License-Identifier: GPL-2.0
/* The steps of a young collection: the roots, the dirty cards, their closure, the references. */
#include "gc/collectors/generational/young.h"

#include "gc/collectors/cms/hooks.h"
#include "gc/heap/cards.h"
#include "gc/objects.h"

/* With the part of the old generation whose cards nobody has taken. */
struct stripes {
	struct kjvm_copying copying;
	struct kjvm_range left;
};

static void scavenge(struct kjvm_copying *copying, struct kjvm_scavenger *scavenger)
{
	struct kjvm_range stripe;

	if (kjvm_visit_unclaimed_roots(&copying->roots, &scavenger->trace.keep))
		return;
	while (kjvm_claim_stripe(&container_of(copying, struct stripes, copying)->left, &stripe)) {
		if (scavenger->trace.gc->cms ? kjvm_cms_scavenge_slots(scavenger, stripe) :
					       kjvm_scavenge_cards(scavenger, stripe))
			return;
	}
	kjvm_scavenge_all(scavenger);
}

static void finish(struct kjvm_copying *copying, struct kjvm_scavenger *scavenger)
{
	kjvm_scavenger_finish(scavenger);
	spin_lock(&copying->lock);
	copying->failed |= scavenger->failed;
	for (u32 age = 0; age <= KJVM_MAX_AGE; age++)
		copying->ages->bytes[age] += scavenger->ages.bytes[age];
	spin_unlock(&copying->lock);
}

static void copy(struct kjvm_job *job, struct kjvm_worker *worker)
{
	struct kjvm_copying *copying = container_of(job, struct kjvm_copying, job);
	struct kjvm_scavenger helper;

	if (!worker->index) {
		copying->scavenge(copying, &copying->leader);
		return;
	}
	kjvm_scavenger_init(&helper, worker, true);
	copying->scavenge(copying, &helper);
	finish(copying, &helper);
}

static int drain(struct kjvm_trace *trace)
{
	struct kjvm_copying *copying = container_of(trace, struct kjvm_copying, leader.trace);

	return kjvm_trace_run(trace->gc, &copying->job, copying->leader.shared);
}

int kjvm_copy_reachable(struct kjvm_collector *gc, struct kjvm_copying *copying, u32 old_top,
			bool shared)
{
	struct kjvm_range last_card = { round_down(old_top, KJVM_CARD_SIZE), old_top };
	struct kjvm_trace *trace = &copying->leader.trace;
	int err;

	*copying->ages = (struct kjvm_ages){};
	copying->job.run = copy;
	spin_lock_init(&copying->lock);
	kjvm_root_claims_init(&copying->roots, gc, true);
	kjvm_scavenger_init(&copying->leader, gc->gang.workers[0], shared);
	trace->drain = drain;
	kjvm_references_begin(gc);
	/* Promoted objects will dirty that card, so it is cleaned before there is any. */
	err = kjvm_scavenge_cards(&copying->leader, last_card) ?: drain(trace);
	copying->drained_ns = ktime_get_ns();
	err = err ?: kjvm_process_references(trace);
	if (err)
		return err;
	kjvm_sweep_weak_roots(gc, &trace->liveness);
	finish(copying, &copying->leader);
	return 0;
}

static int empty_space(struct kjvm_collector *gc, struct kjvm_space *space)
{
	int err = kjvm_poison(gc, space->bottom, space->top);

	kjvm_space_reset(space, space->start, space->start);
	return err;
}

/* It will copy about what the last ones did. Large spaces hint at more survivors and cards. */
bool kjvm_muster_for_young(struct kjvm_collector *gc)
{
	return kjvm_gang_muster_for(gc, kjvm_space_used(gc->from) + gc->tenuring.average_promotion +
				    kjvm_young_used(gc) / 64 +
				    kjvm_space_used(&gc->spaces[KJVM_OLD]) / 256);
}

int kjvm_copy_young(struct kjvm_collector *gc, bool shared, struct kjvm_ages *ages)
{
	struct kjvm_space *old = &gc->spaces[KJVM_OLD], *eden = &gc->spaces[KJVM_EDEN];
	u64 overflows = gc->grey.overflows;
	/* Promotion goes on from the top or, under CMS, anywhere. */
	u32 old_top = gc->cms ? old->bottom : old->top, old_used = kjvm_space_used(old);
	struct stripes stripes = {
		.copying = { .scavenge = scavenge, .ages = ages },
		.left = { old->bottom, gc->cms ? old->top : round_down(old_top, KJVM_CARD_SIZE) },
	};

	if (gc->cms && kjvm_cms_find_young_slots(gc, shared))
		return -EINTR;
	if (kjvm_copy_reachable(gc, &stripes.copying, old_top, shared))
		return -EINTR;
	kjvm_note_promotion(gc, kjvm_space_used(old) - old_used);

	/* Copies that found a stack full have been marked. */
	if (gc->grey.overflows != overflows &&
	    (kjvm_clear_marks(gc, old_top, old->top) ||
	     kjvm_clear_marks(gc, gc->to->bottom, gc->to->top)))
		return -EINTR;
	if (stripes.copying.failed)
		return kjvm_settle_stayers(gc, eden) ?:
		       kjvm_settle_stayers(gc, gc->from) ?: -ENOSPC;

	swap(gc->from, gc->to);
	return empty_space(gc, eden) ?: empty_space(gc, gc->to);
}
