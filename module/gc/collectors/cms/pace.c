// SPDX-License-Identifier: GPL-2.0
/* A cycle starts when the old generation is full enough, or earlier if it could not end in time. */
#include "gc/collectors/cms/cms.h"
#include "gc/concurrent/concurrent.h"

/* The first cycle starts at this occupancy, to measure what one takes. */
#define BOOTSTRAP_PERCENT	50
/* The safety factor by which the estimates are multiplied. */
#define MARGIN			2
/* A rate that is measured over a shorter time is too noisy to use. */
#define MIN_SAMPLE_MS		4

/*
 * The old generation grows ahead of need, so its use may never reach a share of its capacity.
 * Therefore the use is also compared with the size at which the generation is due to be collected.
 */
static bool is_fuller_than(const struct kjvm_collector *gc, u64 percent)
{
	const struct kjvm_space *old = &gc->spaces[KJVM_OLD];
	u64 used = kjvm_space_used(old) * 100ULL;

	return !percent || used > percent * kjvm_space_capacity(old) ||
	       kjvm_old_is_due(gc, used / percent);
}

/*
 * An average that rises at once to a higher sample, but falls only a quarter of the way to a lower
 * one.
 */
static u64 cautious_average(u64 average, u64 sample)
{
	return max(sample, (average * 3 + sample) / 4);
}

static void measure_rate(struct kjvm_cms_pace *pace)
{
	u64 now_ns = ktime_get_ns(), ms = (now_ns - pace->since_ns) / NSEC_PER_MSEC;

	if (ms < MIN_SAMPLE_MS)
		return;
	pace->rate = cautious_average(pace->rate, pace->intake / ms);
	pace->intake = 0;
	pace->since_ns = now_ns;
}

static u64 elapsed_ms(const struct kjvm_cms_pace *pace)
{
	return DIV_ROUND_UP(ktime_get_ns() - pace->began_ns, NSEC_PER_MSEC);
}

/* Whether the old generation might fill up before a cycle that began now had ended. */
bool kjvm_cms_is_late(const struct kjvm_collector *gc)
{
	struct kjvm_cms *cms = kjvm_cms_of(gc);
	const struct kjvm_space *old = &gc->spaces[KJVM_OLD];
	const struct kjvm_cms_pace *pace = &cms->pace;
	u64 needed = kjvm_promotions_of(gc)->average;

	/* If no cycle has been timed yet, assume that the running one needs as long again. */
	if (!pace->cycle_ms && cms->state != KJVM_CMS_IDLE)
		needed += pace->rate * elapsed_ms(pace);
	else
		needed += pace->rate * pace->cycle_ms;
	return kjvm_space_used(old) + needed * MARGIN >= kjvm_space_max(old);
}

static bool is_due(const struct kjvm_collector *gc)
{
	if (is_fuller_than(gc, gc->options->cms_initiating_occupancy_fraction))
		return true;
	if (gc->options->use_cms_initiating_occupancy_only)
		return false;
	return kjvm_cms_is_late(gc) ||
	       (!kjvm_cms_of(gc)->pace.cycle_ms && is_fuller_than(gc, BOOTSTRAP_PERCENT));
}

void kjvm_cms_consider_cycle(struct kjvm_collector *gc)
{
	measure_rate(&kjvm_cms_of(gc)->pace);
	if (!kjvm_concurrent_is_busy(gc) && is_due(gc))
		kjvm_concurrent_request(gc);
}

void kjvm_cms_time_cycle(struct kjvm_collector *gc, bool failed)
{
	struct kjvm_cms_pace *pace = &kjvm_cms_of(gc)->pace;
	u64 ms = elapsed_ms(pace);

	pace->cycle_ms = cautious_average(pace->cycle_ms, failed ? ms * MARGIN : ms);
}
