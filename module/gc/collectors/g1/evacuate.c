// SPDX-License-Identifier: GPL-2.0
/*
 * An evacuation copies the live objects out of a set of regions, the collection set, and frees
 * those regions. The cards that their remembered sets list are first made dirty again. That way
 * each card is scanned only once, however many sets list it.
 */
#include <linux/string.h>

#include "gc/collectors/g1/g1.h"
#include "gc/collectors/generational/young.h"
#include "gc/objects.h"

/* A humongous array that is referred to from more cards than this is probably alive. */
#define MAX_CARDS_TO_RECLAIM	64
/* Under -XX:+G1EvacuationFailureALot, one evacuation in this many fails. */
#define FAILURE_INTERVAL	5

/**
 * struct evacuation - the workers' job
 * @copying: the shared part
 * @g1: the collector
 * @nr_ranges: how many ranges @g1->scanned has
 * @next_range: the first that no worker has taken
 * @cards: how many they have scanned
 */
struct evacuation {
	struct kjvm_copying copying;
	struct kjvm_g1 *g1;
	u32 nr_ranges;
	atomic_t next_range, cards;
};

static void lap(u64 *total_ns, u64 *since_ns)
{
	u64 now_ns = ktime_get_ns();

	*total_ns += now_ns - *since_ns;
	*since_ns = now_ns;
}

static void scavenge(struct kjvm_copying *copying, struct kjvm_scavenger *scavenger)
{
	struct evacuation *evacuation = container_of(copying, struct evacuation, copying);
	struct kjvm_g1 *g1 = evacuation->g1;
	u64 *times = g1->times[scavenger->worker->index].ns, since_ns = ktime_get_ns();
	u32 cards = scavenger->cards_scanned, n;

	if (kjvm_visit_unclaimed_roots(&copying->roots, &scavenger->trace.keep))
		return;
	lap(&times[KJVM_G1_ROOTS], &since_ns);
	while ((n = atomic_inc_return(&evacuation->next_range) - 1) < evacuation->nr_ranges) {
		if (copying->ops->scavenge_cards(scavenger, g1->scanned[n]))
			return;
	}
	atomic_add(scavenger->cards_scanned - cards, &evacuation->cards);
	lap(&times[KJVM_G1_CARDS], &since_ns);
	copying->ops->scavenge_all(scavenger);
	lap(&times[KJVM_G1_COPY], &since_ns);
}

/*
 * Lets this evacuation free the humongous array in region @i, if it finds no reference to it. That
 * is not done to an array that is older than a running marking, which may still have it on a stack
 * or in a snapshot buffer.
 */
static void offer_humongous(struct kjvm_g1 *g1, u32 i)
{
	struct kjvm_regions *regions = &g1->regions;

	if (!kjvm_may_die_young(regions, i))
		kjvm_remset_drop(regions, i);
	else if (regions->remsets[i].complete && g1->mark_tops[i] == regions->spaces[i].start &&
		 kjvm_remset_cards(regions, i) <= MAX_CARDS_TO_RECLAIM)
		regions->fates[i] = KJVM_FATE_UNREACHED;
}

static int choose_regions(struct kjvm_g1 *g1)
{
	struct kjvm_regions *regions = &g1->regions;

	kjvm_for_each_region(i, regions) {
		if (kjvm_region_is_young(regions, i))
			regions->fates[i] = KJVM_FATE_YOUNG;
		else if (regions->kinds[i] == KJVM_REGION_HUMONGOUS)
			offer_humongous(g1, i);
	}
	kjvm_for_each_region(i, regions) {
		if (regions->fates[i] == KJVM_FATE_NONE || regions->fates[i] == KJVM_FATE_YOUNG)
			continue;
		kjvm_remset_dirty_cards(regions, i);
		if (kjvm_gc_resched(regions->gc))
			return -EINTR;
	}
	return 0;
}

/*
 * Lists the ranges whose cards are to be scanned. This is done first, because the old regions will
 * grow as copies are added.
 */
static u32 list_ranges(struct kjvm_g1 *g1)
{
	const struct kjvm_regions *regions = &g1->regions;
	u32 count = 0;

	kjvm_for_each_region(i, regions) {
		struct kjvm_range *range = &g1->scanned[count];

		if (!kjvm_region_is_old(regions, i) || regions->fates[i] >= KJVM_FATE_YOUNG)
			continue;
		*range = kjvm_region_contents(regions, i);
		if (i == regions->old.index)
			range->end = round_down(range->end, KJVM_CARD_SIZE);
		count++;
	}
	return count;
}

static void open_cursors(struct kjvm_g1 *g1)
{
	struct kjvm_regions *regions = &g1->regions;
	const struct kjvm_options *options = regions->gc->options;
	bool fail = options->g1_evacuation_failure_alot &&
		    ++g1->evacuations % FAILURE_INTERVAL == 0;

	regions->eden.index = 0;
	regions->survivor.index = 0;
	atomic_set(&regions->survivor.budget, regions->survivor_room >> regions->shift);
	atomic_set(&regions->old.budget, regions->count);
	regions->fail_every = fail ? options->g1_evacuation_failure_alot_count : 0;
}

