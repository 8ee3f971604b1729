// SPDX-License-Identifier: GPL-2.0
/*
 * Held events. Each is a job, which this file allocates, keeps in order within its flow, and
 * releases.
 */
#include <linux/sched/mm.h>
#include <linux/slab.h>

#include "hooks/carrier/pool.h"
#include "sandbox/memory/headroom.h"

/*
 * A queue is limited in bytes too: to this much for each event that it may hold, or to
 * MIN_QUEUE_BYTES if that is more.
 */
#define BYTES_PER_EVENT		SZ_4K
#define MIN_QUEUE_BYTES		SZ_1M

/*
 * While a VM replaces another, all of its events are held. Its queues therefore get larger limits
 * during the swap, and for BACKLOG_TIME afterwards, while the handlers catch up.
 */
#define BACKLOG_LIMIT		(2 * KJVM_MAX_QUEUE_LIMIT)
#define BACKLOG_MEMORY_SHARE	4
#define BACKLOG_TIME		(10 * HZ)

DEFINE_PER_CPU(struct kjvm_witness *, kjvm_witness);

static bool has_backlog(struct kjvm_handler *handler)
{
	unsigned long until = READ_ONCE(handler->backlog_until);

	if (kjvm_is_taking_over(handler->hook.sandbox)) {
		WRITE_ONCE(handler->backlog_until, (jiffies + BACKLOG_TIME) | 1);
		return true;
	}
	return until && time_before(jiffies, until);
}

bool kjvm_queue_has_room(struct kjvm_handler *handler, const void *event)
{
	u32 limit = handler->queue_limit;
	u64 bytes = max_t(u64, (u64)limit * BYTES_PER_EVENT, MIN_QUEUE_BYTES);
	s64 size = READ_ONCE(handler->held_size) - READ_ONCE(handler->excused_size);
	s32 count = READ_ONCE(handler->nr_held) - READ_ONCE(handler->nr_excused);
	struct kjvm_traits traits;

	if (has_backlog(handler)) {
		limit = BACKLOG_LIMIT;
		bytes = max(bytes, handler->hook.sandbox->account.limit / BACKLOG_MEMORY_SHARE);
	}
	handler->type->traits(event, &traits);
	return kjvm_crowd_admits(&handler->crowd, &traits, max(count, 0), limit) &&
	       kjvm_crowd_admits(&handler->crowd, &traits, max_t(s64, size, 0), bytes);
}

/*
 * A collection holds up all traffic, so a busy interface could fill the queue in one pause. After
 * the pause, the carriers are busy with those events, and so new ones are excused too.
 */
bool kjvm_may_excuse(const struct kjvm_handler *handler)
{
	const struct kjvm_carriers *pool = handler->pool;
	u64 most = pool->sandbox->account.limit / BACKLOG_MEMORY_SHARE;
	u32 excused = READ_ONCE(handler->nr_excused);

	return handler->outlasts_pauses && !kjvm_is_suspended(pool->sandbox) &&
	       (READ_ONCE(pool->safepoint->requested) ||
		(excused && !kjvm_carriers_are_scarce(pool))) &&
	       excused < BACKLOG_LIMIT && READ_ONCE(handler->excused_size) < most;
}

struct kjvm_job *kjvm_new_job(struct kjvm_handler *handler, const void *event)
{
	struct kjvm_account *account = &handler->pool->sandbox->account;
	const struct kjvm_event_type *type = handler->type;
	u32 own = sizeof(struct kjvm_job) + type->held_size, size = own + type->pinned(event);
	struct mem_cgroup *previous;
	struct kjvm_job *job;

