/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The card table, which has a byte for each 512 bytes of heap. Every slot of the old generation
 * that refers to a young object lies on a dirty card, so a young collection needs to scan only
 * those. The collector's @starts table gives the object in which a card begins. The write barrier
 * also dirties the young generation's cards, but nothing reads them.
 */
#ifndef KJVM_GC_HEAP_CARDS_H
#define KJVM_GC_HEAP_CARDS_H

#include "gc/barrier.h"
#include "gc/heap/collector.h"
#include "gc/objects.h"

#define KJVM_CARD_SIZE	(1U << KJVM_CARD_SHIFT)
#define KJVM_CARD_CLEAN	0

static __always_inline void kjvm_dirty_card(u8 *cards, u32 slot)
{
	cards[slot >> KJVM_CARD_SHIFT] = KJVM_CARD_DIRTY;
}

/* The first card that starts at @at or above. */
static __always_inline u32 kjvm_card_above(u32 at)
{
	return (at + KJVM_CARD_SIZE - 1) >> KJVM_CARD_SHIFT;
}

/*
 * Enters a new old object in @starts. No lock is needed, because each card begins in only one
 * object.
 */
static __always_inline void kjvm_record_start(u32 *starts, u32 at, u32 size)
{
	for (u32 card = kjvm_card_above(at); card < kjvm_card_above(at + size); card++)
		starts[card] = at;
}

/* Calls @visit for each slot within @range of the object at @at. Returns the object's end. */
static __always_inline u32 kjvm_visit_slots_within(const struct kjvm_objects *objects, u32 at,
						   struct kjvm_range range,
						   void (*visit)(void *data, u32 slot), void *data)
{
	const struct kjvm_object *object = kjvm_object_at(objects, at);
	const struct kjvm_class *class = objects->classes[object->class_id];

	if (!kjvm_is_array(class)) {
		kjvm_for_each_field(slot, at, class) {
			if (slot >= range.start && slot < range.end)
				visit(data, slot);
		}
	} else if (class->kind == KJVM_KIND_REF_ARRAY) {
		u32 start = max(range.start, kjvm_element_at(at, 0));
		u32 end = min(range.end, kjvm_element_at(at, object->length));

		for (u32 slot = start; slot < end; slot += sizeof(jref))
			visit(data, slot);
	}
	return at + kjvm_object_size(class, object);
}

/* The first card from @card on that is not clean; @end or above if there is none below that. */
u32 kjvm_next_dirty_card(const u8 *cards, u32 card, u32 end);

/* Takes the next stripe for one worker off the front of @stripes. Returns false if none is left. */
bool kjvm_claim_stripe(struct kjvm_range *stripes, struct kjvm_range *stripe);

/*
 * Finds the first run of dirty cards in @range, which must start at a card boundary, and cleans
 * those cards. Returns false if there is none. Otherwise it stores the bytes that they cover in
 * @run, and advances @range past them. A run is short enough to be scanned without rescheduling.
 */
bool kjvm_take_dirty_cards(u8 *cards, struct kjvm_range *range, struct kjvm_range *run);

#endif
