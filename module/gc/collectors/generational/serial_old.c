// SPDX-License-Identifier: GPL-2.0
/* Serial Old: one thread marks the whole heap, and compacts it. */
#include "gc/collectors/generational/full.h"

static int collect(struct kjvm_collector *gc)
{
	return kjvm_mark_compact(gc, false);
}

const struct kjvm_plan kjvm_serial_old_plan = {
	.name = "Tenured",
	.title = "tenured generation",
	.bean = "MarkSweepCompact",
	.pools = { "Tenured Gen" },
	.collect = collect,
};

/* Beside Parallel Scavenge it has other names. */
const struct kjvm_plan kjvm_ps_serial_old_plan = {
	.name = "PSOldGen",
	.title = "PSOldGen",
	.bean = "PS MarkSweep",
	.pools = { "PS Old Gen" },
	.ergonomic = true,
	.collect = collect,
};
