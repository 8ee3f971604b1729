/* SPDX-License-Identifier: GPL-2.0 */
/* Bits in words and in arrays of words. */
#ifndef HOSTED_LINUX_BITOPS_H
#define HOSTED_LINUX_BITOPS_H

#include <linux/atomic.h>
#include <linux/bits.h>

#define hweight8(x)	__builtin_popcount((u8)(x))
#define hweight16(x)	__builtin_popcount((u16)(x))
#define hweight32(x)	__builtin_popcount(x)
#define hweight64(x)	({ u64 _n; asm("popcntq %1, %0" : "=r"(_n) : "r"((u64)(x)) : "cc"); _n; })
#define hweight_long(x)	__builtin_popcountl(x)
#define ffs(x)		__builtin_ffs(x)

static inline unsigned long __ffs(unsigned long x) { return __builtin_ctzl(x); }
static inline unsigned long __ffs64(u64 x) { return __builtin_ctzll(x); }
static inline unsigned long __fls(unsigned long x) { return 63 - __builtin_clzl(x); }
static inline unsigned long ffz(unsigned long x) { return __ffs(~x); }
static inline int fls64(u64 x) { return x ? __fls(x) + 1 : 0; }
static inline int fls(unsigned int x) { return fls64(x); }
static inline int fls_long(unsigned long x) { return fls64(x); }
static inline u32 rol32(u32 x, unsigned int n) { return x << (n & 31) | x >> (-n & 31); }
static inline u32 ror32(u32 x, unsigned int n) { return rol32(x, -n); }
static inline u64 rol64(u64 x, unsigned int n) { return x << (n & 63) | x >> (-n & 63); }
static inline u64 ror64(u64 x, unsigned int n) { return rol64(x, -n); }
static inline s32 sign_extend32(u32 x, int top) { return (s32)(x << (31 - top)) >> (31 - top); }
static inline s64 sign_extend64(u64 x, int top) { return (s64)(x << (63 - top)) >> (63 - top); }

static inline bool test_bit(unsigned long n, const unsigned long *map)
{
	return READ_ONCE(map[BIT_WORD(n)]) & BIT_MASK(n);
}

/* Defines set_bit(), test_and_set_bit() and their unlocked __ forms, or the like. */
#define HOSTED_BIT_OPS(verb, builtin, op, invert)					\
static inline bool test_and_##verb##_bit(unsigned long n, unsigned long *map)		\
{											\
	return builtin(&map[BIT_WORD(n)], invert BIT_MASK(n), __ATOMIC_SEQ_CST) & BIT_MASK(n); \
}											\
static inline bool __test_and_##verb##_bit(unsigned long n, unsigned long *map)		\
{											\
	unsigned long old = map[BIT_WORD(n)];						\
											\
	map[BIT_WORD(n)] = old op invert BIT_MASK(n);					\
	return old & BIT_MASK(n);							\
}											\
static inline void verb##_bit(unsigned long n, unsigned long *map)			\
{											\
	test_and_##verb##_bit(n, map);							\
}											\
static inline void __##verb##_bit(unsigned long n, unsigned long *map)			\
{											\
	__test_and_##verb##_bit(n, map);						\
}

HOSTED_BIT_OPS(set, __atomic_fetch_or, |, +)
HOSTED_BIT_OPS(clear, __atomic_fetch_and, &, ~)
HOSTED_BIT_OPS(change, __atomic_fetch_xor, ^, +)

#define assign_bit(n, map, on)		((on) ? set_bit(n, map) : clear_bit(n, map))
#define __assign_bit(n, map, on)	((on) ? __set_bit(n, map) : __clear_bit(n, map))

/* The first bit from @from on that differs from @skip's, or @size. */
unsigned long hosted_find_bit(const unsigned long *map, unsigned long size, unsigned long from,
			      unsigned long skip);
unsigned long find_last_bit(const unsigned long *map, unsigned long size);

#define find_next_bit(map, size, from)		hosted_find_bit(map, size, from, 0)
#define find_next_zero_bit(map, size, from)	hosted_find_bit(map, size, from, ~0UL)
#define find_first_bit(map, size)		find_next_bit(map, size, 0)
#define find_first_zero_bit(map, size)		find_next_zero_bit(map, size, 0)

#define for_each_set_bit_from(n, map, size) \
	for (; (n) = find_next_bit(map, size, n), (n) < (size); (n)++)
#define for_each_set_bit(n, map, size) \
	for ((n) = 0; (n) = find_next_bit(map, size, n), (n) < (size); (n)++)
#define for_each_clear_bit(n, map, size) \
	for ((n) = 0; (n) = find_next_zero_bit(map, size, n), (n) < (size); (n)++)

#endif
