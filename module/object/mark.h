/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The mark word.
 *
 *   63        39 38        8  7  6   3   2   1 0
 *  |     0      |   hash    | - | age | 0 | 0 1 |  unlocked
 *  |   thread   |   epoch   | - | age | 1 | 0 1 |  biased (thread 0: to nobody yet)
 *  |   thread   |   hash    | - | age | 0 | 0 0 |  lightweight: its owner has the lock record
 *  |  monitor   |   hash    | - | age | 0 | 1 0 |  inflated
 *  |            the collector's own       | 1 1 |  marked, only during a pause
 *
 * The word holds the index of a thread or a monitor, not a pointer. That leaves room for the hash
 * and the age while the object is locked, so kjvm needs no displaced headers as HotSpot does.
 * Outside a pause, threads that may race change the word by compare-and-exchange.
 */
#ifndef KJVM_OBJECT_MARK_H
#define KJVM_OBJECT_MARK_H

#include <linux/types.h>

#define KJVM_MARK_LOCK_MASK	3ULL
#define KJVM_MARK_LIGHTWEIGHT	0ULL
#define KJVM_MARK_UNLOCKED	1ULL
#define KJVM_MARK_INFLATED	2ULL
#define KJVM_MARK_MARKED	3ULL
#define KJVM_MARK_STATE_MASK	7ULL
#define KJVM_MARK_BIASED	5ULL

#define KJVM_MARK_AGE_SHIFT	3
#define KJVM_MAX_AGE		15ULL
#define KJVM_MARK_AGE_MASK	(KJVM_MAX_AGE << KJVM_MARK_AGE_SHIFT)

/* Set only during a young collection, on an object that there was no room to copy. */
#define KJVM_MARK_STAYS		(1ULL << 7)

#define KJVM_MARK_HASH_SHIFT	8
#define KJVM_MAX_HASH		0x7fffffffULL
#define KJVM_MARK_HASH_MASK	(KJVM_MAX_HASH << KJVM_MARK_HASH_SHIFT)
#define KJVM_MARK_EPOCH_MASK	(3ULL << KJVM_MARK_HASH_SHIFT)

#define KJVM_MARK_INDEX_SHIFT	39
#define KJVM_MAX_MARK_INDEX	0x1ffffffULL
#define KJVM_MARK_INDEX_MASK	(KJVM_MAX_MARK_INDEX << KJVM_MARK_INDEX_SHIFT)

static inline bool kjvm_mark_is_biased(u64 mark)
{
	return (mark & KJVM_MARK_STATE_MASK) == KJVM_MARK_BIASED;
}

static inline u32 kjvm_mark_age(u64 mark)
{
	return (mark & KJVM_MARK_AGE_MASK) >> KJVM_MARK_AGE_SHIFT;
}

static inline u64 kjvm_mark_with_age(u64 mark, u32 age)
{
	return (mark & ~KJVM_MARK_AGE_MASK) | (u64)age << KJVM_MARK_AGE_SHIFT;
}

/* Returns the identity hash, or 0 if the object has not been given one yet. */
static inline u32 kjvm_mark_hash(u64 mark)
{
	return kjvm_mark_is_biased(mark) ? 0 : (mark & KJVM_MARK_HASH_MASK) >> KJVM_MARK_HASH_SHIFT;
}

/* Returns the index of the thread or the monitor that @mark names. */
static inline u32 kjvm_mark_index(u64 mark)
{
	return mark >> KJVM_MARK_INDEX_SHIFT;
}

#endif
