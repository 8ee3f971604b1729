/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The mark bitmap and the mark stack. In the usual terms, an object is white until it is reached,
 * grey once it has been reached, and black once its references have been scanned.
 *
 * The bitmap has a bit for each 8 bytes of heap, and is all clear between collections. A grey
 * object has only its first bit set, and a black one has all of its bits set. Every object covers
 * at least two bits, so the bitmap alone tells which objects are grey. The stack is only a fast way
 * to find them, and nothing is lost when it overflows.
 */
#ifndef KJVM_GC_HEAP_GREY_H
#define KJVM_GC_HEAP_GREY_H

#include <linux/atomic.h>
#include <linux/bitops.h>
#include <linux/limits.h>
#include <linux/minmax.h>

#include "gc/heap/memory.h"
#include "object/object.h"

struct kjvm_collector;

/* The bytes that one word of the bitmap describes. */
#define KJVM_BLOCK_SHIFT	9
#define KJVM_BLOCK_SIZE		(1U << KJVM_BLOCK_SHIFT)

struct kjvm_grey {
	u32 at;
	/* This is 0 for an entry that stands for one whole object, which is grey in the bitmap. */
	union {
		u32 index;	/* marking an array: the first element that is yet to be scanned */
		u32 end;	/* copying: the end of a run of copies or slots */
	};
};

/**
 * struct kjvm_grey_set - the objects that one worker has yet to scan
 * @marks: the bitmap, which all workers share
 * @stack: grey objects, and arrays that are partly scanned
 * @depth: entries in use
 * @capacity: entries in all
 * @overflow: a range that covers every object that found the stack full. Its end is 0 if there was
 *	none.
 * @sweep: what is left to search of an earlier @overflow
 * @overflows: how many objects ever found it full
 */
struct kjvm_grey_set {
	u64 *marks;
	struct kjvm_grey *stack;
	u32 depth, capacity;
	struct kjvm_range overflow, sweep;
	u64 overflows;
};

static __always_inline u64 kjvm_mark_bit(u32 at)
{
	return BIT_ULL(at % KJVM_BLOCK_SIZE / KJVM_OBJECT_ALIGNMENT);
}

static __always_inline bool kjvm_is_marked(const u64 *marks, u32 at)
{
	return marks[at >> KJVM_BLOCK_SHIFT] & kjvm_mark_bit(at);
}

/* The first marked offset from @at on, or @end if there is none below that. */
static __always_inline u32 kjvm_next_marked(const u64 *marks, u32 at, u32 end)
{
	u32 block = at >> KJVM_BLOCK_SHIFT;
	u64 bits;

	if (at >= end)
		return end;
	for (bits = marks[block] & -kjvm_mark_bit(at); !bits; bits = marks[block]) {
		if (++block << KJVM_BLOCK_SHIFT >= end)
			return end;
	}
	return min_t(u32, end, (block << KJVM_BLOCK_SHIFT) + __ffs64(bits) * KJVM_OBJECT_ALIGNMENT);
}

/* The end of the run of black objects that starts at @at, or @end if it goes on to there. */
static inline u32 kjvm_next_unmarked(const u64 *marks, u32 at, u32 end)
{
	u32 block = at >> KJVM_BLOCK_SHIFT;
	u64 bits;

	for (bits = ~marks[block] & -kjvm_mark_bit(at); !bits; bits = ~marks[block]) {
		if (++block << KJVM_BLOCK_SHIFT >= end)
			return end;
	}
	return min_t(u32, end, (block << KJVM_BLOCK_SHIFT) + __ffs64(bits) * KJVM_OBJECT_ALIGNMENT);
}

/* In all that follows, @shared says that other workers may be writing to the bitmap. */
static __always_inline void kjvm_set_marks(u64 *word, u64 bits, bool shared)
{
	if (shared)
		atomic64_or(bits, (atomic64_t *)word);
	else
		*word |= bits;
}

static __always_inline void kjvm_blacken(u64 *marks, u32 at, u32 size, bool shared)
{
	u32 last = at + size - KJVM_OBJECT_ALIGNMENT, block = at >> KJVM_BLOCK_SHIFT;
	u64 bits = -kjvm_mark_bit(at);

	/* No other worker writes to a word that lies wholly within this object. */
	for (; unlikely(block < last >> KJVM_BLOCK_SHIFT); bits = U64_MAX)
		kjvm_set_marks(&marks[block++], bits, shared && bits != U64_MAX);
	kjvm_set_marks(&marks[block], bits & (kjvm_mark_bit(last) * 2 - 1), shared);
}

/* Returns false if the stack is full. */
static __always_inline bool kjvm_grey_push(struct kjvm_grey_set *set, u32 at, u32 end)
{
	if (unlikely(set->depth == set->capacity))
		return false;
	set->stack[set->depth++] = (struct kjvm_grey){ .at = at, .end = end };
	return true;
}

void kjvm_grey_overflow(struct kjvm_grey_set *set, u32 at);

/*
 * Makes an object grey, unless it is already marked. If several workers try at once, the
 * compare-and-exchange lets exactly one of them push it.
 */
static __always_inline void kjvm_shade(struct kjvm_grey_set *set, u32 at, bool shared)
{
	u64 *word = &set->marks[at >> KJVM_BLOCK_SHIFT], bit = kjvm_mark_bit(at);
	u64 bits = READ_ONCE(*word);

	do {
		if (bits & bit)
			return;
	} while (shared && !try_cmpxchg(word, &bits, bits | bit));
	if (!shared)
		*word = bits | bit;
	if (!kjvm_grey_push(set, at, 0))
		kjvm_grey_overflow(set, at);
}

/* Allocates a stack that is sized for 1/@share of the heap's marking. Returns 0 or -ENOMEM. */
int kjvm_grey_init(struct kjvm_collector *gc, struct kjvm_grey_set *set, u32 share);
void kjvm_grey_destroy(struct kjvm_grey_set *set);

/* Makes @set responsible for the objects that overflowed from @other. */
void kjvm_grey_adopt_overflow(struct kjvm_grey_set *set, struct kjvm_grey_set *other);

/*
 * Searches the bitmap for the objects that overflowed, and pushes them on the leader's stack. That
 * stack must be empty, and no worker may be scanning. It stays empty if no grey object is left.
 * Returns 0 or -EINTR.
 */
int kjvm_grey_refill(struct kjvm_collector *gc);

/* Does one batch of that search, for any set. Returns whether there is more to do. */
bool kjvm_grey_refill_step(struct kjvm_collector *gc, struct kjvm_grey_set *set);

/* Clears the bitmap for the blocks that hold any of [@start, @end). Returns 0 or -EINTR. */
int kjvm_clear_marks(struct kjvm_collector *gc, u32 start, u32 end);

#endif
