// SPDX-License-Identifier: GPL-2.0
/*
 * The policy has three goals, and pursues each only while the earlier ones are met: pauses within
 * MaxGCPauseMillis, at most 1 / (1 + GCTimeRatio) of the time spent collecting, and a small heap.
 * While collections take between half and all of that share, no size changes. This lets the sizes
 * converge, so that the heap is not mapped anew because of noise in the measurements.
 */
#include "gc/collectors/generational/adaptive.h"

#include "gc/collectors/generational/generations.h"
#include "gc/heap/collector.h"

/* A cost is the share of the time that collections take, in millionths. */
#define ALL_THE_TIME	1000000

/* The newest sample has a weight of 1/AVERAGE_SAMPLES in an average. */
#define AVERAGE_SAMPLES	4

/* A change of size is a percentage of the size before. */
#define UNCHANGED	100
#define LEAST_GROWTH	105
#define MOST_GROWTH	400
#define LEAST_SHRINKING	90
#define MOST_SHRINKING	50

/* The young generation grows only while its pauses stay below this percentage of the goal. */
#define PAUSE_MARGIN	90
/* The tenuring threshold moves when one kind of collection costs this percentage of the other. */
#define COST_IMBALANCE	110
/* A survivor space is worth its size if at least one byte in this many dies there. */
#define LEAST_DYING	8

static u64 blend(u64 average, u64 sample)
{
	return average ? (average * (AVERAGE_SAMPLES - 1) + sample) / AVERAGE_SAMPLES : sample;
}

static void add_sample(struct kjvm_gc_times *times, u64 pause_ns, u64 program_ns)
{
	times->pause_ns = blend(times->pause_ns, pause_ns);
	times->program_ns = blend(times->program_ns, program_ns);
}

static u64 cost_of(u64 pause_ns, u64 program_ns)
{
	return pause_ns * ALL_THE_TIME / (pause_ns + program_ns + 1);
}

static u64 minor_cost(const struct kjvm_adaptive *adaptive)
{
	return cost_of(adaptive->minor.pause_ns, adaptive->minor.program_ns);
}

/* The cost of full collections falls as time passes without one. */
static u64 major_cost(const struct kjvm_adaptive *adaptive)
{
	return cost_of(adaptive->major.pause_ns,
		       max(adaptive->major.program_ns, adaptive->since_major_ns));
}

static u64 cost_goal(const struct kjvm_collector *gc)
{
	return ALL_THE_TIME / (1 + gc->options->gc_time_ratio);
}

/*
 * Returns a generation's new size as a percentage, assuming that twice the room halves the cost. If
 * the total cost is over the goal, each generation grows in proportion to its own @cost.
 */
static u32 change_for_throughput(const struct kjvm_collector *gc, u64 cost)
{
	struct kjvm_generations *gen = kjvm_generations_of(gc);
	u64 total = minor_cost(&gen->adaptive) + major_cost(&gen->adaptive), goal = cost_goal(gc);
	u64 excess;

	if (total <= goal)
		return total < goal / 2 ? LEAST_SHRINKING : UNCHANGED;
	excess = clamp_t(u64, total * UNCHANGED / goal, 2 * LEAST_GROWTH - UNCHANGED, MOST_GROWTH) -
		 UNCHANGED;
	return UNCHANGED + excess * cost / total;
}

/*
 * Returns the largest change that the pause goal allows. It assumes the worst case, that a young
 * pause is proportional to the generation's size.
 */
static u32 limit_for_pauses(const struct kjvm_collector *gc, u64 last_pause_ns)
{
	u64 goal_ns = gc->options->max_gc_pause_millis * NSEC_PER_MSEC;
	u64 pause_ns = kjvm_generations_of(gc)->adaptive.minor.pause_ns;

	if (!goal_ns)
		return MOST_GROWTH;
	if (pause_ns > goal_ns)
		return max_t(u64, goal_ns * PAUSE_MARGIN / pause_ns, MOST_SHRINKING);
	return clamp_t(u64, goal_ns * PAUSE_MARGIN / (max(pause_ns, last_pause_ns) + 1), UNCHANGED,
		       MOST_GROWTH);
}

static void report(struct kjvm_collector *gc, const char *what, u32 before, u32 after)
{
	struct kjvm_generations *gen = kjvm_generations_of(gc);
	u64 minor = minor_cost(&gen->adaptive), major = major_cost(&gen->adaptive);
	u64 goal = ALL_THE_TIME - cost_goal(gc);

	if (!gc->options->print_adaptive_size_policy)
		return;
	/*
	 * This bypasses the log's line buffer, which still holds the collection's unfinished line.
	 */
	kjvm_log(gc->sandbox, KJVM_STREAM_LOG,
		 "AdaptiveSizePolicy: minor_cost: 0.%06llu major_cost: 0.%06llu throughput_goal: 0.%06llu minor_pause: %lluus %s: %uK->%uK\n",
		 minor, major, goal, gen->adaptive.minor.pause_ns / NSEC_PER_USEC, what,
		 before / SZ_1K, after / SZ_1K);
}

/* Scales a time that was measured at the size @before to the size @after. */
static u64 scaled(u64 ns, u32 before, u32 after)
{
	return before == after ? ns : ns / (before / SZ_1K) * (after / SZ_1K);
}

