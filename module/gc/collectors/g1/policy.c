// SPDX-License-Identifier: GPL-2.0
/*
 * Sizing. Eden is made as large as the pause goal allows, provided that there is room left for its
 * survivors. The heap grows when pauses take more of the time than GCTimeRatio allows.
 */
#include "gc/collectors/g1/g1.h"
#include "gc/concurrent/concurrent.h"
#include "gc/report/stats.h"

#define PERMILLE		1000
/* The newest sample's weight in an estimate, in tenths. */
#define NEW_WEIGHT		3

/* The estimates that are used until the first measurements. */
#define FIRST_FIXED_NS		NSEC_PER_MSEC
#define FIRST_COPY_NS		2000
#define FIRST_CARD_NS		500
#define FIRST_YOUNG_SIZE	SZ_8M

/* Smaller amounts of work are too noisy to measure the cost by. */
#define MIN_COPIED		SZ_32K
#define MIN_CARDS		64

/* New pages are zeroed during the pause, so the heap grows by at most this much unless it must. */
#define GROWTH_STEP		SZ_32M

static u64 blend(u64 average, u64 sample)
{
	return (average * (10 - NEW_WEIGHT) + sample * NEW_WEIGHT) / 10;
}

static void note(struct kjvm_estimate *estimate, u64 sample)
{
	u64 distance = max(sample, estimate->average) - min(sample, estimate->average);

	if (estimate->measured) {
		estimate->deviation = blend(estimate->deviation, distance);
		estimate->average = blend(estimate->average, sample);
	} else {
		*estimate = (struct kjvm_estimate){ .average = sample, .measured = true };
	}
}

static const struct kjvm_options *options_of(const struct kjvm_g1 *g1)
{
	return g1->gc.options;
}

static u32 capacity(const struct kjvm_g1 *g1)
{
	return g1->regions.committed - 1;
}

static bool can_grow(const struct kjvm_g1 *g1)
{
	return g1->regions.committed < g1->regions.count;
}

/*
 * A bound on the number of young regions: from @bytes if set, else from NewRatio if given, else
 * @percent.
 */
static u32 young_bound(const struct kjvm_g1 *g1, u64 bytes, u64 percent)
{
	const struct kjvm_options *options = options_of(g1);
	u64 count = capacity(g1) * percent / 100;

	if (bytes)
		count = kjvm_regions_for(&g1->regions, bytes);
	else if (kjvm_option_given(options, NewRatio))
		count = capacity(g1) / (options->new_ratio + 1);
	return clamp_t(u64, count, 1, g1->regions.count - 2);
}

static u32 least_young(const struct kjvm_g1 *g1)
{
	const struct kjvm_options *options = options_of(g1);
	u32 least = young_bound(g1, options->new_size, options->g1_new_size_percent);

	return options->max_new_size ? min(least, young_bound(g1, options->max_new_size, 0)) :
				       least;
}

static u32 most_young(const struct kjvm_g1 *g1)
{
	const struct kjvm_options *options = options_of(g1);

	return max(least_young(g1),
		   young_bound(g1, options->max_new_size, options->g1_max_new_size_percent));
}

static u32 survival(const struct kjvm_g1 *g1)
{
	return min_t(u64, kjvm_predict(&g1->policy.survival), PERMILLE);
}

void kjvm_g1_grow(struct kjvm_g1 *g1, u64 count)
{
	/*
	 * Mapping the heap anew costs the same for any step, so a larger heap takes larger steps.
	 */
	u64 ample = min_t(u64, capacity(g1) / 4, kjvm_regions_for(&g1->regions, GROWTH_STEP));

	if (ample <= count || kjvm_g1_resize(g1, capacity(g1) + ample))
		kjvm_g1_resize(g1, capacity(g1) + count);
}

bool kjvm_g1_cycle_is_due(const struct kjvm_g1 *g1, u32 count)
{
	u64 regions = max(capacity(g1), g1->policy.wanted_regions);

	return !kjvm_concurrent_is_busy(&g1->gc) && !g1->policy.nr_candidates &&
	       ((u64)kjvm_g1_census(&g1->regions).old + count) * 100 >
	       regions * options_of(g1)->initiating_heap_occupancy_percent;
}

u32 kjvm_g1_spare_bytes(const struct kjvm_g1 *g1)
{
	struct kjvm_census census = kjvm_g1_census(&g1->regions);
	u32 copies = DIV_ROUND_UP((census.eden + census.survivor) * survival(g1), PERMILLE);

	return (census.free - min(census.free, copies + 1)) << g1->regions.shift;
}

static u32 reserve(const struct kjvm_g1 *g1)
{
	return DIV_ROUND_UP(capacity(g1) * options_of(g1)->g1_reserve_percent, 100);
}

