/* SPDX-License-Identifier: GPL-2.0 */
/* Keyed hashing: SipHash-2-4, and for tables SipHash-1-3, as in a 64-bit kernel. */
#ifndef HOSTED_LINUX_SIPHASH_H
#define HOSTED_LINUX_SIPHASH_H

#include <linux/types.h>

typedef struct { u64 key[2]; } siphash_key_t;
typedef struct { unsigned long key[2]; } hsiphash_key_t;

u64 siphash_2u64(u64 a, u64 b, const siphash_key_t *key);
u32 hsiphash(const void *bytes, size_t size, const hsiphash_key_t *key);

static inline u32 hsiphash_2u32(u32 a, u32 b, const hsiphash_key_t *key)
{
	u32 words[] = { a, b };

	return hsiphash(words, sizeof(words), key);
}

#define hsiphash_1u32(a, key) hsiphash_2u32(a, 0, key)

#endif
