/* SPDX-License-Identifier: GPL-2.0 */
/* The heap of an idle program. gc/heap.h has the runtime's half of this. */
#ifndef KJVM_GC_COLLECTORS_GENERATIONAL_IDLE_H
#define KJVM_GC_COLLECTORS_GENERATIONAL_IDLE_H

#include <linux/types.h>

struct kjvm_collector;
struct kjvm_mutator;

/**
 * struct kjvm_idle - changes only during a pause, but for @allocated
 * @resting: the heap has shrunk to fit its objects
 * @doublings: of -XX:IdleGCDelayMillis, for rests that ended too soon
 * @allocated: what the program had ever allocated at the last look; the watcher's own
 */
struct kjvm_idle {
	bool resting;
	u8 doublings;
	u64 allocated;
};

/* These two implement kjvm_heap_idle_delay() and kjvm_heap_rest_if_idle(). */
long kjvm_idle_delay(const struct kjvm_collector *gc);
int kjvm_shrink_if_idle(struct kjvm_mutator *self);

/* Gives a resting heap its room back. In a pause, before any other change of size or collection. */
void kjvm_end_rest(struct kjvm_collector *gc);

#endif
