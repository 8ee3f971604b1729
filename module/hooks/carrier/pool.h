/* SPDX-License-Identifier: GPL-2.0 */
/* What the files of this folder share: a VM's carriers, and the events that it holds. */
#ifndef KJVM_HOOKS_CARRIER_POOL_H
#define KJVM_HOOKS_CARRIER_POOL_H

#include <linux/hashtable.h>
#include <linux/workqueue.h>

#include "hooks/carrier/carrier.h"
#include "hooks/watchdog.h"

#define KJVM_FLOW_BITS		10

/* How many calls of any kind may run on their carriers' tasks. As many again are the reserve. */
#define KJVM_CALL_LIMIT		32

/* The most jobs that a walk visits before it drops the pool's lock. */
#define KJVM_JOBS_PER_LOCK	64

enum kjvm_job_state {
	KJVM_JOB_WAITING,	/* behind another of its flow */
	KJVM_JOB_READY,		/* for any carrier */
	KJVM_JOB_STARTED,
	KJVM_JOB_LEAVING,	/* somebody has claimed it, and will release it */
};

/**
 * struct kjvm_job - a held event
 * @handler: whose
 * @state: where it is
 * @called: the handler has been started on it
 * @flow: its hash
 * @traits: its event's
 * @size: what it is charged for
 * @carrier: while it is started
 * @held_at: in jiffies
 * @ready_at: likewise
 * @member: in the pool's @jobs
 * @of_handler: in its handler's @jobs
 * @bucket: in the pool's @flows, if it is the first of its flow
 * @siblings: a ring of the jobs of its flow, in order
 * @queue: in the pool's @ready or @deferred, or in a list of whoever has claimed it
 * @event: what the type's hold() made
 *
 * It stays in its flow until it has been released, so that no later event can
 * overtake it.
 */
struct kjvm_job {
	struct kjvm_handler *handler;
	enum kjvm_job_state state;
	bool called;
	u32 flow, size;
	struct kjvm_traits traits;
	struct kjvm_carrier *carrier;
	unsigned long held_at, ready_at;
	struct list_head member, of_handler;
	struct hlist_node bucket;
	struct list_head siblings, queue;
	u8 event[] __aligned(8);
};

/**
 * struct kjvm_carriers - the pool
 * @on_cpu: the carrier that each CPU borrows, or NULL; its own, with bottom halves off
 * @sandbox: the VM's
 * @safepoint: likewise
 * @slots: atomic bits: those that handlers have
 * @lock: guards the rest, and the jobs. Taken with bottom halves off, and never by
 *	a call that starts and ends inline.
 * @carriers: all
 * @spares: the idle ones that no CPU has, the most recently used first
 * @nr_carriers: those that have come as far as to ask for a job
 * @nr_spares: in @spares
 * @nr_working: those that are not idle
 * @jobs: all, oldest first
 * @ready: those that want a carrier
 * @deferred: those that want a carrier, but resemble too many of @calls
 * @nr_jobs: all
 * @asked_at: when the steward was last asked for a carrier, in jiffies
 * @expects_carrier: none has come since then
 * @lingering: detached handlers that still have jobs, each with a reference
 * @upkeep_is_on: @upkeep is queued or running
 * @has_notices: for the steward, when it is next due to hear any
 * @notices_are_due: it is to look now
 * @next_notices: in jiffies
 * @upkeep: runs every few milliseconds while anything is held
 * @steward: the Java thread that starts carriers and logs notices waits here
 * @released: a job has gone
 * @calls: those that carriers' own tasks run; read without the lock
 * @flows: the first job of each; whether a bucket is empty is read without the lock
 */
struct kjvm_carriers {
	struct kjvm_carrier * __percpu *on_cpu;
	struct kjvm_sandbox *sandbox;
	const struct kjvm_safepoint *safepoint;
	DECLARE_BITMAP(slots, KJVM_MAX_HANDLERS);

