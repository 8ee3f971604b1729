// SPDX-License-Identifier: GPL-2.0
/* A carrier between two calls: it ends one, and waits to be given the next. */
#include <linux/rcupdate.h>
#include <linux/sched.h>

#include "hooks/carrier/pool.h"
#include "runtime/native.h"
#include "runtime/objects/access.h"

/* The job may have been dismissed meanwhile. A verdict that comes too late does not count. */
static void finish_job(struct kjvm_carrier *carrier, int verdict)
{
	struct kjvm_carriers *pool = carrier->pool;
	bool late = kjvm_unwatch_call(carrier->thread);
	struct kjvm_job *job;

	spin_lock_bh(&pool->lock);
	job = carrier->job;
	if (job)
		kjvm_claim_job(job);
	spin_unlock_bh(&pool->lock);
	if (!job)
		return;

	if (late) {
		verdict = KJVM_NO_VERDICT;
		kjvm_handler_report(job->handler, KJVM_NOTICE_TIMEOUT);
	}
	kjvm_hook_count(&job->handler->hook, KJVM_HOOK_TIME, ktime_get_ns() - carrier->started_ns);
	kjvm_hook_count(&job->handler->hook, KJVM_HOOK_FAILURES, verdict == KJVM_NO_VERDICT);
	kjvm_release_job(job, verdict);
}

/* Starts a job that is ready, or else makes the carrier a spare and returns false. */
static bool take_job(struct kjvm_carrier *carrier)
{
	struct kjvm_carriers *pool = carrier->pool;
	struct kjvm_job *job = NULL;

	spin_lock_bh(&pool->lock);
	kjvm_end_call(carrier);
	while (kjvm_has_ready_jobs(pool) && !(job = kjvm_next_job(pool))) {
		spin_unlock_bh(&pool->lock);
		cond_resched();
		spin_lock_bh(&pool->lock);
	}
	if (job) {
		kjvm_begin_call(carrier, job->handler, &job->traits);
		kjvm_hook_count(&job->handler->hook, KJVM_HOOK_CALLS, 1);
		kjvm_start_job(job, carrier);
		carrier->starting = true;
		kjvm_call_worker(pool, pool->sandbox->placement.nr_cpus);
	} else {
		WRITE_ONCE(carrier->state, KJVM_CARRIER_IDLE);
		list_add(&carrier->spare, &pool->spares);
		WRITE_ONCE(pool->nr_spares, pool->nr_spares + 1);
		pool->nr_working--;
	}
	if (unlikely(!carrier->has_served)) {
		carrier->has_served = true;
		pool->nr_carriers++;
		pool->expects_carrier = false;
		wake_up(&pool->steward);
	}
	spin_unlock_bh(&pool->lock);
	return job;
}

/* The thread is not this task's to touch until this returns. */
static enum kjvm_carrier_state sleep_while_idle(struct kjvm_carrier *carrier)
{
	struct kjvm_sandbox *sandbox = carrier->pool->sandbox;
	enum kjvm_carrier_state state;

	for (;;) {
		set_current_state(TASK_IDLE);
		/* Pairs with kjvm_wake_carrier(). */
		state = smp_load_acquire(&carrier->state);
		if (state != KJVM_CARRIER_IDLE || kjvm_killed(sandbox))
			break;
		schedule();
	}
	__set_current_state(TASK_RUNNING);
	/* Killed: no hook borrows it any more, but one may be in the middle of that. */
	if (state == KJVM_CARRIER_IDLE)
		synchronize_rcu();
	return state;
}

/* The jobs of a VM that is paused stay in their queue. A kill is noticed later. */
static void wait_while_paused(struct kjvm_thread *thread)
{
	int status = 0;

	while (!status && kjvm_is_suspended(thread->vm->sandbox)) {
		status = kjvm_leave_safe_region(&thread->mutator);
		kjvm_enter_safe_region(&thread->mutator);
	}
}

/* Returns 0 with a job to start, or a status for the frame that was parked. */
static noinline int await_call(struct kjvm_carrier *carrier, int verdict)
{
	enum kjvm_carrier_state state = KJVM_CARRIER_WORKING;
	struct kjvm_thread *thread = carrier->thread;
	int status;

	kjvm_enter_safe_region(&thread->mutator);
	finish_job(carrier, verdict);
	while (state == KJVM_CARRIER_WORKING) {
		wait_while_paused(thread);
		if (take_job(carrier))
			break;
		state = sleep_while_idle(carrier);
	}
	status = kjvm_leave_safe_region(&thread->mutator);
	carrier->started_ns = ktime_get_ns();
	if (status || state == KJVM_CARRIER_WORKING)
		return status;
	return thread->borrowing.parked_status ?: -KJVM_PENDING;
}

/* Each call has an object of its own, so that one which is kept can be told from the next. */
static __always_inline int start_call(struct kjvm_thread *thread, struct kjvm_carrier *carrier)
{
	jref object = kjvm_new_instance_quickly(thread, carrier->event_class);

	if (unlikely(!object))
		return -KJVM_THROWN;
	*(u32 *)kjvm_at(thread, object, carrier->slot_offset) = carrier->slot;
	carrier->starting = false;
	thread->borrowing.event = object;
	return kjvm_return_ref(thread, object);
}

int kjvm_carrier_next(struct kjvm_thread *thread, int verdict)
{
	struct kjvm_carrier *carrier = thread->borrowing.carrier;

	if (carrier->starting)
		return start_call(thread, carrier);
	thread->borrowing.event = KJVM_NULL;
	if (unlikely(!thread->mutator.borrowed))
		return await_call(carrier, verdict) ?: start_call(thread, carrier);
	carrier->verdict = verdict;
	return verdict >= 0 ? -KJVM_YIELDED : kjvm_park(thread);
}

int kjvm_carrier_fail(struct kjvm_thread *thread)
{
	struct kjvm_carrier *carrier = thread->borrowing.carrier;
	struct kjvm_carriers *pool = carrier->pool;

	carrier->starting = false;
	thread->borrowing.event = KJVM_NULL;
	kjvm_enter_safe_region(&thread->mutator);
	finish_job(carrier, KJVM_NO_VERDICT);
	/* This one has a failure to log first. */
	spin_lock_bh(&pool->lock);
	kjvm_call_worker(pool, pool->sandbox->placement.nr_cpus + 1);
	spin_unlock_bh(&pool->lock);
	return kjvm_leave_safe_region(&thread->mutator) ?: carrier->slot;
}

int kjvm_with_held_event(struct kjvm_thread *thread, union kjvm_slot *args, kjvm_event_fn *fn)
{
	struct kjvm_carrier *carrier = thread->borrowing.carrier;
	int status;

	if (!carrier || args[0].ref != thread->borrowing.event)
		return -ESTALE;
	spin_lock_bh(&carrier->lock);
	status = carrier->event ? fn(thread, carrier->event, args) : -ETIME;
	spin_unlock_bh(&carrier->lock);
	return status;
}
