// SPDX-License-Identifier: GPL-2.0
/* The write barriers that are not worth inlining. */
#include "gc/barrier.h"

#include <linux/atomic.h>

#include "gc/objects.h"
#include "lib/arch.h"

static jref exchange(struct kjvm_mutator *self, jref *slot, jref old, jref new)
{
	u32 expected = kjvm_offset_of(old), value = kjvm_offset_of(new);
	u32 *word = (__force u32 *)slot;
	jref found = kjvm_ref_at(kjvm_as_volatile_read(cmpxchg(word, expected, value)));

	/*
	 * The old value has either been overwritten or, perhaps, been read from a referent field.
	 */
	return kjvm_keep_alive(self, found);
}

jref kjvm_cmpxchg_ref(struct kjvm_mutator *self, jref holder, u32 offset, jref old, jref new)
{
	struct kjvm_heap *heap = self->heap;
	u32 at = (kjvm_offset_of(holder) + offset) & heap->objects.mask;
	jref found = exchange(self, kjvm_slot_at(&heap->objects, at), old, new);

	if (found == old)
		WRITE_ONCE(heap->cards[at >> KJVM_CARD_SHIFT], KJVM_CARD_DIRTY);
	return found;
}

jref kjvm_cmpxchg_static_ref(struct kjvm_mutator *self, jref *slot, jref old, jref new)
{
	return exchange(self, slot, old, new);
}

void kjvm_copy_refs(struct kjvm_mutator *self, jref to, u32 to_offset, jref from, u32 from_offset,
		    u32 count)
{
	struct kjvm_heap *heap = self->heap;
	const struct kjvm_objects *objects = &heap->objects;
	u32 at = kjvm_offset_of(to) + to_offset;
	size_t size = count * sizeof(jref);
	jref *target = kjvm_caged_range(objects, at, size);
	const jref *source = kjvm_caged_range(objects, kjvm_offset_of(from) + from_offset, size);
	u32 last_card;

	if (!count || !target || !source)
		return;
	for (size_t i = 0; unlikely(heap->snapshot) && i < count; i++)
		kjvm_snapshot_record(heap, READ_ONCE(target[i]));
	/* memmove() may go byte by byte, and a racing reader would see half a reference. */
	if (target <= source || target >= source + count) {
		for (size_t i = 0; i < count; i++)
			WRITE_ONCE(target[i], READ_ONCE(source[i]));
	} else {
		for (size_t i = count; i--;)
			WRITE_ONCE(target[i], READ_ONCE(source[i]));
	}

	kjvm_order_before_card(heap);
	at &= objects->mask;
	last_card = (at + (count - 1) * sizeof(jref)) >> KJVM_CARD_SHIFT;
	for (u32 card = at >> KJVM_CARD_SHIFT; card <= last_card; card++)
		WRITE_ONCE(heap->cards[card], KJVM_CARD_DIRTY);
}