	spinlock_t lock;
	struct list_head carriers, spares;
	u32 nr_carriers, nr_spares, nr_working;
	struct list_head jobs, ready, deferred;
	u32 nr_jobs;
	unsigned long asked_at;
	bool expects_carrier;
	struct list_head lingering;
	bool upkeep_is_on, has_notices, notices_are_due;
	unsigned long next_notices;
	struct delayed_work upkeep;
	wait_queue_head_t steward, released;
	struct kjvm_crowd calls;
	DECLARE_HASHTABLE(flows, KJVM_FLOW_BITS);
};

/* jobs.c */

/* Takes no lock, so CPUs that race may each add one more. */
bool kjvm_queue_has_room(struct kjvm_handler *handler, const void *event);

/* Whether an event of the same flow is held. Context: Bottom halves off. */
bool kjvm_flow_is_held(struct kjvm_handler *handler, const void *event);

/* Holds @event, however long the queue is, or returns NULL. Context: Bottom halves off. */
struct kjvm_job *kjvm_new_job(struct kjvm_handler *handler, const void *event);

/* These three are called under the lock. A new job is started, or else waits for its turn. */
void kjvm_add_job(struct kjvm_job *job, struct kjvm_carrier *started_on);
void kjvm_start_job(struct kjvm_job *job, struct kjvm_carrier *carrier);

/* Takes it from its carrier or its queue. The caller must release it. */
void kjvm_claim_job(struct kjvm_job *job);

/* Frees it too. The next of its flow is then ready, but has no carrier called for it. May sleep. */
void kjvm_release_job(struct kjvm_job *job, int verdict);

/* dismiss.c */

/* Releases claimed jobs, which count as failed or lost. May sleep. */
void kjvm_dismiss_jobs(struct kjvm_carriers *pool, struct list_head *claimed, int verdict);

/* ready.c; the first two need no lock, and the others are called under it */

static inline bool kjvm_carriers_are_scarce(const struct kjvm_carriers *pool)
{
	return READ_ONCE(pool->calls.size) >= KJVM_CALL_LIMIT;
}

/* Whether a call for such an event may start now. */
bool kjvm_may_call(const struct kjvm_carriers *pool, const struct kjvm_traits *traits);

/* A call that a carrier's own task runs. The first starts its time; the second may be repeated. */
void kjvm_begin_call(struct kjvm_carrier *carrier, const struct kjvm_handler *handler,
		     const struct kjvm_traits *traits);
void kjvm_end_call(struct kjvm_carrier *carrier);

/* For a job that has become the first of its flow. */
void kjvm_make_ready(struct kjvm_job *job);

/* Whether kjvm_next_job() may find one. */
static inline bool kjvm_has_ready_jobs(const struct kjvm_carriers *pool)
{
	if (kjvm_is_taking_over(pool->sandbox))
		return false;
	return !list_empty(&pool->ready) ||
	       (!list_empty(&pool->deferred) && !kjvm_carriers_are_scarce(pool));
}

/* The job to start next. NULL if there is none among the first few that it looks at. */
struct kjvm_job *kjvm_next_job(struct kjvm_carriers *pool);

/* Gives a few deferred jobs another chance, since the calls that they resembled may have ended. */
void kjvm_review_deferred_jobs(struct kjvm_carriers *pool);

/* pool.c; all under the lock */

/* Takes a spare, or gives NULL. */
struct kjvm_carrier *kjvm_take_spare(struct kjvm_carriers *pool);

/* Hands an idle carrier to its own task. */
void kjvm_wake_carrier(struct kjvm_carrier *carrier, enum kjvm_carrier_state state);

/* Wakes a spare for the ready jobs, unless there are @enough carriers at work. */
void kjvm_call_worker(struct kjvm_carriers *pool, u32 enough);

/* upkeep.c */

void kjvm_upkeep_init(struct kjvm_carriers *pool);

/* Under the lock. */
void kjvm_start_upkeep(struct kjvm_carriers *pool);

/* Context: The VM has no thread and no attached hook left. */
void kjvm_upkeep_destroy(struct kjvm_carriers *pool);

#endif