bool kjvm_g1_cycle_is_late(const struct kjvm_g1 *g1)
{
	return kjvm_concurrent_is_busy(&g1->gc) && !can_grow(g1) &&
	       kjvm_g1_spare_bytes(g1) >> g1->regions.shift < reserve(g1);
}

u64 kjvm_g1_young_pause_ns(const struct kjvm_g1 *g1, u32 bytes)
{
	const struct kjvm_g1_policy *policy = &g1->policy;

	return kjvm_predict(&policy->fixed_ns) + bytes / SZ_1K * kjvm_predict(&policy->young_ns);
}

/* The expected survivors, the old regions, and a little for the cards of a large heap. */
u32 kjvm_g1_likely_work(const struct kjvm_g1 *g1)
{
	return g1->pause.young_bytes / PERMILLE * survival(g1) +
	       (g1->pause.old_regions << g1->regions.shift) + g1->pause.before.heap.used / 256;
}

static void aim_young(struct kjvm_g1 *g1)
{
	struct kjvm_g1_policy *policy = &g1->policy;
	u64 goal_ns = options_of(g1)->max_gc_pause_millis * NSEC_PER_MSEC;
	u64 fixed_ns = kjvm_g1_young_pause_ns(g1, 0);
	u64 region_ns = kjvm_g1_young_pause_ns(g1, kjvm_region_size(&g1->regions)) - fixed_ns;
	u64 fitting;

	/*
	 * While most objects survive, a larger Eden saves almost no work, so keep the pauses short.
	 */
	if (survival(g1) > PERMILLE / 2)
		goal_ns /= 8;
	fitting = (goal_ns - min(goal_ns, fixed_ns)) / (region_ns + 1);
	/* A prediction is unreliable far from the sizes measured, so Eden at most doubles. */
	policy->young_goal = clamp_t(u64, min(fitting, 2ULL * policy->young_goal), least_young(g1),
				     most_young(g1));
}

/*
 * The largest Eden that leaves room for its survivors. As long as the heap can grow, this allows
 * for all of Eden surviving.
 */
static u32 eden_with_room(const struct kjvm_g1 *g1, const struct kjvm_census *census)
{
	u32 share = can_grow(g1) ? PERMILLE : survival(g1), room = census->free + census->eden;
	u32 kept = (can_grow(g1) ? 2 : reserve(g1)) + census->survivor * share / PERMILLE;

	/* In a heap that is nearly full, the reserve would leave nothing. */
	return max((room - min(room, kept)) * PERMILLE / (PERMILLE + share), room / 3);
}

static void size_eden(struct kjvm_g1 *g1)
{
	struct kjvm_g1_policy *policy = &g1->policy;
	struct kjvm_regions *regions = &g1->regions;
	struct kjvm_census census = kjvm_g1_census(regions);
	/*
	 * Before a mixed pause Eden is small, so that the pause comes soon and has time for old
	 * regions.
	 */
	u32 young = policy->nr_candidates ? least_young(g1) : policy->young_goal;
	u32 eden = min(young - min(young, census.survivor), eden_with_room(g1, &census));
	u32 survivor_ratio = options_of(g1)->survivor_ratio;

	eden = max3(eden, census.eden, 1U);
	WRITE_ONCE(policy->eden_regions, eden);
	atomic_set(&regions->eden.budget, eden - census.eden);
	regions->survivor_room = DIV_ROUND_UP(eden + census.survivor, survivor_ratio) <<
				 regions->shift;
}

/*
 * Grows the heap to hold the smallest young generation and its copies, and a step toward the wanted
 * size.
 */
static void size_heap(struct kjvm_g1 *g1)
{
	struct kjvm_census census = kjvm_g1_census(&g1->regions);
	u32 needed = census.old + 2 * max(least_young(g1), census.survivor + 1) + 2;
	u32 step = kjvm_regions_for(&g1->regions, GROWTH_STEP);

	needed = max(needed, min(g1->policy.wanted_regions, capacity(g1) + step));
	if (needed <= capacity(g1))
		return;
	kjvm_g1_grow(g1, needed - capacity(g1));
	/* The heap could not grow, because of -Xmx or a memory limit, so stop trying. */
	if (capacity(g1) < needed)
		g1->policy.wanted_regions = 0;
}

static void want(struct kjvm_g1 *g1, u64 count)
{
	g1->policy.wanted_regions = clamp_t(u64, count, g1->policy.wanted_regions,
					    g1->regions.count - 1);
}

static void resize(struct kjvm_g1 *g1)
{
	size_heap(g1);
	aim_young(g1);
	size_eden(g1);
}

void kjvm_g1_policy_init(struct kjvm_g1 *g1)
{
	struct kjvm_g1_policy *policy = &g1->policy;

	policy->fixed_ns.average = FIRST_FIXED_NS;
	policy->young_ns.average = FIRST_COPY_NS;
	policy->copy_ns.average = FIRST_COPY_NS;
	policy->card_ns.average = FIRST_CARD_NS;
	policy->survival.average = PERMILLE;
	policy->young_goal = kjvm_regions_for(&g1->regions, FIRST_YOUNG_SIZE / 2);
	kjvm_gc_publish_limits(&g1->gc, 0, (g1->regions.count - 1) << g1->regions.shift, 0);
	resize(g1);
}

