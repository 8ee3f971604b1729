// SPDX-License-Identifier: GPL-2.0
/*
 * Laying the generations out, and resizing them between -Xms and -Xmx. The heap starts small, since
 * kernel memory cannot be paged out. The young generation is sized by the share of time that its
 * collections take, and the old one by its share of free space.
 */
#include "gc/collectors/generational/sizing.h"

#include <linux/log2.h>

#include "gc/collectors/generational/generations.h"
#include "gc/heap/collector.h"
#include "gc/report/stats.h"

#define DEFAULT_YOUNG_SIZE	(SZ_2M + SZ_512K)
#define DEFAULT_OLD_SIZE	SZ_1M
#define MIN_YOUNG_SIZE		(3 * KJVM_GRANULE)

/*
 * The young generation is resized when the ratio of the program's time to the pause's passes these.
 */
#define QUADRUPLE_BELOW		10
#define DOUBLE_BELOW		50
#define HALVE_ABOVE		2000

static u32 granules_within(u64 bytes, u32 least, u32 most)
{
	return clamp_t(u64, round_up(bytes, KJVM_GRANULE), least, most);
}

static u32 share_of(u32 young, u32 parts)
{
	return max_t(u32, round_down(young / parts, KJVM_GRANULE), KJVM_GRANULE);
}

static u32 least_survivor(const struct kjvm_collector *gc, u32 young)
{
	return share_of(young, gc->options->survivor_ratio + 2);
}

static u32 survivor_size(const struct kjvm_collector *gc, u32 young, u32 wanted)
{
	u32 least = least_survivor(gc, young);

	return granules_within(wanted, least,
			       max(least, share_of(young, gc->options->min_survivor_ratio)));
}

/*
 * Moves the boundary between two spaces. If @above is empty, its bottom and top move along. If it
 * holds objects, they stay where they are, and the space gains room below them.
 */
static void move_boundary(struct kjvm_space *below, struct kjvm_space *above, u32 at)
{
	if (at == above->start)
		return;
	below->limit = at;
	above->start = at;
	if (!kjvm_space_used(above))
		kjvm_space_reset(above, at, at);
}

/*
 * The survivor spaces lie at the end of the heap, so they grow at Eden's expense. No object is
 * moved for this, and so it may take two collections until both have the new @size.
 */
static void place_survivors(const struct kjvm_collector *gc, struct kjvm_space *spaces, u32 size)
{
	struct kjvm_space *low = &spaces[KJVM_SURVIVOR_0], *high = &spaces[KJVM_SURVIVOR_1];
	u32 room = max(size, least_survivor(gc, kjvm_generations_of(gc)->sizing.young_max));
	u32 middle = high->limit - room, start = low->start;

	if (kjvm_space_used(high))
		middle = min(middle, high->start);
	if (kjvm_space_used(low))
		middle = max(middle, high->start);
	else
		start = middle - room;
	if (start < spaces[KJVM_EDEN].top)
		return;
	move_boundary(&spaces[KJVM_EDEN], low, start);
	move_boundary(low, high, middle);
}

static int commit(struct kjvm_collector *gc, const struct kjvm_space *spaces, u32 young)
{
	struct kjvm_generations *gen = kjvm_generations_of(gc);
	struct kjvm_range ranges[KJVM_NR_SPACES], *committed = gen->sizing.committed;
	int err;

	for (int id = 0; id < KJVM_NR_SPACES; id++) {
		ranges[id] = (struct kjvm_range){ spaces[id].start, spaces[id].end };
		/*
		 * A young generation of full size is committed as one range, so that moving the
		 * boundaries within it needs no new mapping.
		 */
		if (id != KJVM_OLD && young == gen->sizing.young_max)
			ranges[id] = (struct kjvm_range){ spaces[KJVM_EDEN].start,
							  spaces[KJVM_SURVIVOR_1].limit };
	}
	if (!memcmp(ranges, committed, sizeof(ranges)))
		return 0;
	err = kjvm_memory_commit(&gc->memory, ranges, KJVM_NR_SPACES);
	if (!err)
		memcpy(committed, ranges, sizeof(ranges));
	return err;
}

