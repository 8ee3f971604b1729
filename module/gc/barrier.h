/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Write barriers. Every store of a reference into the heap or into a static field goes through
 * here. None of these functions is a GC point, and all are safe in any context.
 *
 * A heap has one of two kinds of barrier. The functions named kjvm_store_with_*() implement one
 * kind each, and the translator picks between them once. The other functions test the kind on every
 * call.
 */
#ifndef KJVM_GC_BARRIER_H
#define KJVM_GC_BARRIER_H

#include "gc/heap.h"

#define KJVM_CARD_SHIFT	9
#define KJVM_CARD_DIRTY	1

/*
 * Records @ref, which may be null, for a snapshot-at-the-beginning marking, which then treats the
 * object as alive. The collector that sets @heap->snapshot defines this function. The call is
 * direct because it is made for every store of a reference during a marking.
 */
void kjvm_snapshot_record(struct kjvm_heap *heap, jref ref);

/*
 * The read barrier for weak references. The program has read @ref from a referent field or a weak
 * root, and may store it anywhere. A running marking would not find it there, so it is told now.
 */
static __always_inline jref kjvm_keep_alive(struct kjvm_mutator *self, jref ref)
{
	if (unlikely(self->heap->snapshot))
		kjvm_snapshot_record(self->heap, ref);
	return ref;
}

static __always_inline void kjvm_before_overwrite(struct kjvm_heap *heap, const jref *slot)
{
	if (unlikely(heap->snapshot))
		kjvm_snapshot_record(heap, READ_ONCE(*slot));
}

/*
 * Precleaning resets a dirty card and then scans the objects on it, while the program runs. If the
 * card's mark became visible before the store that it stands for, precleaning could reset the card,
 * read the old value of the slot, and never come back for the new one. So the store must be visible
 * first. x86 keeps stores in order by itself. preclean_step() has the other barrier.
 */
static __always_inline void kjvm_order_before_card(const struct kjvm_heap *heap)
{
#ifndef __x86_64__
	if (heap->precleaned)
		smp_wmb(); /* The slot is written before the card, as explained above. */
#endif
}

static __always_inline void kjvm_store_with_cards(struct kjvm_heap *heap, u32 at, jref value)
{
	at &= heap->objects.mask;
	WRITE_ONCE(*(jref *)(heap->objects.base + at), value);
	kjvm_order_before_card(heap);
	WRITE_ONCE(heap->cards[at >> KJVM_CARD_SHIFT], KJVM_CARD_DIRTY);
}

static __always_inline void kjvm_store_with_regions(struct kjvm_heap *heap, u32 at, jref value)
{
	jref *slot = kjvm_caged(&heap->objects, at);

	at &= heap->objects.mask;
	kjvm_before_overwrite(heap, slot);
	WRITE_ONCE(*slot, value);
	if ((at ^ kjvm_offset_of(value)) & heap->region_mask && value)
		WRITE_ONCE(heap->cards[at >> KJVM_CARD_SHIFT], KJVM_CARD_DIRTY);
}

/* Stores @value at @offset bytes into @holder. */
static __always_inline void kjvm_store_ref(struct kjvm_mutator *self, jref holder, u32 offset,
					   jref value)
{
	struct kjvm_heap *heap = self->heap;

	if (heap->barrier == KJVM_BARRIER_REGIONS)
		kjvm_store_with_regions(heap, kjvm_offset_of(holder) + offset, value);
	else
		kjvm_store_with_cards(heap, kjvm_offset_of(holder) + offset, value);
}

/* Static fields are roots and have no cards, so only a snapshot needs to hear of the store. */
static __always_inline void kjvm_store_static_ref(struct kjvm_mutator *self, jref *slot, jref value)
{
	kjvm_before_overwrite(self->heap, slot);
	WRITE_ONCE(*slot, value);
}

/* Each returns the value that it found, and is ordered like Java's compareAndExchange(). */
jref kjvm_cmpxchg_ref(struct kjvm_mutator *self, jref holder, u32 offset, jref old, jref new);
jref kjvm_cmpxchg_static_ref(struct kjvm_mutator *self, jref *slot, jref old, jref new);

/* Like memmove() within the heap, for @count references, none of which is ever torn. */
void kjvm_copy_refs(struct kjvm_mutator *self, jref to, u32 to_offset, jref from, u32 from_offset,
		    u32 count);

#endif
