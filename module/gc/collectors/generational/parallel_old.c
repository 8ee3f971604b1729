// SPDX-License-Identifier: GPL-2.0
/* Parallel Old: the gang marks the whole heap, and compacts it region by region. */
#include "gc/collectors/generational/full.h"

static int collect(struct kjvm_collector *gc)
{
	/* Much of what is in use is dead, and costs nothing. */
	return kjvm_mark_compact(gc, kjvm_gang_muster_for(gc, kjvm_heap_used(gc->heap) / 8));
}

const struct kjvm_plan kjvm_parallel_old_plan = {
	.name = "ParOldGen",
	.title = "ParOldGen",
	.bean = "PS MarkSweep",
	.pools = { "PS Old Gen" },
	.ergonomic = true,
	.collect = collect,
};