	if (kjvm_charge(account, KJVM_USE_INTERNAL, size)) {
		kjvm_tell_failure_here(KJVM_FAILURE_NO_MEMORY);
		return NULL;
	}
	previous = set_active_memcg(account->memcg);
	/*
	 * The kernel would charge this even beyond memory.max, and nothing can be reclaimed from
	 * here. So while the cgroup is nearly full, only the VM's own limits count the event.
	 */
	job = kzalloc(own, GFP_ATOMIC | __GFP_NOWARN |
			   (kjvm_has_headroom(account->memcg) ? __GFP_ACCOUNT : 0));
	set_active_memcg(previous);
	if (!job || !type->hold(job->event, event)) {
		kjvm_tell_failure_here(job ? KJVM_FAILURE_UNHOLDABLE : KJVM_FAILURE_NO_MEMORY);
		kfree(job);
		kjvm_uncharge(account, KJVM_USE_INTERNAL, size);
		return NULL;
	}
	job->handler = handler;
	job->flow = type->flow(event);
	type->traits(event, &job->traits);
	job->size = size;
	job->held_at = jiffies;
	INIT_LIST_HEAD(&job->siblings);
	INIT_LIST_HEAD(&job->queue);
	kjvm_hook_count(&handler->hook, KJVM_HOOK_PARKS, 1);
	return job;
}

static struct hlist_head *bucket_of(struct kjvm_carriers *pool, u32 flow)
{
	return &pool->flows[flow % HASH_SIZE(pool->flows)];
}

static struct kjvm_job *first_of_flow(struct kjvm_handler *handler, u32 flow)
{
	struct kjvm_job *first;

	lockdep_assert_held(&handler->pool->lock);
	hlist_for_each_entry(first, bucket_of(handler->pool, flow), bucket)
		if (first->flow == flow && first->handler == handler)
			return first;
	return NULL;
}

bool kjvm_flow_is_held(struct kjvm_handler *handler, const void *event)
{
	struct kjvm_carriers *pool = handler->pool;
	u32 flow = handler->type->flow(event);
	bool held;

	if (hlist_empty(bucket_of(pool, flow)))
		return false;
	spin_lock(&pool->lock);
	held = first_of_flow(handler, flow);
	spin_unlock(&pool->lock);
	return held;
}

/* Returns whether @job is the first of its flow. */
static bool join_flow(struct kjvm_job *job)
{
	struct kjvm_job *first = first_of_flow(job->handler, job->flow);

	if (first)
		list_add_tail(&job->siblings, &first->siblings);
	else
		hlist_add_head(&job->bucket, bucket_of(job->handler->pool, job->flow));
	return !first;
}

static void leave_flow(struct kjvm_job *job)
{
	struct kjvm_job *next = list_next_entry(job, siblings);

	list_del(&job->siblings);
	if (hlist_unhashed(&job->bucket))
		return;
	/*
	 * Add the next job to the bucket before removing this one. kjvm_flow_is_held() tests the
	 * bucket without the lock. If it found the bucket empty for a moment, a new event could
	 * overtake the flow's held events.
	 */
	if (next != job) {
		hlist_add_behind(&next->bucket, &job->bucket);
		if (next->state == KJVM_JOB_WAITING)
			kjvm_make_ready(next);
	}
	hlist_del(&job->bucket);
}

static enum kjvm_hold_reason reason_to_queue(const struct kjvm_carriers *pool, bool is_first)
{
	if (kjvm_is_suspended(pool->sandbox))
		return KJVM_HOLD_PAUSED;
	if (kjvm_is_taking_over(pool->sandbox))
		return KJVM_HOLD_SWAP;
	if (READ_ONCE(pool->safepoint->requested))
		return KJVM_HOLD_COLLECTION;
	return is_first ? KJVM_HOLD_BUSY : KJVM_HOLD_ORDER;
}

/*
 * A job with @started_on is a parked call. Its flow had no held events when the call began, so it
 * need not wait for jobs that have joined the flow since.
 */
