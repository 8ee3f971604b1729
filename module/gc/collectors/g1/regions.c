// SPDX-License-Identifier: GPL-2.0
/*
 * Taking free regions. No lock is needed: a region belongs to the thread whose compare-and-exchange
 * changes its kind from free. Young regions are taken from the top of the heap and the others from
 * its bottom, which keeps long runs free for humongous objects.
 */
#include "gc/collectors/g1/regions.h"

#include "gc/heap/cards.h"

static bool take(struct kjvm_regions *regions, u32 i, enum kjvm_region_kind kind)
{
	return READ_ONCE(regions->kinds[i]) == KJVM_REGION_FREE &&
	       cmpxchg(&regions->kinds[i], KJVM_REGION_FREE, kind) == KJVM_REGION_FREE;
}

static void give_back(struct kjvm_regions *regions, u32 first, u32 end)
{
	while (first < end)
		WRITE_ONCE(regions->kinds[first++], KJVM_REGION_FREE);
}

/* Returns 0 if none is free. */
static u32 take_any(struct kjvm_regions *regions, enum kjvm_region_kind kind)
{
	kjvm_for_each_region(n, regions) {
		u32 i = kind == KJVM_REGION_OLD ? n : regions->committed - n;

		if (take(regions, i, kind))
			return i;
	}
	return 0;
}

/*
 * Moves the cursor on from the region @full, and returns false if it has to stay there. Several
 * threads may try at once. One installs its new region, and the others give theirs back and use
 * that.
 */
static bool advance(struct kjvm_region_cursor *cursor, u32 full)
{
	u32 next = 0;

	if (atomic_dec_return(&cursor->budget) >= 0)
		next = take_any(cursor->regions, cursor->kind);
	if (next && cmpxchg(&cursor->index, full, next) == full)
		return true;
	if (next)
		give_back(cursor->regions, next, next + 1);
	atomic_inc(&cursor->budget);
	return READ_ONCE(cursor->index) != full;
}

u32 kjvm_cursor_claim(struct kjvm_region_cursor *cursor, u32 least, u32 *size)
{
	u32 wanted = *size, index, at;

	do {
		index = READ_ONCE(cursor->index);
		*size = wanted;
		at = kjvm_space_claim_up_to(&cursor->regions->spaces[index], least, size);
	} while (!at && advance(cursor, index));
	return at;
}

u32 kjvm_cursor_claim_for_copies(struct kjvm_region_cursor *cursor, u32 least, u32 *size)
{
	u32 at;

	spin_lock(&cursor->lock);
	at = kjvm_cursor_claim(cursor, least, size);
	/*
	 * No region is freed during the copying, so do not search the table again for each object.
	 */
	if (!at)
		atomic_set(&cursor->budget, 0);
	spin_unlock(&cursor->lock);
	return at;
}

static bool take_run(struct kjvm_regions *regions, u32 first, u32 end)
{
	for (u32 i = first; i < end; i++) {
		if (!take(regions, i, i == first ? KJVM_REGION_HUMONGOUS :
						   KJVM_REGION_HUMONGOUS_TAIL)) {
			give_back(regions, first, i);
			return false;
		}
	}
	return true;
}

u32 kjvm_claim_humongous(struct kjvm_regions *regions, u32 size)
{
	u32 needed = kjvm_regions_for(regions, size), first = 1;

	kjvm_for_each_region(i, regions) {
		struct kjvm_space *space = &regions->spaces[first];

		if (READ_ONCE(regions->kinds[i]) == KJVM_REGION_FREE) {
			if (i + 1 - first < needed)
				continue;
			if (take_run(regions, first, i + 1)) {
				WRITE_ONCE(space->top, space->start + size);
				return space->start;
			}
		}
		first = i + 1;
	}
	return 0;
}

bool kjvm_may_die_young(const struct kjvm_regions *regions, u32 i)
{
	const struct kjvm_collector *gc = regions->gc;

	return regions->kinds[i] == KJVM_REGION_HUMONGOUS &&
	       gc->options->g1_eager_reclaim_humongous &&
	       kjvm_class_of(&gc->heap->objects, kjvm_ref_at(regions->spaces[i].start))->kind ==
	       KJVM_KIND_VALUE_ARRAY;
}

struct kjvm_range kjvm_region_contents(const struct kjvm_regions *regions, u32 i)
{
	const struct kjvm_space *space = &regions->spaces[i];
	u32 top = space->top;

	if (regions->kinds[i] == KJVM_REGION_HUMONGOUS_TAIL)
		top = regions->spaces[regions->gc->starts[space->start >> KJVM_CARD_SHIFT] >>
				      regions->shift].top;
	return (struct kjvm_range){ space->start, min(top, space->end) };
}
