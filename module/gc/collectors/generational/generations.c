// SPDX-License-Identifier: GPL-2.0
/* The layout of an old generation, Eden and two survivor spaces: where new objects go in it. */
#include "gc/collectors/cms/hooks.h"
#include "gc/driver/collect.h"
#include "gc/heap/cards.h"
#include "gc/report/stats.h"

static int init(struct kjvm_collector *gc, struct kjvm_error *error)
{
	gc->all_spaces = gc->spaces;
	gc->nr_spaces = KJVM_NR_SPACES;
	return kjvm_sizing_init(gc, error);
}

static u32 claim_buffer(struct kjvm_collector *gc, u32 least, u32 *size)
{
	u32 at = kjvm_space_claim_up_to(&gc->spaces[KJVM_EDEN], least, size);

	if (gc->cms && at)
		kjvm_cms_sample_eden(gc, at);
	return at;
}

static bool belongs_in_old(const struct kjvm_collector *gc, u32 size)
{
	u64 threshold = gc->options->pretenure_size_threshold;

	return (threshold && size > threshold) ||
	       size > kjvm_space_capacity(&gc->spaces[KJVM_EDEN]);
}

static u32 claim_old(struct kjvm_collector *gc, u32 size)
{
	u32 at;

	if (gc->cms)
		return kjvm_cms_allocate(gc, size);
	at = kjvm_space_claim(&gc->spaces[KJVM_OLD], size);
	if (at)
		kjvm_record_start(gc->starts, at, size);
	return at;
}

/* Returns 0 if there is no room. In a crowded heap any room beats another full collection. */
static u32 claim(struct kjvm_collector *gc, u32 size)
{
	struct kjvm_space *eden = &gc->spaces[KJVM_EDEN];

	if (belongs_in_old(gc, size))
		return claim_old(gc, size) ?: gc->crowded ? kjvm_space_claim(eden, size) : 0;
	return kjvm_space_claim(eden, size) ?: gc->crowded ? claim_old(gc, size) : 0;
}

static u32 grow_and_claim_old(struct kjvm_collector *gc, u32 size)
{
	const struct kjvm_space *old = &gc->spaces[KJVM_OLD];

	if (size > old->limit - old->top)
		return 0;
	kjvm_grow_old(gc, (u64)old->top - old->start + size);
	return claim_old(gc, size);
}

static u32 grow_and_claim_eden(struct kjvm_collector *gc, u32 size)
{
	struct kjvm_space *eden = &gc->spaces[KJVM_EDEN];

	kjvm_grow_eden(gc, (u64)eden->top - eden->start + size);
	return kjvm_space_claim(eden, size);
}

/*
 * An object that is only too large for today's Eden may be as short-lived as any,
 * so Eden grows for it, in preference to a full collection.
 */
static u32 claim_without_full(struct kjvm_collector *gc, u32 size)
{
	u32 at = claim(gc, size);

	if (at || !belongs_in_old(gc, size))
		return at;
	if (!kjvm_old_is_due(gc, (u64)kjvm_space_used(&gc->spaces[KJVM_OLD]) + size))
		return grow_and_claim_old(gc, size);
	if (!gc->options->pretenure_size_threshold &&
	    size <= kjvm_space_max(&gc->spaces[KJVM_EDEN]) / 4)
		return grow_and_claim_eden(gc, size);
	return gc->cms && kjvm_concurrent_request(gc) ? grow_and_claim_old(gc, size) : 0;
}

/* The room is taken before the pause ends, so that no other thread can use it up. */
static u32 claim_in_pause(struct kjvm_collector *gc, u32 size)
{
	int scope;
	u32 at;

	kjvm_end_rest(gc);
	scope = belongs_in_old(gc, size) ? KJVM_GC_FULL : KJVM_GC_YOUNG;
	at = claim_without_full(gc, size);
	for (; !at && scope <= KJVM_GC_FULL_CLEAR_SOFT; scope++) {
		scope = kjvm_collect(gc, KJVM_CAUSE_ALLOCATION_FAILURE, scope);
		if (scope < 0 || kjvm_overhead_refuses(gc))
			return 0;
		at = claim(gc, size) ?: grow_and_claim_old(gc, size);
		if (!at) {
			gc->crowded = true;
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
	heap->capacity = usage->pools[KJVM_OLD].capacity + kjvm_young_capacity(gc);
	heap->max = usage->pools[KJVM_OLD].max + kjvm_largest_young_capacity(gc);
	/* When all is full, the survivor space that the capacity leaves out holds objects too. */
	heap->used = min(heap->used, heap->capacity);
}

static const char *space_name(const struct kjvm_collector *gc, u32 at)
{
	const struct kjvm_space *eden = &gc->spaces[KJVM_EDEN];

	if (at < eden->start)
		return "old";
	return at < eden->limit ? "eden" : "survivor";
}

const struct kjvm_layout kjvm_generations_layout = {
	.init = init,
	.claim_buffer = claim_buffer,
	.claim = claim,
	.claim_in_pause = claim_in_pause,
	.collect = kjvm_collect_generations,
	.measure = measure,
	.space_name = space_name,
	.log_heap = kjvm_gc_log_generations,
};
