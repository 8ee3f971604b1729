/* SPDX-License-Identifier: GPL-2.0 */
/* Shrinking the heap of an idle program. gc/heap.h describes how the runtime drives this. */
#ifndef KJVM_GC_COLLECTORS_GENERATIONAL_IDLE_H
#define KJVM_GC_COLLECTORS_GENERATIONAL_IDLE_H

#include <linux/types.h>

struct kjvm_collector;
struct kjvm_mutator;

/**
 * struct kjvm_idle - all but @allocated change only during a pause
 * @shrunk: the heap has shrunk to fit its objects
 * @doublings: how often -XX:IdleGCDelayMillis has been doubled, because the program became active
 *	again too soon
 * @allocated: the bytes that the program had allocated at the last check. Only the watching thread
 *	uses this.
 */
struct kjvm_idle {
	bool shrunk;
	u8 doublings;
	u64 allocated;
};

/* These two implement kjvm_heap_idle_delay() and kjvm_heap_shrink_if_idle(). */
long kjvm_idle_delay(const struct kjvm_collector *gc);
int kjvm_shrink_if_idle(struct kjvm_mutator *self);

/* If the heap has shrunk, grows it back. Call this in a pause, before a collection or a resize. */
void kjvm_leave_idle(struct kjvm_collector *gc);

#endif
