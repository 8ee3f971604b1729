/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Remembered sets. A slot of an old region that refers to another region lies on a
 * dirty card, unless that region is old too and its set either has the card or is not
 * complete. A pause cleans the dirty cards that it can, and adds them to the sets.
 *
 * A set is a table of fixed size, of which an entry has a bit for each of 32 cards in a
 * row. When a card finds no entry, the set names that card's whole region instead. So
 * a set needs no new memory, and may name too much but never too little.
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

/* @slot, on a card that may be clean, refers to @target. */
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

/* How many cards it names, with those of whole regions. */
u64 kjvm_remset_cards(const struct kjvm_regions *regions, u32 region);

/* Dirties the cards that it names, in the old regions that are not being evacuated. */
void kjvm_remset_dirty_cards(struct kjvm_regions *regions, u32 region);

/* Empties it, and stops tracking the region. */
void kjvm_remset_drop(struct kjvm_regions *regions, u32 region);

#endif
