// SPDX-License-Identifier: GPL-2.0
/*
 * Sweeping. Live objects are skipped with the help of the bitmap. Each run of dead objects and free
 * chunks between them becomes one free chunk. The lists are consistent after every step, so the
 * program can allocate in between.
 */
#include "gc/collectors/cms/cms.h"
#include "gc/heap/fill.h"

/* The objects or bitmap words in one step. An allocation or a pause may have to wait for a step. */
#define STEP_WORK 1024

void kjvm_sweep_begin(struct kjvm_collector *gc)
{
	const struct kjvm_space *old = &gc->spaces[KJVM_OLD];

	kjvm_cms_of(gc)->sweep = (struct kjvm_sweep){ .at = old->bottom, .end = old->top };
}

/* Steps over the live objects in one word of the bitmap. */
static void skip_live(struct kjvm_sweep *sweep, const u64 *marks)
{
	u64 white = ~marks[sweep->at >> KJVM_BLOCK_SHIFT] & -kjvm_mark_bit(sweep->at);

	sweep->at = round_down(sweep->at, KJVM_BLOCK_SIZE) +
		    (white ? __ffs64(white) * KJVM_OBJECT_ALIGNMENT : KJVM_BLOCK_SIZE);
	sweep->run = 0;
}

/*
 * Returns where the next free chunk starts. If the last step ended with a chunk that is still free,
 * that is taken off its list, so that the two are joined.
 */
static u32 resume_run(struct kjvm_collector *gc, const struct kjvm_sweep *sweep)
{
	const struct kjvm_objects *objects = &gc->heap->objects;

	if (!sweep->run || !kjvm_is_free_chunk(objects, sweep->run) ||
	    sweep->run + kjvm_size_at(objects, sweep->run) != sweep->at)
		return sweep->at;
	kjvm_remove_chunk(gc, sweep->run);
	return sweep->run;
}

/* Frees up to @budget objects. Returns how many. */
static u32 free_run(struct kjvm_collector *gc, const u64 *marks, u32 budget)
{
	const struct kjvm_objects *objects = &gc->heap->objects;
	struct kjvm_sweep *sweep = &kjvm_cms_of(gc)->sweep;
	u32 start = resume_run(gc, sweep), known = sweep->at, at = known, count = 0;

	do {
		u32 size = kjvm_size_at(objects, at);

		__builtin_prefetch(objects->base + at + SZ_512);
		if (kjvm_is_free_chunk(objects, at))
			kjvm_remove_chunk(gc, at);
		else if (unlikely(gc->options->gc_alot_interval))
			kjvm_poison(gc, at, at + size);
		at += size;
	} while (++count < budget && at < sweep->end && !kjvm_is_marked(marks, at));

	kjvm_add_chunk(gc, start, known, at);
	sweep->at = at;
	sweep->run = start;
	return count;
}

bool kjvm_sweep_step(struct kjvm_collector *gc, const u64 *marks)
{
	struct kjvm_sweep *sweep = &kjvm_cms_of(gc)->sweep;

	for (u32 work = 0; sweep->at < sweep->end; work++) {
		if (work >= STEP_WORK)
			return true;
		if (kjvm_is_marked(marks, sweep->at))
			skip_live(sweep, marks);
		else
			work += free_run(gc, marks, STEP_WORK - work);
	}
	*sweep = (struct kjvm_sweep){};
	return false;
}
