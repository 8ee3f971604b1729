// SPDX-License-Identifier: GPL-2.0
/* Taking and retiring promotion buffers. The spaces stay free of holes, so they can be walked. */
#include "gc/copy/promotion.h"

#include "gc/collectors/cms/hooks.h"
#include "gc/collectors/g1/regions.h"
#include "gc/heap/cards.h"
#include "gc/objects.h"

/* Kept back at the end of each buffer, so that any leftover can hold a filler. */
#define RESERVE			KJVM_MIN_OBJECT_SIZE

/* Half of each worker's last buffer stays unused: this loses 1/64 of a survivor space. */
#define BUFFERS_PER_WORKER	32
#define MIN_BUFFER_SIZE		SZ_1K
#define MAX_BUFFER_SIZE		SZ_32K

void kjvm_area_open(struct kjvm_copy_area *area, struct kjvm_collector *gc,
		    struct kjvm_space *space, bool shared)
{
	u32 size = kjvm_space_capacity(space) / BUFFERS_PER_WORKER / gc->gang.size;

	*area = (struct kjvm_copy_area){ .space = space };
	area->swept = gc->cms && space == &gc->spaces[KJVM_OLD];
	if (shared || area->swept || gc->tenuring.starving) {
		size = clamp_t(u32, size, MIN_BUFFER_SIZE, MAX_BUFFER_SIZE);
		area->buffer_size = round_down(size, KJVM_OBJECT_ALIGNMENT);
	} else {
		area->scan = space->top;
		area->top = space->top;
		area->end = space->end;
	}
}

void kjvm_area_open_regions(struct kjvm_copy_area *area, struct kjvm_region_cursor *cursor)
{
	*area = (struct kjvm_copy_area){
		.buffer_size = min_t(u32, kjvm_region_size(cursor->regions) / 8, MAX_BUFFER_SIZE),
		.cursor = cursor,
	};
}

static u32 claim(struct kjvm_copy_area *area, u32 least, u32 *size)
{
	return area->cursor ? kjvm_cursor_claim_for_copies(area->cursor, least, size) :
			      kjvm_space_claim_up_to(area->space, least, size);
}

/* Whether room at @at is in the same space as what lies just below it. */
static bool continues_space(const struct kjvm_copy_area *area, u32 at)
{
	return !area->cursor || !IS_ALIGNED(at, kjvm_region_size(area->cursor->regions));
}

/* The space takes the room back if nobody has claimed any since. */
static void release(struct kjvm_collector *gc, struct kjvm_space *space, u32 start, u32 end)
{
	if (gc->regions)
		space = &gc->regions->spaces[start >> gc->regions->shift];
	if (cmpxchg(&space->top, end, start) == end)
		return;
	kjvm_plug(gc, start, end);
	if (start < kjvm_young_start(gc))
		kjvm_record_start(gc->starts, start, end - start);
}

void kjvm_area_close(struct kjvm_copy_area *area, struct kjvm_collector *gc)
{
	if (area->swept)
		kjvm_cms_area_close(area, gc);
	else if (!area->buffer_size)
		WRITE_ONCE(area->space->top, area->top);
	else if (area->end)
		release(gc, area->space, area->top, area->end + RESERVE);
}

void kjvm_defer_copies(struct kjvm_worker *worker, u32 start, u32 end)
{
	const struct kjvm_objects *objects = &worker->gc->heap->objects;
	struct kjvm_grey_set *grey = worker->grey;

	if (start == end || kjvm_grey_push(grey, start, end))
		return;
	/* They are one object, or at most a buffer's worth. */
	for (u32 at = start; at < end; at += kjvm_size_at(objects, at))
		kjvm_shade(grey, at, true);
}

u32 kjvm_area_take_slowly(struct kjvm_copy_area *area, struct kjvm_worker *worker, u32 size)
{
	u32 at, taken = area->buffer_size;

	/* Under -XX:+PromotionFailureALot, the first buffer may be the last. */
	if (unlikely(worker->gc->tenuring.starving) && area->end)
		return 0;
	if (area->swept)
		return kjvm_cms_area_take(area, worker, size);
	if (kjvm_area_is_bypassed(area, size))
		return claim(area, size, &size);
	at = claim(area, size + RESERVE, &taken);
	if (!at)
		return 0;

	kjvm_defer_copies(worker, area->scan, area->top);
	/* A buffer that follows the last one takes over its leftover. */
	if (at != area->end + RESERVE || !continues_space(area, at)) {
		kjvm_area_close(area, worker->gc);
		area->top = at;
	}
	area->scan = area->top;
	area->end = at + taken - RESERVE;
	area->top += size;
	return area->top - size;
}

void kjvm_area_give_back(struct kjvm_copy_area *area, struct kjvm_collector *gc, u32 at, u32 size)
{
	if (area->swept)
		kjvm_cms_area_give_back(area, at);
	else if (kjvm_is_outside_area(area, at))
		release(gc, area->space, at, at + size);
	else
		area->top = at;
}