/* No space is cut below its objects, or grown past its limit. */
static int resize(struct kjvm_collector *gc, u32 young, u32 old)
{
	struct kjvm_generations *gen = kjvm_generations_of(gc);
	u32 survivor = survivor_size(gc, young, gen->sizing.survivor);
	u32 sizes[KJVM_NR_SPACES] = { old, young - 2 * survivor, survivor, survivor };
	struct kjvm_space spaces[KJVM_NR_SPACES];
	int err;

	memcpy(spaces, gc->spaces, sizeof(spaces));
	place_survivors(gc, spaces, survivor);
	for (int id = 0; id < KJVM_NR_SPACES; id++) {
		struct kjvm_space *space = &spaces[id];

		space->end = space->start +
			granules_within(max(sizes[id], space->top - space->start), KJVM_GRANULE,
					kjvm_space_max(space));
	}
	err = commit(gc, spaces, young);
	if (err)
		return err;

	/* The tools may be reading these members right now, so write each in one piece. */
	for (int id = 0; id < KJVM_NR_SPACES; id++) {
		WRITE_ONCE(gc->spaces[id].start, spaces[id].start);
		WRITE_ONCE(gc->spaces[id].end, spaces[id].end);
		WRITE_ONCE(gc->spaces[id].limit, spaces[id].limit);
		kjvm_space_reset(&gc->spaces[id], spaces[id].bottom, spaces[id].top);
	}
	gen->sizing.young = young;
	kjvm_follow_mapping(gc);
	return 0;
}

static void choose_sizes(struct kjvm_collector *gc, u32 heap_max, u64 young_limit)
{
	const struct kjvm_options *options = gc->options;
	struct kjvm_sizing *sizing = &kjvm_generations_of(gc)->sizing;
	u64 initial = options->initial_heap_size, share = options->new_ratio + 1;
	u64 young = options->max_new_size ?:
		    max(round_down(heap_max / share, KJVM_GRANULE), options->new_size);

	if (!options->max_new_size && !kjvm_option_given(options, NewRatio))
		young = min(young, max(young_limit, options->new_size));
	sizing->young_max = granules_within(young, MIN_YOUNG_SIZE, heap_max - KJVM_GRANULE);

	if (options->new_size)
		young = options->new_size;
	else if (initial >= heap_max)
		young = sizing->young_max;
	else
		young = initial ? round_down(initial / share, KJVM_GRANULE) : DEFAULT_YOUNG_SIZE;
	sizing->young_min = granules_within(young, MIN_YOUNG_SIZE, sizing->young_max);

	initial = initial ? initial - min_t(u64, initial, sizing->young_min) : DEFAULT_OLD_SIZE;
	sizing->old_min = granules_within(initial, KJVM_GRANULE, heap_max - sizing->young_max);
	sizing->old_goal = sizing->old_min;
}

static void lay_out(struct kjvm_collector *gc, u32 heap_max)
{
	struct kjvm_generations *gen = kjvm_generations_of(gc);
	u32 young = gen->sizing.young_max, survivor = least_survivor(gc, young), at = KJVM_GRANULE;
	u32 sizes[KJVM_NR_SPACES] = { heap_max - young, young - 2 * survivor, survivor, survivor };

	for (int id = 0; id < KJVM_NR_SPACES; at += sizes[id++])
		gc->spaces[id] = (struct kjvm_space){ at, at, at, at, at + sizes[id] };
	gc->starts_end = kjvm_young_start(gc);
	gen->from = &gc->spaces[KJVM_SURVIVOR_0];
	gen->to = &gc->spaces[KJVM_SURVIVOR_1];
}

