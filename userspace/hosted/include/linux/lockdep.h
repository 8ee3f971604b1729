/* SPDX-License-Identifier: GPL-2.0 */
/* The lock under both mutexes and spinlocks, and the assertions about it. */
#ifndef HOSTED_LINUX_LOCKDEP_H
#define HOSTED_LINUX_LOCKDEP_H

#include <linux/preempt.h>

enum { HOSTED_UNLOCKED, HOSTED_LOCKED, HOSTED_CONTENDED };

/*
 * With HOSTED_CHECKS, @owner identifies the holder by the address of its thread-local
 * hosted_atomic_depth.
 */
struct hosted_lock {
	int state;
	const void *owner;
};

void hosted_lock_contended(struct hosted_lock *lock);
void hosted_futex_wake(int *word);

static inline bool hosted_lock_is_mine(const struct hosted_lock *lock)
{
	return READ_ONCE(lock->owner) == &hosted_atomic_depth;
}

static inline bool hosted_trylock(struct hosted_lock *lock)
{
	if (cmpxchg(&lock->state, HOSTED_UNLOCKED, HOSTED_LOCKED) != HOSTED_UNLOCKED)
		return false;
	if (HOSTED_CHECKS)
		lock->owner = &hosted_atomic_depth;
	return true;
}

static inline void hosted_lock(struct hosted_lock *lock)
{
	if (unlikely(!hosted_trylock(lock)))
		hosted_lock_contended(lock);
}

static inline void hosted_unlock(struct hosted_lock *lock)
{
	WARN(HOSTED_CHECKS && xchg(&lock->owner, NULL) != &hosted_atomic_depth,
	     "releasing a lock that this thread does not hold");
	if (unlikely(xchg(&lock->state, HOSTED_UNLOCKED) == HOSTED_CONTENDED))
		hosted_futex_wake(&lock->state);
}

#define lockdep_assert(condition)	((void)WARN_ON(HOSTED_CHECKS && !(condition)))
#define lockdep_is_held(lock)		(!HOSTED_CHECKS || hosted_lock_is_mine(&(lock)->raw))
#define lockdep_assert_held(lock)	lockdep_assert(hosted_lock_is_mine(&(lock)->raw))
#define lockdep_assert_not_held(lock)	lockdep_assert(!hosted_lock_is_mine(&(lock)->raw))

#endif
