// SPDX-License-Identifier: GPL-2.0
/*
 * The sets' hash tables. A row is 32 consecutive cards. An entry has the row's number in its high
 * half, and a bit for each card in its low half.
 */
#include "gc/collectors/g1/remset.h"

#include <linux/bitmap.h>
#include <linux/hash.h>
#include <linux/string.h>

#define ROW_CARDS	32
#define ROW_SIZE	(ROW_CARDS * KJVM_CARD_SIZE)
#define MAX_PROBES	16

/* There is room for an entry for each card of the region. */
static u64 *table_of(const struct kjvm_regions *regions, u32 region)
{
	return regions->remset_entries + ((size_t)region << (regions->shift - KJVM_CARD_SHIFT));
}

static unsigned long *coarse_of(const struct kjvm_regions *regions, u32 region)
{
	return regions->coarse + (size_t)region * BITS_TO_LONGS(regions->count);
}

static u64 card_bit(u32 slot)
{
	return BIT_ULL(slot / KJVM_CARD_SIZE % ROW_CARDS);
}

/* Returns the entry of @slot's row, or else a free entry for it, or NULL if there is neither. */
static u64 *find_entry(const struct kjvm_regions *regions, u32 region, u32 slot)
{
	u32 row = slot / ROW_SIZE, size = regions->remset_size;
	u32 i = (u64)hash_32(row, 32) * size >> 32;
	u64 *table = table_of(regions, region);

	for (u32 probes = min_t(u32, size, MAX_PROBES); probes; probes--) {
		u64 entry = READ_ONCE(table[i]);

		if (!entry || upper_32_bits(entry) == row)
			return &table[i];
		i = i + 1 < size ? i + 1 : 0;
	}
	return NULL;
}

void kjvm_remset_add(struct kjvm_regions *regions, u32 region, u32 slot)
{
	struct kjvm_remset *set = &regions->remsets[region];
	unsigned long *coarse = coarse_of(regions, region);
	u64 row = slot / ROW_SIZE, *place;

	if (test_bit(slot >> regions->shift, coarse))
		return;
	while ((place = find_entry(regions, region, slot))) {
		u64 entry = READ_ONCE(*place);

		/*
		 * Another thread may have just taken this free entry for a different row. Search
		 * again.
		 */
		if (entry && upper_32_bits(entry) != row)
			continue;
		if (entry & card_bit(slot))
			return;
		if (try_cmpxchg(place, &entry, entry | row << 32 | card_bit(slot))) {
			atomic_inc(&set->cards);
			return;
		}
	}
	if (!test_and_set_bit(slot >> regions->shift, coarse))
		atomic_inc(&set->whole_regions);
}

bool kjvm_remset_has(const struct kjvm_regions *regions, u32 region, u32 slot)
{
	const u64 *entry = find_entry(regions, region, slot);

	return (entry && *entry & card_bit(slot)) ||
	       test_bit(slot >> regions->shift, coarse_of(regions, region));
}

u64 kjvm_remset_cards(const struct kjvm_regions *regions, u32 region)
{
	const struct kjvm_remset *set = &regions->remsets[region];

	return atomic_read(&set->cards) +
	       ((u64)atomic_read(&set->whole_regions) << (regions->shift - KJVM_CARD_SHIFT));
}

/* A region that a set lists may since have been freed and reused, so check what it is now. */
static bool is_scanned(const struct kjvm_regions *regions, u32 i)
{
	return kjvm_region_is_old(regions, i) && regions->fates[i] < KJVM_FATE_YOUNG;
}

void kjvm_remset_dirty_cards(struct kjvm_regions *regions, u32 region)
{
	const struct kjvm_remset *set = &regions->remsets[region];
	const u64 *table = table_of(regions, region);
	u32 region_cards = kjvm_region_size(regions) / KJVM_CARD_SIZE;
	u8 *cards = regions->gc->heap->cards;

	for (u32 i = 0; atomic_read(&set->cards) && i < regions->remset_size; i++) {
		u32 first = upper_32_bits(table[i]) * ROW_CARDS, bits = lower_32_bits(table[i]);

		if (!is_scanned(regions, first / region_cards))
			continue;
		for (; bits; bits &= bits - 1)
			cards[first + __ffs(bits)] = KJVM_CARD_DIRTY;
	}
	if (!atomic_read(&set->whole_regions))
		return;
	kjvm_for_each_region(i, regions) {
		if (test_bit(i, coarse_of(regions, region)) && is_scanned(regions, i))
			memset(cards + i * region_cards, KJVM_CARD_DIRTY, region_cards);
	}
}

void kjvm_remset_drop(struct kjvm_regions *regions, u32 region)
{
	struct kjvm_remset *set = &regions->remsets[region];

	if (atomic_read(&set->cards))
		memset(table_of(regions, region), 0, regions->remset_size * sizeof(u64));
	if (atomic_read(&set->whole_regions))
		bitmap_zero(coarse_of(regions, region), regions->count);
	*set = (struct kjvm_remset){};
}
