/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Remembered sets. To evacuate a region, a pause must find the references to it from old regions.
 * The write barrier dirties the card of each such reference. A pause scans the dirty cards. If the
 * target is young, the card stays dirty. If the target is old, the card is cleaned, and added to
 * the target's remembered set if that is tracked. Only an old region with a complete set is
 * evacuated.
 *
 * A set is a hash table of fixed size, in which an entry has a bit for each of 32 consecutive
 * cards. When there is no free entry for a card, the set lists that card's whole region instead,
 * which is called coarsening. So a set never needs more memory. It may list too much, but never too
 * little.
 */
#ifndef KJVM_GC_COLLECTORS_G1_REMSET_H
#define KJVM_GC_COLLECTORS_G1_REMSET_H

#include "gc/collectors/g1/regions.h"
#include "gc/heap/cards.h"

/* The tables of all sets: a u64 for each card, which makes a byte for each 64 bytes of heap. */
#define KJVM_TABLE_REMSETS	KJVM_TABLE_PRIVATE_0
#define KJVM_REMSETS_SHIFT	6

/* Any number of the collector's threads may add at once. */
void kjvm_remset_add(struct kjvm_regions *regions, u32 region, u32 slot);

/* Remembers that @slot, whose card may be clean, refers to @target. */
static __always_inline void kjvm_remember(struct kjvm_regions *regions, u8 *cards, u32 slot,
					  u32 target)
{
	u32 from = slot >> regions->shift, to = target >> regions->shift;

	if (from == to || !kjvm_region_is_old(regions, from))
		return;
	if (!kjvm_region_is_old(regions, to))
		kjvm_dirty_card(cards, slot);
	else if (regions->remsets[to].tracked)
		kjvm_remset_add(regions, to, slot);
}

/* The rest is for a pause. */
bool kjvm_remset_has(const struct kjvm_regions *regions, u32 region, u32 slot);

/* How many cards the set lists, including those of whole regions. */
u64 kjvm_remset_cards(const struct kjvm_regions *regions, u32 region);

/* Dirties the cards that the set lists, except in regions that are being evacuated. */
void kjvm_remset_dirty_cards(struct kjvm_regions *regions, u32 region);

/* Empties it, and stops tracking the region. */
void kjvm_remset_drop(struct kjvm_regions *regions, u32 region);

#endif
