// SPDX-License-Identifier: GPL-2.0
/*
 * How objects enter the old generation, and in which colour. A promotion buffer is the
 * chunk that best fits the first object, so small holes fill before large ones are cut.
 */
#include "gc/collectors/cms/cms.h"
#include "gc/copy/promotion.h"

/* The sweep frees whatever it finds white. */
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

/* While a cycle marks, the object is white, so nobody looks at it before it has a header. */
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

/* Black copies are floating garbage if they die, but the remark need not trace them. */
static void colour_copies(struct kjvm_collector *gc, struct kjvm_range copies)
{
	if (copies.start == copies.end)
		return;
	if (kjvm_cms_of(gc)->state == KJVM_CMS_MARKING || is_ahead_of_sweep(kjvm_cms_of(gc), copies.start))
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

/* Whatever copies leave of the buffer must be nothing, or enough for a chunk. */
static void set_top(struct kjvm_copy_area *area, u32 top)
{
	area->top = top;
	area->end = max(top, area->chunk.end - KJVM_MIN_OBJECT_SIZE);
}

u32 kjvm_cms_area_take(struct kjvm_copy_area *area, struct kjvm_worker *worker, u32 size)
{
	u32 at;

	/* Searching the lists again for each such object would mostly be in vain. */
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
