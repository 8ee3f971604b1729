/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Throwing from C only records the class and the message in @thread->thrown. So it is no GC point,
 * never sleeps and cannot fail. The dispatch loop creates the object, without running a
 * constructor, when it starts to unwind. Every kjvm_throw*() returns -KJVM_THROWN.
 */
#ifndef KJVM_RUNTIME_STACK_EXCEPTION_H
#define KJVM_RUNTIME_STACK_EXCEPTION_H

#include "runtime/thread.h"

/* The arguments may point into the heap. */
__printf(3, 4) int kjvm_throw(struct kjvm_thread *thread, enum kjvm_known_class class,
			      const char *format, ...);

/* With no message. */
int kjvm_throw_bare(struct kjvm_thread *thread, enum kjvm_known_class class);
int kjvm_throw_object(struct kjvm_thread *thread, jref exception);

static inline int kjvm_throw_null(struct kjvm_thread *thread)
{
	return kjvm_throw_bare(thread, KJVM_NullPointerException);
}

/* Sets the cause of the exception that was just thrown. */
static inline int kjvm_caused_by(struct kjvm_thread *thread, jref cause)
{
	thread->thrown.cause = cause;
	return -KJVM_THROWN;
}

/*
 * Building a message piece by piece, after kjvm_throw(). Names come out as Java
 * writes them; what does not fit is cut.
 */
__printf(2, 3) int kjvm_say(struct kjvm_thread *thread, const char *format, ...);

/* "java/lang/String" as "java.lang.String". */
int kjvm_say_name(struct kjvm_thread *thread, struct kjvm_name name);

/* A field descriptor: "[Ljava/lang/String;" as "java.lang.String[]". */
int kjvm_say_type(struct kjvm_thread *thread, struct kjvm_name descriptor);

/* As in "int pkg.Foo.bar(long, java.lang.String)". With an empty @class, just "bar". */
int kjvm_say_method(struct kjvm_thread *thread, struct kjvm_name class, struct kjvm_name name,
		    struct kjvm_name descriptor);

/*
 * Turns @status, which is -KJVM_THROWN or -ENOMEM, into an object in
 * @thread->thrown.object. A GC point. Returns 0 or -EINTR.
 */
int kjvm_make_exception(struct kjvm_thread *thread, int status);

/* The exception that is passing through a task. */
static inline jref kjvm_caught(const struct kjvm_thread *thread)
{
	return thread->thrown.object;
}

/* Forgets a failure that its caller has dealt with. */
static inline void kjvm_clear_exception(struct kjvm_thread *thread)
{
	thread->thrown.object = KJVM_NULL;
	thread->thrown.cause = KJVM_NULL;
}

/*
 * Preallocates the OutOfMemoryErrors that are thrown when the heap is too full for one. A GC point.
 */
int kjvm_reserve_errors(struct kjvm_thread *thread);

#endif
