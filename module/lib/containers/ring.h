/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Copying to and from a ring of bytes whose size is a power of two. A position counts all bytes
 * ever written, and may wrap around. The kernel's kfifo is not used, because its memory could not
 * be charged to an account, and it cannot extend a record that is already in it.
 */
#ifndef KJVM_LIB_CONTAINERS_RING_H
#define KJVM_LIB_CONTAINERS_RING_H

#include <linux/minmax.h>
#include <linux/string.h>
#include <linux/uaccess.h>

struct kjvm_ring {
	u8 *bytes;
	u32 size;
	u32 head;	/* where the next byte goes */
	u32 tail;	/* where the oldest is */
};

static inline u32 kjvm_ring_used(const struct kjvm_ring *ring)
{
	return ring->head - ring->tail;
}

static inline u8 *kjvm_ring_at(const struct kjvm_ring *ring, u32 position)
{
	return ring->bytes + (position & (ring->size - 1));
}

/* How many of @count bytes at @position come before the ring wraps. */
static inline u32 kjvm_ring_unwrapped(const struct kjvm_ring *ring, u32 position, u32 count)
{
	return min(count, ring->size - (position & (ring->size - 1)));
}

static inline void kjvm_ring_store(struct kjvm_ring *ring, u32 position, const void *from,
				   u32 count)
{
	u32 first = kjvm_ring_unwrapped(ring, position, count);

	memcpy(kjvm_ring_at(ring, position), from, first);
	memcpy(ring->bytes, from + first, count - first);
}

static inline void kjvm_ring_load(const struct kjvm_ring *ring, u32 position, void *to, u32 count)
{
	u32 first = kjvm_ring_unwrapped(ring, position, count);

	memcpy(to, kjvm_ring_at(ring, position), first);
	memcpy(to + first, ring->bytes, count - first);
}

static inline int kjvm_ring_store_user(struct kjvm_ring *ring, u32 position,
				       const u8 __user *from, u32 count)
{
	u32 first = kjvm_ring_unwrapped(ring, position, count);

	if (copy_from_user(kjvm_ring_at(ring, position), from, first) ||
	    copy_from_user(ring->bytes, from + first, count - first))
		return -EFAULT;
	return 0;
}

static inline int kjvm_ring_load_user(const struct kjvm_ring *ring, u32 position, u8 __user *to,
				      u32 count)
{
	u32 first = kjvm_ring_unwrapped(ring, position, count);

	if (copy_to_user(to, kjvm_ring_at(ring, position), first) ||
	    copy_to_user(to + first, ring->bytes, count - first))
		return -EFAULT;
	return 0;
}

#endif
