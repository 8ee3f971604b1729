// SPDX-License-Identifier: GPL-2.0
/* The one way in which a Java thread sleeps, and the ways to wake it. */
#include <linux/hrtimer.h>
#include <linux/overflow.h>
#include <linux/sched.h>

#include "runtime/objects/access.h"
#include "runtime/thread/fields.h"
#include "runtime/thread/threads.h"

/* The timer slack that the kernel gives an ordinary process. */
#define TIMER_SLACK_NS (50 * NSEC_PER_USEC)

/* The bit that the statuses of sleeping, waiting and parked threads share. */
#define ANY_WAIT 0x80

/* Where ThreadMXBean counts the time in @status; NULL if nowhere. */
static struct kjvm_waits *waits_of(struct kjvm_thread *thread, s32 status)
{
	if (status == KJVM_THREAD_BLOCKED)
		return &thread->waits.blocked;
	return status & ANY_WAIT ? &thread->waits.waited : NULL;
}

static void count_waits(struct kjvm_thread *thread, struct kjvm_waits *from, struct kjvm_waits *to)
{
	if (from == to)
		return;
	if (from && from->since_ns) {
		from->ns += ktime_get_ns() - from->since_ns;
		from->since_ns = 0;
	}
	if (to) {
		to->count++;
		to->since_ns = READ_ONCE(thread->vm->times_waits) ? ktime_get_ns() : 0;
	}
}

void kjvm_set_thread_status(struct kjvm_thread *thread, enum kjvm_thread_status status)
{
	s32 old;

	if (!thread->object)
		return;
	old = kjvm_thread_get(thread, s32, thread->object, Thread_threadStatus);
	count_waits(thread, waits_of(thread, old), waits_of(thread, status));
	kjvm_thread_set(thread, s32, thread->object, Thread_threadStatus, status);
}

ktime_t kjvm_deadline(s64 amount, u32 unit_ns)
{
	s64 ns;

	if (check_mul_overflow(amount, (s64)unit_ns, &ns) ||
	    check_add_overflow(ns, ktime_get(), &ns))
		return amount < 0 ? 0 : KTIME_MAX;
	return ns;
}

static bool is_interrupted(struct kjvm_thread *thread)
{
	return kjvm_is_overdue(thread) ||
	       (thread->object && kjvm_get(thread, u8, thread->object, Thread_interrupted));
}

bool kjvm_take_interrupt(struct kjvm_thread *thread)
{
	if (!is_interrupted(thread))
		return false;
	if (READ_ONCE(thread->call.overdue) && !thread->call.grace_polls)
		thread->call.grace_polls = 1;
	kjvm_set(thread, u8, thread->object, Thread_interrupted, false);
	/*
	 * Thread.interrupted is volatile, so no later load may come before this store. Otherwise
	 * the thread could miss what an interrupter wrote, and also wipe out its interrupt.
	 */
	smp_mb();
	return true;
}

/* Sleeps as TASK_IDLE, so that a waiting thread adds nothing to the load average. */
static void sleep_once(struct kjvm_thread *thread, const bool *wanted, ktime_t deadline)
{
	set_current_state(TASK_IDLE);
	if (READ_ONCE(*wanted) || READ_ONCE(thread->wakeup.poked) ||
	    kjvm_killed(thread->vm->sandbox))
		__set_current_state(TASK_RUNNING);
	else if (deadline == KTIME_MAX)
		schedule();
	else
		schedule_hrtimeout_range(&deadline, TIMER_SLACK_NS, HRTIMER_MODE_ABS);
}

int kjvm_sleep(struct kjvm_thread *thread, const bool *wanted, ktime_t deadline, bool interruptible)
{
	for (;;) {
		int status;

		/*
		 * The interrupt flag is in the heap, which sleep_once() must not read from its safe
		 * region. So an interrupter sets that flag and then @poked, which sleep_once()
		 * checks. Clear @poked before reading the flag: in the other order, an interrupt
		 * that came in between would be missed, and the thread would sleep on.
		 */
		smp_store_mb(thread->wakeup.poked, false);
		if (READ_ONCE(*wanted) || (interruptible && is_interrupted(thread)) ||
		    (deadline != KTIME_MAX && ktime_get() >= deadline))
			return 0;
		kjvm_enter_safe_region(&thread->mutator);
		sleep_once(thread, wanted, deadline);
		status = kjvm_leave_safe_region(&thread->mutator);
		if (status)
			return status;
	}
}

static void wake(struct kjvm_thread *thread, jref object, bool poke)
{
	struct kjvm_threads *threads = thread->vm->threads;
	struct kjvm_thread *other;

	mutex_lock(&threads->lock);
	other = kjvm_thread_of(thread, object);
	if (other) {
		if (poke)
			WRITE_ONCE(other->wakeup.poked, true);
		/*
		 * A new thread stores its task and then reads these flags, with a full barrier in
		 * between, in run_thread(). We do the reverse. So either we see the task and wake
		 * it, or the thread sees the flags before it first sleeps.
		 */
		smp_store_mb(other->wakeup.permit, true);
		if (READ_ONCE(other->task))
			wake_up_process(other->task);
	}
	mutex_unlock(&threads->lock);
}

void kjvm_unpark(struct kjvm_thread *thread, jref object)
{
	wake(thread, object, false);
}

void kjvm_interrupt(struct kjvm_thread *thread, jref object)
{
	wake(thread, object, true);
}
