// SPDX-License-Identifier: GPL-2.0
/* Entering a continuation, yielding, and resuming. */
#include "exec/continuation/continuation.h"

#include <linux/sched.h>

#include "exec/continuation/frozen.h"
#include "runtime/borrow.h"
#include "runtime/class/classes.h"
#include "runtime/objects/instances.h"
#include "runtime/stack/code.h"
#include "runtime/stack/exception.h"
#include "runtime/stack/stack.h"
#include "runtime/sync/bias.h"
#include "runtime/sync/unmounted.h"
#include "runtime/thread/shortage.h"
#include "runtime/thread/threads.h"

/* The entry's references, and its steps. */
enum { CONTINUATION };
enum { STARTING, RESUMING, ENTERED };

static struct kjvm_task *entry_task(const struct kjvm_thread *thread)
{
	return (struct kjvm_task *)kjvm_continuation_entry(thread);
}

static jref chunk_of(const struct kjvm_thread *thread)
{
	return kjvm_get_ref(thread, entry_task(thread)->refs[CONTINUATION], Continuation_tail);
}

static bool monitors_pin(const struct kjvm_thread *thread)
{
	u32 first = thread->continuation.first_lock;

	/*
	 * Java 21's library relies on that. Later ones do not, but if a frame below the entry holds
	 * a lock too, it may be the same one, which could not have two owners.
	 */
	return thread->locks.count > first && (thread->vm->java < 25 || first);
}

enum kjvm_pin kjvm_why_pinned(struct kjvm_thread *thread)
{
	const union kjvm_slot *entry = kjvm_continuation_entry(thread);
	u32 count = 0;

	if (thread->continuation.pins)
		return KJVM_PINNED_BY_LIBRARY;
	if (monitors_pin(thread))
		return KJVM_PINNED_BY_MONITOR;
	for (union kjvm_slot *fp = thread->fp; fp > entry; fp = kjvm_frame_of(fp)->caller_fp) {
		if (!kjvm_frame_of(fp)->method)
			return KJVM_PINNED_BY_TASK;
		if (++count % 1024 == 0)
			cond_resched();
	}
	thread->budget -= count;
	return KJVM_NOT_PINNED;
}

static int freeze(struct kjvm_thread *thread)
{
	jref *chunk = kjvm_handle(thread, chunk_of(thread));
	int status;

	if (!*chunk) {
		*chunk = kjvm_new_known(thread, KJVM_StackChunk);
		if (!*chunk)
			return -KJVM_THROWN;
		kjvm_set_ref(thread, entry_task(thread)->refs[CONTINUATION], Continuation_tail,
			     *chunk);
	}
	kjvm_unbias_locks(thread, thread->continuation.first_lock);
	status = kjvm_freeze(thread, chunk);
	kjvm_release(thread, chunk);
	return status;
}

/*
 * Drops the frames, which have been frozen, so that the entry runs next and returns. @waiter is the
 * number with which the thread is queued at a monitor, or 0.
 */
static int return_to_entry(struct kjvm_thread *thread, u32 waiter)
{
	kjvm_set(thread, u32, chunk_of(thread), StackChunk_waiter, waiter);
	kjvm_detach_locks(thread, thread->continuation.first_lock);
	thread->locks.count = thread->continuation.first_lock;
	thread->fp = kjvm_continuation_entry(thread);
	thread->pc = thread->vm->client.interpreter.task_start;
	return -KJVM_PENDING;
}

int kjvm_yield_continuation(struct kjvm_thread *thread)
{
	return freeze(thread) ?: return_to_entry(thread, 0);
}

/* If a frame below the entry holds a lock, that may be the one which wait() would give up. */
static bool may_yield_at_monitor(const struct kjvm_thread *thread)
{
	return thread->continuation.entry && !thread->continuation.first_lock &&
	       kjvm_library_allows_unmount(thread);
}

/* Returns -EBUSY if the thread is pinned, or if the heap has no room for its frames. */
static int freeze_at_monitor(struct kjvm_thread *thread)
{
	if (kjvm_why_pinned(thread))
		return -EBUSY;
	if (!freeze(thread))
		return 0;
	kjvm_clear_exception(thread);
	return kjvm_killed(thread->vm->sandbox) ? -EINTR : -EBUSY;
}

/* Takes what one of the functions returned that queue a thread at a monitor. */
static int yield_if_queued(struct kjvm_thread *thread, int waiter)
{
	if (waiter > 0)
		return return_to_entry(thread, waiter);
	kjvm_forget_frozen(thread, chunk_of(thread));
	return waiter;
}

int kjvm_lock_or_yield(struct kjvm_thread *thread, const jref *object)
{
	while (may_yield_at_monitor(thread)) {
		int status = kjvm_lock_unless_busy(thread, object, thread->fp);

		if (status != -EBUSY)
			return status;
		status = freeze_at_monitor(thread);
		if (status == -EBUSY)
			break;
		status = status ?: yield_if_queued(thread, kjvm_unmounted_enter(thread, *object)) ?:
			 kjvm_work(thread, 0);
		if (status)
			return status;
	}
	return kjvm_lock(thread, object, thread->fp);
}

