/* SPDX-License-Identifier: GPL-2.0 */
/*
 * What gc/copy/scavenge_loop.h needs to know about a heap of two generations. The file that
 * includes this adds refill() and give_back(), which depend on how the old generation is managed.
 */
#ifndef KJVM_GC_COLLECTORS_GENERATIONAL_SCAVENGE_RULES_H
#define KJVM_GC_COLLECTORS_GENERATIONAL_SCAVENGE_RULES_H

#include "gc/collectors/generational/young.h"
#include "gc/heap/cards.h"

static __always_inline bool slot_must_move(struct kjvm_scavenger *s, u32 slot, u32 at)
{
	return at >= s->young;
}

static __always_inline bool is_collected(const struct kjvm_scavenger *s, u32 at)
{
	return at >= s->young && !kjvm_space_contains(kjvm_to_space(s->trace.gc), at);
}

static __always_inline bool root_must_move(struct kjvm_scavenger *s, u32 at)
{
	return is_collected(s, at);
}

static __always_inline bool survives_in_place(const struct kjvm_scavenger *s, u32 at)
{
	return true;
}

static __always_inline void remember(struct kjvm_scavenger *s, u32 slot, u32 to)
{
	if (slot < s->young && to >= s->young)
		kjvm_dirty_card(s->cards, slot);
}

static __always_inline u32 age_of(const struct kjvm_scavenger *s, u32 at, u64 mark)
{
	return kjvm_mark_age(mark);
}

static __always_inline bool must_fail(struct kjvm_scavenger *s)
{
	return false;
}

/* To make a collection fail, -XX:+PromotionFailureALot gives each area only one buffer. */
static inline bool may_refill(const struct kjvm_scavenger *s, const struct kjvm_copy_area *area)
{
	return likely(!kjvm_promotions_of(s->trace.gc)->force_failure) || !area->end;
}

/* The old area always uses buffers if @old_is_buffered, and otherwise only when it has to. */
static inline void open_generations(struct kjvm_scavenger *s, bool old_is_buffered)
{
	struct kjvm_collector *gc = s->trace.gc;
	bool buffered = s->shared || kjvm_promotions_of(gc)->force_failure;

	s->young = kjvm_young_start(gc);
	kjvm_area_open(&s->survivor, gc, kjvm_to_space(gc), buffered);
	kjvm_area_open(&s->old, gc, &gc->spaces[KJVM_OLD], buffered || old_is_buffered);
}

#endif
