/* SPDX-License-Identifier: GPL-2.0 */
/*
 * A heap of equal regions. Each region is a space, and a generation is the set of all regions of
 * one kind. Region 0 holds no object, and the committed regions follow it without a gap.
 *
 * A humongous object has regions of its own. The top of its first region is where the object ends,
 * which may be past the end of that region. Its other regions are empty spaces.
 */
#ifndef KJVM_GC_COLLECTORS_G1_REGIONS_H
#define KJVM_GC_COLLECTORS_G1_REGIONS_H

#include <linux/log2.h>

#include "gc/heap/collector.h"

/* What the running evacuation does with a region. */
enum kjvm_fate {
	KJVM_FATE_NONE,
	KJVM_FATE_UNREACHED,	/* a humongous object that is freed unless something refers to it */
	KJVM_FATE_YOUNG,	/* these two are the collection set */
	KJVM_FATE_OLD,
};

/**
 * struct kjvm_remset - the state of one region's remembered set: gc/collectors/g1/remset.h
 * @cards: how many single cards the set lists
 * @whole_regions: how many regions it lists as a whole
 * @tracked: new references to the region are added to the set
 * @complete: the set also has the earlier references, because it was tracked from the start or has
 *	been rebuilt
 */
struct kjvm_remset {
	atomic_t cards, whole_regions;
	bool tracked, complete;
};

/**
 * struct kjvm_region_cursor - where room of one kind is taken
 * @regions: the table of regions
 * @kind: of the regions that it fills
 * @index: the one that it is filling; 0, which has no room, if none
 * @budget: how many more it may take
 * @lock: for workers, lets one at a time take a region
 */
struct kjvm_region_cursor {
	struct kjvm_regions *regions;
	enum kjvm_region_kind kind;
	u32 index;
	atomic_t budget;
	spinlock_t lock;
};

/**
 * struct kjvm_regions - the table of regions; each array has an entry for each
 * @gc: the collector
 * @shift: a region's size, as a power of two
 * @count: of regions, with region 0
 * @committed: the index of the first region that is not committed
 * @survivor_room: the bytes that may stay young in an evacuation
 * @fail_every: if not 0, the running one refuses room to one in this many objects
 * @kinds: enum kjvm_region_kind; outside a pause, only a free one changes, by cmpxchg()
 * @fates: enum kjvm_fate; %KJVM_FATE_NONE outside an evacuation
 * @spaces: the bounds of each region
 * @remsets: see above
 * @remset_entries: all sets' tables, which move with the heap
 * @remset_size: the entries that one set may use
 * @coarse: for each region, a bitmap of the regions that its remembered set lists as a whole
 * @eden: where the program allocates
 * @survivor: for copies that stay young
 * @old: where the promoted and the old copies go
 *
 * Unless it says otherwise, a member changes only during a pause.
 */
struct kjvm_regions {
	struct kjvm_collector *gc;
	u32 shift, count, committed;
	u32 survivor_room, fail_every;
	u8 *kinds, *fates;
	struct kjvm_space *spaces;
	struct kjvm_remset *remsets;
	u64 *remset_entries;
	u32 remset_size;
	unsigned long *coarse;
	struct kjvm_region_cursor eden, survivor, old;
};

#define kjvm_for_each_region(i, regions) for (u32 i = 1; i < READ_ONCE((regions)->committed); i++)

static inline u32 kjvm_region_size(const struct kjvm_regions *regions)
{
	return 1U << regions->shift;
}

/* The length of a table that the write barrier indexes, which may be with any masked offset. */
static inline u32 kjvm_regions_in_cage(const struct kjvm_regions *regions)
{
	return roundup_pow_of_two(regions->count);
}

/* How many regions it takes to hold @bytes. */
static inline u64 kjvm_regions_for(const struct kjvm_regions *regions, u64 bytes)
{
	return (bytes + kjvm_region_size(regions) - 1) >> regions->shift;
}

static __always_inline bool kjvm_region_is_young(const struct kjvm_regions *regions, u32 i)
{
	u8 kind = READ_ONCE(regions->kinds[i]);

	return kind == KJVM_REGION_EDEN || kind == KJVM_REGION_SURVIVOR;
}

/* Humongous ones are old too. */
static __always_inline bool kjvm_region_is_old(const struct kjvm_regions *regions, u32 i)
{
	return READ_ONCE(regions->kinds[i]) >= KJVM_REGION_OLD;
}

static __always_inline enum kjvm_fate kjvm_fate_of(const struct kjvm_regions *regions, u32 at)
{
	return READ_ONCE(regions->fates[at >> regions->shift]);
}

/* An evacuation has found a reference to @at. Returns whether that object has to move. */
static __always_inline bool kjvm_region_reach(struct kjvm_regions *regions, u32 at)
{
	enum kjvm_fate fate = kjvm_fate_of(regions, at);

	if (unlikely(fate == KJVM_FATE_UNREACHED))
		WRITE_ONCE(regions->fates[at >> regions->shift], KJVM_FATE_NONE);
	return fate >= KJVM_FATE_YOUNG;
}

/* Takes from @least to *@size bytes, or returns 0. Any context; it never waits. */
u32 kjvm_cursor_claim(struct kjvm_region_cursor *cursor, u32 least, u32 *size);

/*
 * The same for a worker. It takes a lock, because otherwise a worker could be refused while another
 * was just installing the last free region, and the evacuation would fail needlessly.
 */
u32 kjvm_cursor_claim_for_copies(struct kjvm_region_cursor *cursor, u32 least, u32 *size);

/* Takes the lowest run of free regions that holds @size bytes, or returns 0. Any context. */
u32 kjvm_claim_humongous(struct kjvm_regions *regions, u32 size);

/*
 * Whether a humongous array of primitives starts in region @i, and a young collection may
 * free it. It refers to nothing, so no other region's set has to change. For a pause.
 */
bool kjvm_may_die_young(const struct kjvm_regions *regions, u32 i);

/* The part of region @i that objects cover. For a pause. */
struct kjvm_range kjvm_region_contents(const struct kjvm_regions *regions, u32 i);

#endif
