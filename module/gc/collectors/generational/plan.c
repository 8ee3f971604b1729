// SPDX-License-Identifier: GPL-2.0
/* The plans for each generation, and how the options pair them. */
#include "gc/collectors/generational/plan.h"

#include "gc/collectors/generational/young.h"

/* Serial: one thread copies the young generation's live objects. */
static int copy_serially(struct kjvm_collector *gc)
{
	struct kjvm_ages ages;
	int err = kjvm_copy_young(gc, false, &ages);

	if (!err)
		kjvm_adjust_tenuring(gc, &ages, kjvm_survivor_room(gc));
	return err;
}

static const struct kjvm_plan serial_plan = {
	.name = "DefNew",
	.title = "def new generation",
	.after_failure = " ",
	.bean = "Copy",
	.pools = { "Eden Space", "Survivor Space" },
	.collect = copy_serially,
};

/* ParNew: the gang copies the young generation's live objects, by Serial's rules. */
static int copy_in_parallel(struct kjvm_collector *gc)
{
	struct kjvm_ages ages;
	int err = kjvm_copy_young(gc, kjvm_start_young_helpers(gc), &ages);

	if (!err)
		kjvm_adjust_tenuring(gc, &ages, kjvm_survivor_room(gc));
	return err;
}

static const struct kjvm_plan par_new_plan = {
	.name = "ParNew",
	.title = "par new generation",
	.bean = "ParNew",
	.pools = { "Par Eden Space", "Par Survivor Space" },
	.collect = copy_in_parallel,
};

/* Parallel Scavenge: the gang copies, and measured costs decide on sizes and promotion. */
static int copy_adaptively(struct kjvm_collector *gc)
{
	const struct kjvm_space *old = &gc->spaces[KJVM_OLD];
	u32 survivors = kjvm_space_used(kjvm_from_space(gc)), old_top = old->top;
	struct kjvm_ages ages;
	int err = kjvm_copy_young(gc, kjvm_start_young_helpers(gc), &ages);

	if (err || !gc->options->use_adaptive_size_policy)
		return err;
	kjvm_adapt_survivors(gc, &ages, survivors, old->top - old_top);
	kjvm_adapt_tenuring(gc, &ages);
	return 0;
}

static const struct kjvm_plan parallel_scavenge_plan = {
	.name = "PSYoungGen",
	.title = "PSYoungGen",
	.bean = "PS Scavenge",
	.pools = { "PS Eden Space", "PS Survivor Space" },
	.ergonomic = true,
	.collect = copy_adaptively,
};

/* Serial Old: one thread marks the whole heap, and compacts it. */
static int compact_serially(struct kjvm_collector *gc)
{
	return kjvm_mark_compact(gc, false);
}

static const struct kjvm_plan serial_old_plan = {
	.name = "Tenured",
	.title = "tenured generation",
	.space_title = " the",
	.bean = "MarkSweepCompact",
	.pools = { "Tenured Gen" },
	.collect = compact_serially,
};

/* Serial Old has other names when it is paired with Parallel Scavenge. */
static const struct kjvm_plan ps_serial_old_plan = {
	.name = "PSOldGen",
	.title = "PSOldGen",
	.space_title = "object",
	.bean = "PS MarkSweep",
	.pools = { "PS Old Gen" },
	.ergonomic = true,
	.collect = compact_serially,
};

/* Parallel Old: the gang marks the whole heap, and compacts it region by region. */
static int compact_in_parallel(struct kjvm_collector *gc)
{
	/* Much of the used heap is dead and costs nothing, so only an eighth counts as work. */
	return kjvm_mark_compact(gc, kjvm_start_helpers_for(gc, kjvm_heap_used(gc->heap) / 8));
}

static const struct kjvm_plan parallel_old_plan = {
	.name = "ParOldGen",
	.title = "ParOldGen",
	.space_title = "object",
	.bean = "PS MarkSweep",
	.pools = { "PS Old Gen" },
	.ergonomic = true,
	.collect = compact_in_parallel,
};

void kjvm_choose_plans(struct kjvm_collector *gc)
{
	struct kjvm_generations *gen = kjvm_generations_of(gc);
	const struct kjvm_options *options = gc->options;

	if (!options->use_parallel_gc) {
		gen->young_plan = options->use_par_new_gc ? &par_new_plan : &serial_plan;
		gen->old_plan = &serial_old_plan;
		gen->size_policy = &kjvm_serial_size_policy;
		return;
	}
	gen->young_plan = &parallel_scavenge_plan;
	gen->old_plan = options->use_parallel_old_gc ? &parallel_old_plan : &ps_serial_old_plan;
	gen->size_policy = options->use_adaptive_size_policy ? &kjvm_adaptive_size_policy :
							       &kjvm_steady_size_policy;
	gc->tenuring_threshold = min(options->initial_tenuring_threshold,
				     options->max_tenuring_threshold);
}
