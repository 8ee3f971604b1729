/* SPDX-License-Identifier: GPL-2.0 */
/*
 * What a collector provides. The shared code never asks which collector runs: it calls one
 * of the operations here. None of them is called for each object that is allocated from a
 * buffer, copied or marked, because an indirect call is expensive in a kernel with retpolines.
 */
#ifndef KJVM_GC_HEAP_OPS_H
#define KJVM_GC_HEAP_OPS_H

#include "gc/heap.h"
#include "uapi/kjvm.h"

struct kjvm_space;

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

/* In bytes, as the tools report them. @survivor_room is how much may stay young in a collection. */
struct kjvm_usage {
	struct kjvm_pool heap, pools[KJVM_NR_SPACES];
	u32 survivor_room;
};

/**
 * struct kjvm_layout - describes a collector's spaces to the tools and to the heap verifier
 * @unit: what the verifier's messages call one space
 * @measure: reports the sizes. It may be called in any context, also while a pause runs,
 *	and the figures may then disagree with each other.
 * @space_name: implements kjvm_heap_space_name()
 * @region_map: implements kjvm_heap_region_map(). Optional.
 * @is_old: whether the offset @at belongs to the old generation
 * @space_fault: says what is wrong with the bounds or the state of @space, or returns NULL
 * @slot_fault: says why the next collection would miss the reference from @slot to @target,
 *	or returns NULL if that reference is properly remembered
 */
struct kjvm_layout {
	const char *unit;
	void (*measure)(const struct kjvm_collector *gc, struct kjvm_usage *usage);
	const char *(*space_name)(const struct kjvm_collector *gc, u32 at);
	u32 (*region_map)(const struct kjvm_collector *gc, u8 *map, u32 size, u32 *region_size);
	bool (*is_old)(const struct kjvm_collector *gc, u32 at);
	const char *(*space_fault)(const struct kjvm_collector *gc, const struct kjvm_space *space);
	const char *(*slot_fault)(const struct kjvm_collector *gc, u32 slot, u32 target);
};

/**
 * struct kjvm_collector_ops - one collector
 * @size: of its own structure, whose first member is the struct kjvm_collector
 * @layout: describes its spaces
 * @init: lays the heap out and commits its first pages. Returns 0, or an errno with @error set.
 * @claim_buffer: takes at least @least and at most *@size bytes from Eden, and stores the amount
 *	in *@size. Any context. Like the other claims it returns the offset of memory that has
 *	not been zeroed, or 0 if there is no room.
 * @claim: takes room for one object from the space where it belongs. It may sleep, but it is
 *	not a GC point.
 * @claim_in_pause: like @claim, but grows the heap and collects until the object fits
 * @collect: does the work of kjvm_collect(), and has the same result
 * @shrink_to_fit: after a full collection, in its pause, gives back all the memory that the
 *	objects do not need. Returns 0, or an errno if the heap could not be mapped anew.
 * @log_heap: prints the spaces for the summary of the heap
 * @destroy: frees what @init allocated, even if @init failed or never ran
 * @stall: may delay a thread that is about to ask for a pause. A GC point. Returns 0 if it did
 *	not, -EAGAIN if it did, or -EINTR.
 * @request: may serve kjvm_heap_collect() with a concurrent cycle. A GC point. Returns 0 or
 *	-EINTR if it did, and -EAGAIN if a full collection is needed.
 * @before_collection: runs in the pause, before kjvm_collect() does anything else
 * @collect_for_stress: replaces the call of kjvm_collect() that -XX:GCALotInterval makes
 * @idle_delay: implements kjvm_heap_idle_delay()
 * @shrink_if_idle: implements kjvm_heap_shrink_if_idle()
 * @hit_overhead_limit: whether the GC overhead limit made this thread's last allocation fail
 * @is_in_cycle: whether a concurrent cycle is running
 * @may_hold_garbage: whether @is_garbage could be true for any object of @space
 * @is_garbage: whether the object at @at is free memory or is known to be dead, so that a walk
 *	of the heap must skip it
 *
 * @destroy and the members after it are optional.
 */
struct kjvm_collector_ops {
	size_t size;
	const struct kjvm_layout *layout;
	int (*init)(struct kjvm_collector *gc, struct kjvm_error *error);
	u32 (*claim_buffer)(struct kjvm_collector *gc, u32 least, u32 *size);
	u32 (*claim)(struct kjvm_collector *gc, u32 size);
	u32 (*claim_in_pause)(struct kjvm_collector *gc, u32 size);
	int (*collect)(struct kjvm_collector *gc, enum kjvm_gc_scope scope);
	int (*shrink_to_fit)(struct kjvm_collector *gc);
	void (*log_heap)(struct kjvm_collector *gc);

	void (*destroy)(struct kjvm_collector *gc);
	int (*stall)(struct kjvm_mutator *self);
	int (*request)(struct kjvm_mutator *self, enum kjvm_gc_cause cause);
	void (*before_collection)(struct kjvm_collector *gc);
	int (*collect_for_stress)(struct kjvm_collector *gc, enum kjvm_gc_scope scope);
	long (*idle_delay)(const struct kjvm_collector *gc);
	int (*shrink_if_idle)(struct kjvm_mutator *self);
	bool (*hit_overhead_limit)(struct kjvm_mutator *self);
	bool (*is_in_cycle)(const struct kjvm_collector *gc);
	bool (*may_hold_garbage)(const struct kjvm_collector *gc, const struct kjvm_space *space);
	bool (*is_garbage)(const struct kjvm_collector *gc, u32 at);
};

#endif