static void note_costs(struct kjvm_g1 *g1, u64 pause_ns)
{
	const struct kjvm_g1_pause *pause = &g1->pause;
	struct kjvm_g1_policy *policy = &g1->policy;
	/*
	 * The leader works from the start of the pause to its end, so its times are elapsed times.
	 */
	u64 cards_ns = g1->times[0].ns[KJVM_G1_CARDS], copy_ns = g1->times[0].ns[KJVM_G1_COPY];
	u64 young_ns = cards_ns + copy_ns + pause->references_ns + pause->free_ns;

	note(&policy->fixed_ns, pause_ns - min(pause_ns, young_ns));
	if (pause->copied >= MIN_COPIED)
		note(&policy->copy_ns, copy_ns * SZ_1K / pause->copied);
	if (pause->cards >= MIN_CARDS)
		note(&policy->card_ns, cards_ns / pause->cards);
	if (!pause->old_regions && pause->young_bytes >= MIN_COPIED) {
		note(&policy->young_ns, young_ns * SZ_1K / pause->young_bytes);
		note(&policy->survival, (u64)pause->copied * PERMILLE / pause->young_bytes);
	}
}

static void note_overhead(struct kjvm_g1 *g1, u64 end_ns)
{
	struct kjvm_collector *gc = &g1->gc;
	struct kjvm_estimate *overhead = &g1->policy.overhead;

	/* The first pause copies the objects of the VM's boot, so its time is ignored. */
	if (!gc->last_end_ns || (gc->cause != KJVM_CAUSE_G1_EVACUATION_PAUSE &&
					gc->cause != KJVM_CAUSE_G1_HUMONGOUS_ALLOCATION))
		return;
	note(overhead, (end_ns - g1->pause.start_ns) * PERMILLE /
		       (end_ns - gc->last_end_ns + 1));
	if (overhead->average * (1 + gc->options->gc_time_ratio) <= PERMILLE)
		return;
	want(g1, capacity(g1) + capacity(g1) / 2);
	*overhead = (struct kjvm_estimate){};
}

void kjvm_g1_after_evacuation(struct kjvm_g1 *g1)
{
	u64 end_ns = ktime_get_ns();

	if (!g1->pause.failed)
		note_costs(g1, end_ns - g1->pause.start_ns);
	else
		note(&g1->policy.survival, PERMILLE);
	note_overhead(g1, end_ns);
	kjvm_g1_review_candidates(g1);
	resize(g1);
}

/*
 * Asks for a heap in which the live data is two thirds of the threshold that starts a cycle.
 * Otherwise the next cycle would be due at once.
 */
static void want_room_for_garbage(struct kjvm_g1 *g1, u32 live_bytes)
{
	u64 live = kjvm_regions_for(&g1->regions, live_bytes);
	u64 percent = options_of(g1)->initiating_heap_occupancy_percent;

	want(g1, min(live * 150 / (percent ?: 1), live * 4));
}

void kjvm_g1_after_cleanup(struct kjvm_g1 *g1, u32 live_bytes)
{
	want_room_for_garbage(g1, live_bytes);
	kjvm_g1_review_candidates(g1);
	size_eden(g1);
}

/* The regions of a heap that has @percent free. */
static u64 regions_with_free(const struct kjvm_g1 *g1, u64 percent)
{
	u64 used = kjvm_g1_census(&g1->regions).old;

	return percent >= 100 ? g1->regions.count : DIV_ROUND_UP(used * 100, 100 - percent);
}

void kjvm_g1_after_compaction(struct kjvm_g1 *g1)
{
	const struct kjvm_options *options = options_of(g1);
	u64 least = regions_with_free(g1, options->min_heap_free_ratio);
	u64 most = max(least, regions_with_free(g1, options->max_heap_free_ratio));

	g1->policy.wanted_regions = 0;
	/* Do not shrink the heap of a program that has just run out of room. */
	if (g1->gc.cause == KJVM_CAUSE_ALLOCATION_FAILURE)
		most = g1->regions.count;
	kjvm_g1_resize(g1, clamp_t(u64, capacity(g1), least, max(least, most)));
	resize(g1);
}

int kjvm_g1_shrink_to_fit(struct kjvm_collector *gc)
{
	struct kjvm_g1 *g1 = kjvm_g1_of(gc);
	/* Keep one more region for Eden, and one for its survivors. */
	int err = kjvm_g1_resize(g1, min_t(u64, capacity(g1), regions_with_free(g1, 0) + 2));

	resize(g1);
	return err;
}
