// SPDX-License-Identifier: GPL-2.0
/*
 * Scanning again what the program has changed since it was marked. Precleaning does this while the
 * program runs, and the remark does it for the last time.
 */
#include <linux/string.h>

#include "gc/collectors/cms/cms.h"
#include "gc/concurrent/concurrent.h"

/* Between two yields, precleaning looks at this much of the heap, and scans this many cards. */
#define PRECLEAN_SPAN	SZ_16M
#define PRECLEAN_CARDS	32

#define MIN_SAMPLE_SIZE	SZ_64K

static struct kjvm_range range_of_card(u32 card, u32 end)
{
	u32 start = card << KJVM_CARD_SHIFT;

	return (struct kjvm_range){ start, min(start + KJVM_CARD_SIZE, end) };
}

/*
 * Returns the object's end. An object that is not black yet needs no rescan, because it will be
 * scanned whole if it is ever reached.
 */
static u32 rescan_if_black(struct kjvm_marker *marker, u32 at, struct kjvm_range range)
{
	const struct kjvm_object *object = kjvm_object_at(&marker->objects, at);
	const struct kjvm_class *class = marker->objects.classes[object->class_id];

	if (kjvm_is_marked(marker->grey->marks, at + KJVM_OBJECT_ALIGNMENT))
		kjvm_mark_within(marker, at, class, range);
	return at + kjvm_object_size(class, object);
}

/*
 * The program may be allocating on this card, and a new object may have no header yet. So this
 * finds the objects through the mark bitmap, and never reads an unmarked one.
 */
static void preclean_card(struct kjvm_marker *marker, u32 card)
{
	struct kjvm_range range = range_of_card(card, U32_MAX);
	const u64 *marks = marker->grey->marks;
	u32 at = kjvm_next_marked(marks, range.start, range.end);

	if (at == range.start)
		at = marker->trace.gc->starts[card];
	while (at < range.end)
		at = kjvm_next_marked(marks, rescan_if_black(marker, at, range), range.end);
}

/*
 * Scans some of the cards that are dirty in @table, from @card on, and sets them to
 * @seen. Returns the card at which to go on.
 */
static u32 preclean_step(struct kjvm_marker *marker, u8 *table, u8 seen, u32 card, u32 end)
{
	end = min(end, card + PRECLEAN_SPAN / KJVM_CARD_SIZE);
	for (u32 count = 0; count < PRECLEAN_CARDS; card++) {
		card = kjvm_next_dirty_card(table, card, end);
		if (card >= end)
			return end;
		if (READ_ONCE(table[card]) != KJVM_CARD_DIRTY)
			continue;
		WRITE_ONCE(table[card], seen);
		/*
		 * The program may store into this card at any moment: it writes the slot and then
		 * dirties the card. Here the card is reset first, and after the barrier the slots
		 * are read. So a store that the scan misses dirties the card after the reset, and
		 * will be found by a later pass.
		 */
		smp_mb();
		preclean_card(marker, card);
		count++;
	}
	return card;
}

static int preclean_table(struct kjvm_concurrent_thread *self, bool mod_union)
{
	struct kjvm_collector *gc = self->gc;
	const struct kjvm_space *old = &gc->spaces[KJVM_OLD];
	u32 card = old->bottom >> KJVM_CARD_SHIFT, end = kjvm_card_above(READ_ONCE(old->top));
	u8 seen = mod_union ? KJVM_CARD_CLEAN : KJVM_CARD_PRECLEANED;
	int err = 0;

	while (!err && card < end) {
		u8 *table = mod_union ? kjvm_mod_union(gc) : gc->heap->cards;

		card = preclean_step(kjvm_cycle_marker(gc), table, seen, card, end);
		err = kjvm_concurrent_mark(self, NULL);
	}
	return err;
}

int kjvm_cms_preclean(struct kjvm_concurrent_thread *self)
{
	return preclean_table(self, true) ?: preclean_table(self, false);
}

void kjvm_cms_forget_samples(struct kjvm_collector *gc)
{
	u32 capacity = kjvm_space_capacity(&gc->spaces[KJVM_EDEN]);
	struct kjvm_cms *cms = kjvm_cms_of(gc);

	memset(cms->eden_samples, 0, sizeof(cms->eden_samples));
	cms->sample_size = max_t(u32, MIN_SAMPLE_SIZE, capacity / KJVM_NR_EDEN_SAMPLES);
}

