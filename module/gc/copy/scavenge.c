// SPDX-License-Identifier: GPL-2.0
/* The steps of a copying trace: the roots, the dirty cards, all that they reach, the references. */
#include "gc/copy/scavenge.h"

#include "gc/heap/cards.h"
#include "gc/trace/references.h"

static void start(struct kjvm_copying *copying, struct kjvm_scavenger *s,
		  struct kjvm_worker *worker, bool shared)
{
	struct kjvm_collector *gc = worker->gc;

	*s = (struct kjvm_scavenger){
		.objects = gc->heap->objects,
		.threshold = gc->tenuring_threshold,
		.worker = worker,
		.cards = gc->heap->cards,
		.starts = gc->starts,
		.shared = shared,
		.trace.gc = gc,
		.trace.keep.visit = copying->ops->keep,
		.trace.liveness.survives = copying->ops->survives,
	};
	copying->ops->open(s);
}

static void finish(struct kjvm_copying *copying, struct kjvm_scavenger *scavenger)
{
	copying->ops->close(scavenger);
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
	start(copying, &helper, worker, true);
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
	start(copying, &copying->leader, gc->gang->workers[0], shared);
	trace->drain = drain;
	kjvm_references_begin(gc);
	/*
	 * One card holds both existing objects and the first promoted ones. It is scanned and
	 * cleaned before any helper starts, or the cleaning could erase the mark that a promoted
	 * object has just set.
	 */
	err = copying->ops->scavenge_cards(&copying->leader, last_card) ?: drain(trace);
	copying->drained_ns = ktime_get_ns();
	err = err ?: kjvm_process_references(trace);
	if (err)
		return err;
	kjvm_sweep_weak_roots(gc, &trace->liveness);
	finish(copying, &copying->leader);
	return 0;
}

void kjvm_close_areas(struct kjvm_scavenger *s)
{
	kjvm_area_close(&s->survivor, s->trace.gc);
	kjvm_area_close(&s->old, s->trace.gc);
}
