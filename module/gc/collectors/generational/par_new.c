// SPDX-License-Identifier: GPL-2.0
/* ParNew: the gang copies the young generation's live objects, by Serial's rules. */
#include "gc/collectors/generational/young.h"

static int collect(struct kjvm_collector *gc)
{
	struct kjvm_ages ages;
	int err = kjvm_copy_young(gc, kjvm_muster_for_young(gc), &ages);

	if (!err)
		kjvm_adjust_tenuring(gc, &ages);
	return err;
}

const struct kjvm_plan kjvm_par_new_plan = {
	.name = "ParNew",
	.title = "par new generation",
	.bean = "ParNew",
	.pools = { "Par Eden Space", "Par Survivor Space" },
	.collect = collect,
};
