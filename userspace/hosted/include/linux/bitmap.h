/* SPDX-License-Identifier: GPL-2.0 */
/* Whole arrays of bits. */
#ifndef HOSTED_LINUX_BITMAP_H
#define HOSTED_LINUX_BITMAP_H

#include <linux/align.h>
#include <linux/bitops.h>
#include <linux/string.h>

#define BITMAP_FIRST_WORD_MASK(from)	(~0UL << ((from) % BITS_PER_LONG))
#define BITMAP_LAST_WORD_MASK(size)	(~0UL >> (-(unsigned long)(size) % BITS_PER_LONG))

#define HOSTED_BITMAP_BYTES(size)	(BITS_TO_LONGS(size) * sizeof(long))
#define bitmap_zero(map, size)		((void)memset(map, 0, HOSTED_BITMAP_BYTES(size)))
#define bitmap_fill(map, size)		((void)memset(map, 0xff, HOSTED_BITMAP_BYTES(size)))
#define bitmap_copy(to, from, size)	((void)memcpy(to, from, HOSTED_BITMAP_BYTES(size)))
#define bitmap_empty(map, size)		(find_first_bit(map, size) == (size))
#define bitmap_full(map, size)		(find_first_zero_bit(map, size) == (size))

void bitmap_set(unsigned long *map, unsigned int from, unsigned int count);
void bitmap_clear(unsigned long *map, unsigned int from, unsigned int count);
unsigned int bitmap_weight(const unsigned long *map, unsigned int size);
void bitmap_or(unsigned long *to, const unsigned long *a, const unsigned long *b,
	       unsigned int size);
bool bitmap_and(unsigned long *to, const unsigned long *a, const unsigned long *b,
		unsigned int size);
bool bitmap_andnot(unsigned long *to, const unsigned long *a, const unsigned long *b,
		   unsigned int size);
bool bitmap_equal(const unsigned long *a, const unsigned long *b, unsigned int size);
bool bitmap_subset(const unsigned long *a, const unsigned long *b, unsigned int size);

#endif
