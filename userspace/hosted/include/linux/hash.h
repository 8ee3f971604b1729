/* SPDX-License-Identifier: GPL-2.0 */
/* Fibonacci hashing of words. */
#ifndef HOSTED_LINUX_HASH_H
#define HOSTED_LINUX_HASH_H

#include <linux/types.h>

static inline u32 hash_64(u64 x, unsigned int bits)
{
	return x * 0x9e3779b97f4a7c15 >> (64 - bits);
}

#define hash_32(x, bits)	hash_64((u32)(x), bits)
#define hash_long		hash_64
#define hash_ptr(p, bits)	hash_64((unsigned long)(p), bits)

#endif
