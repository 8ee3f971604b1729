/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Where a worker puts its copies. One that works alone has all the room of a space.
 * Several take promotion buffers from it, and large objects' room, by compare-and-exchange.
 */
#ifndef KJVM_GC_COPY_PROMOTION_H
#define KJVM_GC_COPY_PROMOTION_H

#include "gc/heap/collector.h"

/**
 * struct kjvm_copy_area - one worker's room in one space
 * @scan: the copies from here up are yet to be scanned
 * @top: where the next one goes
 * @end: the end of the room; in a buffer, room for a filler follows
 * @buffer_size: of a new buffer; 0 if the area is all the room that there is
 * @space: where it is
 * @cursor: or, if not NULL, the regions that it is in
 * @swept: the space has free lists, and the buffers come from those
 * @chunk: then, all of the current buffer
 * @refused: then, the least size that found no room, or 0
 */
struct kjvm_copy_area {
	u32 scan, top, end;
	u32 buffer_size;
	struct kjvm_space *space;
	struct kjvm_region_cursor *cursor;
	bool swept;
	struct kjvm_range chunk;
	u32 refused;
};

void kjvm_area_open(struct kjvm_copy_area *area, struct kjvm_collector *gc,
		    struct kjvm_space *space, bool shared);
void kjvm_area_open_regions(struct kjvm_copy_area *area, struct kjvm_region_cursor *cursor);

/* Hands the copies over to the space, once all are scanned. */
void kjvm_area_close(struct kjvm_copy_area *area, struct kjvm_collector *gc);

/* Whether an object for which the area has no room gets room of its own, and no new buffer. */
static inline bool kjvm_area_is_bypassed(const struct kjvm_copy_area *area, u32 size)
{
	/* So at most this share of a buffer is lost. */
	return size > area->buffer_size / 16;
}

/* Whether room that was just taken is such an object's. */
static __always_inline bool kjvm_is_outside_area(const struct kjvm_copy_area *area, u32 at)
{
	return at >= area->end || at < area->scan;
}

u32 kjvm_area_take_slowly(struct kjvm_copy_area *area, struct kjvm_worker *worker, u32 size);

/* Returns 0 if there is no room. A full buffer's unscanned copies go on the worker's stack. */
static __always_inline u32 kjvm_area_take(struct kjvm_copy_area *area, struct kjvm_worker *worker,
					  u32 size)
{
	if (unlikely(area->end - area->top < size))
		return area->buffer_size ? kjvm_area_take_slowly(area, worker, size) : 0;
	area->top += size;
	return area->top - size;
}

/* Undoes the last kjvm_area_take(). */
void kjvm_area_give_back(struct kjvm_copy_area *area, struct kjvm_collector *gc, u32 at, u32 size);

/* Leaves the copies in [@start, @end) to be scanned later, by any worker. */
void kjvm_defer_copies(struct kjvm_worker *worker, u32 start, u32 end);

#endif
