// SPDX-License-Identifier: GPL-2.0
/* Operations on whole arrays of bits. */

#include <linux/bitmap.h>
#include <linux/minmax.h>

/* Those bits of word @i that lie below bit @size. */
static unsigned long valid_bits(unsigned long i, unsigned long size)
{
	return i == BIT_WORD(size - 1) ? BITMAP_LAST_WORD_MASK(size) : ~0UL;
}

#define for_each_word(i, size) for (unsigned long i = 0; i < BITS_TO_LONGS((size_t)(size)); i++)

unsigned long hosted_find_bit(const unsigned long *map, unsigned long size, unsigned long from,
			      unsigned long skip)
{
	for (; from < size; from = ALIGN(from + 1, BITS_PER_LONG)) {
		unsigned long word = (map[BIT_WORD(from)] ^ skip) >> from % BITS_PER_LONG;

		if (word)
			return min(from + __ffs(word), size);
	}
	return size;
}

unsigned long find_last_bit(const unsigned long *map, unsigned long size)
{
	for (unsigned long i = BITS_TO_LONGS(size); i--;)
		if (map[i] & valid_bits(i, size))
			return i * BITS_PER_LONG + __fls(map[i] & valid_bits(i, size));
	return size;
}

static void assign_range(unsigned long *map, unsigned long from, unsigned long to, bool on)
{
	for (; from < to; from = ALIGN(from + 1, BITS_PER_LONG)) {
		unsigned long i = BIT_WORD(from);
		unsigned long mask = BITMAP_FIRST_WORD_MASK(from) & valid_bits(i, to);

		map[i] = on ? map[i] | mask : map[i] & ~mask;
	}
}

void bitmap_set(unsigned long *map, unsigned int from, unsigned int count)
{
	assign_range(map, from, (unsigned long)from + count, true);
}

void bitmap_clear(unsigned long *map, unsigned int from, unsigned int count)
{
	assign_range(map, from, (unsigned long)from + count, false);
}

unsigned int bitmap_weight(const unsigned long *map, unsigned int size)
{
	unsigned int weight = 0;

	for_each_word(i, size)
		weight += hweight_long(map[i] & valid_bits(i, size));
	return weight;
}

void bitmap_or(unsigned long *to, const unsigned long *a, const unsigned long *b,
	       unsigned int size)
{
	for_each_word(i, size)
		to[i] = a[i] | b[i];
}

bool bitmap_and(unsigned long *to, const unsigned long *a, const unsigned long *b,
		unsigned int size)
{
	for_each_word(i, size)
		to[i] = a[i] & b[i] & valid_bits(i, size);
	return !bitmap_empty(to, size);
}

bool bitmap_andnot(unsigned long *to, const unsigned long *a, const unsigned long *b,
		   unsigned int size)
{
	for_each_word(i, size)
		to[i] = a[i] & ~b[i] & valid_bits(i, size);
	return !bitmap_empty(to, size);
}

bool bitmap_subset(const unsigned long *a, const unsigned long *b, unsigned int size)
{
	for_each_word(i, size)
		if (a[i] & ~b[i] & valid_bits(i, size))
			return false;
	return true;
}

bool bitmap_equal(const unsigned long *a, const unsigned long *b, unsigned int size)
{
	return bitmap_subset(a, b, size) && bitmap_subset(b, a, size);
}
