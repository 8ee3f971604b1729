// SPDX-License-Identifier: GPL-2.0
/* G1: choosing between an evacuation and a full collection, and starting cycles. */
#include "gc/collectors/g1/g1.h"
#include "gc/collectors/g1/log.h"
#include "gc/concurrent/concurrent.h"
#include "gc/driver/collect.h"
#include "gc/report/log.h"
#include "gc/report/stats.h"
#include "gc/trace/references.h"

/* Extra regions for an evacuation, whose last survivor and last old region stay partly empty. */
#define SPARE_REGIONS 2

/* Whether the caller of a young collection wants a cycle with it. */
static bool cycle_is_asked_for(const struct kjvm_collector *gc)
{
	return gc->cause == KJVM_CAUSE_SYSTEM_GC || gc->cause == KJVM_CAUSE_METADATA_THRESHOLD;
}

/* Requests a cycle if one is due. Returns whether one will begin with this pause. */
static bool start_cycle(struct kjvm_g1 *g1)
{
	struct kjvm_collector *gc = &g1->gc;

	if (!cycle_is_asked_for(gc))
		return kjvm_g1_cycle_is_due(g1, g1->asked_regions) && kjvm_concurrent_request(gc);
	if (kjvm_concurrent_is_busy(gc) || !kjvm_concurrent_request(gc))
		return false;
	kjvm_g1_drop_candidates(g1);
	/*
	 * A cycle frees only old objects. This one was asked for, so promote all and let it free
	 * any.
	 */
	gc->tenuring_threshold = 0;
	return true;
}

/* The heap cannot be mapped anew while objects are being copied, so it grows beforehand. */
static int collect_young(struct kjvm_collector *gc, struct kjvm_g1 *g1)
{
	struct kjvm_census census = kjvm_g1_census(&g1->regions);
	struct kjvm_g1_pause *pause = &g1->pause;
	u32 needed;

	pause->stalled_ns = atomic64_xchg(&g1->stalled_ns, 0);
	pause->young_bytes = census.eden_bytes + census.survivor_bytes;
	needed = kjvm_regions_for(&g1->regions, pause->young_bytes) + SPARE_REGIONS;
	if (census.free < needed)
		kjvm_g1_grow(g1, needed - census.free);
	pause->old_regions = kjvm_g1_choose_old(g1, pause->young_bytes, kjvm_g1_spare_bytes(g1));
	kjvm_g1_log_evacuation(gc);
	kjvm_gc_log_buffers(gc);

	if (kjvm_g1_evacuate(gc) || (pause->initial_mark && kjvm_g1_initial_mark(g1)))
		return -EINTR;
	kjvm_g1_after_evacuation(g1);
	kjvm_g1_log_evacuation_end(gc);
	kjvm_gc_count(gc, KJVM_STAT_YOUNG_GC_COUNT, KJVM_STAT_YOUNG_GC_TIME, pause->start_ns);
	return 0;
}

static int collect_full(struct kjvm_collector *gc, struct kjvm_g1 *g1)
{
	kjvm_gc_log_cause(gc, true);
	kjvm_gc_log_buffers(gc);
	if (kjvm_g1_compact(gc))
		return -EINTR;
	kjvm_g1_after_compaction(g1);
	kjvm_g1_log_full_end(gc);
	kjvm_gc_count(gc, KJVM_STAT_FULL_GC_COUNT, KJVM_STAT_FULL_GC_TIME, g1->pause.start_ns);
	return 0;
}

static int collect(struct kjvm_collector *gc, enum kjvm_gc_scope scope)
{
	struct kjvm_g1 *g1 = kjvm_g1_of(gc);

	kjvm_gc_log_begin(gc);
	g1->pause = (struct kjvm_g1_pause){
		.start_ns = ktime_get_ns(),
		.before = kjvm_measure(gc),
	};
	gc->references->clear_soft = scope == KJVM_GC_FULL_CLEAR_SOFT;
	if (scope == KJVM_GC_YOUNG) {
		if (kjvm_g1_finish_root_scan(g1))
			return -EINTR;
		g1->pause.initial_mark = start_cycle(g1);
		/* A cycle was asked for, but no thread could be started to run it. */
		if (cycle_is_asked_for(gc) && !kjvm_concurrent_is_busy(gc))
			scope = KJVM_GC_FULL;
	}
	if (scope == KJVM_GC_YOUNG ? collect_young(gc, g1) : collect_full(gc, g1))
		return -EINTR;

	gc->last_end_ns = ktime_get_ns();
	kjvm_references_end(gc);
	kjvm_buffers_restart(gc);
	return scope;
}

static int request(struct kjvm_mutator *self, enum kjvm_gc_cause cause)
{
	struct kjvm_collector *gc = self->heap->collector;
	int err;

	if (cause != KJVM_CAUSE_METADATA_THRESHOLD &&
	    (cause != KJVM_CAUSE_SYSTEM_GC || !gc->options->explicit_gc_invokes_concurrent))
		return -EAGAIN;
	/*
	 * A running cycle keeps whatever has died since it began, so wait for it and start another.
	 */
	err = kjvm_concurrent_await(self) ?: kjvm_pause_begin(self);
	if (err)
		return err;
	err = kjvm_collect(gc, cause, KJVM_GC_YOUNG);
	kjvm_pause_end(self);
	return err < 0 ? err : kjvm_concurrent_await(self);
}

static bool may_hold_garbage(const struct kjvm_collector *gc, const struct kjvm_space *space)
{
	return kjvm_g1_of(gc)->phase == KJVM_G1_SCRUBBING;
}

static const struct kjvm_beans beans = {
	.names = {
		[KJVM_BEAN_EDEN]		= "G1 Eden Space",
		[KJVM_BEAN_SURVIVOR]		= "G1 Survivor Space",
		[KJVM_BEAN_OLD]			= "G1 Old Gen",
		[KJVM_BEAN_YOUNG_COLLECTOR]	= "G1 Young Generation",
		[KJVM_BEAN_FULL_COLLECTOR]	= "G1 Old Generation",
	},
	.young_is_mixed = true,
};

static int init(struct kjvm_collector *gc, struct kjvm_error *error)
{
	gc->beans = beans;
	return kjvm_g1_init(gc, error);
}

const struct kjvm_collector_ops kjvm_g1_ops = {
	.size = sizeof(struct kjvm_g1),
	.layout = &kjvm_regions_layout,
	.init = init,
	.claim_buffer = kjvm_g1_claim_buffer,
	.claim = kjvm_g1_claim,
	.claim_in_pause = kjvm_g1_claim_in_pause,
	.collect = collect,
	.shrink_to_fit = kjvm_g1_shrink_to_fit,
	.log_heap = kjvm_g1_log_heap,
	.destroy = kjvm_g1_destroy,
	.stall = kjvm_g1_stall,
	.request = request,
	.is_in_cycle = kjvm_concurrent_is_busy,
	.may_hold_garbage = may_hold_garbage,
	.is_garbage = kjvm_g1_is_garbage,
};
