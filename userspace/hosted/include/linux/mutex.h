/* SPDX-License-Identifier: GPL-2.0 */
/* Mutexes. */
#ifndef HOSTED_LINUX_MUTEX_H
#define HOSTED_LINUX_MUTEX_H

#include <linux/list.h>
#include <linux/lockdep.h>

struct mutex {
	struct hosted_lock raw;
};

#define DEFINE_MUTEX(name)	struct mutex name = {}

static inline void mutex_init(struct mutex *lock) { *lock = (struct mutex){}; }
static inline bool mutex_is_locked(struct mutex *lock) { return READ_ONCE(lock->raw.state); }
static inline void mutex_destroy(struct mutex *lock) { WARN_ON(mutex_is_locked(lock)); }
static inline void mutex_lock(struct mutex *lock) { might_sleep(); hosted_lock(&lock->raw); }
static inline int mutex_trylock(struct mutex *lock) { return hosted_trylock(&lock->raw); }
static inline void mutex_unlock(struct mutex *lock) { hosted_unlock(&lock->raw); }
static inline int mutex_lock_killable(struct mutex *lock) { mutex_lock(lock); return 0; }

#define mutex_lock_interruptible		mutex_lock_killable
#define mutex_lock_nested(lock, subclass)	mutex_lock(lock)

#endif
