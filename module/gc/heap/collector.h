/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The state that every collector has. A collector embeds it at the start of a structure of its
 * own, where it keeps its spaces and its policies.
 */
#ifndef KJVM_GC_HEAP_COLLECTOR_H
#define KJVM_GC_HEAP_COLLECTOR_H

#include <linux/sched.h>

#include "gc/heap.h"
#include "gc/heap/buffers.h"
#include "gc/heap/grey.h"
#include "gc/heap/memory.h"
#include "gc/heap/ops.h"
#include "gc/heap/space.h"
#include "sandbox/sandbox.h"

/**
 * struct kjvm_beans - how java.lang.management presents a collector; constant after its init
 * @names: HotSpot's names for the pools and the collectors
 * @young_is_mixed: young collections may also free parts of the old generation
 * @full_includes_cycles: the pauses of concurrent cycles count toward the old collector's time
 */
struct kjvm_beans {
	const char *names[KJVM_NR_BEANS];
	bool young_is_mixed, full_includes_cycles;
};

/**
 * struct kjvm_stress - the counters of -XX:GCALotInterval
 * @collections: how many collections it has caused
 * @allocations: how many allocations it has seen; any thread adds to this at any time
 */
struct kjvm_stress {
	u32 collections;
	atomic64_t allocations;
};

/**
 * struct kjvm_collector - the part of a heap that only gc/ sees
 * @heap: the part that the rest of the VM sees
 * @sandbox: the VM's sandbox
 * @options: the VM's options
 * @ops: the collector's operations
 * @spaces: the collector's array of every space that may hold objects, in rising order
 * @nr_spaces: its length
 * @memory: the pages of the heap and of its side tables
 * @starts: a side table. For each card, the offset of the object that covers its first byte.
 * @starts_end: @starts is kept up for the objects below this offset; constant
 * @forwarding: a side table. For each block, where a compaction moves its objects.
 * @cycle_marks: a side table. The mark bitmap of concurrent cycles, if the collector has them.
 * @grey: the mark bitmap of pauses, and the mark stack of the thread that owns the pause
 * @buffers: the CPUs' allocation buffers
 * @cause: why the running collection began
 * @last_end_ns: when the last collection ended, or 0 before the first
 * @tenuring_threshold: a young collection promotes the objects of at least this age
 * @stress: see above
 * @beans: see above
 * @log: owned by gc/report/log.h
 * @history: owned by gc/report/history.h
 * @gang: owned by gc/workers/gang.h
 * @references: owned by gc/trace/references.h
 * @concurrent: owned by gc/concurrent/concurrent.h; NULL unless the collector sets that up
 *
 * Unless it says otherwise, a member changes only during a pause.
 */
struct kjvm_collector {
	struct kjvm_heap *heap;
	struct kjvm_sandbox *sandbox;
	const struct kjvm_options *options;
	const struct kjvm_collector_ops *ops;

	struct kjvm_space *spaces;
	u32 nr_spaces;
	struct kjvm_memory memory;
	u32 *starts;
	u32 starts_end;
	u32 *forwarding;
	u64 *cycle_marks;
	struct kjvm_grey_set grey;
	struct kjvm_buffers buffers;

	enum kjvm_gc_cause cause;
	u64 last_end_ns;
	u32 tenuring_threshold;
	struct kjvm_stress stress;
	struct kjvm_beans beans;

	struct kjvm_gc_log *log;
	struct kjvm_history *history;
	struct kjvm_gang *gang;
	struct kjvm_references *references;
	struct kjvm_concurrent *concurrent;
};

#define kjvm_for_each_space(space, gc)				\
	for (struct kjvm_space *space = (gc)->spaces;	\
	     space < (gc)->spaces + (gc)->nr_spaces; space++)

static inline struct kjvm_usage kjvm_measure(const struct kjvm_collector *gc)
{
	struct kjvm_usage usage = {};

	gc->ops->layout->measure(gc, &usage);
	return usage;
}

/* How full the tenuring threshold should keep survivor spaces of @room bytes. */
static inline u32 kjvm_desired_survivor_size(const struct kjvm_collector *gc, u32 room)
{
	return room * gc->options->target_survivor_ratio / 100;
}

/* A long loop reschedules after about this many objects, slots or table entries. */
#define KJVM_GC_BATCH	4096
/* A loop that fills or copies memory reschedules after this many bytes. */
#define KJVM_GC_CHUNK	SZ_256K

/*
 * Gives up the CPU if another task needs it. Returns -EINTR if the VM has been killed, and 0
 * otherwise. After a kill the heap is never used again, so the caller may leave it in any state.
 */
static inline int kjvm_gc_resched(const struct kjvm_collector *gc)
{
	cond_resched();
	return kjvm_killed(gc->sandbox) ? -EINTR : 0;
}

/* Adds @amount to *@work, and calls kjvm_gc_resched() whenever that reaches a batch. */
static __always_inline int kjvm_gc_work(const struct kjvm_collector *gc, u32 *work, u32 amount)
{
	*work += amount;
	if (likely(*work < KJVM_GC_BATCH))
		return 0;
	*work = 0;
	return kjvm_gc_resched(gc);
}

#endif
