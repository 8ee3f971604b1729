// SPDX-License-Identifier: GPL-2.0
/* The full collection that leaves the old generation's objects where they are. */
#include "gc/collectors/cms/cms.h"
#include "gc/heap/fill.h"
#include "gc/mark/compact.h"
#include "gc/trace/references.h"

static int mark(struct kjvm_collector *gc, bool unloading)
{
	struct kjvm_marker marker;

	if (kjvm_mark_heap(gc, false, unloading))
		return -EINTR;
	kjvm_marker_init(&marker, gc, &gc->grey);
	kjvm_sweep_weak_roots(gc, &marker.trace.liveness);
	return 0;
}

/*
 * Turns dead young objects into fillers. They may refer to old objects that are about to be freed,
 * and the next cycle, for which every young object is a root, would follow those references.
 */
static int fill_dead(struct kjvm_collector *gc, const struct kjvm_space *space)
{
	u32 at = space->bottom, work = 0;

	while (at < space->top) {
		u32 live = kjvm_next_marked(gc->grey.marks, at, space->top);

		if (live > at)
			kjvm_make_filler(gc, at, live);
		at = live < space->top ? live + kjvm_size_at(&gc->heap->objects, live) : live;
		if (kjvm_gc_work(gc, &work, 1))
			return -EINTR;
	}
	return kjvm_clear_marks(gc, space->bottom, space->top);
}

static int sweep_old(struct kjvm_collector *gc)
{
	const struct kjvm_space *old = &gc->spaces[KJVM_OLD];
	u32 top = old->top;

	kjvm_sweep_begin(gc);
	while (kjvm_sweep_step(gc, gc->grey.marks)) {
		if (kjvm_gc_resched(gc))
			return -EINTR;
	}
	return kjvm_clear_marks(gc, old->bottom, top);
}

int kjvm_mark_sweep(struct kjvm_collector *gc)
{
	const struct kjvm_space *old = &gc->spaces[KJVM_OLD];
	bool unloading = gc->options->class_unloading;
	u32 young = 0;

	if (mark(gc, unloading))
		return -EINTR;
	for (int id = KJVM_EDEN; id < KJVM_NR_SPACES; id++) {
		young += kjvm_marked_bytes(gc, &gc->spaces[id]);
		if (fill_dead(gc, &gc->spaces[id]))
			return -EINTR;
	}
	if (sweep_old(gc))
		return -EINTR;
	if (unloading)
		gc->heap->client->free_unloaded_classes(gc->heap);

	kjvm_grow_old(gc, (u64)old->top - old->start + young);
	return young <= kjvm_space_free(old) ? kjvm_generations_of(gc)->young_plan->collect(gc) : 0;
}
