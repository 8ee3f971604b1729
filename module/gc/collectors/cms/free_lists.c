// SPDX-License-Identifier: GPL-2.0
/* Best fit from segregated lists. They are doubly linked, so that the sweep can join neighbours. */
#include "gc/collectors/cms/free_lists.h"

#include <linux/log2.h>
#include <linux/string.h>

#include "gc/collectors/cms/cms.h"
#include "gc/heap/fill.h"

#define EXACT_SHIFT	10
#define NR_EXACT_LISTS	(BIT(EXACT_SHIFT) / KJVM_OBJECT_ALIGNMENT)
#define STEP_BITS	2
/* How far a list of mixed sizes is searched. */
#define MAX_TRIES	64

static u32 list_for(u32 size)
{
	u32 order;

	if (size < BIT(EXACT_SHIFT))
		return size / KJVM_OBJECT_ALIGNMENT;
	order = ilog2(size);
	return NR_EXACT_LISTS + ((order - EXACT_SHIFT) << STEP_BITS) +
	       (size >> (order - STEP_BITS)) % BIT(STEP_BITS);
}

static struct kjvm_object *chunk_at(const struct kjvm_collector *gc, u32 at)
{
	return kjvm_object_at(&gc->heap->objects, at);
}

static u32 size_of(const struct kjvm_object *chunk)
{
	return KJVM_ELEMENTS_OFFSET + chunk->length * sizeof(s32);
}

static u32 next_of(const struct kjvm_object *chunk)
{
	return lower_32_bits(chunk->mark & ~KJVM_MARK_LOCK_MASK);
}

static u32 previous_of(const struct kjvm_object *chunk)
{
	return upper_32_bits(chunk->mark);
}

static void set_links(struct kjvm_object *chunk, u32 previous, u32 next)
{
	chunk->mark = (u64)previous << 32 | next | KJVM_MARK_MARKED;
}

static void count_holes(struct kjvm_collector *gc, s64 change)
{
	struct kjvm_space *old = &gc->spaces[KJVM_OLD];

	WRITE_ONCE(old->holes, old->holes + change);
}

void kjvm_add_chunk(struct kjvm_collector *gc, u32 start, u32 known, u32 end)
{
	struct kjvm_cms *cms = kjvm_cms_of(gc);
	struct kjvm_free_lists *lists = &cms->lists;
	struct kjvm_space *old = &gc->spaces[KJVM_OLD];
	u32 list = list_for(end - start), next = lists->heads[list];

	if (end == old->top) {
		/*
		 * The top is lowered. A sweep must stop there, as it would find no headers above.
		 */
		cms->sweep.end = min(cms->sweep.end, start);
		WRITE_ONCE(old->top, start);
		return;
	}
	for (u32 card = kjvm_card_above(known); card < kjvm_card_above(end); card++)
		gc->starts[card] = start;
	kjvm_make_filler(gc, start, end);
	set_links(chunk_at(gc, start), 0, next);
	if (next)
		set_links(chunk_at(gc, next), start, next_of(chunk_at(gc, next)));
	lists->heads[list] = start;
	lists->filled[list / 64] |= BIT_ULL(list % 64);
	count_holes(gc, end - start);
}

void kjvm_remove_chunk(struct kjvm_collector *gc, u32 at)
{
	struct kjvm_free_lists *lists = &kjvm_cms_of(gc)->lists;
	struct kjvm_object *chunk = chunk_at(gc, at);
	u32 previous = previous_of(chunk), next = next_of(chunk), list = list_for(size_of(chunk));

	if (next)
		set_links(chunk_at(gc, next), previous, next_of(chunk_at(gc, next)));
	if (previous)
		set_links(chunk_at(gc, previous), previous_of(chunk_at(gc, previous)), next);
	else
		lists->heads[list] = next;
	if (!lists->heads[list])
		lists->filled[list / 64] &= ~BIT_ULL(list % 64);
	chunk->mark = KJVM_MARK_UNLOCKED;
	count_holes(gc, -(s64)size_of(chunk));
}

void kjvm_drop_chunks(struct kjvm_collector *gc)
{
	struct kjvm_cms *cms = kjvm_cms_of(gc);

	memset(&cms->lists, 0, sizeof(cms->lists));
	WRITE_ONCE(gc->spaces[KJVM_OLD].holes, 0);
}

/* The first list from @list on that has a chunk, or KJVM_NR_FREE_LISTS. */
static u32 next_filled(const struct kjvm_free_lists *lists, u32 list)
{
	for (; list < KJVM_NR_FREE_LISTS; list = round_down(list, 64) + 64) {
		u64 bits = lists->filled[list / 64] >> list % 64;

		if (bits)
			return list + __ffs64(bits);
	}
	return KJVM_NR_FREE_LISTS;
}

static bool fits(u32 room, u32 size)
{
	return room == size || (room > size && room - size >= KJVM_MIN_OBJECT_SIZE);
}

static u32 find_chunk(struct kjvm_collector *gc, u32 size)
{
	const struct kjvm_free_lists *lists = &kjvm_cms_of(gc)->lists;

	for (u32 list = list_for(size); (list = next_filled(lists, list)) < KJVM_NR_FREE_LISTS;
	     list++) {
		u32 at = lists->heads[list], tries = list < NR_EXACT_LISTS ? 1 : MAX_TRIES;

		if (list < NR_EXACT_LISTS && !fits(list * KJVM_OBJECT_ALIGNMENT, size))
			continue;
		for (; at && tries--; at = next_of(chunk_at(gc, at))) {
			if (fits(size_of(chunk_at(gc, at)), size))
				return at;
		}
	}
	return 0;
}

static u32 take_from_top(struct kjvm_space *old, u32 least, u32 *size)
{
	*size = min(*size, old->end - old->top);
	if (!fits(*size, least))
		*size = least;
	return kjvm_space_claim(old, *size);
}

/* Room is cut from the end of a chunk, so that the remainder's entries in @starts stay valid. */
u32 kjvm_take_chunk(struct kjvm_collector *gc, u32 least, u32 *size)
{
	u32 at = find_chunk(gc, least), room;

	if (!at)
		return take_from_top(&gc->spaces[KJVM_OLD], least, size);
	room = size_of(chunk_at(gc, at));
	kjvm_remove_chunk(gc, at);
	if (!fits(*size, least))
		*size = least;
	if (room <= *size || !fits(room, *size)) {
		*size = room;
		return at;
	}
	room -= *size;
	kjvm_add_chunk(gc, at, at + room, at + room);
	return at + room;
}
