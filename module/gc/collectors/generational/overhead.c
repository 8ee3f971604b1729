// SPDX-License-Identifier: GPL-2.0
/* Counting the full collections that take nearly all of the time and free nearly nothing. */
#include "gc/collectors/generational/overhead.h"

#include "gc/collectors/generational/generations.h"
#include "gc/heap/collector.h"

#define MAX_FUTILE 5

static bool is_nearly_full(const struct kjvm_collector *gc, enum kjvm_space_id id)
{
	const struct kjvm_space *space = &gc->spaces[id];

	return kjvm_space_free(space) * 100ULL <
	       kjvm_space_capacity(space) * gc->options->gc_heap_free_limit;
}

void kjvm_overhead_note(struct kjvm_collector *gc, bool full, u64 start_ns)
{
	struct kjvm_generations *gen = kjvm_generations_of(gc);
	const struct kjvm_options *options = gc->options;
	u64 now_ns = ktime_get_ns();

	/* A collection that the program asked for neither adds to the count nor resets it. */
	if (!gen->young_plan->ergonomic || !options->use_gc_overhead_limit ||
	    (gc->cause != KJVM_CAUSE_ALLOCATION_FAILURE && gc->cause != KJVM_CAUSE_ERGONOMICS))
		return;
	if (full && is_nearly_full(gc, KJVM_OLD) && is_nearly_full(gc, KJVM_EDEN) &&
	    (now_ns - start_ns) * 100 > (now_ns - gc->last_end_ns) * options->gc_time_limit)
		gen->overhead.futile++;
	else
		gen->overhead.futile = 0;
}

bool kjvm_overhead_is_near(const struct kjvm_collector *gc)
{
	return kjvm_generations_of(gc)->overhead.futile >= MAX_FUTILE - 1;
}

bool kjvm_overhead_refuses(struct kjvm_collector *gc)
{
	struct kjvm_generations *gen = kjvm_generations_of(gc);

	if (gen->overhead.futile < MAX_FUTILE)
		return false;
	gen->overhead.futile = 0;
	gen->overhead.refused = gc->heap->safepoint.owner;
	return true;
}

bool kjvm_hit_overhead_limit(struct kjvm_mutator *self)
{
	struct kjvm_overhead *overhead = &kjvm_generations_of(self->heap->collector)->overhead;

	return cmpxchg(&overhead->refused, self, NULL) == self;
}
