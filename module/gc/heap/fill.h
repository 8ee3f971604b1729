/* SPDX-License-Identifier: GPL-2.0 */
/* Moving and filling ranges of the heap, however large they are. */
#ifndef KJVM_GC_HEAP_FILL_H
#define KJVM_GC_HEAP_FILL_H

#include "gc/objects.h"

struct kjvm_collector;

/* The next three reschedule as they go, so they may sleep. They return 0 or -EINTR. */

/* The ranges may overlap if @to is the lower. */
int kjvm_move_bytes(struct kjvm_collector *gc, u32 to, u32 from, u32 size);
int kjvm_fill_words(struct kjvm_collector *gc, void *words, u64 pattern, u32 size);

/*
 * Under -XX:GCALotInterval, overwrites memory that objects have left, so that any use of a stale
 * reference fails at once.
 */
int kjvm_poison(struct kjvm_collector *gc, u32 start, u32 end);

/*
 * Turns a gap of at least KJVM_MIN_OBJECT_SIZE bytes into a filler, a dead int[], so that the space
 * can still be walked object by object. Any context.
 */
void kjvm_make_filler(struct kjvm_collector *gc, u32 start, u32 end);

#endif
