/* SPDX-License-Identifier: GPL-2.0 */
/* The GC overhead limit: an OutOfMemoryError in place of endless collections that gain little. */
#ifndef KJVM_GC_COLLECTORS_GENERATIONAL_OVERHEAD_H
#define KJVM_GC_COLLECTORS_GENERATIONAL_OVERHEAD_H

#include "gc/heap.h"

/**
 * struct kjvm_overhead - changes only during a pause, but for @refused
 * @futile: how many full collections in a row were over both limits
 * @refused: the thread whose allocation has failed for that, until it has asked why
 */
struct kjvm_overhead {
	u32 futile;
	struct kjvm_mutator *refused;
};

/* These three are for the owner of a pause. */

/* Judges the collection that began at @start_ns and has just ended. */
void kjvm_overhead_note(struct kjvm_collector *gc, bool full, u64 start_ns);

/* Whether the next futile collection would be the last, and so must clear all soft references. */
bool kjvm_overhead_is_near(const struct kjvm_collector *gc);

/* Whether the caller's allocation is to fail, whatever room there is. The count starts again. */
bool kjvm_overhead_refuses(struct kjvm_collector *gc);

/* Whether that is why this thread's last allocation failed. It says so only once. */
bool kjvm_hit_overhead_limit(struct kjvm_mutator *self);

#endif
