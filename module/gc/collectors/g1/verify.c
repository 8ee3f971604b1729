// SPDX-License-Identifier: GPL-2.0
/* What the heap verifier checks of regions. */
#include "gc/collectors/g1/g1.h"

bool kjvm_g1_is_garbage(const struct kjvm_collector *gc, u32 at)
{
	const struct kjvm_g1 *g1 = kjvm_g1_of(gc);

	return g1->phase == KJVM_G1_SCRUBBING && at < g1->mark_tops[at >> g1->regions.shift] &&
	       !kjvm_is_marked(gc->concurrent.marks, at);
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

const char *kjvm_g1_region_fault(const struct kjvm_collector *gc, const struct kjvm_space *space)
{
	const struct kjvm_regions *regions = gc->regions;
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

const char *kjvm_g1_slot_fault(const struct kjvm_collector *gc, u32 slot, u32 target)
{
	const struct kjvm_regions *regions = gc->regions;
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
