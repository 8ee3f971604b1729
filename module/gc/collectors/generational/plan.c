// SPDX-License-Identifier: GPL-2.0
/* The pairings of collectors. The options' parser has refused all others. */
#include "gc/collectors/generational/plan.h"

#include "gc/collectors/cms/hooks.h"
#include "gc/heap/collector.h"

static void choose_parallel_scavenge(struct kjvm_collector *gc)
{
	const struct kjvm_options *options = gc->options;

	gc->young_plan = &kjvm_parallel_scavenge_plan;
	gc->old_plan = options->use_parallel_old_gc ? &kjvm_parallel_old_plan :
						      &kjvm_ps_serial_old_plan;
	gc->size_policy = options->use_adaptive_size_policy ? &kjvm_adaptive_size_policy :
							      &kjvm_steady_size_policy;
	gc->tenuring.threshold = min(options->initial_tenuring_threshold,
				     options->max_tenuring_threshold);
}

static void choose_g1(struct kjvm_collector *gc)
{
	gc->layout = &kjvm_regions_layout;
	gc->young_plan = &kjvm_g1_young_plan;
	gc->old_plan = &kjvm_g1_old_plan;
}

int kjvm_choose_plans(struct kjvm_collector *gc)
{
	const struct kjvm_options *options = gc->options;
	u32 workers = options->parallel_gc_threads ?:
		      min_t(u32, gc->sandbox->nr_cpus, KJVM_MAX_GC_THREADS);

	gc->layout = &kjvm_generations_layout;
	gc->young_plan = &kjvm_serial_plan;
	gc->old_plan = &kjvm_serial_old_plan;
	gc->size_policy = &kjvm_serial_size_policy;
	gc->tenuring.threshold = options->max_tenuring_threshold;
	if (options->use_parallel_gc)
		choose_parallel_scavenge(gc);
	else if (options->use_g1_gc)
		choose_g1(gc);
	else if (options->use_par_new_gc)
		gc->young_plan = &kjvm_par_new_plan;
	else
		workers = 1;
	if (options->use_conc_mark_sweep_gc && kjvm_cms_init(gc))
		return -ENOMEM;
	return kjvm_gang_init(gc, workers);
}