void kjvm_cms_sample_eden(struct kjvm_collector *gc, u32 at)
{
	struct kjvm_cms *cms = kjvm_cms_of(gc);
	u32 index = (at - kjvm_young_start(gc)) / (cms->sample_size ?: MIN_SAMPLE_SIZE);

	if (index < KJVM_NR_EDEN_SAMPLES)
		WRITE_ONCE(cms->eden_samples[index], at);
}

/*
 * The remark divides the young generation into parts: the two survivor spaces, Eden up to its first
 * sample, and Eden from each sample to the next.
 */
#define NR_YOUNG_PARTS (3 + KJVM_NR_EDEN_SAMPLES)

static struct kjvm_range young_part(const struct kjvm_collector *gc, u32 part)
{
	const struct kjvm_space *space = &gc->spaces[part < 2 ? KJVM_SURVIVOR_0 + part : KJVM_EDEN];
	const u32 *samples = kjvm_cms_of(gc)->eden_samples;
	struct kjvm_range range = { part < 3 ? space->bottom : samples[part - 3], space->top };

	if (!range.start)
		return (struct kjvm_range){};
	for (u32 next = part - 2; part >= 2 && next < KJVM_NR_EDEN_SAMPLES; next++) {
		if (samples[next])
			return (struct kjvm_range){ range.start, samples[next] };
	}
	return range;
}

/* Drains a stack that is half full, since recovering from an overflow would lengthen the pause. */
static int make_room(struct kjvm_marker *marker)
{
	if (marker->grey->depth > marker->grey->capacity / 2) {
		while (kjvm_mark_step(marker)) {
			if (kjvm_gc_resched(marker->trace.gc))
				return -EINTR;
		}
	}
	return 0;
}

/* Other workers are changing the bitmap, so this walks the objects by their headers instead. */
static int rescan_stripe(struct kjvm_marker *marker, u8 *table, bool clean,
			 struct kjvm_range stripe)
{
	struct kjvm_collector *gc = marker->trace.gc;
	u32 card = stripe.start >> KJVM_CARD_SHIFT, end = kjvm_card_above(stripe.end), work = 0;

	for (; (card = kjvm_next_dirty_card(table, card, end)) < end; card++) {
		struct kjvm_range range = range_of_card(card, stripe.end);

		if (table[card] != KJVM_CARD_DIRTY)
			continue;
		if (clean)
			table[card] = KJVM_CARD_CLEAN;
		for (u32 at = gc->starts[card]; at < range.end;)
			at = rescan_if_black(marker, at, range);
		if (make_room(marker) || kjvm_gc_work(gc, &work, KJVM_CARD_SIZE / sizeof(jref)))
			return -EINTR;
	}
	return kjvm_gc_resched(gc);
}

static void rescan(struct kjvm_marking *marking, struct kjvm_marker *marker)
{
	struct kjvm_cms_remark *remark = container_of(marking, struct kjvm_cms_remark, marking);
	struct kjvm_collector *gc = marker->trace.gc;
	struct kjvm_range stripe;

	while (atomic_read(&remark->next_part) < NR_YOUNG_PARTS) {
		u32 part = atomic_inc_return(&remark->next_part) - 1;

		if (part < NR_YOUNG_PARTS &&
		    (kjvm_mark_from(marker, young_part(gc, part)) || make_room(marker)))
			return;
	}
	while (kjvm_claim_stripe(&remark->stripes, &stripe)) {
		if (rescan_stripe(marker, kjvm_mod_union(gc), true, stripe) ||
		    rescan_stripe(marker, gc->heap->cards, false, stripe))
			return;
	}
}

int kjvm_cms_rescan(struct kjvm_collector *gc, struct kjvm_cms_remark *remark, bool shared)
{
	const struct kjvm_space *old = &gc->spaces[KJVM_OLD];

	remark->stripes = (struct kjvm_range){ old->bottom, old->top };
	atomic_set(&remark->next_part, 0);
	return kjvm_remark_trace(gc, &remark->marking, shared, rescan);
}
