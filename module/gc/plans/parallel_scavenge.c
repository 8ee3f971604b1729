// SPDX-License-Identifier: GPL-2.0
/* Parallel Scavenge: the gang copies, and measured costs decide on sizes and promotion. */
#include "gc/young.h"

static int collect(struct kjvm_collector *gc)
{
	struct kjvm_ages ages;
	int err = kjvm_copy_young(gc, kjvm_gang_muster(gc), &ages);

	if (!err && gc->options->use_adaptive_size_policy)
		kjvm_adapt_tenuring(gc, &ages);
	return err;
}

const struct kjvm_plan kjvm_parallel_scavenge_plan = {
	.name = "PSYoungGen",
	.title = "PSYoungGen",
	.bean = "PS Scavenge",
	.pools = { "PS Eden Space", "PS Survivor Space" },
	.ergonomic = true,
	.collect = collect,
};
