// SPDX-License-Identifier: GPL-2.0
/*
 * Polls. A thread polls whenever its budget of work runs out, and adjusts the budget so that this
 * happens about every 100 microseconds.
 */
#include <linux/sched.h>

#include "runtime/sync/bias.h"
#include "runtime/thread/fpu.h"
#include "runtime/thread/profile.h"

#define TARGET_NS	(100 * NSEC_PER_USEC)
#define MIN_PERIOD	512
#define MAX_PERIOD	32768

int kjvm_reschedule(struct kjvm_thread *thread)
{
	if (kjvm_is_borrowed(thread))
		return kjvm_park(thread);
	kjvm_close_fpu(thread);
	cond_resched();
	return kjvm_killed(thread->vm->sandbox) ? -EINTR : 0;
}

int kjvm_poll(struct kjvm_thread *thread)
{
	u64 now = ktime_get_ns(), elapsed = now - thread->last_poll;

	if (kjvm_is_borrowed(thread))
		return kjvm_profile_handler(thread) ? 0 : kjvm_park(thread);
	if (elapsed < TARGET_NS * 2 / 3)
		thread->period *= 2;
	else if (elapsed > TARGET_NS * 3 / 2)
		thread->period /= 2;
	thread->period = clamp_t(long, thread->period, MIN_PERIOD, MAX_PERIOD);
	if (likely(!READ_ONCE(thread->call.overdue)))
		thread->call.grace_polls = 0;
	else if (!kjvm_must_be_stopped(thread))
		thread->call.grace_polls++;
	/*
	 * Not every poll can throw. So a thread that must be stopped gets no budget, and polls
	 * again and again until it reaches one that can.
	 */
	thread->budget = kjvm_must_be_stopped(thread) || READ_ONCE(thread->wakeup.stop) ? 0 :
										  thread->period;
	thread->last_poll = now;
	kjvm_profile_poll(thread, now);

	return kjvm_reschedule(thread) ?: kjvm_safepoint_poll(&thread->mutator) ?:
	       kjvm_start_biasing(thread, now);
}
