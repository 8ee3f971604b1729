/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Which thread holds which lock, and which waits for which, for thread dumps and ThreadMXBean. The
 * caller, @self, must have started a pause, and the answers are valid until that ends.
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

/*
 * What a thread waits for. @owner is the thread that holds the monitor of @object, or that owns
 * @object if it is an ownable synchronizer. It is NULL if there is none.
 */
struct kjvm_blocker {
	enum kjvm_blocker_kind kind;
	jref object;
	struct kjvm_thread *owner;
};

struct kjvm_blocker kjvm_blocker_of(struct kjvm_thread *self, const struct kjvm_thread *thread);

/* False if @thread is waiting at this monitor: Object.wait() releases it but keeps the records. */
static inline bool kjvm_lock_is_held(const struct kjvm_thread *thread,
				     const struct kjvm_lock_record *record)
{
	return !thread->waits.monitor || *thread->waits.monitor != record->object;
}

/**
 * kjvm_find_deadlocks() - find the threads that wait for each other in a cycle
 * @self: the caller
 * @synchronizers: whether java.util.concurrent's locks count, beside monitors
 * @cycles: an array as long as the thread table. Each entry is set to the number of the cycle
 *	that the thread is in, counting from 1, or to 0.
 *
 * Return: How many cycles there are.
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
