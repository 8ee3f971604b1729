// SPDX-License-Identifier: GPL-2.0
/*
 * Which call gets a carrier. Nobody can tell beforehand whether a call will block, so once
 * KJVM_CALL_LIMIT calls are running on their carriers' tasks, events that resemble them are
 * deferred. The remaining carriers stay free for other traffic (crowd.h).
 */
#include "hooks/carrier/pool.h"

bool kjvm_may_call(const struct kjvm_carriers *pool, const struct kjvm_traits *traits)
{
	return kjvm_crowd_admits(&pool->calls, traits, READ_ONCE(pool->calls.size),
				 KJVM_CALL_LIMIT);
}

void kjvm_begin_call(struct kjvm_carrier *carrier, const struct kjvm_handler *handler,
		     const struct kjvm_traits *traits)
{
	lockdep_assert_held(&carrier->pool->lock);
	carrier->in_call = true;
	carrier->traits = *traits;
	kjvm_crowd_add(&carrier->pool->calls, traits);
	kjvm_watch_call(carrier->thread, handler->time_limit_ms);
}

void kjvm_end_call(struct kjvm_carrier *carrier)
{
	lockdep_assert_held(&carrier->pool->lock);
	if (carrier->in_call)
		kjvm_crowd_remove(&carrier->pool->calls, &carrier->traits);
	carrier->in_call = false;
}

void kjvm_make_ready(struct kjvm_job *job)
{
	struct kjvm_carriers *pool = job->handler->pool;

	lockdep_assert_held(&pool->lock);
	job->state = KJVM_JOB_READY;
	job->ready_at = jiffies;
	list_add_tail(&job->queue,
		      kjvm_may_call(pool, &job->traits) ? &pool->ready : &pool->deferred);
}

struct kjvm_job *kjvm_next_job(struct kjvm_carriers *pool)
{
	struct kjvm_job *job;

	lockdep_assert_held(&pool->lock);
	if (!kjvm_carriers_are_scarce(pool) && !list_empty(&pool->deferred))
		return list_first_entry(&pool->deferred, struct kjvm_job, queue);
	for (u32 i = 0; i < KJVM_JOBS_PER_LOCK && !list_empty(&pool->ready); i++) {
		job = list_first_entry(&pool->ready, struct kjvm_job, queue);
		if (kjvm_may_call(pool, &job->traits))
			return job;
		list_move_tail(&job->queue, &pool->deferred);
	}
	return NULL;
}

void kjvm_review_deferred_jobs(struct kjvm_carriers *pool)
{
	struct kjvm_job *job;

	lockdep_assert_held(&pool->lock);
	if (!kjvm_carriers_are_scarce(pool))
		return;
	for (u32 i = 0; i < KJVM_JOBS_PER_LOCK && !list_empty(&pool->deferred); i++) {
		job = list_first_entry(&pool->deferred, struct kjvm_job, queue);
		list_del(&job->queue);
		kjvm_make_ready(job);
	}
}