/*
 * Turns a region that could not be emptied into an old region. The objects that stayed in it are
 * marked, and everything else becomes fillers. No remembered set knows of the references from this
 * region, so all of its cards are made dirty.
 */
static int keep_region(struct kjvm_g1 *g1, u32 i)
{
	struct kjvm_regions *regions = &g1->regions;
	struct kjvm_collector *gc = regions->gc;
	struct kjvm_space *space = &regions->spaces[i];
	u32 top = space->top, end = space->bottom, work = 0, at;

	while ((at = kjvm_next_marked(gc->grey.marks, end, top)) < top) {
		kjvm_g1_make_filler(gc, end, at);
		kjvm_object_at(&gc->heap->objects, at)->mark &= ~KJVM_MARK_STAYS;
		end = at + kjvm_size_at(&gc->heap->objects, at);
		kjvm_record_start(gc->starts, at, end - at);
		if (kjvm_gc_work(gc, &work, 1))
			return -EINTR;
	}
	kjvm_g1_reset_region(g1, i);
	kjvm_space_reset(space, space->start, end);
	WRITE_ONCE(regions->kinds[i], KJVM_REGION_OLD);
	memset(gc->heap->cards + (space->start >> KJVM_CARD_SHIFT), KJVM_CARD_DIRTY,
	       kjvm_card_above(end - space->start));
	regions->fates[i] = KJVM_FATE_NONE;
	return kjvm_clear_marks(gc, space->start, top);
}

static int keep_failed_regions(struct kjvm_g1 *g1)
{
	struct kjvm_regions *regions = &g1->regions;
	struct kjvm_collector *gc = regions->gc;

	kjvm_for_each_region(i, regions) {
		const struct kjvm_space *space = &regions->spaces[i];

		if (regions->fates[i] >= KJVM_FATE_YOUNG &&
		    kjvm_next_marked(gc->grey.marks, space->bottom, space->top) < space->top &&
		    keep_region(g1, i))
			return -EINTR;
		if (kjvm_gc_resched(gc))
			return -EINTR;
	}
	return 0;
}

/*
 * A region that still has a fate has been emptied, or holds a humongous array that was not reached.
 */
static int free_regions(struct kjvm_g1 *g1)
{
	struct kjvm_regions *regions = &g1->regions;

	kjvm_for_each_region(i, regions) {
		if (regions->fates[i] == KJVM_FATE_NONE)
			continue;
		regions->fates[i] = KJVM_FATE_NONE;
		if (kjvm_g1_free_space(g1, i))
			return -EINTR;
	}
	return 0;
}

static u32 bytes_in_use(const struct kjvm_regions *regions)
{
	struct kjvm_census census = kjvm_g1_census(regions);

	return census.eden_bytes + census.survivor_bytes + census.old_bytes;
}

static int copy(struct kjvm_g1 *g1, struct kjvm_ages *ages, u64 *since_ns)
{
	struct kjvm_regions *regions = &g1->regions;
	struct kjvm_collector *gc = regions->gc;
	struct kjvm_g1_pause *pause = &g1->pause;
	u32 used = bytes_in_use(regions);
	bool shared = kjvm_start_helpers_for(gc, kjvm_g1_likely_work(g1));
	struct evacuation evacuation = {
		.copying = { .ops = &kjvm_g1_scavenger_ops, .scavenge = scavenge, .ages = ages },
		.g1 = g1,
		.nr_ranges = list_ranges(g1),
	};

	memset(g1->times, 0, gc->gang->size * sizeof(*g1->times));
	open_cursors(g1);
	lap(&pause->choose_ns, since_ns);
	if (kjvm_copy_reachable(gc, &evacuation.copying, regions->spaces[regions->old.index].top,
				shared))
		return -EINTR;
	pause->parallel_ns = evacuation.copying.drained_ns - *since_ns;
	*since_ns = evacuation.copying.drained_ns;
	lap(&pause->references_ns, since_ns);
	pause->failed = evacuation.copying.failed;
	pause->cards = atomic_read(&evacuation.cards);
	pause->copied = bytes_in_use(regions) - used;
	return 0;
}

int kjvm_g1_evacuate(struct kjvm_collector *gc)
{
	struct kjvm_g1 *g1 = kjvm_g1_of(gc);
	struct kjvm_regions *regions = &g1->regions;
	struct kjvm_g1_pause *pause = &g1->pause;
	u64 overflows = gc->grey.overflows, since_ns = ktime_get_ns();
	struct kjvm_ages ages;

	if (choose_regions(g1) || copy(g1, &ages, &since_ns))
		return -EINTR;
	if (pause->failed && keep_failed_regions(g1))
		return -EINTR;
	/* Copies that overflowed a stack were marked in the bitmap, which must be left clear. */
	if (gc->grey.overflows != overflows &&
	    kjvm_clear_marks(gc, kjvm_region_size(regions), regions->committed << regions->shift))
		return -EINTR;
	lap(&pause->failure_ns, &since_ns);
	if (free_regions(g1))
		return -EINTR;
	lap(&pause->free_ns, &since_ns);
	kjvm_adjust_tenuring(gc, &ages, regions->survivor_room);
	return 0;
}
