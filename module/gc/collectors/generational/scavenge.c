// SPDX-License-Identifier: GPL-2.0
/* The copying loop for an old generation that is filled from its bottom up. */
#include "gc/collectors/generational/scavenge_rules.h"

static noinline u32 refill(struct kjvm_scavenger *s, struct kjvm_copy_area *area, u32 size)
{
	return may_refill(s, area) ? kjvm_area_refill(area, s->worker, size) : 0;
}

static void give_back(struct kjvm_scavenger *s, struct kjvm_copy_area *area, u32 at, u32 size)
{
	kjvm_area_give_back(area, s->trace.gc, area->space, at, size);
}

#include "gc/copy/scavenge_loop.h"

static void open_areas(struct kjvm_scavenger *s)
{
	open_generations(s, false);
}

static const struct kjvm_scavenger_ops scavenger_ops = {
	.open = open_areas,
	.close = kjvm_close_areas,
	.scavenge_cards = scavenge_cards,
	.scavenge_all = scavenge_all,
	.keep = keep,
	.survives = survives,
};

int kjvm_prepare_contiguous_young(struct kjvm_collector *gc, struct kjvm_young_job *job,
				  bool shared)
{
	const struct kjvm_space *old = &gc->spaces[KJVM_OLD];

	job->copying.ops = &scavenger_ops;
	job->stripes = (struct kjvm_range){ old->bottom, round_down(old->top, KJVM_CARD_SIZE) };
	job->promotion_start = old->top;
	return 0;
}
