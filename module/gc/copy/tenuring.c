// SPDX-License-Identifier: GPL-2.0
/* The tenuring threshold and the promotion guarantee. */
#include "gc/copy/tenuring.h"

#include "gc/collectors/g1/regions.h"

/* The newest promotion counts for at least one part in this many of the average. */
#define AVERAGE_SAMPLES 4

#define FAILURE_INTERVAL 5

u32 kjvm_desired_survivor_size(const struct kjvm_collector *gc)
{
	u32 room = gc->regions ? gc->regions->survivor_room : kjvm_space_capacity(gc->from);

	return room * gc->options->target_survivor_ratio / 100;
}

void kjvm_print_threshold(struct kjvm_collector *gc)
{
	if (gc->options->print_tenuring_distribution)
		kjvm_gc_print(gc, "\nDesired survivor size %u bytes, new threshold %u (max %llu)\n",
			      kjvm_desired_survivor_size(gc), gc->tenuring.threshold,
			      gc->options->max_tenuring_threshold);
}

static void print_distribution(struct kjvm_collector *gc, const struct kjvm_ages *ages)
{
	u32 total = 0;

	kjvm_print_threshold(gc);
	for (u32 age = 1; age <= KJVM_MAX_AGE; age++) {
		total += ages->bytes[age];
		if (ages->bytes[age])
			kjvm_gc_print(gc, "- age %3u: %10u bytes, %10u total\n", age,
				      ages->bytes[age], total);
	}
}

void kjvm_adjust_tenuring(struct kjvm_collector *gc, const struct kjvm_ages *ages)
{
	u32 desired = kjvm_desired_survivor_size(gc), total = 0, age;

	for (age = 1; age <= KJVM_MAX_AGE; age++) {
		total += ages->bytes[age];
		if (total > desired)
			break;
	}
	gc->tenuring.threshold = min_t(u32, age, gc->options->max_tenuring_threshold);
	if (gc->options->print_tenuring_distribution)
		print_distribution(gc, ages);
}

void kjvm_note_promotion(struct kjvm_collector *gc, u32 bytes)
{
	struct kjvm_tenuring *tenuring = &gc->tenuring;

	if (tenuring->samples < AVERAGE_SAMPLES)
		tenuring->samples++;
	tenuring->average_promotion =
		((u64)tenuring->average_promotion * (tenuring->samples - 1) + bytes) /
		tenuring->samples;
}

void kjvm_plan_promotion_failure(struct kjvm_collector *gc)
{
	gc->tenuring.starving = gc->options->promotion_failure_alot &&
				++gc->tenuring.collections % FAILURE_INTERVAL == 0;
}

bool kjvm_promotion_is_safe(const struct kjvm_collector *gc)
{
	u32 room = kjvm_space_free(&gc->spaces[KJVM_OLD]);

	if (room >= kjvm_young_used(gc))
		return true;
	return gc->options->handle_promotion_failure && room > gc->tenuring.average_promotion;
}
