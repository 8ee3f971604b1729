/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Continuations, on which virtual threads run. A continuation runs on the VM stack of the thread
 * that enters it, above a task: its entry. To yield, it moves the frames above the entry to the
 * heap (exec/continuation/frozen.h), and the entry returns. Any thread can later move them back.
 *
 * A continuation that cannot yield is pinned. It then blocks the thread that it runs on.
 */
#ifndef KJVM_EXEC_CONTINUATION_CONTINUATION_H
#define KJVM_EXEC_CONTINUATION_CONTINUATION_H

#include "runtime/thread.h"

/* Why a continuation is pinned, in the numbers of Continuation.pinnedReason(). */
enum kjvm_pin {
	KJVM_NOT_PINNED,
	KJVM_PINNED_BY_LIBRARY = 2,	/* it has called Continuation.pin() */
	KJVM_PINNED_BY_TASK,		/* a task's state is not ours to move */
	KJVM_PINNED_BY_MONITOR,
};

/* The caller must be in a continuation, and at a native or a LOCK. No GC point. */
enum kjvm_pin kjvm_why_pinned(struct kjvm_thread *thread);

/* For a native, which returns when @continuation ends or yields. It starts, or else @resumes. */
int kjvm_enter_continuation(struct kjvm_thread *thread, jref continuation, bool resumes);

/* For a native, which returns 0 when the continuation is resumed. It must not be pinned. */
int kjvm_yield_continuation(struct kjvm_thread *thread);

/*
 * Like kjvm_lock() for the LOCK at the top frame, and kjvm_wait() for the native there. A virtual
 * thread yields instead of sleeping, if it can. These then return -KJVM_PENDING, and the
 * instruction or the native is completed when the thread is resumed.
 */
int kjvm_lock_or_yield(struct kjvm_thread *thread, const jref *object);
int kjvm_wait_or_yield(struct kjvm_thread *thread, const jref *object, s64 millis);

#endif
