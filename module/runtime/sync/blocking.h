/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Who holds which lock, and who waits for whom: what thread dumps and ThreadMXBean tell.
 * All of it is for @self, the owner of a pause, and holds until that ends.
 */
#ifndef KJVM_RUNTIME_SYNC_BLOCKING_H
#define KJVM_RUNTIME_SYNC_BLOCKING_H

#include "runtime/sync/monitor.h"

enum kjvm_blocker_kind {
	KJVM_BLOCKER_NONE,
	KJVM_BLOCKER_ENTERING,		/* a monitor */
	KJVM_BLOCKER_WAITING,		/* in Object.wait() */
	KJVM_BLOCKER_REENTERING,	/* the monitor, at the end of Object.wait() */
	KJVM_BLOCKER_PARKED,		/* with a blocker given to LockSupport */
};

/* @owner holds the monitor @object, or owns it if it is an ownable synchronizer; or is NULL. */
struct kjvm_blocker {
	enum kjvm_blocker_kind kind;
	jref object;
	struct kjvm_thread *owner;
};

struct kjvm_blocker kjvm_blocker_of(struct kjvm_thread *self, const struct kjvm_thread *thread);

/* A thread in Object.wait() keeps its records for a monitor that it has given up. */
static inline bool kjvm_lock_is_held(const struct kjvm_thread *thread,
				     const struct kjvm_lock_record *record)
{
	return !thread->waits.monitor || *thread->waits.monitor != record->object;
}

/**
 * kjvm_find_deadlocks() - find the threads that wait for each other in a circle
 * @self: the caller
 * @synchronizers: whether java.util.concurrent's locks count, beside monitors
 * @cycles: an entry for each of the thread table's. It is set to the number of the
 *	thread's circle, from 1, or to 0.
 *
 * Return: How many circles there are.
 */
u32 kjvm_find_deadlocks(struct kjvm_thread *self, bool synchronizers, u32 *cycles);

/*
 * Walks the heap for the ownable synchronizers that live threads own. Returns 0, -EINTR,
 * or the first result of @visit that is not 0.
 */
int kjvm_search_synchronizers(struct kjvm_thread *self,
			      int (*visit)(void *data, jref object, struct kjvm_thread *owner),
			      void *data);

/* 0 for a thread without a task. Context: Under the threads' lock, or in a pause. */
u64 kjvm_thread_cpu_ns(const struct kjvm_thread *thread);

#endif
