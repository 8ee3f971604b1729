/* SPDX-License-Identifier: GPL-2.0 */
/*
 * What a thread does when memory runs out. Much of a VM's kernel memory may be taken up by garbage:
 * dead classes, buffers that wait for their cleaners, and empty heap. So the thread has that freed
 * and tries again, and throws an OutOfMemoryError only if that does not help. Where the error would
 * end one of the VM's own threads, that thread waits until there is memory again.
 */
#ifndef KJVM_RUNTIME_THREAD_SHORTAGE_H
#define KJVM_RUNTIME_THREAD_SHORTAGE_H

#include "runtime/thread.h"

/* How much the cleaners may take from the account's reserve. */
#define KJVM_CLEANERS_RESERVE SZ_256K

/**
 * kjvm_make_room() - react to an -ENOMEM
 * @thread: the caller
 * @failures: how often the same work has failed before this time
 *
 * Context: A GC point. May sleep.
 * Return: 0 to try again, or a status other than -ENOMEM to pass on.
 */
int kjvm_make_room(struct kjvm_thread *thread, u32 failures);

/* Like kjvm_make_room(), but it never throws: it waits longer after each failure. 0 or -EINTR. */
int kjvm_await_room(struct kjvm_thread *thread, u32 failures);

/* Evaluates @work, which gives a status, until that is not -ENOMEM. A GC point. */
#define kjvm_with_room(thread, work) ({						\
	struct kjvm_thread *__thread_at_work = (thread);			\
	u32 __handles = __thread_at_work->nr_handles, __failures = 0;		\
	int __status;								\
										\
	while (unlikely((__status = (work)) == -ENOMEM)) {			\
		__thread_at_work->nr_handles = __handles;			\
		__status = kjvm_make_room(__thread_at_work, __failures++);	\
		if (__status)							\
			break;							\
	}									\
	__status;								\
})

/*
 * Like kjvm_make_room(), for an object that did not fit in the heap even after a collection.
 * @refusals is the account's count of refused allocations from before the attempt.
 */
int kjvm_make_heap_room(struct kjvm_thread *thread, u32 failures, int refusals);

/* Throws the OutOfMemoryError for an -ENOMEM, with no further attempt. A GC point. */
int kjvm_throw_no_memory(struct kjvm_thread *thread);

/* Acts on the options that concern an OutOfMemoryError, and then throws it. A GC point. */
int kjvm_throw_shortage(struct kjvm_thread *thread, const char *message);

/* The message of the error for a heap that is full, and that @limit keeps from growing. */
const char *kjvm_full_heap_message(enum kjvm_limit limit);

/*
 * For a task's @unwind: might the exception be due to a lack of memory or stack, or to
 * Thread.stop(), even if Java code has wrapped it in another? Such a failure must not be recorded
 * as permanent.
 */
bool kjvm_failure_is_transient(const struct kjvm_thread *thread);

/* Chooses the role of a Thread that is about to start, by its class and that of its Runnable. */
enum kjvm_thread_role kjvm_role_of(const struct kjvm_thread *thread, jref object);

#endif
