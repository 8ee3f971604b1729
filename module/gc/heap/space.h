/* SPDX-License-Identifier: GPL-2.0 */
/* A space: a range of the heap that is filled from its bottom up, and can be walked. */
#ifndef KJVM_GC_SPACE_H
#define KJVM_GC_SPACE_H

#include <linux/atomic.h>
#include <linux/minmax.h>
#include <linux/types.h>

/**
 * struct kjvm_space - heap offsets, in rising order
 * @start: where it is laid out
 * @bottom: its first object. That is above @start under -XX:GCALotInterval, or if the space has
 *	grown downward.
 * @top: the end of its last object; outside a pause it rises by compare-and-exchange
 * @end: the end of what is committed
 * @limit: the end of what it may grow to
 * @holes: the bytes below @top that are on free lists
 *
 * All but @top and @holes change only during a pause.
 */
struct kjvm_space {
	u32 start, bottom, top, end, limit, holes;
};

/*
 * The tools read this without stopping anything, so a pause may be changing the space. A mix of old
 * and new members then gives a wrong figure, but never a negative one.
 */
static inline u32 kjvm_space_used(const struct kjvm_space *space)
{
	u32 top = READ_ONCE(space->top), unused = READ_ONCE(space->bottom);

	unused += READ_ONCE(space->holes);
	return top > unused ? top - unused : 0;
}

static inline u32 kjvm_space_free(const struct kjvm_space *space)
{
	return space->end - READ_ONCE(space->top) + READ_ONCE(space->holes);
}

static inline u32 kjvm_space_capacity(const struct kjvm_space *space)
{
	return space->end - space->start;
}

static inline u32 kjvm_space_max(const struct kjvm_space *space)
{
	return space->limit - space->start;
}

static inline bool kjvm_space_contains(const struct kjvm_space *space, u32 at)
{
	return at >= space->start && at < space->limit;
}

static inline void kjvm_space_reset(struct kjvm_space *space, u32 bottom, u32 top)
{
	WRITE_ONCE(space->bottom, bottom);
	WRITE_ONCE(space->top, top);
}

/* Takes *@size bytes, or else what is left if that is @least or more. Returns 0 if it cannot. */
static inline u32 kjvm_space_claim_up_to(struct kjvm_space *space, u32 least, u32 *size)
{
	u32 top = READ_ONCE(space->top), wanted = *size;

	do {
		if (space->end - top < least)
			return 0;
		*size = min(wanted, space->end - top);
	} while (!try_cmpxchg(&space->top, &top, top + *size));
	return top;
}

static inline u32 kjvm_space_claim(struct kjvm_space *space, u32 size)
{
	return kjvm_space_claim_up_to(space, size, &size);
}

#endif