int kjvm_sizing_init(struct kjvm_collector *gc, u64 young_limit, struct kjvm_error *error)
{
	struct kjvm_sizing *sizing = &kjvm_generations_of(gc)->sizing;
	u32 heap_max = kjvm_choose_heap_max(gc);
	int err;

	/*
	 * The unused first granule would push the default heap just past a power of two, and so
	 * double the page tables of its cage. It counts as part of that heap instead.
	 */
	if (!kjvm_option_given(gc->options, MaxHeapSize) && is_power_of_2(heap_max) &&
	    !gc->options->initial_heap_size && !gc->options->new_size && !gc->options->max_new_size)
		heap_max -= KJVM_GRANULE;
	choose_sizes(gc, heap_max, young_limit);
	lay_out(gc, heap_max);
	kjvm_gc_publish_limits(gc, sizing->young_min, sizing->young_max, sizing->old_min);
	err = kjvm_memory_init(&gc->memory, gc->sandbox, KJVM_GRANULE + heap_max) ?:
	      resize(gc, sizing->young_min, sizing->old_min);
	if (!err)
		return 0;
	return kjvm_fail(error, err,
			 "no memory for a heap of %uk that may grow to %uk, as %s; lower -Xms or -Xmx",
			 (sizing->young_min + sizing->old_min) / SZ_1K, heap_max / SZ_1K,
			 kjvm_why_no_memory(&gc->sandbox->account));
}

void kjvm_grow_old(struct kjvm_collector *gc, u64 bytes)
{
	struct kjvm_generations *gen = kjvm_generations_of(gc);
	const struct kjvm_space *old = &gc->spaces[KJVM_OLD];
	u32 capacity = kjvm_space_capacity(old), most = kjvm_space_max(old);
	u32 needed = granules_within(bytes, capacity, most);
	/*
	 * Mapping the heap anew costs the same for any step, so a larger generation takes larger
	 * steps.
	 */
	u32 ample = granules_within((u64)capacity + capacity / 2, needed, most);

	if (needed <= capacity)
		return;
	/*
	 * Near a limit on memory, the step is halved until it fits. Taking only what is needed
	 * would cost a full collection for each granule that is left below the limit.
	 */
	while (resize(gc, gen->sizing.young, ample) == -ENOMEM && ample > needed)
		ample = needed + round_down((ample - needed) / 2, KJVM_GRANULE);
}

void kjvm_resize_young(struct kjvm_collector *gc, u64 bytes)
{
	struct kjvm_generations *gen = kjvm_generations_of(gc);

	resize(gc, granules_within(bytes, gen->sizing.young_min, gen->sizing.young_max),
	       kjvm_space_capacity(&gc->spaces[KJVM_OLD]));
}

int kjvm_shrink_to_fit(struct kjvm_collector *gc)
{
	kjvm_generations_of(gc)->sizing.survivor = 0;
	return resize(gc, MIN_YOUNG_SIZE, 0);
}

void kjvm_regain_first_sizes(struct kjvm_collector *gc)
{
	struct kjvm_generations *gen = kjvm_generations_of(gc);

	resize(gc, gen->sizing.young_min,
	       max(gen->sizing.old_min, kjvm_space_capacity(&gc->spaces[KJVM_OLD])));
}

void kjvm_grow_eden(struct kjvm_collector *gc, u64 bytes)
{
	struct kjvm_generations *gen = kjvm_generations_of(gc);
	u64 ratio = gc->options->survivor_ratio;

	if (bytes > kjvm_largest_capacity(gc, KJVM_EDEN))
		return;
	gen->sizing.survivor = 0;
	kjvm_resize_young(gc, max_t(u64, gen->sizing.young,
				    bytes * (ratio + 2) / ratio + 2 * KJVM_GRANULE));
}

u32 kjvm_largest_capacity(const struct kjvm_collector *gc, enum kjvm_space_id id)
{
	struct kjvm_generations *gen = kjvm_generations_of(gc);
	u32 young = gen->sizing.young_max;
	bool adaptive = gen->size_policy->grows_survivors;

	if (id == KJVM_OLD)
		return kjvm_space_max(&gc->spaces[KJVM_OLD]);
	if (id == KJVM_EDEN)
		return young - 2 * least_survivor(gc, young);
	return survivor_size(gc, young, adaptive ? young : 0);
}

u32 kjvm_largest_young_capacity(const struct kjvm_collector *gc)
{
	struct kjvm_generations *gen = kjvm_generations_of(gc);

	return gen->sizing.young_max - least_survivor(gc, gen->sizing.young_max);
}

bool kjvm_old_is_due(const struct kjvm_collector *gc, u64 bytes)
{
	struct kjvm_generations *gen = kjvm_generations_of(gc);

	return bytes > max_t(u64, gen->sizing.old_goal, gen->sizing.young * gc->options->new_ratio);
}

