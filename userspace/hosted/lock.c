// SPDX-License-Identifier: GPL-2.0
/* The slow paths of locks, on futexes. */

#include <errno.h>
#include <linux/futex.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

#include <asm/fpu/api.h>
#include <linux/rwsem.h>

#include "futex.h"

/* Spin this often before sleeping, since most critical sections are shorter than a system call. */
#define SPINS 100

__thread int hosted_atomic_depth;
__thread bool hosted_in_fpu_section;

int hosted_futex_wait(int *word, int expected, ktime_t deadline)
{
	struct timespec until = { deadline / NSEC_PER_SEC, deadline % NSEC_PER_SEC };

	if (deadline < 0)
		return -ETIMEDOUT;
	if (syscall(SYS_futex, word, FUTEX_WAIT_BITSET_PRIVATE, expected,
		    deadline == KTIME_MAX ? NULL : &until, NULL, FUTEX_BITSET_MATCH_ANY))
		return -errno;
	return 0;
}

void hosted_futex_wake(int *word)
{
	syscall(SYS_futex, word, FUTEX_WAKE_PRIVATE, 1);
}

void hosted_lock_contended(struct hosted_lock *lock)
{
	WARN(hosted_lock_is_mine(lock), "taking a lock that this thread holds");
	for (int i = 0; i < SPINS; i++) {
		if (READ_ONCE(lock->state) == HOSTED_UNLOCKED && hosted_trylock(lock))
			return;
		cpu_relax();
	}
	while (xchg(&lock->state, HOSTED_CONTENDED) != HOSTED_UNLOCKED)
		hosted_futex_wait(&lock->state, HOSTED_CONTENDED, KTIME_MAX);
	if (HOSTED_CHECKS)
		lock->owner = &hosted_atomic_depth;
}

void down_read(struct rw_semaphore *lock)
{
	might_sleep();
	hosted_lock(&lock->raw);
	atomic_inc(&lock->readers);
	hosted_unlock(&lock->raw);
}

void up_read(struct rw_semaphore *lock)
{
	if (atomic_dec_and_test(&lock->readers) && READ_ONCE(lock->raw.state) != HOSTED_UNLOCKED)
		hosted_futex_wake(&lock->readers.counter);
}

void down_write(struct rw_semaphore *lock)
{
	int readers;

	might_sleep();
	hosted_lock(&lock->raw);
	while ((readers = atomic_read_acquire(&lock->readers)))
		hosted_futex_wait(&lock->readers.counter, readers, KTIME_MAX);
}

void up_write(struct rw_semaphore *lock)
{
	hosted_unlock(&lock->raw);
}