void kjvm_adapt_young(struct kjvm_collector *gc, u64 pause_ns, u64 program_ns)
{
	struct kjvm_generations *gen = kjvm_generations_of(gc);
	struct kjvm_gc_times *minor = &gen->adaptive.minor;
	u32 before = gen->sizing.young, after, change, limit;

	add_sample(minor, pause_ns, program_ns);
	gen->adaptive.since_major_ns += program_ns;
	limit = limit_for_pauses(gc, pause_ns);
	change = min(change_for_throughput(gc, minor_cost(&gen->adaptive)), limit);
	if (change > UNCHANGED && change < LEAST_GROWTH)
		change = UNCHANGED;
	kjvm_resize_young(gc, (u64)before * change / UNCHANGED);
	after = gen->sizing.young;
	report(gc, "young_size", before, after);

	/* Scale the averages to the new size, or they would ask for the same change again. */
	minor->program_ns = scaled(minor->program_ns, before, after);
	if (limit < UNCHANGED)
		minor->pause_ns = scaled(minor->pause_ns, before, after);
}

/* A full pause depends on the live data and not on the free room, so the pause goal is ignored. */
void kjvm_adapt_old(struct kjvm_collector *gc, u64 pause_ns, u64 program_ns)
{
	struct kjvm_generations *gen = kjvm_generations_of(gc);
	struct kjvm_adaptive *adaptive = &gen->adaptive;
	u32 before = adaptive->old_room ?: gen->sizing.young, after, change;

	add_sample(&adaptive->major, pause_ns, adaptive->since_major_ns + program_ns);
	adaptive->since_major_ns = 0;
	change = change_for_throughput(gc, major_cost(adaptive));
	after = clamp_t(u64, (u64)before * change / UNCHANGED, KJVM_GRANULE,
			kjvm_space_max(&gc->spaces[KJVM_OLD]));
	adaptive->old_room = after;
	kjvm_resize_old(gc, after);
	report(gc, "old_room", before, after);
	adaptive->major.program_ns = scaled(adaptive->major.program_ns, before, after);
}

/*
 * The first collection copies the objects of the VM's boot, and a requested one comes at an
 * arbitrary time. Neither shows how the program behaves, so neither is measured.
 */
static bool is_representative(const struct kjvm_collector *gc)
{
	return gc->last_end_ns &&
	       (gc->cause == KJVM_CAUSE_ALLOCATION_FAILURE || gc->cause == KJVM_CAUSE_ERGONOMICS);
}

static void after_young(struct kjvm_collector *gc, u64 start_ns)
{
	if (is_representative(gc))
		kjvm_adapt_young(gc, ktime_get_ns() - start_ns, start_ns - gc->last_end_ns);
}

static void after_full(struct kjvm_collector *gc, u64 start_ns)
{
	if (is_representative(gc))
		kjvm_adapt_old(gc, ktime_get_ns() - start_ns, start_ns - gc->last_end_ns);
	else if (gc->cause == KJVM_CAUSE_SYSTEM_GC)
		kjvm_resize_after_full(gc, start_ns);
	else
		kjvm_resize_old(gc, kjvm_generations_of(gc)->adaptive.old_room);
}

const struct kjvm_size_policy kjvm_adaptive_size_policy = {
	.grows_survivors = true,
	.after_young = after_young,
	.after_full = after_full,
};

static bool survivors_die(const struct kjvm_ages *ages, u32 survivors, u32 promoted)
{
	u64 still_alive = promoted - ages->bytes[0];

	for (u32 age = 2; age <= KJVM_MAX_AGE; age++)
		still_alive += ages->bytes[age];
	return still_alive < survivors - survivors / LEAST_DYING;
}

/* Larger survivor spaces help only if objects die there. Otherwise those are just copied twice. */
void kjvm_adapt_survivors(struct kjvm_collector *gc, const struct kjvm_ages *ages, u32 survivors,
			  u32 promoted)
{
	struct kjvm_generations *gen = kjvm_generations_of(gc);
	const struct kjvm_space *old = &gc->spaces[KJVM_OLD];
	struct kjvm_adaptive *adaptive = &gen->adaptive;
	u32 size = gen->sizing.survivor, demand = kjvm_space_used(gen->from) + ages->bytes[0];
	u64 wanted;

	if (survivors && is_representative(gc))
		adaptive->survivor_demand =
			blend(adaptive->survivor_demand,
			      survivors_die(ages, survivors, promoted) ? demand : 0);
	wanted = adaptive->survivor_demand * 100ULL / (gc->options->target_survivor_ratio ?: 1);

	/* A heap that is nearly full cannot afford a large survivor space that is always empty. */
	if (old->limit - old->top < gen->sizing.young)
		gen->sizing.survivor = 0;
	else if (wanted > size || wanted < size / 2)
		gen->sizing.survivor = min_t(u64, wanted + wanted / 8, gen->sizing.young_max);
}

/* Promoting earlier moves work from young collections to full ones. */
void kjvm_adapt_tenuring(struct kjvm_collector *gc, const struct kjvm_ages *ages)
{
	struct kjvm_generations *gen = kjvm_generations_of(gc);
	u64 minor = minor_cost(&gen->adaptive), major = major_cost(&gen->adaptive);
	u32 threshold = gc->tenuring_threshold, room = kjvm_survivor_room(gc), survived = 0;

	for (u32 age = 1; age <= KJVM_MAX_AGE; age++)
		survived += ages->bytes[age];
	if (survived > kjvm_desired_survivor_size(gc, room) || minor * 100 > major * COST_IMBALANCE)
		threshold -= threshold > 1;
	else if (major * 100 > minor * COST_IMBALANCE)
		threshold += threshold < gc->options->max_tenuring_threshold;
	gc->tenuring_threshold = threshold;
	kjvm_print_threshold(gc, room);
}
