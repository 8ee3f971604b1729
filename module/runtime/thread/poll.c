// SPDX-License-Identifier: GPL-2.0
/*
 * Polls. A thread polls whenever its budget of work runs out, and adjusts the budget so that this
 * happens about every 100 microseconds.
 */
#include <linux/sched.h>

#include "runtime/sync/bias.h"
#include "runtime/thread/fpu.h"
#include "runtime/thread/profile.h"
#include "sandbox/threads/cgroup_mirror.h"

#define TARGET_NS	(100 * NSEC_PER_USEC)
#define MIN_PERIOD	512
#define MAX_PERIOD	32768
#define QUOTA_WAIT_MS	20

/* During a profile, compiled code takes an exit this often, in case a sample is due. */
#define SAMPLING_GAP_NS	(500 * NSEC_PER_USEC)

int kjvm_reschedule(struct kjvm_thread *thread)
{
	if (kjvm_is_borrowed(thread))
		return kjvm_park(thread);
	kjvm_close_fpu(thread);
	cond_resched();
	return kjvm_killed(thread->vm->sandbox) ? -EINTR : 0;
}

/* Is anything due that needs the thread's frames, which compiled code has not written? */
static bool needs_frames(const struct kjvm_thread *thread, u64 now)
{
	const struct kjvm_vm *vm = thread->vm;

	return READ_ONCE(vm->heap.safepoint.requested) || kjvm_killed(vm->sandbox) ||
	       kjvm_is_suspended(vm->sandbox) || READ_ONCE(thread->call.overdue) ||
	       READ_ONCE(thread->wakeup.stop) || now >= READ_ONCE(vm->bias_start_ns) ||
	       kjvm_mirror_is_over_quota(vm->sandbox, now) ||
	       (READ_ONCE(vm->profile) && now - thread->sampling.seen_ns > SAMPLING_GAP_NS);
}

/* Waits where an older kernel's scheduler would have kept the thread off the CPU. */
static int wait_for_quota(struct kjvm_thread *thread, u64 now)
{
	struct kjvm_sandbox *sandbox = thread->vm->sandbox;

	if (likely(!kjvm_mirror_is_over_quota(sandbox, now)))
		return 0;
	kjvm_enter_safe_region(&thread->mutator);
	do
		schedule_timeout_idle(msecs_to_jiffies(QUOTA_WAIT_MS));
	while (!kjvm_killed(sandbox) && kjvm_mirror_is_over_quota(sandbox, ktime_get_ns()));
	return kjvm_leave_safe_region(&thread->mutator);
}

int kjvm_poll(struct kjvm_thread *thread)
{
	u64 now = ktime_get_ns(), elapsed = now - thread->last_poll;

	if (thread->compiled.running && (thread->mutator.borrowed || needs_frames(thread, now)))
		return kjvm_park(thread);
	if (thread->mutator.borrowed)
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
	if (thread->compiled.running) {
		kjvm_close_fpu(thread);
		cond_resched();
		return 0;
	}
	kjvm_profile_poll(thread, now);

	return kjvm_reschedule(thread) ?: wait_for_quota(thread, now) ?:
	       kjvm_safepoint_poll(&thread->mutator) ?: kjvm_start_biasing(thread, now);
}
