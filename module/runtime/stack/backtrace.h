/* SPDX-License-Identifier: GPL-2.0 */
/* A backtrace is a record of a stack, stored in the heap. It keeps its frames' classes alive. */
#ifndef KJVM_RUNTIME_STACK_BACKTRACE_H
#define KJVM_RUNTIME_STACK_BACKTRACE_H

#include "runtime/thread.h"

#define KJVM_MAX_BACKTRACE 1024

/* Records the caller's stack in *@throwable, less the frames that construct it. A GC point. */
int kjvm_fill_backtrace(struct kjvm_thread *thread, const jref *throwable);

/*
 * For preallocated errors. The first gives *@throwable room for the top frames of a stack, and is a
 * GC point. The second fills that room later, and is not.
 */
int kjvm_reserve_backtrace(struct kjvm_thread *thread, const jref *throwable);
void kjvm_fill_reserved_backtrace(struct kjvm_thread *thread, jref throwable);

/*
 * Returns a backtrace of the thread whose Thread is *@object, which is empty if that thread is not
 * alive, or is a virtual thread that is not mounted. A GC point; null if it threw.
 */
jref kjvm_backtrace_of(struct kjvm_thread *thread, const jref *object);

struct kjvm_trace_entry {
	struct kjvm_method *method;
	int bci;		/* or KJVM_NATIVE_BCI */
};

/* Both check @backtrace, which may be any object or null. The top frame is number 0. */
u32 kjvm_backtrace_depth(const struct kjvm_thread *thread, jref backtrace);
bool kjvm_backtrace_entry(const struct kjvm_thread *thread, jref backtrace, u32 i,
			  struct kjvm_trace_entry *entry);

/* Was the topmost frame left out because its method is hidden? */
bool kjvm_backtrace_hides_top(const struct kjvm_thread *thread, jref backtrace);

#endif
