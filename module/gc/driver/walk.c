// SPDX-License-Identifier: GPL-2.0
/* Walking, collecting and describing the heap for a tool. */
#include "gc/walk.h"

#include "gc/driver/collect.h"
#include "gc/objects.h"
#include "gc/report/log.h"

bool kjvm_is_garbage(const struct kjvm_collector *gc, u32 at)
{
	return gc->ops->is_garbage && gc->ops->is_garbage(gc, at);
}

static bool may_hold_garbage(const struct kjvm_collector *gc, const struct kjvm_space *space)
{
	return gc->ops->may_hold_garbage && gc->ops->may_hold_garbage(gc, space);
}

/* Visits the runs of objects that lie between the garbage. */
static int walk_swept(struct kjvm_collector *gc, const struct kjvm_space *space,
		      int (*visit)(void *data, u32 start, u32 end), void *data)
{
	u32 start = space->bottom, work = 0;

	for (u32 at = start, next; at < space->top; at = next) {
		int err = kjvm_gc_work(gc, &work, 1);

		next = at + kjvm_size_at(&gc->heap->objects, at);
		if (!err && kjvm_is_garbage(gc, at)) {
			err = start < at ? visit(data, start, at) : 0;
			start = next;
		}
		if (err)
			return err;
	}
	return visit(data, start, space->top);
}

int kjvm_heap_walk(struct kjvm_heap *heap, int (*visit)(void *data, u32 start, u32 end),
		   void *data)
{
	struct kjvm_collector *gc = heap->collector;

	kjvm_buffers_retire(gc);
	kjvm_for_each_space(space, gc) {
		int err = may_hold_garbage(gc, space) ? walk_swept(gc, space, visit, data) :
							visit(data, space->bottom, space->top);

		if (err)
			return err;
	}
	return 0;
}

int kjvm_heap_collect_paused(struct kjvm_heap *heap, enum kjvm_gc_cause cause)
{
	int done = kjvm_collect(heap->collector, cause, KJVM_GC_FULL);

	return min(done, 0);
}

int kjvm_heap_abort_cycle(struct kjvm_heap *heap)
{
	const struct kjvm_collector *gc = heap->collector;

	if (!gc->ops->is_in_cycle || !gc->ops->is_in_cycle(gc))
		return 0;
	return kjvm_heap_collect_paused(heap, KJVM_CAUSE_HEAP_INSPECTION);
}

void kjvm_heap_summarize(struct kjvm_heap *heap, void (*take)(void *data, const char *text),
			 void *data)
{
	struct kjvm_collector *gc = heap->collector;

	gc->log->divert = take;
	gc->log->divert_data = data;
	kjvm_gc_log_heap(gc);
	gc->log->divert = NULL;
}
