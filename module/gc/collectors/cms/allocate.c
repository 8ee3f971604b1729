// SPDX-License-Identifier: GPL-2.0
/*
 * Allocating and promoting into the old generation, so that a running cycle does not free the new
 * objects. A promotion buffer is the chunk that best fits its first object, so small chunks are
 * used up before large ones are split.
 */
#include "gc/collectors/cms/cms.h"
#include "gc/copy/promotion.h"

/*
 * The sweep frees every unmarked object that it meets, so a new object ahead of it must be marked.
 */
static bool is_ahead_of_sweep(const struct kjvm_cms *cms, u32 at)
{
	return at >= cms->sweep.at && at < cms->sweep.end;
}

bool kjvm_cms_is_garbage(const struct kjvm_collector *gc, u32 at)
{
	if (at >= kjvm_young_start(gc))
		return false;
	return kjvm_is_free_chunk(&gc->heap->objects, at) ||
	       (is_ahead_of_sweep(kjvm_cms_of(gc), at) && !kjvm_is_marked(gc->cycle_marks, at));
}

/*
 * During the marking a new object is left unmarked, so the marker cannot look at it before it has
 * its header. The remark finds it if it is reachable.
 */
u32 kjvm_cms_allocate(struct kjvm_collector *gc, u32 size)
{
	struct kjvm_cms *cms = kjvm_cms_of(gc);
	u32 at, taken = size;

	mutex_lock(&cms->lock);
	at = kjvm_take_chunk(gc, size, &taken);
	if (at) {
		kjvm_record_start(gc->starts, at, size);
		if (is_ahead_of_sweep(cms, at))
			kjvm_blacken(gc->cycle_marks, at, size, false);
		cms->pace.intake += size;
		kjvm_cms_consider_cycle(gc);
	}
	mutex_unlock(&cms->lock);
	return at;
}

/*
 * Marks promoted objects as alive. Any that die must wait for the next cycle, but the remark does
 * not have to trace them all.
 */
static void colour_copies(struct kjvm_collector *gc, struct kjvm_range copies)
{
	struct kjvm_cms *cms = kjvm_cms_of(gc);

	if (copies.start == copies.end)
		return;
	if (cms->state == KJVM_CMS_MARKING || is_ahead_of_sweep(cms, copies.start))
		kjvm_blacken(gc->cycle_marks, copies.start, copies.end - copies.start, true);
	kjvm_cms_note_changes(gc, copies);
}

/* Frees the rest of the area's buffer, and takes a new one unless @size is 0. */
static u32 exchange_buffer(struct kjvm_copy_area *area, struct kjvm_collector *gc, u32 size)
{
	u32 at = 0, taken = max(size, area->buffer_size);
	struct kjvm_cms *cms = kjvm_cms_of(gc);

	colour_copies(gc, (struct kjvm_range){ area->chunk.start, area->top });
	spin_lock(&cms->workers_lock);
	cms->pace.intake += area->top - area->chunk.start;
	if (area->top < area->chunk.end)
		kjvm_add_chunk(gc, area->top, area->top, area->chunk.end);
	if (size)
		at = kjvm_take_chunk(gc, size, &taken);
	spin_unlock(&cms->workers_lock);

	area->chunk = (struct kjvm_range){ at, at ? at + taken : 0 };
	area->scan = at;
	area->top = at;
	area->end = at;
	return at;
}

void kjvm_cms_area_close(struct kjvm_copy_area *area, struct kjvm_collector *gc)
{
	exchange_buffer(area, gc, 0);
}

/* The end is set so that the unused remainder of the buffer is always large enough for a chunk. */
static void set_top(struct kjvm_copy_area *area, u32 top)
{
	area->top = top;
	area->end = max(top, area->chunk.end - KJVM_MIN_OBJECT_SIZE);
}

u32 kjvm_cms_area_take(struct kjvm_copy_area *area, struct kjvm_worker *worker, u32 size)
{
	u32 at;

	/* A smaller or equal size has already found no room, so do not search the lists again. */
	if (area->refused && size >= area->refused)
		return 0;
	kjvm_defer_copies(worker, area->scan, area->top);
	at = exchange_buffer(area, worker->gc, size);
	if (at)
		set_top(area, at + size);
	else
		area->refused = size;
	return at;
}

void kjvm_cms_area_give_back(struct kjvm_copy_area *area, u32 at)
{
	set_top(area, at);
}
