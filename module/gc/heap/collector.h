/* SPDX-License-Identifier: GPL-2.0 */
/*
 * What the parts of gc/ share. Except under G1, the heap is laid out as
 *
 *	| no object | old generation | Eden | survivor 0 | survivor 1 |
 *
 * so one comparison tells a young object from an old one and from null, and a
 * compaction only ever moves objects down.
 */
#ifndef KJVM_GC_HEAP_COLLECTOR_H
#define KJVM_GC_HEAP_COLLECTOR_H

#include <linux/sched.h>

#include "base/sandbox.h"
#include "gc/collectors/generational/adaptive.h"
#include "gc/collectors/generational/idle.h"
#include "gc/collectors/generational/overhead.h"
#include "gc/collectors/generational/plan.h"
#include "gc/collectors/generational/sizing.h"
#include "gc/concurrent/concurrent.h"
#include "gc/copy/tenuring.h"
#include "gc/heap.h"
#include "gc/heap/buffers.h"
#include "gc/heap/grey.h"
#include "gc/heap/memory.h"
#include "gc/heap/ops.h"
#include "gc/heap/space.h"
#include "gc/report/log.h"
#include "gc/trace/references.h"
#include "gc/workers/gang.h"

/**
 * struct kjvm_collector - the private half of a heap
 * @heap: the public half
 * @sandbox: the VM's
 * @options: the sandbox's
 * @layout: how the heap is divided
 * @all_spaces: every space that may hold objects, in rising order: @spaces, or the regions
 * @nr_spaces: how many
 * @regions: G1's; NULL under the other collectors
 * @young_plan: collects the young generation
 * @old_plan: collects the whole heap
 * @size_policy: follows each collection
 * @from: the survivor space that holds the survivors
 * @to: the other; empty, unless a full collection had no other room
 * @starts: for each card of the old generation, the object that covers its first byte
 * @forwarding: where a compaction moves the objects of each block
 * @buffers: the CPUs' allocation buffers
 * @crowded: the last collection left too little room for objects to start where they belong
 * @cause: of the running collection
 * @stress_collections: how many -XX:GCALotInterval has caused
 * @stress_allocations: how many allocations it has counted; changes at any time
 * @spaces: the generations, unless there are regions
 * @memory: the pages
 * @sizing: how large the generations should be
 * @adaptive: the same, by Parallel Scavenge's goals
 * @idle: whether the heap has shrunk for want of use
 * @overhead: whether collecting is still worth its time
 * @tenuring: when objects are promoted
 * @grey: the mark bitmap, and the stack of the pause's owner
 * @references: the java.lang.ref objects that the running collection has found
 * @log: the line being written
 * @history: what the tools are told of past collections
 * @gang: the workers
 * @concurrent: the threads that work beside the program
 * @cms: private to gc/cms/, or NULL
 *
 * Unless it says otherwise, a member changes only during a pause.
 */
struct kjvm_collector {
	struct kjvm_heap *heap;
	struct kjvm_sandbox *sandbox;
	const struct kjvm_options *options;
	const struct kjvm_layout *layout;
	struct kjvm_space *all_spaces;
	u32 nr_spaces;
	struct kjvm_regions *regions;
	const struct kjvm_plan *young_plan, *old_plan;
	const struct kjvm_size_policy *size_policy;
	struct kjvm_space *from, *to;
	u32 *starts, *forwarding;
	struct kjvm_buffers buffers;
	bool crowded;
	enum kjvm_gc_cause cause;
	u32 stress_collections;
	atomic64_t stress_allocations;
	struct kjvm_space spaces[KJVM_NR_SPACES];
	struct kjvm_memory memory;
	struct kjvm_sizing sizing;
	struct kjvm_adaptive adaptive;
	struct kjvm_idle idle;
	struct kjvm_overhead overhead;
	struct kjvm_tenuring tenuring;
	struct kjvm_grey_set grey;
	struct kjvm_references references;
	struct kjvm_gc_log log;
	struct kjvm_history *history;
	struct kjvm_gang gang;
	struct kjvm_concurrent concurrent;
	struct kjvm_cms *cms;
};

#define kjvm_for_each_space(space, gc)				\
	for (struct kjvm_space *space = (gc)->all_spaces;	\
	     space < (gc)->all_spaces + (gc)->nr_spaces; space++)

static inline struct kjvm_usage kjvm_measure(const struct kjvm_collector *gc)
{
	struct kjvm_usage usage = {};

	gc->layout->measure(gc, &usage);
	return usage;
}

static inline u32 kjvm_young_start(const struct kjvm_collector *gc)
{
	return gc->spaces[KJVM_EDEN].start;
}

static inline u32 kjvm_young_used(const struct kjvm_collector *gc)
{
	return kjvm_space_used(&gc->spaces[KJVM_EDEN]) + kjvm_space_used(gc->from) +
	       kjvm_space_used(gc->to);
}

/* As HotSpot reports it: without the survivor space that must stay empty. */
static inline u32 kjvm_young_capacity(const struct kjvm_collector *gc)
{
	return kjvm_space_capacity(&gc->spaces[KJVM_EDEN]) + kjvm_space_capacity(gc->from);
}

/* A long loop does about this many objects, slots or table entries between two breaks. */
#define KJVM_GC_BATCH	4096
/* Or it fills or copies this many bytes. */
#define KJVM_GC_CHUNK	SZ_256K

/* Such a break. Returns 0, or -EINTR: then drop everything, for the heap is not used again. */
static inline int kjvm_gc_break(const struct kjvm_collector *gc)
{
	cond_resched();
	return kjvm_killed(gc->sandbox) ? -EINTR : 0;
}

/* Counts @amount against *@work, and takes a break when a batch is full. */
static __always_inline int kjvm_gc_work(const struct kjvm_collector *gc, u32 *work, u32 amount)
{
	*work += amount;
	if (likely(*work < KJVM_GC_BATCH))
		return 0;
	*work = 0;
	return kjvm_gc_break(gc);
}

#endif