int kjvm_wait_or_yield(struct kjvm_thread *thread, const jref *object, s64 millis)
{
	ktime_t deadline = KTIME_MAX;

	if (may_yield_at_monitor(thread)) {
		int status = kjvm_check_wait(thread, *object) ?: freeze_at_monitor(thread);

		if (!status)
			status = yield_if_queued(thread,
						 kjvm_unmounted_wait(thread, *object, millis));
		if (status != -EBUSY)
			return status;
	}
	if (millis)
		deadline = min(kjvm_deadline(millis, NSEC_PER_MSEC), KTIME_MAX - 1);
	return kjvm_wait(thread, object, deadline);
}

static int return_zero(struct kjvm_thread *thread, struct kjvm_task *task)
{
	return kjvm_task_return(thread, (union kjvm_slot){});
}

static const struct kjvm_task_type native_return = { return_zero };

static int leave(struct kjvm_thread *thread, struct kjvm_task *task)
{
	thread->continuation = (struct kjvm_continuation){};
	return return_zero(thread, task);
}

/*
 * Makes room on both stacks. If that threw an OutOfMemoryError, the virtual thread would never run
 * again, and would have no chance to handle the error. So this waits for memory instead.
 */
static int make_room(struct kjvm_thread *thread)
{
	struct kjvm_frozen_size size;
	int status = kjvm_frozen_size(thread, chunk_of(thread), &size);

	for (u32 failures = 0; !status; failures++) {
		status = kjvm_stack_reserve_for_thaw(thread, size.slots) ?:
			 kjvm_make_room_for_locks(thread, size.locks + 1);
		if (status != -ENOMEM)
			break;
		status = kjvm_await_room(thread, failures);
	}
	return status;
}

/* Completes the instruction or the native at which the thawed top frame has yielded. */
static int finish_yield(struct kjvm_thread *thread, bool took_monitor, bool interruptible)
{
	if (!kjvm_code_at(kjvm_frame_of(thread->fp)->method, thread->pc)) {
		if (interruptible && kjvm_take_interrupt(thread))
			return kjvm_throw_bare(thread, KJVM_InterruptedException);
		kjvm_push_task(thread, &native_return);
	} else if (took_monitor) {
		kjvm_push_lock(thread, thread->fp[thread->pc->b].ref, thread->fp, true);
		thread->pc++;
	}
	return -KJVM_PENDING;
}

static int resume(struct kjvm_thread *thread)
{
	bool interruptible = false;
	int status = make_room(thread);
	u32 waiter;

	if (status)
		return status;
	waiter = kjvm_get(thread, u32, chunk_of(thread), StackChunk_waiter);
	if (waiter)
		status = kjvm_unmounted_acquire(thread, waiter, &interruptible);
	/* The monitor is taken, so the thread unmounts again without having been thawed. */
	if (status == -EBUSY)
		return leave(thread, entry_task(thread));
	status = status ?: kjvm_thaw(thread, chunk_of(thread));
	if (status)
		return status;
	kjvm_attach_locks(thread, thread->continuation.first_lock);
	return finish_yield(thread, waiter, interruptible);
}

static int run_entry(struct kjvm_thread *thread, struct kjvm_task *task)
{
	u16 step = task->step;

	task->step = ENTERED;
	if (step == ENTERED)
		return leave(thread, task);
	if (step == RESUMING)
		return resume(thread);
	kjvm_push_call(thread, task->subject)[0].ref = task->refs[CONTINUATION];
	return -KJVM_PENDING;
}

static int unwind_entry(struct kjvm_thread *thread, struct kjvm_task *task)
{
	leave(thread, task);
	return -KJVM_THROWN;
}

static const struct kjvm_task_type entry_type = { run_entry, unwind_entry };

int kjvm_enter_continuation(struct kjvm_thread *thread, jref continuation, bool resumes)
{
	jref *handle = kjvm_handle(thread, continuation);
	struct kjvm_method *enter = NULL;
	struct kjvm_task *task;

	if (!continuation)
		return kjvm_throw_null(thread);
	/* Only the library can make continuations, and it never nests them. */
	if (thread->continuation.entry)
		return kjvm_throw(thread, KJVM_UnsupportedOperationException,
				  "kjvm has no nested continuations");
	if (!resumes)
		enter = kjvm_known_method(thread, KJVM_Continuation, "enter",
					  "(Ljdk/internal/vm/Continuation;Z)V");
	if (IS_ERR(enter))
		return PTR_ERR(enter);

	task = kjvm_push_task(thread, &entry_type);
	task->step = resumes ? RESUMING : STARTING;
	task->subject = enter;
	task->refs[CONTINUATION] = *handle;
	thread->continuation = (struct kjvm_continuation){
		.entry = thread->fp - thread->stack.base,
		.first_lock = thread->locks.count,
	};
	return -KJVM_PENDING;
}
