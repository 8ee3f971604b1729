// SPDX-License-Identifier: GPL-2.0
/* What a borrowed thread (runtime/borrow.h) does outside the dispatch loop, and where it parks. */
#include "exec/compile/compiler.h"
#include "exec/interp/slow.h"
#include "runtime/borrow.h"
#include "runtime/stack/exception.h"
#include "runtime/stack/stack.h"
#include "runtime/thread/threads.h"

/*
 * These paths only record an exception, which cannot sleep. They must run now rather than
 * after parking, because the instruction may already have had an effect: LOOP_LENGTH
 * increments its counter before it finds that the array is null.
 */
static bool only_throws(kjvm_slow_path *path)
{
	return path == kjvm_fail_null || path == kjvm_fail_division || path == kjvm_fail_bounds ||
	       path == kjvm_fail_store || path == kjvm_fail_cast || path == kjvm_fail_interface;
}

static bool is_atomic(const struct kjvm_thread *thread, kjvm_slow_path *path)
{
	if (path == kjvm_slow_op)
		return kjvm_own_op(thread->pc) == OP_CONCAT ||
		       kjvm_own_op(thread->pc) == OP_RESERVE;
	return path == kjvm_slow_new || path == kjvm_slow_new_array || path == kjvm_slow_lock ||
	       path == kjvm_slow_gate || only_throws(path);
}

static bool only_polls(const struct kjvm_thread *thread, kjvm_slow_path *path)
{
	return path == kjvm_slow_poll ||
	       (path == kjvm_slow_enter && thread->fp <= thread->stack.limit);
}

int kjvm_slow_borrowed(struct kjvm_thread *thread, kjvm_slow_path *path)
{
	if (only_polls(thread, path))
		return kjvm_poll(thread);
	return is_atomic(thread, path) ? path(thread) : kjvm_park(thread);
}

bool kjvm_handle_borrowed_status(struct kjvm_thread *thread, int status)
{
	const struct kjvm_method *method = kjvm_frame_of(thread->fp)->method;

	thread->nr_handles = 0;
	if (unlikely(thread->borrowing.must_park)) {
		thread->borrowing.must_park = false;
		status = -KJVM_PENDING;
	} else if (status == -KJVM_DECLINED && READ_ONCE(method->code)) {
		status = kjvm_slow_declined(thread);
	}
	thread->borrowing.parked_status = status;
	return !status && method;
}

/*
 * Is there no task on the stack, but for the first? A handler is not stopped while it
 * loads, links or initialises a class, because an error there would make the class unusable
 * for good.
 */
static bool is_in_plain_java(const struct kjvm_thread *thread)
{
	const struct kjvm_frame *frame = kjvm_frame_of(thread->fp);

	while (frame->method)
		frame = kjvm_frame_of(frame->caller_fp);
	return !frame->caller_fp;
}

int kjvm_slow_poll(struct kjvm_thread *thread)
{
	int status = kjvm_poll(thread) ?: kjvm_throw_if_stopped(thread);

	if (likely(status || !kjvm_must_be_stopped(thread)))
		return status;
	thread->budget = thread->period;
	if (!is_in_plain_java(thread))
		return 0;
	thread->call.grace_polls = 1;
	return kjvm_throw(thread, KJVM_Error, "the handler has run past its time limit");
}
