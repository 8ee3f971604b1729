// SPDX-License-Identifier: GPL-2.0
/* What every collection does around its plans. */
#include "gc/driver/collect.h"

#include "gc/driver/verify.h"
#include "gc/report/stats.h"

/* Prime, so that a program's loop does not always meet the full one at the same place. */
#define STRESS_FULL_INTERVAL 13

/*
 * The heap cannot be mapped anew while objects are being copied, so the old
 * generation grows beforehand, for the case that all of them are promoted.
 */
static bool prepare_young(struct kjvm_collector *gc)
{
	const struct kjvm_space *old = &gc->spaces[KJVM_OLD];

	if (kjvm_space_used(gc->to))
		return false;
	if (old->end - old->top < kjvm_young_used(gc) && old->end < old->limit) {
		if (kjvm_old_is_due(gc, kjvm_space_used(old)) &&
		    !(gc->cms && kjvm_concurrent_request(gc)))
			return false;
		kjvm_grow_old(gc, (u64)old->top - old->start + kjvm_young_used(gc));
	}
	return kjvm_promotion_is_safe(gc);
}

static int run_young_plan(struct kjvm_collector *gc)
{
	u64 start_ns = ktime_get_ns();
	u32 before = kjvm_young_used(gc);
	int err;

	kjvm_plan_promotion_failure(gc);
	kjvm_gc_log_plan_begin(gc, gc->young_plan);
	err = gc->young_plan->collect(gc);
	if (err == -ENOSPC)
		kjvm_gc_log_promotion_failure(gc);
	else if (err)
		return err;
	kjvm_gc_log_plan_end(gc, gc->young_plan, before, kjvm_young_used(gc),
			     kjvm_young_capacity(gc), start_ns);
	kjvm_gc_count(gc, KJVM_STAT_YOUNG_GC_COUNT, KJVM_STAT_YOUNG_GC_TIME, start_ns);
	if (!err)
		gc->size_policy->after_young(gc, start_ns);
	return err;
}

static int run_old_plan(struct kjvm_collector *gc)
{
	const struct kjvm_space *old = &gc->spaces[KJVM_OLD];
	u64 start_ns = ktime_get_ns();
	u32 before = kjvm_space_used(old);
	int err;

	kjvm_gc_log_plan_begin(gc, gc->old_plan);
	err = gc->old_plan->collect(gc);
	if (err)
		return err;
	gc->size_policy->after_full(gc, start_ns);
	kjvm_gc_log_plan_end(gc, gc->old_plan, before, kjvm_space_used(old),
			     kjvm_space_capacity(old), start_ns);
	kjvm_gc_count(gc, KJVM_STAT_FULL_GC_COUNT, KJVM_STAT_FULL_GC_TIME, start_ns);
	return 0;
}

/* The young collection that was asked for would not do, or has not. */
static void note_choice_of_full(struct kjvm_collector *gc)
{
	if (gc->young_plan->ergonomic && gc->cause == KJVM_CAUSE_ALLOCATION_FAILURE)
		kjvm_gc_set_cause(gc, KJVM_CAUSE_ERGONOMICS);
}

int kjvm_collect_generations(struct kjvm_collector *gc, enum kjvm_gc_scope scope)
{
	u64 start_ns = ktime_get_ns();
	int err = 0;

	kjvm_gc_log_begin(gc);
	if (scope == KJVM_GC_YOUNG && !prepare_young(gc)) {
		scope = KJVM_GC_FULL;
		note_choice_of_full(gc);
	}
	kjvm_gc_log_cause(gc, scope != KJVM_GC_YOUNG);
	kjvm_buffers_report(gc);

	gc->references.clear_soft = scope == KJVM_GC_FULL_CLEAR_SOFT || kjvm_overhead_is_near(gc);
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
	gc->sizing.last_end_ns = ktime_get_ns();
	gc->crowded = kjvm_space_used(&gc->spaces[KJVM_EDEN]);
	kjvm_references_end(gc);
	kjvm_buffers_restart(gc);
	kjvm_gc_log_end(gc, scope != KJVM_GC_YOUNG);
	return scope;
}

int kjvm_collect(struct kjvm_collector *gc, enum kjvm_gc_cause cause, enum kjvm_gc_scope scope)
{
	int done;

	kjvm_end_rest(gc);
	kjvm_buffers_retire(gc);
	if (gc->options->verify_before_gc && kjvm_verify_heap(gc, "before"))
		return -EINTR;

	kjvm_gc_set_cause(gc, cause);
	done = gc->layout->collect(gc, scope);
	kjvm_gc_set_cause(gc, KJVM_CAUSE_NONE);
	if (done < 0)
		return done;
	kjvm_gc_publish_stats(gc);

	if (gc->options->verify_after_gc && kjvm_verify_heap(gc, "after"))
		return -EINTR;
	return kjvm_gc_break(gc) ?: done;
}

int kjvm_collect_for_stress(struct kjvm_collector *gc)
{
	struct kjvm_space *eden = &gc->spaces[KJVM_EDEN];
	bool full = ++gc->stress_collections % STRESS_FULL_INTERVAL == 0;
	u32 top = eden->top;
	int done = kjvm_collect(gc, KJVM_CAUSE_GC_ALOT, full ? KJVM_GC_FULL : KJVM_GC_YOUNG);

	/* Eden goes on where it was, or new objects would cover the poison at once. */
	if (done >= 0 && !gc->regions && !kjvm_space_used(eden) &&
	    top - eden->start < kjvm_space_capacity(eden) / 2)
		kjvm_space_reset(eden, top, top);
	return done;
}
