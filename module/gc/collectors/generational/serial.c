// SPDX-License-Identifier: GPL-2.0
/* Serial: one thread copies the young generation's live objects. */
#include "gc/collectors/generational/young.h"

static int collect(struct kjvm_collector *gc)
{
	struct kjvm_ages ages;
	int err = kjvm_copy_young(gc, false, &ages);

	if (!err)
		kjvm_adjust_tenuring(gc, &ages);
	return err;
}

const struct kjvm_plan kjvm_serial_plan = {
	.name = "DefNew",
	.title = "def new generation",
	.bean = "Copy",
	.pools = { "Eden Space", "Survivor Space" },
	.collect = collect,
};
