/* SPDX-License-Identifier: GPL-2.0 */
/*
 * How large the generations are. Each of these may map the heap anew, so they are
 * for a pause, and for a moment when no pointer into the heap or its tables is held.
 * A size that memory cannot be had for is no error: the old one stays.
 */
#ifndef KJVM_GC_COLLECTORS_GENERATIONAL_SIZING_H
#define KJVM_GC_COLLECTORS_GENERATIONAL_SIZING_H

#include "gc/collectors/generational/plan.h"
#include "gc/heap/memory.h"
#include "gc/heap/ops.h"

/**
 * struct kjvm_sizing - changes only during a pause
 * @young_min: least bytes in Eden and both survivor spaces
 * @young_max: most bytes in them
 * @young: bytes that they are meant to have now
 * @survivor: bytes that each survivor space should have, if the two ratios allow; may be 0
 * @old_min: least bytes in the old generation
 * @old_goal: what it may hold before growing gives way to a full collection
 * @shrink_percent: how much of the excess the next full collection returns
 * @committed: the ranges that have pages
 */
struct kjvm_sizing {
	u32 young_min, young_max, young, survivor;
	u32 old_min, old_goal;
	u32 shrink_percent;
	struct kjvm_range committed[KJVM_NR_SPACES];
};

/*
 * Lays the heap out and commits its first size. The young generation never grows beyond
 * @young_limit bytes, unless a flag sets its size. Returns 0, -ENOMEM or -EINTR.
 */
int kjvm_sizing_init(struct kjvm_collector *gc, u64 young_limit, struct kjvm_error *error);

/* Grows the old generation until it can hold @bytes, or as far as it may. */
void kjvm_grow_old(struct kjvm_collector *gc, u64 bytes);

/* Grows the young generation until Eden can hold @bytes, if it may. */
void kjvm_grow_eden(struct kjvm_collector *gc, u64 bytes);

/* Leaves each space only the room for its objects, whatever the least sizes. Returns 0 if so. */
int kjvm_shrink_to_fit(struct kjvm_collector *gc);

/* Undoes that as far as the least sizes. */
void kjvm_regain_first_sizes(struct kjvm_collector *gc);

/* The most that kjvm_space_capacity() and kjvm_young_capacity() can be. Any context. */
u32 kjvm_largest_capacity(const struct kjvm_collector *gc, enum kjvm_space_id id);
u32 kjvm_largest_young_capacity(const struct kjvm_collector *gc);

/* Is it time to look for garbage in the old generation, rather than to let it hold @bytes? */
bool kjvm_old_is_due(const struct kjvm_collector *gc, u64 bytes);

/* Gives the young generation @bytes, or the nearest size that it may have. */
void kjvm_resize_young(struct kjvm_collector *gc, u64 bytes);

/*
 * After a full collection: keeps the old generation's free share between the two
 * ratios, and lets it take in at least @room bytes before the next one is due.
 */
void kjvm_resize_old(struct kjvm_collector *gc, u32 room);

/* The same with no such room, and with a young generation that follows by NewRatio. */
void kjvm_resize_after_full(struct kjvm_collector *gc, u64 start_ns);

/* With the second, no measured time changes any size. */
extern const struct kjvm_size_policy kjvm_serial_size_policy, kjvm_steady_size_policy;

#endif
