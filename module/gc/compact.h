/* SPDX-License-Identifier: GPL-2.0 */
/* Sliding the marked objects of all spaces together, into the old generation first. */
#ifndef KJVM_GC_COMPACT_H
#define KJVM_GC_COMPACT_H

#include "gc/collector.h"

/**
 * struct kjvm_compaction - one compaction
 * @gc: its collector
 * @objects: a copy of the heap's
 * @marks: the bitmap
 * @forwarding: the collector's
 * @dense_end: no object below this moves
 * @tops: where each space will end
 * @update: rewrites a root to where its object goes
 * @liveness: the same for a weak root
 */
struct kjvm_compaction {
	struct kjvm_collector *gc;
	struct kjvm_objects objects;
	const u64 *marks;
	u32 *forwarding;
	u32 dense_end;
	u32 tops[KJVM_NR_SPACES];
	struct kjvm_visitor update;
	struct kjvm_liveness liveness;
};

/* The bytes that are marked in a space. */
u32 kjvm_marked_bytes(const struct kjvm_collector *gc, const struct kjvm_space *space);

/* The steps, in order, after a complete marking. Each returns 0 or -EINTR. */

/* Decides where each object goes. From then on @update and @liveness work. */
int kjvm_compaction_plan(struct kjvm_compaction *compaction, struct kjvm_collector *gc);

/* Moves the objects, and updates the references in them. */
int kjvm_compaction_move(struct kjvm_compaction *compaction);

/* Resets the spaces, the bitmap and the cards, once the roots are updated. */
int kjvm_compaction_finish(struct kjvm_compaction *compaction);

#endif
