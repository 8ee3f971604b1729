// SPDX-License-Identifier: GPL-2.0
/* The copying loop for a heap of regions. */
#include "gc/collectors/g1/g1.h"
#include "gc/copy/scavenge.h"

static __always_inline struct kjvm_regions *regions_of(const struct kjvm_scavenger *s)
{
	return kjvm_regions_of(s->trace.gc);
}

static __always_inline void remember(struct kjvm_scavenger *s, u32 slot, u32 to)
{
	kjvm_remember(regions_of(s), s->cards, slot, to);
}

static __always_inline bool root_must_move(struct kjvm_scavenger *s, u32 at)
{
	return kjvm_region_reach(regions_of(s), at);
}

/* The slot's card has just been cleaned, so a reference that stays as it is must be remembered. */
static __always_inline bool slot_must_move(struct kjvm_scavenger *s, u32 slot, u32 at)
{
	if (at < s->young)
		return false;
	if (kjvm_region_reach(regions_of(s), at))
		return true;
	remember(s, slot, at);
	return false;
}

static __always_inline bool is_collected(const struct kjvm_scavenger *s, u32 at)
{
	return kjvm_fate_of(regions_of(s), at) >= KJVM_FATE_YOUNG;
}

static __always_inline bool survives_in_place(const struct kjvm_scavenger *s, u32 at)
{
	return kjvm_fate_of(regions_of(s), at) != KJVM_FATE_UNREACHED;
}

/* An object from an old region stays old, whatever age its mark word has. */
static __always_inline u32 age_of(const struct kjvm_scavenger *s, u32 at, u64 mark)
{
	return kjvm_fate_of(regions_of(s), at) == KJVM_FATE_OLD ? KJVM_MAX_AGE :
								  kjvm_mark_age(mark);
}

static __always_inline bool must_fail(struct kjvm_scavenger *s)
{
	u32 fail_every = regions_of(s)->fail_every;

	return unlikely(fail_every) && ++s->requests % fail_every == 0;
}

static struct kjvm_space *region_at(const struct kjvm_scavenger *s, u32 at)
{
	return &regions_of(s)->spaces[at >> regions_of(s)->shift];
}

static noinline u32 refill(struct kjvm_scavenger *s, struct kjvm_copy_area *area, u32 size)
{
	struct kjvm_regions *regions = regions_of(s);
	struct kjvm_region_cursor *cursor = area == &s->old ? &regions->old : &regions->survivor;
	u32 at, taken = area->buffer_size;

	if (kjvm_area_is_bypassed(area, size))
		return kjvm_cursor_claim_for_copies(cursor, size, &size);
	at = kjvm_cursor_claim_for_copies(cursor, size + KJVM_AREA_RESERVE, &taken);
	if (!at)
		return 0;
	return kjvm_area_use_buffer(area, s->worker, region_at(s, at),
				    (struct kjvm_range){ at, at + taken }, size);
}

static void give_back(struct kjvm_scavenger *s, struct kjvm_copy_area *area, u32 at, u32 size)
{
	kjvm_area_give_back(area, s->trace.gc, region_at(s, at), at, size);
}

#include "gc/copy/scavenge_loop.h"

static void open_areas(struct kjvm_scavenger *s)
{
	u32 region_size = kjvm_region_size(regions_of(s));

	s->young = region_size;
	s->survivor.buffer_size = min_t(u32, region_size / 8, KJVM_AREA_MAX_BUFFER);
	s->old.buffer_size = s->survivor.buffer_size;
}

const struct kjvm_scavenger_ops kjvm_g1_scavenger_ops = {
	.open = open_areas,
	.close = kjvm_close_areas,
	.scavenge_cards = scavenge_cards,
	.scavenge_all = scavenge_all,
	.keep = keep,
	.survives = survives,
};
