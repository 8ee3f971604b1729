// SPDX-License-Identifier: GPL-2.0
/* Serial: one thread copies the young generation's live objects. */
#include "gc/objects.h"
#include "gc/scavenge.h"

static int empty_space(struct kjvm_collector *gc, struct kjvm_space *space)
{
	int err = kjvm_poison(gc, space->bottom, space->top);

	kjvm_space_reset(space, space->start, space->start);
	return err;
}

/* All references are valid, but live objects lie in every young space, among stale ones. */
static int give_up(struct kjvm_collector *gc)
{
	const struct kjvm_space *eden = &gc->spaces[KJVM_EDEN];

	return kjvm_clear_marks(gc, eden->bottom, eden->top) ?:
	       kjvm_clear_marks(gc, gc->from->bottom, gc->from->top) ?: -ENOSPC;
}

static int collect(struct kjvm_collector *gc)
{
	struct kjvm_space *old = &gc->spaces[KJVM_OLD];
	struct kjvm_range old_objects = { old->bottom, old->top };
	struct kjvm_scavenger scavenger;
	struct kjvm_trace *trace = &scavenger.trace;
	int err;

	kjvm_scavenger_init(&scavenger, gc);
	kjvm_references_begin(gc);
	err = kjvm_visit_roots(gc, &trace->keep, true) ?:
	      kjvm_scavenge_cards(&scavenger, old_objects) ?:
	      trace->drain(trace) ?:
	      kjvm_process_references(trace);
	if (err)
		return err;
	kjvm_sweep_weak_roots(gc, &trace->liveness);
	kjvm_scavenger_finish(&scavenger);
	kjvm_note_promotion(gc, old->top - old_objects.end);
	if (scavenger.failed)
		return give_up(gc);

	kjvm_adjust_tenuring(gc, &scavenger.ages);
	swap(gc->from, gc->to);
	return empty_space(gc, &gc->spaces[KJVM_EDEN]) ?: empty_space(gc, gc->to);
}

const struct kjvm_plan kjvm_serial_plan = {
	.name = "DefNew",
	.title = "def new generation",
	.collect = collect,
};
