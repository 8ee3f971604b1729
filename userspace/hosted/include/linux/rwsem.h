/* SPDX-License-Identifier: GPL-2.0 */
/* Locks for many readers or one writer. A waiting writer holds new readers back. */
#ifndef HOSTED_LINUX_RWSEM_H
#define HOSTED_LINUX_RWSEM_H

#include <linux/mutex.h>
#include <linux/wait.h>

/* A writer holds @raw until up_write(). A reader holds it only while it increments @readers. */
struct rw_semaphore {
	struct hosted_lock raw;
	atomic_t readers;
};

#define DECLARE_RWSEM(name)	struct rw_semaphore name = {}
#define init_rwsem(lock)	(*(lock) = (struct rw_semaphore){})

void down_read(struct rw_semaphore *lock);
void up_read(struct rw_semaphore *lock);
void down_write(struct rw_semaphore *lock);
void up_write(struct rw_semaphore *lock);

#define lockdep_assert_held_write(lock)	lockdep_assert_held(lock)
#define lockdep_assert_held_read(lock)	lockdep_assert(atomic_read(&(lock)->readers))

#endif
