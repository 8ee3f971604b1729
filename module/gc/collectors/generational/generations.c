// SPDX-License-Identifier: GPL-2.0
/* The layout of an old generation, Eden and two survivor spaces: where new objects go in it. */
#include "gc/collectors/generational/young.h"
#include "gc/driver/collect.h"
#include "gc/heap/cards.h"
#include "gc/report/stats.h"

static u32 claim_buffer(struct kjvm_collector *gc, u32 least, u32 *size)
{
	return kjvm_space_claim_up_to(&gc->spaces[KJVM_EDEN], least, size);
}

static u32 claim_old(struct kjvm_collector *gc, u32 size)
{
	u32 at = kjvm_space_claim(&gc->spaces[KJVM_OLD], size);

	if (at)
		kjvm_record_start(gc->starts, at, size);
	return at;
}

static u32 claim(struct kjvm_collector *gc, u32 size)
{
	return kjvm_claim_in_generations(gc, size, claim_old);
}

static u32 grow_and_claim_old(struct kjvm_collector *gc, u32 size)
{
	const struct kjvm_space *old = &gc->spaces[KJVM_OLD];

	if (size > old->limit - old->top)
		return 0;
	kjvm_grow_old(gc, (u64)old->top - old->start + size);
	return kjvm_generations_of(gc)->old_ops->claim(gc, size);
}

static u32 grow_and_claim_eden(struct kjvm_collector *gc, u32 size)
{
	struct kjvm_space *eden = &gc->spaces[KJVM_EDEN];

	kjvm_grow_eden(gc, (u64)eden->top - eden->start + size);
	return kjvm_space_claim(eden, size);
}

/*
 * Tries to find room by growing the heap. An object that is too large for Eden's current size may
 * still be short-lived, so growing Eden for it is better than running a full collection.
 */
static u32 claim_without_full(struct kjvm_collector *gc, u32 size)
{
	u32 at = gc->ops->claim(gc, size);

	if (at || !kjvm_belongs_in_old(gc, size))
		return at;
	if (!kjvm_old_is_due(gc, (u64)kjvm_space_used(&gc->spaces[KJVM_OLD]) + size))
		return grow_and_claim_old(gc, size);
	if (!gc->options->pretenure_size_threshold &&
	    size <= kjvm_space_max(&gc->spaces[KJVM_EDEN]) / 4)
		return grow_and_claim_eden(gc, size);
	return kjvm_start_old_cycle(gc) ? grow_and_claim_old(gc, size) : 0;
}

/* The room is taken before the pause ends, so that no other thread can use it up. */
u32 kjvm_generations_claim_in_pause(struct kjvm_collector *gc, u32 size)
{
	int scope;
	u32 at;

	kjvm_leave_idle(gc);
	scope = kjvm_belongs_in_old(gc, size) ? KJVM_GC_FULL : KJVM_GC_YOUNG;
	at = claim_without_full(gc, size);
	for (; !at && scope <= KJVM_GC_FULL_CLEAR_SOFT; scope++) {
		scope = kjvm_collect(gc, KJVM_CAUSE_ALLOCATION_FAILURE, scope);
		if (scope < 0 || kjvm_overhead_refuses(gc))
			return 0;
		at = gc->ops->claim(gc, size) ?: grow_and_claim_old(gc, size);
		if (!at) {
			kjvm_generations_of(gc)->crowded = true;
			at = grow_and_claim_eden(gc, size);
		}
	}
	kjvm_gc_publish_stats(gc);
	return at;
}

