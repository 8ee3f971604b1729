/* SPDX-License-Identifier: GPL-2.0 */
/*
 * How a heap is divided: into generations that each lie in one piece, or into regions.
 * Allocation, the counters and the frame around a collection go through this.
 */
#ifndef KJVM_GC_HEAP_OPS_H
#define KJVM_GC_HEAP_OPS_H

#include "gc/heap.h"

enum kjvm_space_id {
	KJVM_OLD,
	KJVM_EDEN,
	KJVM_SURVIVOR_0,
	KJVM_SURVIVOR_1,
	KJVM_NR_SPACES
};

/* In the order of rising effort. */
enum kjvm_gc_scope {
	KJVM_GC_YOUNG,
	KJVM_GC_FULL,
	KJVM_GC_FULL_CLEAR_SOFT,
};

struct kjvm_pool {
	u32 used, capacity, max;
};

/* In bytes, as the tools report them. */
struct kjvm_usage {
	struct kjvm_pool heap, pools[KJVM_NR_SPACES];
};

/**
 * struct kjvm_layout - one way to divide a heap
 * @init: lays it out, and commits its first size. Returns 0, -ENOMEM or -EINTR.
 * @claim_buffer: takes from @least to *@size bytes of Eden. Any context.
 * @claim: takes room for an object where it belongs. May sleep, but is no GC point.
 * @stall: may hold back a thread that is about to ask for a pause; a GC point. Returns 0,
 *	-EINTR, or -EAGAIN if it has. May be NULL.
 * @claim_in_pause: the same, but grows the heap and collects as it must
 * @collect: the collection that kjvm_collect() frames, with the same result
 * @measure: any context, and beside a pause too; the figures may then disagree
 * @space_name: see kjvm_heap_space_name()
 * @log_heap: prints the heap's part of its summary
 *
 * A claim returns room that is not zeroed, or 0.
 */
struct kjvm_layout {
	int (*init)(struct kjvm_collector *gc, struct kjvm_error *error);
	u32 (*claim_buffer)(struct kjvm_collector *gc, u32 least, u32 *size);
	u32 (*claim)(struct kjvm_collector *gc, u32 size);
	int (*stall)(struct kjvm_mutator *self);
	u32 (*claim_in_pause)(struct kjvm_collector *gc, u32 size);
	int (*collect)(struct kjvm_collector *gc, enum kjvm_gc_scope scope);
	void (*measure)(const struct kjvm_collector *gc, struct kjvm_usage *usage);
	const char *(*space_name)(const struct kjvm_collector *gc, u32 at);
	void (*log_heap)(struct kjvm_collector *gc);
};

extern const struct kjvm_layout kjvm_generations_layout, kjvm_regions_layout;

/* The parts of the first that are in gc/driver/collect.c and gc/report/log.c. */
int kjvm_collect_generations(struct kjvm_collector *gc, enum kjvm_gc_scope scope);
void kjvm_gc_log_generations(struct kjvm_collector *gc);

#endif
