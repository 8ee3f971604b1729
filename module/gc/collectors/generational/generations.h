/* SPDX-License-Identifier: GPL-2.0 */
/*
 * A heap of two generations that each lie in one piece. Serial, ParNew and Parallel use it as it
 * is, and CMS replaces the way in which its old generation is managed. The layout is
 *
 *	| no object | old generation | Eden | survivor 0 | survivor 1 |
 *
 * so one comparison tells a young object from an old one and from null, and a compaction only
 * ever moves objects down.
 */
#ifndef KJVM_GC_COLLECTORS_GENERATIONAL_GENERATIONS_H
#define KJVM_GC_COLLECTORS_GENERATIONAL_GENERATIONS_H

#include "gc/collectors/generational/adaptive.h"
#include "gc/collectors/generational/idle.h"
#include "gc/collectors/generational/overhead.h"
#include "gc/collectors/generational/plan.h"
#include "gc/collectors/generational/sizing.h"
#include "gc/heap/collector.h"

struct kjvm_young_job;

/**
 * struct kjvm_old_ops - how the old generation manages its space
 * @claim: takes room for one new object. Returns 0 if there is none.
 * @prepare_young: fills in @job before a young collection. Returns 0 or -EINTR.
 * @start_cycle: has the old generation collected concurrently, and returns false if that
 *	cannot be done. Optional.
 */
struct kjvm_old_ops {
	u32 (*claim)(struct kjvm_collector *gc, u32 size);
	int (*prepare_young)(struct kjvm_collector *gc, struct kjvm_young_job *job, bool shared);
	bool (*start_cycle)(struct kjvm_collector *gc);
};

/**
 * struct kjvm_promotions - how much promotion to expect
 * @average: bytes promoted by one collection, with more weight on the recent ones
 * @samples: how many collections @average covers, up to the number that sets the least weight
 * @collections: how many young collections have run under -XX:+PromotionFailureALot
 * @force_failure: that flag allows each worker only one buffer in the running collection
 */
struct kjvm_promotions {
	u32 average, samples, collections;
	bool force_failure;
};

/**
 * struct kjvm_generations - the collector
 * @gc: the state that all collectors have
 * @spaces: the array that @gc.spaces points to
 * @from: the survivor space that holds the survivors
 * @to: the other one. It is empty, unless a full collection had no other room.
 * @old_ops: manages the old generation's space
 * @young_plan: collects the young generation
 * @old_plan: collects the whole heap
 * @size_policy: resizes the generations after each collection
 * @crowded: the last collection left too little room, so a new object may go to either generation
 * @young_used_before: the bytes in the young generation when the collection began, for the log
 * @promotions: see above
 * @sizing: how large the generations should be
 * @adaptive: what Parallel Scavenge's size policy has measured
 * @idle: whether the heap has shrunk because the program is idle
 * @overhead: whether collections still free enough to be worth their time
 *
 * Unless it says otherwise, a member changes only during a pause.
 */
struct kjvm_generations {
	struct kjvm_collector gc;
	struct kjvm_space spaces[KJVM_NR_SPACES];
	struct kjvm_space *from, *to;
	const struct kjvm_old_ops *old_ops;
	const struct kjvm_plan *young_plan, *old_plan;
	const struct kjvm_size_policy *size_policy;
	bool crowded;
	u32 young_used_before;
	struct kjvm_promotions promotions;
	struct kjvm_sizing sizing;
	struct kjvm_adaptive adaptive;
	struct kjvm_idle idle;
	struct kjvm_overhead overhead;
};

extern const struct kjvm_collector_ops kjvm_generational_ops;
extern const struct kjvm_layout kjvm_generations_layout;

static inline struct kjvm_generations *kjvm_generations_of(const struct kjvm_collector *gc)
{
	return container_of(gc, struct kjvm_generations, gc);
}

static inline struct kjvm_promotions *kjvm_promotions_of(const struct kjvm_collector *gc)
{
	return &kjvm_generations_of(gc)->promotions;
}

static inline struct kjvm_space *kjvm_from_space(const struct kjvm_collector *gc)
{
	return kjvm_generations_of(gc)->from;
}

