// SPDX-License-Identifier: GPL-2.0
/* Choosing the tenuring threshold, and printing the ages that it was chosen from. */
#include "gc/copy/tenuring.h"

#include "gc/heap/collector.h"
#include "gc/report/log.h"

void kjvm_print_threshold(struct kjvm_collector *gc, u32 room)
{
	if (gc->options->print_tenuring_distribution)
		kjvm_gc_print(gc, "\nDesired survivor size %u bytes, new threshold %u (max %llu)\n",
			      kjvm_desired_survivor_size(gc, room), gc->tenuring_threshold,
			      gc->options->max_tenuring_threshold);
}

static void print_distribution(struct kjvm_collector *gc, const struct kjvm_ages *ages, u32 room)
{
	u32 total = 0;

	kjvm_print_threshold(gc, room);
	for (u32 age = 1; age <= KJVM_MAX_AGE; age++) {
		total += ages->bytes[age];
		if (ages->bytes[age])
			kjvm_gc_print(gc, "- age %3u: %10u bytes, %10u total\n", age,
				      ages->bytes[age], total);
	}
}

void kjvm_adjust_tenuring(struct kjvm_collector *gc, const struct kjvm_ages *ages, u32 room)
{
	u32 desired = kjvm_desired_survivor_size(gc, room), total = 0, age;

	for (age = 1; age <= KJVM_MAX_AGE; age++) {
		total += ages->bytes[age];
		if (total > desired)
			break;
	}
	gc->tenuring_threshold = min_t(u32, age, gc->options->max_tenuring_threshold);
	if (gc->options->print_tenuring_distribution)
		print_distribution(gc, ages, room);
}
