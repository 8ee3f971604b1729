// SPDX-License-Identifier: GPL-2.0
/* Parallel Scavenge: the gang copies, and measured costs decide on sizes and promotion. */
#include "gc/collectors/generational/young.h"

static int collect(struct kjvm_collector *gc)
{
	const struct kjvm_space *old = &gc->spaces[KJVM_OLD];
	u32 held = kjvm_space_used(gc->from), old_top = old->top;
	struct kjvm_ages ages;
	int err = kjvm_copy_young(gc, kjvm_muster_for_young(gc), &ages);

	if (err || !gc->options->use_adaptive_size_policy)
		return err;
	kjvm_adapt_survivors(gc, &ages, held, old->top - old_top);
	kjvm_adapt_tenuring(gc, &ages);
	return 0;
}

const struct kjvm_plan kjvm_parallel_scavenge_plan = {
	.name = "PSYoungGen",
	.title = "PSYoungGen",
	.bean = "PS Scavenge",
	.pools = { "PS Eden Space", "PS Survivor Space" },
	.ergonomic = true,
	.collect = collect,
};
