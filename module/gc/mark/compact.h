/* SPDX-License-Identifier: GPL-2.0 */
/* Sliding the marked objects of all spaces together. The collector decides where they go. */
#ifndef KJVM_GC_MARK_COMPACT_H
#define KJVM_GC_MARK_COMPACT_H

#include "gc/heap/cards.h"
#include "gc/heap/collector.h"

/* Workers share a compaction in regions of about this size, each of whole objects. */
#define KJVM_REGION_SIZE KJVM_GRANULE

/*
 * Workers divide a compaction at object boundaries, but within a run of live objects the bitmap
 * does not show those. So a parallel marking records in @gc->starts each object that covers the
 * first byte of a region, even in the young spaces.
 */
static __always_inline void kjvm_note_region_start(struct kjvm_collector *gc, u32 at, u32 size)
{
	if (unlikely(((at - 1) ^ (at + size - 1)) >= KJVM_REGION_SIZE))
		kjvm_record_start(gc->starts, at, size);
}

/**
 * struct kjvm_compaction - one compaction
 * @gc: its collector
 * @objects: a copy of the heap's base and class table, which saves a load
 * @marks: the bitmap
 * @forwarding: the collector's forwarding table
 * @dense_end: no object below this moves
 * @in_order_end: the objects below this keep their order, and leave no gaps
 * @place: returns where @bytes of objects go that must stay together
 * @update: rewrites a root to where its object goes
 * @liveness: the same for a weak root
 */
struct kjvm_compaction {
	struct kjvm_collector *gc;
	struct kjvm_objects objects;
	const u64 *marks;
	u32 *forwarding;
	u32 dense_end, in_order_end;
	u32 (*place)(struct kjvm_compaction *compaction, u32 bytes);
	struct kjvm_visitor update;
	struct kjvm_liveness liveness;
};

/* The bytes that are marked in a space. */
u32 kjvm_marked_bytes(const struct kjvm_collector *gc, const struct kjvm_space *space);

/*
 * After a complete marking, the collector initialises a compaction and plans each space, in rising
 * order. No object may move up. kjvm_plan_whole() sends all objects of a space to @to and returns
 * where they will end. kjvm_plan_by_block() asks @place for each block, and returns 0 or -EINTR.
 * Once all spaces are planned, @update and @liveness can be used.
 */
void kjvm_compaction_init(struct kjvm_compaction *compaction, struct kjvm_collector *gc,
			  u32 (*place)(struct kjvm_compaction *compaction, u32 bytes));
u32 kjvm_plan_whole(struct kjvm_compaction *compaction, const struct kjvm_space *space, u32 to);
int kjvm_plan_by_block(struct kjvm_compaction *compaction, const struct kjvm_space *space);

/*
 * Moves the objects, and updates their references and the strong roots. @shared must be what it was
 * for the marking. Returns 0 or -EINTR.
 */
int kjvm_compaction_move(struct kjvm_compaction *compaction, bool shared);

#endif