void kjvm_add_job(struct kjvm_job *job, struct kjvm_carrier *started_on)
{
	struct kjvm_handler *handler = job->handler;
	struct kjvm_carriers *pool = handler->pool;
	struct kjvm_witness *witness = __this_cpu_read(kjvm_witness);
	bool is_first = join_flow(job);

	lockdep_assert_held(&pool->lock);
	if (unlikely(witness) && witness->held) {
		job->witness = witness;
		witness->held(witness,
			      started_on ? KJVM_HOLD_PARKED : reason_to_queue(pool, is_first));
	}
	list_add_tail(&job->member, &pool->jobs);
	list_add_tail(&job->of_handler, &handler->jobs);
	kjvm_crowd_add(&handler->crowd, &job->traits);
	WRITE_ONCE(pool->nr_jobs, pool->nr_jobs + 1);
	WRITE_ONCE(handler->nr_held, handler->nr_held + 1);
	WRITE_ONCE(handler->held_size, handler->held_size + job->size);
	if (job->is_excused) {
		WRITE_ONCE(handler->nr_excused, handler->nr_excused + 1);
		WRITE_ONCE(handler->excused_size, handler->excused_size + job->size);
	}
	if (started_on)
		kjvm_start_job(job, started_on);
	else if (is_first)
		kjvm_make_ready(job);
	kjvm_start_upkeep(pool);
}

void kjvm_start_job(struct kjvm_job *job, struct kjvm_carrier *carrier)
{
	lockdep_assert_held(&carrier->pool->lock);
	list_del_init(&job->queue);
	job->state = KJVM_JOB_STARTED;
	job->called = true;
	job->carrier = carrier;
	carrier->job = job;
	carrier->event = job->event;
	carrier->slot = job->handler->slot;
	carrier->view_at = job->handler->type->view_at;
}

void kjvm_claim_job(struct kjvm_job *job)
{
	struct kjvm_carrier *carrier = job->carrier;

	lockdep_assert_held(&job->handler->pool->lock);
	list_del_init(&job->queue);
	job->state = KJVM_JOB_LEAVING;
	if (!carrier)
		return;
	spin_lock(&carrier->lock);
	carrier->event = NULL;
	WRITE_ONCE(carrier->thread->event.serial, 0);
	spin_unlock(&carrier->lock);
	carrier->job = NULL;
	job->carrier = NULL;
}

/* The handler may be freed as soon as this has returned. */
static void remove_job(struct kjvm_job *job)
{
	struct kjvm_handler *handler = job->handler;
	struct kjvm_carriers *pool = handler->pool;

	spin_lock_bh(&pool->lock);
	leave_flow(job);
	list_del(&job->member);
	list_del(&job->of_handler);
	kjvm_crowd_remove(&handler->crowd, &job->traits);
	WRITE_ONCE(pool->nr_jobs, pool->nr_jobs - 1);
	WRITE_ONCE(handler->held_size, handler->held_size - job->size);
	if (job->is_excused) {
		WRITE_ONCE(handler->nr_excused, handler->nr_excused - 1);
		WRITE_ONCE(handler->excused_size, handler->excused_size - job->size);
	}
	/*
	 * may_start() reads the count with an acquire, and calls the handler inline if it is 0.
	 * This release ensures that the job's event has been passed on by then, so that a later
	 * event of the flow cannot overtake it.
	 */
	smp_store_release(&handler->nr_held, handler->nr_held - 1);
	/*
	 * waitqueue_active() needs no barrier here, because the waiters test their conditions under
	 * the lock that we hold.
	 */
	if (waitqueue_active(&pool->released))
		wake_up_all(&pool->released);
	spin_unlock_bh(&pool->lock);
}

/*
 * If a replacement VM ends during the swap, the old VM stays. The held events are then passed
 * on to the old VM's filters, and do not get the failure verdict.
 */
static int verdict_in_place_of_none(const struct kjvm_handler *handler)
{
	const struct kjvm_sandbox *sandbox = handler->hook.sandbox;

	if (kjvm_killed(sandbox) && !kjvm_has_crashed(sandbox) && kjvm_is_taking_over(sandbox))
		return KJVM_EVENT_IGNORED;
	return handler->fallback;
}

void kjvm_release_job(struct kjvm_job *job, int verdict)
{
	struct kjvm_handler *handler = job->handler;

	might_sleep();
	if (verdict == KJVM_NO_VERDICT)
		verdict = verdict_in_place_of_none(handler);
	if (unlikely(job->witness))
		job->witness->released(job->witness, job->event, verdict);
	handler->type->release(job->event, verdict);
	kjvm_uncharge(&handler->pool->sandbox->account, KJVM_USE_INTERNAL, job->size);
	remove_job(job);
	kfree(job);
	cond_resched();
}
