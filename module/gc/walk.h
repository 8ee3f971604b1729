/* SPDX-License-Identifier: GPL-2.0 */
/* The heap as a tool sees it, under any collector. All of this is for the owner of a pause. */
#ifndef KJVM_GC_WALK_H
#define KJVM_GC_WALK_H

#include "gc/heap.h"
#include "uapi/kjvm.h"

/**
 * kjvm_heap_walk() - show every object
 * @heap: the heap
 * @visit: is called for each run of objects, which lie one after another from @start to @end. It
 *	must reschedule and check for a kill itself. A result other than 0 ends the walk.
 * @data: for @visit
 *
 * The walk includes fillers and dead objects. The class of a dead object can still be read, even if
 * it has been unloaded. Its references may be stale, and must not be followed.
 *
 * Return: 0, or what @visit returned.
 */
int kjvm_heap_walk(struct kjvm_heap *heap, int (*visit)(void *data, u32 start, u32 end),
		   void *data);

/* Collects the whole heap, which leaves no dead objects. Returns 0 or -EINTR. */
int kjvm_heap_collect_paused(struct kjvm_heap *heap, enum kjvm_gc_cause cause);

/*
 * Call this before a walk whose objects will be handed to the program. A walk may find a dead
 * object, and making that reachable again would break a concurrent cycle, which is about to free
 * it. So if a cycle is running, this replaces it with a full collection. Returns 0 or -EINTR.
 */
int kjvm_heap_abort_cycle(struct kjvm_heap *heap);

/* Whether the object at @at is a free chunk, or one that a concurrent cycle has found dead. */
bool kjvm_is_garbage(const struct kjvm_collector *gc, u32 at);

/* Passes the log's summary of the heap to @take, line by line, instead of logging it. */
void kjvm_heap_summarize(struct kjvm_heap *heap, void (*take)(void *data, const char *text),
			 void *data);

#endif