static void measure(const struct kjvm_collector *gc, struct kjvm_usage *usage)
{
	struct kjvm_pool *heap = &usage->heap;

	for (int id = 0; id < KJVM_NR_SPACES; id++) {
		const struct kjvm_space *space = &gc->spaces[id];
		struct kjvm_pool *pool = &usage->pools[id];

		pool->used = kjvm_space_used(space);
		pool->capacity = kjvm_space_capacity(space);
		pool->max = kjvm_largest_capacity(gc, id);
		heap->used += pool->used;
	}
	usage->survivor_room = kjvm_survivor_room(gc);
	heap->capacity = usage->pools[KJVM_OLD].capacity + kjvm_young_capacity(gc);
	heap->max = usage->pools[KJVM_OLD].max + kjvm_largest_young_capacity(gc);
	/* The capacity leaves out one survivor space, but in a full heap that holds objects too. */
	heap->used = min(heap->used, heap->capacity);
}

static const char *space_name(const struct kjvm_collector *gc, u32 at)
{
	const struct kjvm_space *eden = &gc->spaces[KJVM_EDEN];

	if (at < eden->start)
		return "old";
	return at < eden->limit ? "eden" : "survivor";
}

static bool is_old(const struct kjvm_collector *gc, u32 at)
{
	return at < kjvm_young_start(gc);
}

static const char *space_fault(const struct kjvm_collector *gc, const struct kjvm_space *space)
{
	if (space->start > space->bottom || space->bottom > space->top || space->top > space->end)
		return "a top that is outside it";
	return NULL;
}

static const char *slot_fault(const struct kjvm_collector *gc, u32 slot, u32 target)
{
	if (is_old(gc, slot) && !is_old(gc, target) &&
	    gc->heap->cards[slot >> KJVM_CARD_SHIFT] == KJVM_CARD_CLEAN)
		return "a young object, from a clean card";
	return NULL;
}

const struct kjvm_layout kjvm_generations_layout = {
	.unit = "space",
	.measure = measure,
	.space_name = space_name,
	.is_old = is_old,
	.space_fault = space_fault,
	.slot_fault = slot_fault,
};

int kjvm_generations_init(struct kjvm_collector *gc, u64 young_limit, struct kjvm_error *error)
{
	struct kjvm_generations *gen = kjvm_generations_of(gc);
	const char **names = gc->beans.names;

	names[KJVM_BEAN_EDEN] = gen->young_plan->pools[0];
	names[KJVM_BEAN_SURVIVOR] = gen->young_plan->pools[1];
	names[KJVM_BEAN_OLD] = gen->old_plan->pools[0];
	names[KJVM_BEAN_YOUNG_COLLECTOR] = gen->young_plan->bean;
	names[KJVM_BEAN_FULL_COLLECTOR] = gen->old_plan->bean;
	gc->spaces = gen->spaces;
	gc->nr_spaces = KJVM_NR_SPACES;
	gc->buffers.limit = gc->options->pretenure_size_threshold;
	return kjvm_sizing_init(gc, young_limit, error);
}

static const struct kjvm_old_ops contiguous_old_ops = {
	.claim = claim_old,
	.prepare_young = kjvm_prepare_contiguous_young,
};

static int init(struct kjvm_collector *gc, struct kjvm_error *error)
{
	kjvm_choose_plans(gc);
	kjvm_generations_of(gc)->old_ops = &contiguous_old_ops;
	return kjvm_generations_init(gc, U64_MAX, error);
}

const struct kjvm_collector_ops kjvm_generational_ops = {
	.size = sizeof(struct kjvm_generations),
	.layout = &kjvm_generations_layout,
	.init = init,
	.claim_buffer = claim_buffer,
	.claim = claim,
	.claim_in_pause = kjvm_generations_claim_in_pause,
	.collect = kjvm_collect_generations,
	.shrink_to_fit = kjvm_shrink_to_fit,
	.log_heap = kjvm_gc_log_generations,
	.before_collection = kjvm_leave_idle,
	.collect_for_stress = kjvm_stress_generations,
	.idle_delay = kjvm_idle_delay,
	.shrink_if_idle = kjvm_shrink_if_idle,
	.hit_overhead_limit = kjvm_hit_overhead_limit,
};
