// SPDX-License-Identifier: GPL-2.0
/* Describing the regions to the tools and to the heap verifier. */
#include "gc/collectors/g1/g1.h"

/* As in HotSpot: there is one survivor space, and all that is not young counts as old. */
static void measure(const struct kjvm_collector *gc, struct kjvm_usage *usage)
{
	const struct kjvm_regions *regions = kjvm_regions_of(gc);
	struct kjvm_census census = kjvm_g1_census(regions);
	u32 eden = clamp(READ_ONCE(kjvm_g1_of(gc)->policy.eden_regions), census.eden,
			 census.eden + census.free);
	u32 old = census.old + census.free + census.eden - eden, shift = regions->shift;
	u32 most = (regions->count - 1) << shift;

	usage->pools[KJVM_EDEN] = (struct kjvm_pool){ census.eden_bytes, eden << shift, most };
	usage->pools[KJVM_SURVIVOR_1] =
		(struct kjvm_pool){ census.survivor_bytes, census.survivor << shift, most };
	usage->pools[KJVM_OLD] = (struct kjvm_pool){ census.old_bytes, old << shift, most };
	usage->heap.capacity = (eden + census.survivor + old) << shift;
	usage->heap.used = min(census.eden_bytes + census.survivor_bytes + census.old_bytes,
			       usage->heap.capacity);
	usage->heap.max = most;
	usage->survivor_room = regions->survivor_room;
}

static const char *space_name(const struct kjvm_collector *gc, u32 at)
{
	u32 i = at >> kjvm_regions_of(gc)->shift;

	if (!kjvm_region_is_young(kjvm_regions_of(gc), i))
		return "old";
	return kjvm_regions_of(gc)->kinds[i] == KJVM_REGION_EDEN ? "eden" : "survivor";
}

static u32 fullness(const struct kjvm_regions *regions, u32 bytes)
{
	return kjvm_regions_for(regions, min(bytes, kjvm_region_size(regions)) * 15ULL);
}

static u32 region_map(const struct kjvm_collector *gc, u8 *map, u32 size, u32 *region_size)
{
	const struct kjvm_regions *regions = kjvm_regions_of(gc);
	u32 top = 0;

	*region_size = kjvm_region_size(regions);
	for (u32 i = 1; i < regions->count && i <= size; i++) {
		const struct kjvm_space *space = &regions->spaces[i];
		u8 kind = READ_ONCE(regions->kinds[i]);

		if (kind != KJVM_REGION_HUMONGOUS_TAIL)
			top = READ_ONCE(space->top);
		map[i - 1] = kind << 4 | fullness(regions, top - min(top, space->start));
	}
	return regions->count - 1;
}

static bool is_old(const struct kjvm_collector *gc, u32 at)
{
	return kjvm_region_is_old(kjvm_regions_of(gc), at >> kjvm_regions_of(gc)->shift);
}

bool kjvm_g1_is_garbage(const struct kjvm_collector *gc, u32 at)
{
	const struct kjvm_g1 *g1 = kjvm_g1_of(gc);

	return g1->phase == KJVM_G1_SCRUBBING && at < g1->mark_tops[at >> g1->regions.shift] &&
	       !kjvm_is_marked(gc->cycle_marks, at);
}

static const char *humongous_fault(const struct kjvm_regions *regions, u32 first)
{
	u32 end = kjvm_regions_for(regions, regions->spaces[first].top);

	if (end <= first || end > regions->committed)
		return "a humongous object that leaves the heap";
	for (u32 i = first + 1; i <= end && i < regions->committed; i++) {
		if ((regions->kinds[i] == KJVM_REGION_HUMONGOUS_TAIL) != (i < end))
			return "a humongous object that its regions do not match";
	}
	return NULL;
}

static const char *region_fault(const struct kjvm_collector *gc, const struct kjvm_space *space)
{
	const struct kjvm_regions *regions = kjvm_regions_of(gc);
	u32 i = space - regions->spaces;

	if (space->bottom != space->start || space->top < space->bottom)
		return "a top below its start";
	if (regions->fates[i] != KJVM_FATE_NONE)
		return "a place in the collection set";
	if (kjvm_g1_of(gc)->mark_tops[i] > space->top)
		return "a marking that passes its top";
	switch (regions->kinds[i]) {
	case KJVM_REGION_HUMONGOUS:
		return humongous_fault(regions, i);
	case KJVM_REGION_EDEN:
	case KJVM_REGION_SURVIVOR:
	case KJVM_REGION_OLD:
		return space->top > space->end ? "a top above its end" : NULL;
	default:
		return space->top > space->bottom ? "objects that it should not have" : NULL;
	}
}

static const char *slot_fault(const struct kjvm_collector *gc, u32 slot, u32 target)
{
	const struct kjvm_regions *regions = kjvm_regions_of(gc);
	u32 from = slot >> regions->shift, to = target >> regions->shift;

	if (!target || from == to || !kjvm_region_is_old(regions, from) ||
	    gc->heap->cards[slot >> KJVM_CARD_SHIFT] != KJVM_CARD_CLEAN)
		return NULL;
	if (kjvm_region_is_young(regions, to))
		return "a young object, from a clean card";
	if (regions->remsets[to].complete && !kjvm_remset_has(regions, to, slot))
		return "from a clean card that is not in that region's remembered set";
	return NULL;
}

const struct kjvm_layout kjvm_regions_layout = {
	.unit = "region",
	.measure = measure,
	.space_name = space_name,
	.region_map = region_map,
	.is_old = is_old,
	.space_fault = region_fault,
	.slot_fault = slot_fault,
};
