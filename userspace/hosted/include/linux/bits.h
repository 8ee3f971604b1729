/* SPDX-License-Identifier: GPL-2.0 */
/* Masks. */
#ifndef HOSTED_LINUX_BITS_H
#define HOSTED_LINUX_BITS_H

#include <linux/types.h>

#define BIT(n)			(1UL << (n))
#define BIT_ULL(n)		(1ULL << (n))
#define BIT_WORD(n)		((n) / BITS_PER_LONG)
#define BIT_MASK(n)		BIT((n) % BITS_PER_LONG)
#define GENMASK(high, low)	((~0UL >> (63 - (high))) & (~0UL << (low)))
#define GENMASK_ULL(high, low)	((~0ULL >> (63 - (high))) & (~0ULL << (low)))
#define BITS_PER_TYPE(type)	(sizeof(type) * BITS_PER_BYTE)

#endif
