// SPDX-License-Identifier: GPL-2.0
/*
 * Taking and retiring promotion buffers. Unused room is returned or filled, so a space can be
 * walked.
 */
#include "gc/copy/promotion.h"

#include "gc/heap/cards.h"
#include "gc/heap/fill.h"
#include "gc/objects.h"
#include "gc/workers/gang.h"

/* On average half of each worker's last buffer stays unused, which loses 1/64 of the space. */
#define BUFFERS_PER_WORKER	32
#define MIN_BUFFER_SIZE		SZ_1K

void kjvm_area_open(struct kjvm_copy_area *area, struct kjvm_collector *gc,
		    struct kjvm_space *space, bool buffered)
{
	u32 size = kjvm_space_capacity(space) / BUFFERS_PER_WORKER / gc->gang->size;

	*area = (struct kjvm_copy_area){ .space = space };
	if (buffered) {
		size = clamp_t(u32, size, MIN_BUFFER_SIZE, KJVM_AREA_MAX_BUFFER);
		area->buffer_size = round_down(size, KJVM_OBJECT_ALIGNMENT);
	} else {
		area->scan = space->top;
		area->top = space->top;
		area->end = space->end;
	}
}

/* Returns unused room to the space if it still lies at the top, and otherwise makes it a filler. */
static void release(struct kjvm_collector *gc, struct kjvm_space *space, u32 start, u32 end)
{
	if (cmpxchg(&space->top, end, start) == end)
		return;
	kjvm_make_filler(gc, start, end);
	if (start < gc->starts_end)
		kjvm_record_start(gc->starts, start, end - start);
}

void kjvm_area_close(struct kjvm_copy_area *area, struct kjvm_collector *gc)
{
	if (!area->buffer_size)
		WRITE_ONCE(area->space->top, area->top);
	else if (area->end)
		release(gc, area->space, area->top, area->end + KJVM_AREA_RESERVE);
}

void kjvm_defer_copies(struct kjvm_worker *worker, u32 start, u32 end)
{
	const struct kjvm_objects *objects = &worker->gc->heap->objects;
	struct kjvm_grey_set *grey = worker->grey;

	if (start == end || kjvm_grey_push(grey, start, end))
		return;
	/*
	 * The stack is full, so mark the copies grey. There is only one, or at most a buffer of
	 * them.
	 */
	for (u32 at = start; at < end; at += kjvm_size_at(objects, at))
		kjvm_shade(grey, at, true);
}

u32 kjvm_area_use_buffer(struct kjvm_copy_area *area, struct kjvm_worker *worker,
			 struct kjvm_space *space, struct kjvm_range buffer, u32 size)
{
	kjvm_defer_copies(worker, area->scan, area->top);
	/* A buffer that directly follows the last one takes over what was left of that. */
	if (buffer.start != area->end + KJVM_AREA_RESERVE || space != area->space) {
		kjvm_area_close(area, worker->gc);
		area->space = space;
		area->top = buffer.start;
	}
	area->scan = area->top;
	area->end = buffer.end - KJVM_AREA_RESERVE;
	area->top += size;
	return area->top - size;
}

u32 kjvm_area_refill(struct kjvm_copy_area *area, struct kjvm_worker *worker, u32 size)
{
	struct kjvm_space *space = area->space;
	u32 at, taken = area->buffer_size;

	if (kjvm_area_is_bypassed(area, size))
		return kjvm_space_claim(space, size);
	at = kjvm_space_claim_up_to(space, size + KJVM_AREA_RESERVE, &taken);
	if (!at)
		return 0;
	return kjvm_area_use_buffer(area, worker, space, (struct kjvm_range){ at, at + taken },
				    size);
}

void kjvm_area_give_back(struct kjvm_copy_area *area, struct kjvm_collector *gc,
			 struct kjvm_space *space, u32 at, u32 size)
{
	if (kjvm_is_outside_area(area, at))
		release(gc, space, at, at + size);
	else
		area->top = at;
}
