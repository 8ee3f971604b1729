/* SPDX-License-Identifier: GPL-2.0 */
/* Moving and filling ranges of the heap, however large they are. */
#ifndef KJVM_GC_HEAP_FILL_H
#define KJVM_GC_HEAP_FILL_H

#include "gc/objects.h"

struct kjvm_collector;

/* These take breaks, so they may sleep, and they return 0 or -EINTR. */

/* The ranges may overlap if @to is the lower. */
int kjvm_move_bytes(struct kjvm_collector *gc, u32 to, u32 from, u32 size);
int kjvm_fill_words(struct kjvm_collector *gc, void *words, u64 pattern, u32 size);

/* Under -XX:GCALotInterval, fills what objects have left, so that a stale reference fails. */
int kjvm_poison(struct kjvm_collector *gc, u32 start, u32 end);

/* Makes a hole of KJVM_MIN_OBJECT_SIZE or more look like an object. Any context. */
void kjvm_plug(struct kjvm_collector *gc, u32 start, u32 end);

#endif
