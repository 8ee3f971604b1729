/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Copy areas: where a worker puts its copies. A worker that copies alone uses all the free room of
 * a space directly. When there are several, each claims promotion buffers from the space by
 * compare-and-exchange, and claims separate room for any object that is too large for those.
 */
#ifndef KJVM_GC_COPY_PROMOTION_H
#define KJVM_GC_COPY_PROMOTION_H

#include "gc/heap/collector.h"

struct kjvm_worker;

/* Kept back at the end of each buffer, so that whatever is left over can hold a filler. */
#define KJVM_AREA_RESERVE	KJVM_MIN_OBJECT_SIZE
#define KJVM_AREA_MAX_BUFFER	SZ_32K

/**
 * struct kjvm_copy_area - one worker's room in one space
 * @scan: the copies from here up are yet to be scanned
 * @top: where the next one goes
 * @end: the end of the room; in a buffer, room for a filler follows
 * @buffer_size: the size of a new buffer, or 0 if the area is all the free room of its space
 * @space: the space that the current buffer lies in
 * @chunk: for a space with free lists, the whole of the current buffer
 * @refused: for a space with free lists, the smallest size that found no room, or 0
 */
struct kjvm_copy_area {
	u32 scan, top, end;
	u32 buffer_size;
	struct kjvm_space *space;
	struct kjvm_range chunk;
	u32 refused;
};

/* Unless @buffered, the area is all the free room of @space, and no other worker may use that. */
void kjvm_area_open(struct kjvm_copy_area *area, struct kjvm_collector *gc,
		    struct kjvm_space *space, bool buffered);

/* Hands the copies over to the space, once all are scanned. */
void kjvm_area_close(struct kjvm_copy_area *area, struct kjvm_collector *gc);

/* Whether an object that does not fit the buffer gets separate room, instead of a new buffer. */
static inline bool kjvm_area_is_bypassed(const struct kjvm_copy_area *area, u32 size)
{
	/* This way, no more than a sixteenth of a buffer is left unused when it is replaced. */
	return size > area->buffer_size / 16;
}

/*
 * Whether the room just taken at @at is such separate room, which the area's scan will not cover.
 */
static __always_inline bool kjvm_is_outside_area(const struct kjvm_copy_area *area, u32 at)
{
	return at >= area->end || at < area->scan;
}

/* Finds room in @area->space for an object that does not fit the buffer. Returns 0 if it cannot. */
u32 kjvm_area_refill(struct kjvm_copy_area *area, struct kjvm_worker *worker, u32 size);

/*
 * Makes @buffer, which was claimed from @space, the area's buffer, and returns room for @size
 * bytes in it. The copies in the old buffer that have not been scanned go on the worker's stack.
 */
u32 kjvm_area_use_buffer(struct kjvm_copy_area *area, struct kjvm_worker *worker,
			 struct kjvm_space *space, struct kjvm_range buffer, u32 size);

/* Returns the room that was taken last, at @at in @space, because another worker made the copy. */
void kjvm_area_give_back(struct kjvm_copy_area *area, struct kjvm_collector *gc,
			 struct kjvm_space *space, u32 at, u32 size);

/* Leaves the copies in [@start, @end) to be scanned later, by any worker. */
void kjvm_defer_copies(struct kjvm_worker *worker, u32 start, u32 end);

#endif
