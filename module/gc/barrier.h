/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Write barriers. Every store of a reference into the heap or into a static
 * goes through here. None is a GC point, and all are safe in any context.
 *
 * The functions named for a kind of barrier are for the interpreter, which chooses
 * between them when it translates. The others ask the heap each time.
 */
#ifndef KJVM_GC_BARRIER_H
#define KJVM_GC_BARRIER_H

#include "gc/heap.h"

#define KJVM_CARD_SHIFT	9
#define KJVM_CARD_DIRTY	1

/* Tells a marking that @ref, which may be null, was alive when it began. */
void kjvm_snapshot_note(struct kjvm_heap *heap, jref ref);

/* @ref was read from a referent field or a weak root, and is about to be used. */
static __always_inline jref kjvm_keep_alive(struct kjvm_mutator *self, jref ref)
{
	if (unlikely(self->heap->snapshot))
		kjvm_snapshot_note(self->heap, ref);
	return ref;
}

static __always_inline void kjvm_before_overwrite(struct kjvm_heap *heap, const jref *slot)
{
	if (unlikely(heap->snapshot))
		kjvm_snapshot_note(heap, READ_ONCE(*slot));
}

/* Who cleans a card beside the program must see the stores that dirtied it. */
static __always_inline void kjvm_order_before_card(const struct kjvm_heap *heap)
{
#ifndef __x86_64__
	if (heap->precleaned)
		smp_wmb(); /* Pairs with preclean_step(). x86 keeps stores in order by itself. */
#endif
}

static __always_inline void kjvm_store_with_cards(struct kjvm_heap *heap, u32 at, jref value)
{
	WRITE_ONCE(*(jref *)(heap->objects.base + at), value);
	kjvm_order_before_card(heap);
	WRITE_ONCE(heap->cards[at >> KJVM_CARD_SHIFT], KJVM_CARD_DIRTY);
}

static __always_inline void kjvm_store_with_regions(struct kjvm_heap *heap, u32 at, jref value)
{
	jref *slot = (jref *)(heap->objects.base + at);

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

/* With %KJVM_BARRIER_CARDS a plain store is enough. */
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
