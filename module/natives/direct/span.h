/* SPDX-License-Identifier: GPL-2.0 */
/*
 * A span is a range of bytes that a native processes piece by piece: part of a byte[], or of direct
 * memory. A span stays valid across GC points, but a pointer into it does not.
 */
#ifndef KJVM_NATIVES_DIRECT_SPAN_H
#define KJVM_NATIVES_DIRECT_SPAN_H

#include <linux/sizes.h>

#include "natives/direct/direct.h"
#include "natives/natives.h"

/* The most that is copied or summed between two polls. */
#define KJVM_SPAN_PIECE SZ_64K

struct kjvm_span {
	const jref *array;	/* a root, or NULL for direct memory */
	u64 start;		/* an index or an address */
	u32 size;
};

/* From the three arguments (byte[] array, int offset, int length). May throw. */
static inline int kjvm_span_of_array(struct kjvm_thread *thread, struct kjvm_span *span,
				     const union kjvm_slot *args)
{
	*span = (struct kjvm_span){ &args[0].ref, args[1].u, args[2].u };
	if (!args[0].ref)
		return kjvm_throw_null(thread);
	if (!kjvm_in_bounds(thread, args[0].ref, args[1].i, args[2].i))
		return kjvm_throw_bare(thread, KJVM_IndexOutOfBoundsException);
	return 0;
}

/* A span of direct memory is checked at each use, since another thread may free the memory. */
static inline struct kjvm_span kjvm_span_of_memory(u64 address, s32 size)
{
	return (struct kjvm_span){ NULL, address, max(size, 0) };
}

/* Returns a pointer to the rest of @span, valid until the next GC point; or throws and is NULL. */
static inline u8 *kjvm_span_bytes(struct kjvm_thread *thread, const struct kjvm_span *span,
				  bool writing)
{
	u8 *bytes;

	if (span->array) {
		bytes = kjvm_element_range(thread, *span->array, span->start, span->size, 1);
		if (!bytes)
			kjvm_throw_bare(thread, KJVM_IndexOutOfBoundsException);
		return bytes;
	}
	if (!span->size)
		return kjvm_objects(thread)->base;
	bytes = kjvm_direct_pointer(thread->vm, span->start, span->size, writing);
	if (!bytes)
		kjvm_throw_bad_address(thread, span->start, span->size, writing);
	return bytes;
}

static inline u32 kjvm_span_piece(const struct kjvm_span *span)
{
	return min_t(u32, span->size, KJVM_SPAN_PIECE);
}

static inline void kjvm_span_advance(struct kjvm_span *span, u32 count)
{
	span->start += count;
	span->size -= count;
}

#endif
