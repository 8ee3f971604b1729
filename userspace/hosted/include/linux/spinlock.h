/* SPDX-License-Identifier: GPL-2.0 */
/* Spinlocks. They sleep here, since a holder can lose its CPU. */
#ifndef HOSTED_LINUX_SPINLOCK_H
#define HOSTED_LINUX_SPINLOCK_H

#include <linux/lockdep.h>

typedef struct { struct hosted_lock raw; } spinlock_t;

#define DEFINE_SPINLOCK(name)	spinlock_t name = {}

static inline void spin_lock_init(spinlock_t *lock) { *lock = (spinlock_t){}; }
static inline void spin_lock(spinlock_t *lock) { preempt_disable(); hosted_lock(&lock->raw); }
static inline void spin_unlock(spinlock_t *lock) { hosted_unlock(&lock->raw); preempt_enable(); }

static inline bool spin_trylock(spinlock_t *lock)
{
	if (!hosted_trylock(&lock->raw))
		return false;
	preempt_disable();
	return true;
}

#define spin_lock_bh				spin_lock
#define spin_unlock_bh				spin_unlock
#define spin_lock_irq				spin_lock
#define spin_unlock_irq				spin_unlock
#define spin_lock_irqsave(lock, flags)		((flags) = 0, spin_lock(lock))
#define spin_unlock_irqrestore(lock, flags)	((void)(flags), spin_unlock(lock))

#endif
