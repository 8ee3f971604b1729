/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The GC overhead limit, which throws OutOfMemoryError rather than collect endlessly for little
 * gain.
 */
#ifndef KJVM_GC_COLLECTORS_GENERATIONAL_OVERHEAD_H
#define KJVM_GC_COLLECTORS_GENERATIONAL_OVERHEAD_H

#include "gc/heap.h"

/**
 * struct kjvm_overhead - all but @refused change only during a pause
 * @futile: how many full collections in a row were over both limits
 * @refused: the thread whose allocation the limit has made fail, until that thread asks for the
 *	reason
 */
struct kjvm_overhead {
	u32 futile;
	struct kjvm_mutator *refused;
};

/* These three are for the owner of a pause. */

/* Counts the collection that began at @start_ns and has just ended, if it was futile. */
void kjvm_overhead_note(struct kjvm_collector *gc, bool full, u64 start_ns);

/* Whether one more futile collection would reach the limit. That one clears all soft references. */
bool kjvm_overhead_is_near(const struct kjvm_collector *gc);

/*
 * Whether the limit is reached, so that the caller's allocation must fail. This resets the count.
 */
bool kjvm_overhead_refuses(struct kjvm_collector *gc);

/* Whether that is why this thread's last allocation failed. It says so only once. */
bool kjvm_hit_overhead_limit(struct kjvm_mutator *self);

#endif
