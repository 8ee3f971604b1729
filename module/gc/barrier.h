/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Write barriers. Every store of a reference into the heap or into a static
 * goes through here. None is a GC point, and all are safe in any context.
 */
#ifndef KJVM_GC_BARRIER_H
#define KJVM_GC_BARRIER_H

#include "gc/heap.h"

#define KJVM_CARD_SHIFT	9
#define KJVM_CARD_DIRTY	1

/* Stores @value at @offset bytes into @holder. */
static __always_inline void kjvm_store_ref(struct kjvm_mutator *self, jref holder, u32 offset,
					   jref value)
{
	struct kjvm_heap *heap = self->heap;
	u32 at = kjvm_offset_of(holder) + offset;

	WRITE_ONCE(*(jref *)(heap->objects.base + at), value);
	WRITE_ONCE(heap->cards[at >> KJVM_CARD_SHIFT], KJVM_CARD_DIRTY);
}

static __always_inline void kjvm_store_static_ref(struct kjvm_mutator *self, jref *slot, jref value)
{
	WRITE_ONCE(*slot, value);
}

/* Fully ordered. Each returns the value that it found. */
jref kjvm_cmpxchg_ref(struct kjvm_mutator *self, jref holder, u32 offset, jref old, jref new);
jref kjvm_cmpxchg_static_ref(struct kjvm_mutator *self, jref *slot, jref old, jref new);

/* Like memmove() within the heap, for @count references, none of which is ever torn. */
void kjvm_copy_refs(struct kjvm_mutator *self, jref to, u32 to_offset, jref from, u32 from_offset,
		    u32 count);

/* @ref was read from a referent field or a weak root, and is about to be used. */
static __always_inline jref kjvm_keep_alive(struct kjvm_mutator *self, jref ref)
{
	return ref;
}

#endif
