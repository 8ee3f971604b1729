// SPDX-License-Identifier: GPL-2.0
/*
 * Releasing held events without their handler's verdict. A handler can have many thousands of them,
 * so its list is walked in batches, and the lock is dropped in between. Two markers in the list
 * remember the walk's position and its end. A marker is a job with no handler.
 */
#include <linux/sched.h>

#include "hooks/carrier/pool.h"

void kjvm_dismiss_jobs(struct kjvm_carriers *pool, struct list_head *claimed, int verdict)
{
	struct kjvm_job *job, *next;

	if (list_empty(claimed))
		return;
	list_for_each_entry_safe(job, next, claimed, queue) {
		kjvm_hook_count(&job->handler->hook,
				job->called ? KJVM_HOOK_FAILURES : KJVM_HOOK_LOST, 1);
		kjvm_tell_failure(job->witness, verdict == KJVM_NO_VERDICT ? KJVM_FAILURE_DOWN :
									     KJVM_FAILURE_GONE);
		kjvm_release_job(job, verdict);
	}
	spin_lock_bh(&pool->lock);
	kjvm_call_worker(pool, pool->sandbox->placement.nr_cpus);
	spin_unlock_bh(&pool->lock);
}

struct walk {
	struct kjvm_carriers *pool;
	kjvm_event_test *test;
	const void *data;
	struct kjvm_job *place, *end;
};

static bool is_wanted(const struct walk *walk, const struct kjvm_job *job)
{
	return job->handler && (!walk->test || walk->test(job->event, walk->data));
}

/*
 * Claims the next batch of wanted jobs. The batch ends early at a job that another thread is
 * releasing. Returns false when the walk has reached its end.
 */
static bool claim_some(struct walk *walk, struct list_head *claimed)
{
	struct kjvm_job *job;

	spin_lock_bh(&walk->pool->lock);
	job = list_next_entry(walk->place, of_handler);
	for (u32 i = 0; i < KJVM_JOBS_PER_LOCK && job != walk->end; i++) {
		if (is_wanted(walk, job)) {
			if (job->state == KJVM_JOB_LEAVING)
				break;
			kjvm_claim_job(job);
			list_add_tail(&job->queue, claimed);
		}
		job = list_next_entry(job, of_handler);
	}
	list_move_tail(&walk->place->of_handler, &job->of_handler);
	spin_unlock_bh(&walk->pool->lock);
	return job != walk->end;
}

static bool can_go_on(struct walk *walk)
{
	struct kjvm_job *job;
	bool can;

	spin_lock_bh(&walk->pool->lock);
	job = list_next_entry(walk->place, of_handler);
	can = job->state != KJVM_JOB_LEAVING || !is_wanted(walk, job);
	spin_unlock_bh(&walk->pool->lock);
	return can;
}

void kjvm_handler_dismiss(struct kjvm_handler *handler, kjvm_event_test *test, const void *data,
			  int verdict)
{
	struct kjvm_carriers *pool = handler->pool;
	struct kjvm_job place = {}, end = {};
	struct walk walk = { pool, test, data, &place, &end };
	bool more;

	spin_lock_bh(&pool->lock);
	list_add(&place.of_handler, &handler->jobs);
	list_add_tail(&end.of_handler, &handler->jobs);
	spin_unlock_bh(&pool->lock);
	do {
		LIST_HEAD(claimed);

		more = claim_some(&walk, &claimed);
		kjvm_dismiss_jobs(pool, &claimed, verdict);
		/*
		 * This wait is short: a thread that has claimed a job releases it before waiting
		 * for anything else.
		 */
		wait_event_idle(pool->released, can_go_on(&walk));
		cond_resched();
	} while (more);

	spin_lock_bh(&pool->lock);
	list_del(&place.of_handler);
	list_del(&end.of_handler);
	spin_unlock_bh(&pool->lock);
}
