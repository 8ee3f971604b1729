// SPDX-License-Identifier: GPL-2.0
/*
 * A periodic work item that keeps held events moving. It releases overdue events, wakes carriers
 * for the others, and has the steward log what went wrong. It runs on a workqueue, so it works even
 * if all of the VM's threads are stuck. It stops when there is nothing left to do.
 */
#include <linux/jiffies.h>
#include <linux/sched.h>

#include "hooks/carrier/pool.h"
#include "lib/compat.h"

#define TICK		msecs_to_jiffies(KJVM_TICK_MS)

/*
 * No event waits longer than this for its call to start. A held packet keeps its socket alive, and
 * through the socket a network namespace.
 */
#define MAX_WAIT	(30 * HZ)

#define NOTICE_INTERVAL	(10 * HZ)

static void expire(struct kjvm_job *job, enum kjvm_failure_reason reason, struct list_head *expired)
{
	kjvm_claim_job(job);
	kjvm_tell_failure(job->witness, reason);
	list_add_tail(&job->queue, expired);
	if (!test_and_set_bit(KJVM_NOTICE_TIMEOUT, &job->handler->notices))
		job->handler->pool->has_notices = true;
}

/*
 * An overdue call may be impossible to stop, so its event is released without waiting for the call
 * to end.
 */
static void expire_overdue_jobs(struct kjvm_carriers *pool, struct list_head *expired)
{
	struct kjvm_carrier *carrier;

	list_for_each_entry(carrier, &pool->carriers, member)
		if (carrier->job && READ_ONCE(carrier->thread->call.overdue))
			expire(carrier->job, KJVM_FAILURE_TIME_LIMIT, expired);
}

/*
 * Expires a batch of the jobs that are older than MAX_WAIT, or of all jobs if the VM is killed. A
 * job whose call has started is left to the watchdog, unless the VM is suspended or killed. Returns
 * whether more are left.
 */
static bool expire_old_jobs(struct kjvm_carriers *pool, struct list_head *expired)
{
	bool killed = kjvm_killed(pool->sandbox);
	bool stopped = killed || kjvm_is_suspended(pool->sandbox);
	struct kjvm_job *job;
	u32 count = 0;

	list_for_each_entry(job, &pool->jobs, member) {
		if (!killed && time_before(jiffies, job->held_at + MAX_WAIT))
			break;
		if (job->state == KJVM_JOB_LEAVING || (!stopped && job->state == KJVM_JOB_STARTED))
			continue;
		if (count++ == KJVM_JOBS_PER_LOCK)
			return true;
		expire(job, killed ? KJVM_FAILURE_DOWN : KJVM_FAILURE_EXPIRED, expired);
	}
	return false;
}

/*
 * Wakes one more carrier if the ready jobs make no progress. The working carriers may all be
 * blocked, perhaps on something that a waiting job would do.
 */
static void add_worker_if_stalled(struct kjvm_carriers *pool)
{
	struct kjvm_job *job = list_first_entry_or_null(&pool->ready, struct kjvm_job, queue);

	if (!job || time_after(jiffies, job->ready_at + TICK))
		kjvm_call_worker(pool, U32_MAX);
}

static void pass_on_notices(struct kjvm_carriers *pool)
{
	if (!pool->has_notices || time_before(jiffies, pool->next_notices))
		return;
	pool->has_notices = false;
	pool->notices_are_due = true;
	pool->next_notices = jiffies + NOTICE_INTERVAL;
	wake_up(&pool->steward);
}

static void let_go_of_drained_handlers(struct kjvm_carriers *pool)
{
	struct kjvm_handler *handler, *next;
	LIST_HEAD(drained);

	spin_lock_bh(&pool->lock);
	list_for_each_entry_safe(handler, next, &pool->lingering, lingering)
		if (!handler->nr_held)
			list_move(&handler->lingering, &drained);
	spin_unlock_bh(&pool->lock);
	list_for_each_entry_safe(handler, next, &drained, lingering)
		kjvm_hook_put(&handler->hook);
}

static void look_at_jobs(struct kjvm_carriers *pool)
{
	LIST_HEAD(expired);

	spin_lock_bh(&pool->lock);
	if (!READ_ONCE(pool->safepoint->requested) && !kjvm_is_suspended(pool->sandbox)) {
		kjvm_review_deferred_jobs(pool);
		add_worker_if_stalled(pool);
	}
	expire_overdue_jobs(pool, &expired);
	while (expire_old_jobs(pool, &expired)) {
		spin_unlock_bh(&pool->lock);
		kjvm_dismiss_jobs(pool, &expired, KJVM_NO_VERDICT);
		INIT_LIST_HEAD(&expired);
		spin_lock_bh(&pool->lock);
	}
	pass_on_notices(pool);
	spin_unlock_bh(&pool->lock);
	kjvm_dismiss_jobs(pool, &expired, KJVM_NO_VERDICT);
}

static bool has_work(const struct kjvm_carriers *pool)
{
	return pool->nr_jobs || pool->has_notices || !list_empty(&pool->lingering);
}

static void tick(struct work_struct *work)
{
	struct kjvm_carriers *pool = container_of(work, struct kjvm_carriers, upkeep.work);

	look_at_jobs(pool);
	let_go_of_drained_handlers(pool);

	spin_lock_bh(&pool->lock);
	pool->upkeep_is_on = false;
	if (has_work(pool))
		kjvm_start_upkeep(pool);
	spin_unlock_bh(&pool->lock);
}

void kjvm_start_upkeep(struct kjvm_carriers *pool)
{
	lockdep_assert_held(&pool->lock);
	if (pool->upkeep_is_on)
		return;
	pool->upkeep_is_on = true;
	queue_delayed_work(system_dfl_wq, &pool->upkeep, TICK);
}

void kjvm_upkeep_init(struct kjvm_carriers *pool)
{
	INIT_DELAYED_WORK(&pool->upkeep, tick);
	pool->next_notices = jiffies;
}

static bool has_no_jobs(struct kjvm_carriers *pool)
{
	bool none;

	spin_lock_bh(&pool->lock);
	none = !pool->nr_jobs;
	spin_unlock_bh(&pool->lock);
	return none;
}

/*
 * The work is cancelled last, because a lingering handler can queue it again by reporting a notice.
 */
void kjvm_upkeep_destroy(struct kjvm_carriers *pool)
{
	look_at_jobs(pool);
	wait_event_idle(pool->released, has_no_jobs(pool));
	let_go_of_drained_handlers(pool);
	cancel_delayed_work_sync(&pool->upkeep);
}
