/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The sizes of the generations. Any of these functions may map the heap anew, at another address.
 * So they are for a pause, and the caller must not keep a pointer into the heap or its tables. If
 * the memory for a new size cannot be had, the old size simply stays.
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
 * @old_goal: once the old generation holds more than this, it is collected instead of grown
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

/* Shrinks each space to fit its objects, even below its least size. Returns 0 if that worked. */
int kjvm_shrink_to_fit(struct kjvm_collector *gc);

/* Grows the spaces back to their least sizes. */
void kjvm_regain_first_sizes(struct kjvm_collector *gc);

/* The most that kjvm_space_capacity() and kjvm_young_capacity() can be. Any context. */
u32 kjvm_largest_capacity(const struct kjvm_collector *gc, enum kjvm_space_id id);
u32 kjvm_largest_young_capacity(const struct kjvm_collector *gc);

/* Whether the old generation should be collected, instead of being allowed to hold @bytes. */
bool kjvm_old_is_due(const struct kjvm_collector *gc, u64 bytes);

/* Gives the young generation @bytes, or the nearest size that it may have. */
void kjvm_resize_young(struct kjvm_collector *gc, u64 bytes);

/*
 * After a full collection, resizes the old generation so that its free share lies between
 * MinHeapFreeRatio and MaxHeapFreeRatio. It may gain at least @room bytes before it is collected
 * again.
 */
void kjvm_resize_old(struct kjvm_collector *gc, u32 room);

/* The same without a @room. The young generation is resized too, to keep to NewRatio. */
void kjvm_resize_after_full(struct kjvm_collector *gc, u64 start_ns);

/*
 * The first resizes the young generation by the time that its collections take. The second does
 * not.
 */
extern const struct kjvm_size_policy kjvm_serial_size_policy, kjvm_steady_size_policy;

#endif
