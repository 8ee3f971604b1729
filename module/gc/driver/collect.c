// SPDX-License-Identifier: GPL-2.0
/* What every collection does before and after the collector's own work. */
#include "gc/driver/collect.h"

#include "gc/driver/verify.h"
#include "gc/report/stats.h"
#include "gc/trace/trace.h"

/*
 * Every so many stress collections, one is full. The number is prime so that a loop in the program
 * does not always meet the full one at the same place.
 */
#define STRESS_FULL_INTERVAL 13

int kjvm_collect(struct kjvm_collector *gc, enum kjvm_gc_cause cause, enum kjvm_gc_scope scope)
{
	int done;

	if (kjvm_check_roots(gc))
		return -EINTR;
	if (gc->ops->before_collection)
		gc->ops->before_collection(gc);
	kjvm_buffers_retire(gc);
	if (gc->options->verify_before_gc && kjvm_verify_heap(gc, "before"))
		return -EINTR;

	kjvm_gc_set_cause(gc, cause);
	done = gc->ops->collect(gc, scope);
	kjvm_gc_set_cause(gc, KJVM_CAUSE_NONE);
	if (done < 0)
		return done;
	kjvm_gc_publish_stats(gc);

	if (gc->options->verify_after_gc && kjvm_verify_heap(gc, "after"))
		return -EINTR;
	return kjvm_gc_resched(gc) ?: done;
}

int kjvm_collect_for_stress(struct kjvm_collector *gc)
{
	bool full = ++gc->stress.collections % STRESS_FULL_INTERVAL == 0;
	enum kjvm_gc_scope scope = full ? KJVM_GC_FULL : KJVM_GC_YOUNG;

	if (gc->ops->collect_for_stress)
		return gc->ops->collect_for_stress(gc, scope);
	return kjvm_collect(gc, KJVM_CAUSE_GC_ALOT, scope);
}
