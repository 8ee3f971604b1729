/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The free chunks of the old generation, in lists by size. A free chunk looks like an int[], so the
 * space can still be walked, and @starts still leads from each card to a header. The chunk's mark
 * word holds its two links and has the state "marked", which no real object has outside a young
 * collection. The room above the space's top is on no list, and is used last.
 */
#ifndef KJVM_GC_COLLECTORS_CMS_FREE_LISTS_H
#define KJVM_GC_COLLECTORS_CMS_FREE_LISTS_H

#include "gc/objects.h"
#include "object/mark.h"

struct kjvm_collector;

/* One list for each size below 1 KiB, and four for each power of two above. */
#define KJVM_NR_FREE_LISTS 256

/**
 * struct kjvm_free_lists - the old generation's; the caller does the locking
 * @heads: the first chunk of each list, or 0
 * @filled: a bit for each list that has one
 */
struct kjvm_free_lists {
	u32 heads[KJVM_NR_FREE_LISTS];
	u64 filled[KJVM_NR_FREE_LISTS / 64];
};

/* Whether the object at @at, which must lie in the old generation, is a free chunk. */
static inline bool kjvm_is_free_chunk(const struct kjvm_objects *objects, u32 at)
{
	return (READ_ONCE(kjvm_object_at(objects, at)->mark) & KJVM_MARK_LOCK_MASK) ==
	       KJVM_MARK_MARKED;
}

/*
 * Takes the free chunk that best fits @least bytes, or returns 0 if none does. If the chunk is
 * larger, up to about *@size bytes of it are taken. The amount is stored in *@size. It is either
 * exactly @least, or so much more that the remainder could be a chunk.
 */
u32 kjvm_take_chunk(struct kjvm_collector *gc, u32 least, u32 *size);

/* Frees [@start, @end). For the cards below @known, @starts already leads to @start. */
void kjvm_add_chunk(struct kjvm_collector *gc, u32 start, u32 known, u32 end);

/* Takes a free chunk off its list. It is then a dead object. */
void kjvm_remove_chunk(struct kjvm_collector *gc, u32 at);

/* Empties all the lists, before a compaction. */
void kjvm_drop_chunks(struct kjvm_collector *gc);

#endif
