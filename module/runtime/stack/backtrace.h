/* SPDX-License-Identifier: GPL-2.0 */
/* A stack, written down in the heap. It keeps the classes that it names alive. */
#ifndef KJVM_RUNTIME_STACK_BACKTRACE_H
#define KJVM_RUNTIME_STACK_BACKTRACE_H

#include "runtime/thread.h"

#define KJVM_MAX_BACKTRACE 1024

/* Records the caller's stack in *@throwable, less the frames that construct it. A GC point. */
int kjvm_fill_backtrace(struct kjvm_thread *thread, const jref *throwable);

/* Gives *@throwable room for the top of a stack, a GC point; and later fills it, which is none. */
int kjvm_reserve_backtrace(struct kjvm_thread *thread, const jref *throwable);
void kjvm_fill_reserved_backtrace(struct kjvm_thread *thread, jref throwable);

/* The stack of the live thread behind *@object, or an empty one. A GC point; null if it threw. */
jref kjvm_backtrace_of(struct kjvm_thread *thread, const jref *object);

struct kjvm_trace_entry {
	struct kjvm_method *method;
	int bci;		/* or KJVM_NATIVE_BCI */
};

/* Both take any object or null, and check it. The top frame is number 0. */
u32 kjvm_backtrace_depth(const struct kjvm_thread *thread, jref backtrace);
bool kjvm_backtrace_entry(const struct kjvm_thread *thread, jref backtrace, u32 i,
			  struct kjvm_trace_entry *entry);

/* Was the frame that threw left out as hidden? */
bool kjvm_backtrace_hides_top(const struct kjvm_thread *thread, jref backtrace);

#endif