static void resize_after_young(struct kjvm_collector *gc, u64 start_ns)
{
	struct kjvm_sizing *sizing = &kjvm_generations_of(gc)->sizing;
	u64 pause_ns = ktime_get_ns() - start_ns, program_ns = start_ns - gc->last_end_ns;

	/* The first collection copies the objects of the VM's boot, so its time is ignored. */
	if (gc->last_end_ns && gc->cause == KJVM_CAUSE_ALLOCATION_FAILURE) {
		if (program_ns < pause_ns * QUADRUPLE_BELOW)
			kjvm_resize_young(gc, sizing->young * 4ULL);
		else if (program_ns < pause_ns * DOUBLE_BELOW)
			kjvm_resize_young(gc, sizing->young * 2ULL);
		else if (program_ns > pause_ns * HALVE_ABOVE)
			kjvm_resize_young(gc, sizing->young / 2);
	}
}

/* The capacity at which @percent of the old generation is free. */
static u32 old_size_with_free(const struct kjvm_collector *gc, u64 percent)
{
	struct kjvm_generations *gen = kjvm_generations_of(gc);
	const struct kjvm_space *old = &gc->spaces[KJVM_OLD];

	if (percent >= 100)
		return kjvm_space_max(old);
	return granules_within(kjvm_space_used(old) * 100ULL / (100 - percent), gen->sizing.old_min,
			       kjvm_space_max(old));
}

static u32 shrunk(const struct kjvm_sizing *sizing, u32 size, u64 goal)
{
	if (size <= goal)
		return size;
	return size - round_down((size - goal) * sizing->shrink_percent / 100, KJVM_GRANULE);
}

/*
 * As in HotSpot, successive full collections give back 0, 10, 40 and then 100% of the excess. So
 * the heap does not shrink during a short lull between two phases of a program.
 */
static void resize_after_full(struct kjvm_collector *gc, u32 room, bool young_follows)
{
	struct kjvm_sizing *sizing = &kjvm_generations_of(gc)->sizing;
	u32 least = old_size_with_free(gc, gc->options->min_heap_free_ratio);
	u64 most = old_size_with_free(gc, gc->options->max_heap_free_ratio);
	u32 old = max(least, kjvm_space_capacity(&gc->spaces[KJVM_OLD]));
	u32 young_goal = granules_within(least / gc->options->new_ratio, sizing->young_min,
					 sizing->young_max);
	u32 young = young_follows ? max(young_goal, sizing->young) : sizing->young;
	u32 old_goal = granules_within((u64)kjvm_space_used(&gc->spaces[KJVM_OLD]) + room, least,
				       kjvm_space_max(&gc->spaces[KJVM_OLD]));
	bool excess;

	/*
	 * Only System.gc() shrinks Eden. A program that is allocating needs it, and room to promote
	 * it.
	 */
	if (gc->cause != KJVM_CAUSE_SYSTEM_GC) {
		young_goal = young;
		most = max_t(u64, most, (u64)old_goal + young);
	}
	excess = old > most || young > young_goal;
	resize(gc, shrunk(sizing, young, young_goal), shrunk(sizing, old, most));

	sizing->shrink_percent = excess ? clamp(sizing->shrink_percent * 4, 10U, 100U) : 0;
	sizing->old_goal = old_goal;
}

void kjvm_resize_old(struct kjvm_collector *gc, u32 room)
{
	/*
	 * Objects are left in Eden if the old generation is full. Then the young one must grow too.
	 */
	bool crowded = kjvm_space_used(&gc->spaces[KJVM_EDEN]);

	if (crowded)
		kjvm_generations_of(gc)->sizing.survivor = 0;
	resize_after_full(gc, room, crowded);
}

void kjvm_resize_after_full(struct kjvm_collector *gc, u64 start_ns)
{
	resize_after_full(gc, 0, true);
}

static void keep_sizes(struct kjvm_collector *gc, u64 start_ns)
{
}

const struct kjvm_size_policy kjvm_serial_size_policy = {
	.after_young = resize_after_young,
	.after_full = kjvm_resize_after_full,
};

const struct kjvm_size_policy kjvm_steady_size_policy = {
	.after_young = keep_sizes,
	.after_full = kjvm_resize_after_full,
};