static inline struct kjvm_space *kjvm_to_space(const struct kjvm_collector *gc)
{
	return kjvm_generations_of(gc)->to;
}

static inline void kjvm_swap_survivors(struct kjvm_collector *gc)
{
	struct kjvm_generations *gen = kjvm_generations_of(gc);

	swap(gen->from, gen->to);
}

static inline u32 kjvm_survivor_room(const struct kjvm_collector *gc)
{
	return kjvm_space_capacity(kjvm_from_space(gc));
}

static inline u32 kjvm_young_start(const struct kjvm_collector *gc)
{
	return kjvm_generations_of(gc)->spaces[KJVM_EDEN].start;
}

static inline u32 kjvm_young_used(const struct kjvm_collector *gc)
{
	return kjvm_space_used(&gc->spaces[KJVM_EDEN]) + kjvm_space_used(kjvm_from_space(gc)) +
	       kjvm_space_used(kjvm_to_space(gc));
}

/* As HotSpot reports it: without the survivor space that must stay empty. */
static inline u32 kjvm_young_capacity(const struct kjvm_collector *gc)
{
	return kjvm_space_capacity(&gc->spaces[KJVM_EDEN]) +
	       kjvm_space_capacity(kjvm_from_space(gc));
}

static inline bool kjvm_belongs_in_old(const struct kjvm_collector *gc, u32 size)
{
	u64 threshold = gc->options->pretenure_size_threshold;

	return (threshold && size > threshold) ||
	       size > kjvm_space_capacity(&gc->spaces[KJVM_EDEN]);
}

/*
 * Takes room for one object, or returns 0. In a crowded heap, room in the wrong generation is
 * better than another full collection. This is inline so that the call of @claim_old is direct.
 */
static __always_inline u32 kjvm_claim_in_generations(struct kjvm_collector *gc, u32 size,
						     u32 (*claim_old)(struct kjvm_collector *gc,
								      u32 size))
{
	struct kjvm_generations *gen = kjvm_generations_of(gc);
	struct kjvm_space *eden = &gen->spaces[KJVM_EDEN];

	if (kjvm_belongs_in_old(gc, size))
		return claim_old(gc, size) ?: gen->crowded ? kjvm_space_claim(eden, size) : 0;
	return kjvm_space_claim(eden, size) ?: gen->crowded ? claim_old(gc, size) : 0;
}

/* Returns false if only a full collection can free the old generation's garbage. */
static inline bool kjvm_start_old_cycle(struct kjvm_collector *gc)
{
	const struct kjvm_old_ops *ops = kjvm_generations_of(gc)->old_ops;

	return ops->start_cycle && ops->start_cycle(gc);
}

/* generations.c. The plans and @old_ops must be set first. See kjvm_sizing_init() for the rest. */
int kjvm_generations_init(struct kjvm_collector *gc, u64 young_limit, struct kjvm_error *error);
u32 kjvm_generations_claim_in_pause(struct kjvm_collector *gc, u32 size);

/* collect.c, all during a pause */
int kjvm_collect_generations(struct kjvm_collector *gc, enum kjvm_gc_scope scope);
int kjvm_stress_generations(struct kjvm_collector *gc, enum kjvm_gc_scope scope);
void kjvm_note_promotion(struct kjvm_collector *gc, u32 bytes);

/* full.c. Marks and compacts the heap, with the gang's helpers if @shared. Returns 0 or -EINTR. */
int kjvm_mark_compact(struct kjvm_collector *gc, bool shared);

/* log.c: the parts of a collection's line, in their order, and then the summary of the heap */
void kjvm_gc_log_begin_generations(struct kjvm_collector *gc);
void kjvm_gc_log_plan_begin(struct kjvm_collector *gc, const struct kjvm_plan *plan);
void kjvm_gc_log_promotion_failure(struct kjvm_collector *gc);
void kjvm_gc_log_plan_end(struct kjvm_collector *gc, const struct kjvm_plan *plan, u32 before,
			  u32 after, u32 capacity, u64 start_ns);
void kjvm_gc_log_fallback(struct kjvm_collector *gc);	/* from a failed young plan to the old */
void kjvm_gc_log_generations(struct kjvm_collector *gc);

#endif
