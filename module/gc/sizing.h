/* SPDX-License-Identifier: GPL-2.0 */
/*
 * How large the generations are. Each of these may map the heap anew, so they are
 * for a pause, and for a moment when no pointer into the heap or its tables is held.
 * A size that memory cannot be had for is no error: the old one stays.
 */
#ifndef KJVM_GC_SIZING_H
#define KJVM_GC_SIZING_H

#include "gc/plan.h"

/**
 * struct kjvm_sizing - changes only during a pause
 * @young_min: least bytes in Eden and both survivor spaces
 * @young_max: most bytes in them
 * @young: bytes that they are meant to have now
 * @old_min: least bytes in the old generation
 * @old_goal: what it may hold before growing gives way to a full collection
 * @shrink_percent: how much of the excess the next full collection returns
 * @last_end_ns: when the last collection ended; 0 before the first
 */
struct kjvm_sizing {
	u32 young_min, young_max, young;
	u32 old_min, old_goal;
	u32 shrink_percent;
	u64 last_end_ns;
};

/* Lays the heap out and commits its first size. Returns 0, -ENOMEM or -EINTR. */
int kjvm_sizing_init(struct kjvm_collector *gc, struct kjvm_error *error);

/* Grows the old generation until it can hold @bytes, or as far as it may. */
void kjvm_grow_old(struct kjvm_collector *gc, u64 bytes);

/* Grows the young generation until Eden can hold @bytes, if it may. */
void kjvm_grow_eden(struct kjvm_collector *gc, u64 bytes);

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
