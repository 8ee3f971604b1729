// SPDX-License-Identifier: GPL-2.0
/* What a carrier does between two calls: it finishes one, and waits for the next. */
#include <linux/rcupdate.h>
#include <linux/sched.h>

#include "hooks/carrier/pool.h"

/*
 * The job may have been dismissed while the handler ran. A verdict that comes after the time limit
 * is replaced by the failure verdict. @thrown names the class of the handler's exception, if any.
 */
static void finish_job(struct kjvm_carrier *carrier, int verdict, struct kjvm_name thrown)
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
		kjvm_tell_failure(job->witness, KJVM_FAILURE_TIME_LIMIT);
	} else if (verdict == KJVM_NO_VERDICT && job->witness) {
		kjvm_tell_failure(job->witness, KJVM_FAILURE_THROWN);
		job->witness->thrown = thrown;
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

/*
 * A hook may borrow the Java thread while this sleeps, so the task must not touch the thread until
 * this returns.
 */
static enum kjvm_carrier_state sleep_while_idle(struct kjvm_carrier *carrier)
{
	struct kjvm_sandbox *sandbox = carrier->pool->sandbox;
	enum kjvm_carrier_state state;

	for (;;) {
		set_current_state(TASK_IDLE);
		/*
		 * kjvm_wake_carrier() stores the state with a release. This acquire ensures that we
		 * see the frames of a call that a hook has parked.
		 */
		state = smp_load_acquire(&carrier->state);
		if (state != KJVM_CARRIER_IDLE || kjvm_killed(sandbox))
			break;
		schedule();
	}
	__set_current_state(TASK_RUNNING);
	/*
	 * The VM has been killed, so no hook will borrow the thread again. But a hook may be
	 * running on it right now, under RCU, and the thread must not exit before that call is
	 * over.
	 */
	if (state == KJVM_CARRIER_IDLE)
		synchronize_rcu();
	return state;
}

/*
 * A suspended VM starts no jobs. Leaving the safe region is what blocks until the VM is resumed. A
 * kill ends the loop, and the caller notices it later.
 */
static void wait_while_suspended(struct kjvm_thread *thread)
{
	int status = 0;

	while (!status && kjvm_is_suspended(thread->vm->sandbox)) {
		status = kjvm_leave_safe_region(&thread->mutator);
		kjvm_enter_safe_region(&thread->mutator);
	}
}

/*
 * Returns 0 if the carrier has a job to start. Otherwise returns -EINTR, or the status with which a
 * parked call must continue.
 */
static noinline int await_call(struct kjvm_carrier *carrier, int verdict)
{
	enum kjvm_carrier_state state = KJVM_CARRIER_WORKING;
	struct kjvm_thread *thread = carrier->thread;
	int status;

	kjvm_enter_safe_region(&thread->mutator);
	finish_job(carrier, verdict, (struct kjvm_name){});
	while (state == KJVM_CARRIER_WORKING) {
		wait_while_suspended(thread);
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

/* The job may have been dismissed already, and then the handler finds its event gone. */
static int start_call(struct kjvm_carrier *carrier)
{
	kjvm_push_call(carrier, carrier->thread, carrier->slot);
	/* The entry is set by a release store, after the code that it points into is complete. */
	carrier->thread->pc = smp_load_acquire(&carrier->entry->entry);
	spin_lock_bh(&carrier->lock);
	carrier->thread->event.serial = carrier->event ? carrier->serial : 0;
	if (carrier->event && carrier->view_at)
		kjvm_show_event(carrier->thread, carrier->event + carrier->view_at);
	spin_unlock_bh(&carrier->lock);
	return -KJVM_PENDING;
}

int kjvm_carrier_next(struct kjvm_thread *thread, int verdict)
{
	struct kjvm_carrier *carrier = thread->borrowing.carrier;

	if (unlikely(thread->compiled.running))
		return kjvm_park(thread);
	if (unlikely(!thread->mutator.borrowed))
		return await_call(carrier, verdict) ?: start_call(carrier);
	carrier->verdict = verdict;
	return verdict >= 0 ? -KJVM_YIELDED : kjvm_park(thread);
}

int kjvm_carrier_fail(struct kjvm_thread *thread, jref exception)
{
	struct kjvm_name thrown = {};
	struct kjvm_carrier *carrier = thread->borrowing.carrier;
	struct kjvm_carriers *pool = carrier->pool;

	if (exception)
		thrown = kjvm_class_of(kjvm_objects(thread), exception)->name;
	carrier->serial += KJVM_SERIAL_STEP;
	WRITE_ONCE(thread->event.serial, 0);
	kjvm_enter_safe_region(&thread->mutator);
	finish_job(carrier, KJVM_NO_VERDICT, thrown);
	/*
	 * Allow one more working carrier than usual, because this one must first log the failure.
	 */
	spin_lock_bh(&pool->lock);
	kjvm_call_worker(pool, pool->sandbox->placement.nr_cpus + 1);
	spin_unlock_bh(&pool->lock);
	return kjvm_leave_safe_region(&thread->mutator) ?: carrier->slot;
}

int kjvm_with_held_event(struct kjvm_thread *thread, union kjvm_slot *args, kjvm_event_fn *fn)
{
	struct kjvm_carrier *carrier = thread->borrowing.carrier;
	int status;

	if (!carrier || kjvm_serial_of(thread, args[0].ref) != carrier->serial)
		return -ESTALE;
	spin_lock_bh(&carrier->lock);
	rcu_read_lock();
	status = carrier->event ? fn(thread, carrier->event, args) : -ETIME;
	rcu_read_unlock();
	spin_unlock_bh(&carrier->lock);
	return status;
}
