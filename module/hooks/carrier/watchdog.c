// SPDX-License-Identifier: GPL-2.0
/*
 * Keeping held events moving. The watchdog is no thread of the VM, so it runs
 * whatever the VM does, and only for as long as something is held.
 */
#include <linux/jiffies.h>
#include <linux/sched.h>

#include "hooks/carrier/pool.h"

#define TICK		msecs_to_jiffies(KJVM_TICK_MS)

/* A held packet pins its socket, and through that its namespace. */
#define MAX_WAIT	(30 * HZ)

#define NOTICE_INTERVAL	(10 * HZ)

static void expire(struct kjvm_job *job, struct list_head *expired)
{
	kjvm_claim_job(job);
	list_add_tail(&job->queue, expired);
	if (!test_and_set_bit(KJVM_NOTICE_TIMEOUT, &job->handler->notices))
		job->handler->pool->has_notices = true;
}

static void stop_overdue_calls(struct kjvm_carriers *pool, unsigned long elapsed,
			       struct list_head *expired)
{
	struct kjvm_carrier *carrier;

	list_for_each_entry(carrier, &pool->carriers, member) {
		if (!carrier->time_left)
			continue;
		carrier->time_left -= min(carrier->time_left, elapsed);
		if (carrier->time_left)
			continue;
		/* A call outlasts its event if that could not be held, or has lost its device. */
		if (carrier->job)
			expire(carrier->job, expired);
		WRITE_ONCE(carrier->thread->overdue, true);
		/* Pairs with kjvm_sleep(), which looks at the first when it sees this. */
		smp_store_release(&carrier->thread->poked, true);
		wake_up_process(carrier->task);
	}
}

/* A call in progress has its own limit, unless the VM is paused. Returns whether more are left. */
static bool expire_old_jobs(struct kjvm_carriers *pool, struct list_head *expired)
{
	bool killed = kjvm_killed(pool->sandbox), stopped = killed || kjvm_held(pool->sandbox);
	struct kjvm_job *job;
	u32 count = 0;

	list_for_each_entry(job, &pool->jobs, member) {
		if (!killed && time_before(jiffies, job->held_at + MAX_WAIT))
			break;
		if (job->state == KJVM_JOB_LEAVING || (!stopped && job->state == KJVM_JOB_STARTED))
			continue;
		if (count++ == KJVM_JOBS_PER_LOCK)
			return true;
		expire(job, expired);
	}
	return false;
}

/* Those that are at work may all be blocked, perhaps for want of this very job. */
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

/* A pause is not the handler's time, and neither is a tick that came late. */
static void look_at_jobs(struct kjvm_carriers *pool)
{
	LIST_HEAD(expired);

	spin_lock_bh(&pool->lock);
	if (!READ_ONCE(pool->safepoint->requested) && !kjvm_held(pool->sandbox)) {
		stop_overdue_calls(pool, min(jiffies - pool->last_tick, 2 * TICK), &expired);
		kjvm_review_deferred_jobs(pool);
		add_worker_if_stalled(pool);
	}
	pool->last_tick = jiffies;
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
	const struct kjvm_carrier *carrier;

	if (pool->nr_jobs || pool->has_notices || !list_empty(&pool->lingering))
		return true;
	list_for_each_entry(carrier, &pool->carriers, member)
		if (carrier->time_left)
			return true;
	return false;
}

static void tick(struct work_struct *work)
{
	struct kjvm_carriers *pool = container_of(work, struct kjvm_carriers, watchdog.work);

	look_at_jobs(pool);
	let_go_of_drained_handlers(pool);

	spin_lock_bh(&pool->lock);
	pool->watching = false;
	if (has_work(pool))
		kjvm_start_watchdog(pool);
	spin_unlock_bh(&pool->lock);
}

void kjvm_start_watchdog(struct kjvm_carriers *pool)
{
	lockdep_assert_held(&pool->lock);
	if (pool->watching)
		return;
	pool->watching = true;
	pool->last_tick = jiffies;
	queue_delayed_work(system_unbound_wq, &pool->watchdog, TICK);
}

void kjvm_watchdog_init(struct kjvm_carriers *pool)
{
	INIT_DELAYED_WORK(&pool->watchdog, tick);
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

/* The watchdog goes last: as long as there is a handler, a notice of it can start it again. */
void kjvm_watchdog_destroy(struct kjvm_carriers *pool)
{
	look_at_jobs(pool);
	wait_event_idle(pool->released, has_no_jobs(pool));
	let_go_of_drained_handlers(pool);
	cancel_delayed_work_sync(&pool->watchdog);
}
