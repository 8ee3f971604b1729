// SPDX-License-Identifier: GPL-2.0
/* The steps of a young collection: the roots, the dirty cards, their closure, the references. */
#include "gc/young.h"

#include "gc/cards.h"
#include "gc/objects.h"
#include "gc/scavenge.h"

/* Workers take the old generation's cards for this many bytes at a time. */
#define STRIPE_SIZE SZ_128K

/**
 * struct copying - the workers' job
 * @job: what each does
 * @roots: those that are left
 * @next_stripe: the first that nobody has taken
 * @stripes_end: the end of the last one
 * @lock: guards @failed and @ages
 * @failed: as in struct kjvm_scavenger, for those that have finished
 * @ages: likewise
 * @leader: lasts from job to job, since references are processed between them
 */
struct copying {
	struct kjvm_job job;
	struct kjvm_root_claims roots;
	u32 next_stripe, stripes_end;
	spinlock_t lock;
	bool failed;
	struct kjvm_ages *ages;
	struct kjvm_scavenger leader;
};

static bool claim_stripe(struct copying *copying, struct kjvm_range *stripe)
{
	u32 end = copying->stripes_end;

	stripe->start = READ_ONCE(copying->next_stripe);
	do {
		if (stripe->start == end)
			return false;
		stripe->end = stripe->start + min_t(u32, end - stripe->start, STRIPE_SIZE);
	} while (!try_cmpxchg(&copying->next_stripe, &stripe->start, stripe->end));
	return true;
}

static void scavenge(struct copying *copying, struct kjvm_scavenger *scavenger)
{
	struct kjvm_range stripe;

	if (kjvm_visit_unclaimed_roots(&copying->roots, &scavenger->trace.keep))
		return;
	while (claim_stripe(copying, &stripe)) {
		if (kjvm_scavenge_cards(scavenger, stripe))
			return;
	}
	kjvm_scavenge_all(scavenger);
}

static void finish(struct copying *copying, struct kjvm_scavenger *scavenger)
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
	struct copying *copying = container_of(job, struct copying, job);
	struct kjvm_scavenger helper;

	if (!worker->index) {
		scavenge(copying, &copying->leader);
		return;
	}
	kjvm_scavenger_init(&helper, worker, true);
	scavenge(copying, &helper);
	finish(copying, &helper);
}

static int drain(struct kjvm_trace *trace)
{
	struct copying *copying = container_of(trace, struct copying, leader.trace);

	return kjvm_trace_run(trace->gc, &copying->job, copying->leader.shared);
}

/* Promoted objects will dirty the old generation's last card, so it is cleaned before any is. */
static int scavenge_last_card(struct copying *copying)
{
	struct kjvm_range last = { .end = copying->stripes_end };

	last.start = round_down(last.end, KJVM_CARD_SIZE);
	copying->stripes_end = last.start;
	return kjvm_scavenge_cards(&copying->leader, last);
}

static int trace_young(struct kjvm_collector *gc, struct copying *copying, bool shared)
{
	struct kjvm_trace *trace = &copying->leader.trace;
	int err;

	spin_lock_init(&copying->lock);
	kjvm_root_claims_init(&copying->roots, gc, true);
	kjvm_scavenger_init(&copying->leader, gc->gang.workers[0], shared);
	trace->drain = drain;
	kjvm_references_begin(gc);
	err = scavenge_last_card(copying) ?: drain(trace) ?: kjvm_process_references(trace);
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

int kjvm_copy_young(struct kjvm_collector *gc, bool shared, struct kjvm_ages *ages)
{
	struct kjvm_space *old = &gc->spaces[KJVM_OLD], *eden = &gc->spaces[KJVM_EDEN];
	u64 overflows = gc->grey.overflows;
	u32 old_top = old->top;
	struct copying copying = {
		.job.run = copy,
		.next_stripe = old->bottom,
		.stripes_end = old_top,
		.ages = ages,
	};

	*ages = (struct kjvm_ages){};
	if (trace_young(gc, &copying, shared))
		return -EINTR;
	kjvm_note_promotion(gc, old->top - old_top);

	/* Copies that found a stack full have been marked. */
	if (gc->grey.overflows != overflows &&
	    (kjvm_clear_marks(gc, old_top, old->top) ||
	     kjvm_clear_marks(gc, gc->to->bottom, gc->to->top)))
		return -EINTR;
	if (copying.failed)
		return kjvm_settle_stayers(gc, eden) ?:
		       kjvm_settle_stayers(gc, gc->from) ?: -ENOSPC;

	swap(gc->from, gc->to);
	return empty_space(gc, eden) ?: empty_space(gc, gc->to);
}
