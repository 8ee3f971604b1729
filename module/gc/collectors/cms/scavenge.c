// SPDX-License-Identifier: GPL-2.0
/*
 * The young collection under CMS. Workers promote objects into free chunks, and those may lie on
 * the very cards that have to be scanned. A worker that walked such a card could meet a copy that
 * another worker had only half written. So the cards are handled in two passes. The first, before
 * anything is copied, walks the dirty cards and notes in a bitmap each slot that refers to a young
 * object. The second runs during the copying, and reads only that bitmap.
 */
#include <linux/string.h>

#include "gc/collectors/cms/cms.h"
#include "gc/collectors/generational/scavenge_rules.h"

static noinline u32 refill(struct kjvm_scavenger *s, struct kjvm_copy_area *area, u32 size)
{
	if (!may_refill(s, area))
		return 0;
	return area == &s->old ? kjvm_cms_area_take(area, s->worker, size) :
				 kjvm_area_refill(area, s->worker, size);
}

static void give_back(struct kjvm_scavenger *s, struct kjvm_copy_area *area, u32 at, u32 size)
{
	if (area == &s->old)
		kjvm_cms_area_give_back(area, at);
	else
		kjvm_area_give_back(area, s->trace.gc, area->space, at, size);
}

#include "gc/copy/scavenge_loop.h"

#define SLOTS_PER_WORD	64
#define WORDS_PER_CARD	(KJVM_CARD_SIZE / sizeof(jref) / SLOTS_PER_WORD)

struct search {
	struct kjvm_job job;
	struct kjvm_range stripes;
};

/* The bitmap of those slots. It is all clear between young collections. */
static u64 *young_slots(const struct kjvm_collector *gc)
{
	return kjvm_memory_table(&gc->memory, KJVM_TABLE_YOUNG_SLOTS);
}

/* If a cycle is marking, makes it scan the cards of @range again. */
void kjvm_cms_note_changes(struct kjvm_collector *gc, struct kjvm_range range)
{
	u32 first = range.start >> KJVM_CARD_SHIFT;

	if (kjvm_cms_of(gc)->state == KJVM_CMS_MARKING)
		memset(kjvm_mod_union(gc) + first, KJVM_CARD_DIRTY,
		       kjvm_card_above(range.end) - first);
}

static __always_inline void note_if_young(void *data, u32 slot)
{
	struct kjvm_collector *gc = data;
	u32 index = slot / sizeof(jref);

	if (kjvm_offset_of(*kjvm_slot_at(&gc->heap->objects, slot)) < kjvm_young_start(gc))
		return;
	young_slots(gc)[index / SLOTS_PER_WORD] |= BIT_ULL(index % SLOTS_PER_WORD);
	gc->heap->cards[slot >> KJVM_CARD_SHIFT] = KJVM_CARD_NOTED;
}

static void note_young_slots(struct kjvm_collector *gc, struct kjvm_range run)
{
	const struct kjvm_objects objects = gc->heap->objects;

	for (u32 at = gc->starts[run.start >> KJVM_CARD_SHIFT]; at < run.end;)
		at = kjvm_visit_slots_within(&objects, at, run, note_if_young, gc);
}

static void search_stripes(struct kjvm_job *job, struct kjvm_worker *worker)
{
	struct search *search = container_of(job, struct search, job);
	struct kjvm_collector *gc = worker->gc;
	struct kjvm_range stripe, run;
	u32 work = 0;

	while (kjvm_claim_stripe(&search->stripes, &stripe)) {
		while (kjvm_take_dirty_cards(gc->heap->cards, &stripe, &run)) {
			kjvm_cms_note_changes(gc, run);
			note_young_slots(gc, run);
			if (kjvm_gc_work(gc, &work, (run.end - run.start) / sizeof(jref)))
				return;
		}
	}
}

static int find_young_slots(struct kjvm_collector *gc, bool shared)
{
	const struct kjvm_space *old = &gc->spaces[KJVM_OLD];
	struct search search = { .job.run = search_stripes, .stripes = { old->bottom, old->top } };

	return kjvm_gang_run(gc, &search.job, shared);
}

static int scavenge_young_slots(struct kjvm_scavenger *scavenger, struct kjvm_range range)
{
	struct kjvm_collector *gc = scavenger->trace.gc;
	u32 card = range.start >> KJVM_CARD_SHIFT, end = kjvm_card_above(range.end), work = 0;
	u8 *cards = gc->heap->cards;
	u64 *words = young_slots(gc);

	for (; (card = kjvm_next_dirty_card(cards, card, end)) < end; card++) {
		/*
		 * Another worker may have promoted an object onto this card and dirtied it. That
		 * mark must survive, so the card is cleaned only if it is still as the first pass
		 * left it.
		 */
		cmpxchg(&cards[card], KJVM_CARD_NOTED, KJVM_CARD_CLEAN);
		for (u32 i = card * WORDS_PER_CARD; i < (card + 1) * WORDS_PER_CARD; i++) {
			for (; words[i]; words[i] &= words[i] - 1, work++)
				scan_slot(scavenger, (i * SLOTS_PER_WORD +
						      __ffs64(words[i])) * sizeof(jref));
		}
		if (kjvm_gc_work(gc, &work, 1))
			return -EINTR;
	}
	return 0;
}

static void open_areas(struct kjvm_scavenger *s)
{
	open_generations(s, true);
}

static void close_areas(struct kjvm_scavenger *s)
{
	kjvm_area_close(&s->survivor, s->trace.gc);
	kjvm_cms_area_close(&s->old, s->trace.gc);
}

static const struct kjvm_scavenger_ops scavenger_ops = {
	.open = open_areas,
	.close = close_areas,
	.scavenge_cards = scavenge_young_slots,
	.scavenge_all = scavenge_all,
	.keep = keep,
	.survives = survives,
};

int kjvm_cms_prepare_young(struct kjvm_collector *gc, struct kjvm_young_job *job, bool shared)
{
	const struct kjvm_space *old = &gc->spaces[KJVM_OLD];

	job->copying.ops = &scavenger_ops;
	job->stripes = (struct kjvm_range){ old->bottom, old->top };
	job->promotion_start = old->bottom;
	return find_young_slots(gc, shared);
}
