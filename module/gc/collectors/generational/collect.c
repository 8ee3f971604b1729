// SPDX-License-Identifier: GPL-2.0
/*
 * One collection of the generations. A young collection runs if the old generation is likely to
 * hold what it promotes. If not, or if a promotion fails after all, a full collection runs.
 */
#include "gc/collectors/generational/generations.h"
#include "gc/driver/collect.h"
#include "gc/report/log.h"
#include "gc/report/stats.h"
#include "gc/trace/references.h"

/* The newest promotion has a weight of at least 1/AVERAGE_SAMPLES in the average. */
#define AVERAGE_SAMPLES 4

/* Under -XX:+PromotionFailureALot, one young collection in this many fails. */
#define FAILURE_INTERVAL 5

void kjvm_note_promotion(struct kjvm_collector *gc, u32 bytes)
{
	struct kjvm_promotions *promotions = kjvm_promotions_of(gc);

	if (promotions->samples < AVERAGE_SAMPLES)
		promotions->samples++;
	promotions->average =
		((u64)promotions->average * (promotions->samples - 1) + bytes) /
		promotions->samples;
}

static void plan_promotion_failure(struct kjvm_collector *gc)
{
	struct kjvm_promotions *promotions = kjvm_promotions_of(gc);

	promotions->force_failure = gc->options->promotion_failure_alot &&
				    ++promotions->collections % FAILURE_INTERVAL == 0;
}

/* The promotion guarantee: may a young collection go ahead with the room that there is? */
static bool promotion_is_safe(const struct kjvm_collector *gc)
{
	u32 room = kjvm_space_free(&gc->spaces[KJVM_OLD]);

	if (room >= kjvm_young_used(gc))
		return true;
	return gc->options->handle_promotion_failure && room > kjvm_promotions_of(gc)->average;
}

/*
 * Returns whether a young collection may run. The heap cannot be mapped anew while objects are
 * being copied, so the old generation grows first, enough to hold every young object.
 */
static bool prepare_young(struct kjvm_collector *gc)
{
	const struct kjvm_space *old = &gc->spaces[KJVM_OLD];

	if (kjvm_space_used(kjvm_to_space(gc)))
		return false;
	if (old->end - old->top < kjvm_young_used(gc) && old->end < old->limit) {
		if (kjvm_old_is_due(gc, kjvm_space_used(old)) && !kjvm_start_old_cycle(gc))
			return false;
		kjvm_grow_old(gc, (u64)old->top - old->start + kjvm_young_used(gc));
	}
	return promotion_is_safe(gc);
}

static int run_young_plan(struct kjvm_collector *gc)
{
	struct kjvm_generations *gen = kjvm_generations_of(gc);
	u64 start_ns = ktime_get_ns();
	u32 before = kjvm_young_used(gc);
	int err;

	plan_promotion_failure(gc);
	kjvm_gc_log_plan_begin(gc, gen->young_plan);
	err = gen->young_plan->collect(gc);
	if (err == -ENOSPC)
		kjvm_gc_log_promotion_failure(gc);
	else if (err)
		return err;
	kjvm_gc_log_plan_end(gc, gen->young_plan, before, kjvm_young_used(gc),
			     kjvm_young_capacity(gc), start_ns);
	kjvm_gc_count(gc, KJVM_STAT_YOUNG_GC_COUNT, KJVM_STAT_YOUNG_GC_TIME, start_ns);
	if (!err)
		gen->size_policy->after_young(gc, start_ns);
	return err;
}

static int run_old_plan(struct kjvm_collector *gc)
{
	struct kjvm_generations *gen = kjvm_generations_of(gc);
	const struct kjvm_space *old = &gc->spaces[KJVM_OLD];
	u64 start_ns = ktime_get_ns();
	u32 before = kjvm_space_used(old);
	int err;

	kjvm_gc_log_plan_begin(gc, gen->old_plan);
	err = gen->old_plan->collect(gc);
	if (err)
		return err;
	gen->size_policy->after_full(gc, start_ns);
	kjvm_gc_log_plan_end(gc, gen->old_plan, before, kjvm_space_used(old),
			     kjvm_space_capacity(old), start_ns);
	kjvm_gc_count(gc, KJVM_STAT_FULL_GC_COUNT, KJVM_STAT_FULL_GC_TIME, start_ns);
	return 0;
}

/* A full collection replaces a young one. Parallel Scavenge logs that as its own decision. */
static void note_choice_of_full(struct kjvm_collector *gc)
{
	struct kjvm_generations *gen = kjvm_generations_of(gc);

	if (gen->young_plan->ergonomic && gc->cause == KJVM_CAUSE_ALLOCATION_FAILURE)
		kjvm_gc_set_cause(gc, KJVM_CAUSE_ERGONOMICS);
}

int kjvm_collect_generations(struct kjvm_collector *gc, enum kjvm_gc_scope scope)
{
	u64 start_ns = ktime_get_ns();
	int err = 0;

	kjvm_gc_log_begin_generations(gc);
	if (scope == KJVM_GC_YOUNG && !prepare_young(gc)) {
		scope = KJVM_GC_FULL;
		note_choice_of_full(gc);
	}
	kjvm_gc_log_cause(gc, scope != KJVM_GC_YOUNG);
	kjvm_gc_log_buffers(gc);

	gc->references->clear_soft = scope == KJVM_GC_FULL_CLEAR_SOFT || kjvm_overhead_is_near(gc);
	if (scope == KJVM_GC_YOUNG)
		err = run_young_plan(gc);
	if (err == -ENOSPC) {
		scope = KJVM_GC_FULL;
		note_choice_of_full(gc);
		kjvm_gc_log_fallback(gc);
	}
	if (scope != KJVM_GC_YOUNG)
		err = run_old_plan(gc);
	if (err)
		return err;

	kjvm_overhead_note(gc, scope != KJVM_GC_YOUNG, start_ns);
	gc->last_end_ns = ktime_get_ns();
	kjvm_generations_of(gc)->crowded = kjvm_space_used(&gc->spaces[KJVM_EDEN]);
	kjvm_references_end(gc);
	kjvm_buffers_restart(gc);
	kjvm_gc_log_end(gc, scope != KJVM_GC_YOUNG);
	return scope;
}

/* Eden goes on from where it was, or new objects would at once cover the poison of the old ones. */
int kjvm_stress_generations(struct kjvm_collector *gc, enum kjvm_gc_scope scope)
{
	struct kjvm_space *eden = &gc->spaces[KJVM_EDEN];
	u32 top = eden->top;
	int done = kjvm_collect(gc, KJVM_CAUSE_GC_ALOT, scope);

	if (done >= 0 && !kjvm_space_used(eden) &&
	    top - eden->start < kjvm_space_capacity(eden) / 2)
		kjvm_space_reset(eden, top, top);
	return done;
}
