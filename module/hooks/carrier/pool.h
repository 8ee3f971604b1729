/* SPDX-License-Identifier: GPL-2.0 */
/* What the files of this folder share: a VM's carriers, and the events that it holds. */
#ifndef KJVM_HOOKS_CARRIER_POOL_H
#define KJVM_HOOKS_CARRIER_POOL_H

#include <linux/hashtable.h>
#include <linux/workqueue.h>

#include "hooks/carrier/carrier.h"
#include "hooks/carrier/witness.h"
#include "hooks/watchdog.h"

#define KJVM_FLOW_BITS		10

/*
 * The limit on calls that run on their carriers' own tasks. As many again are reserved for events
 * that differ from those calls (crowd.h).
 */
#define KJVM_CALL_LIMIT		32

/* The most jobs that a walk visits before it drops the pool's lock. */
#define KJVM_JOBS_PER_LOCK	64

enum kjvm_job_state {
	KJVM_JOB_WAITING,	/* behind another job of its flow */
	KJVM_JOB_READY,		/* any carrier may start it */
	KJVM_JOB_STARTED,
	KJVM_JOB_LEAVING,	/* claimed by a thread that will release it */
};

/**
 * struct kjvm_job - a held event
 * @handler: the handler that must decide on the event
 * @state: how far the job has come
 * @called: the handler has been called for the event
 * @is_excused: it waited for a collection, and does not count against its queue's limit
 * @flow: the hash of the event's flow
 * @traits: the event's traits
 * @size: the bytes that are charged to the VM for it
 * @carrier: the carrier that runs its call, in %KJVM_JOB_STARTED
 * @witness: is told what becomes of the event, or NULL
 * @held_at: when the event was held, in jiffies
 * @ready_at: when the job last became ready, in jiffies
 * @member: in the pool's @jobs
 * @of_handler: in its handler's @jobs
 * @bucket: in the pool's @flows, if it is the first of its flow
 * @siblings: a ring of the jobs of its flow, in order
 * @queue: in the pool's @ready or @deferred, or in a private list of the thread that has claimed it
 * @event: the copy of the event that the type's hold() made
 *
 * A job stays in its flow until it has been released, so that no later event can overtake it.
 */
struct kjvm_job {
	struct kjvm_handler *handler;
	enum kjvm_job_state state;
	bool called, is_excused;
	u32 flow, size;
	struct kjvm_traits traits;
	struct kjvm_carrier *carrier;
	struct kjvm_witness *witness;
	unsigned long held_at, ready_at;
	struct list_head member, of_handler;
	struct hlist_node bucket;
	struct list_head siblings, queue;
	u8 event[] __aligned(8);
};

/**
 * struct kjvm_carriers - the pool
 * @on_cpu: the carrier that each CPU borrows, or NULL. Only that CPU uses its entry, with bottom
 *	halves off.
 * @sandbox: the VM's sandbox
 * @safepoint: the VM's safepoint state
 * @slots: an atomic bit for each slot that a handler is using
 * @lock: guards the rest, and the jobs. Taken with bottom halves off, and never by
 *	a call that starts and ends inline.
 * @carriers: all carriers
 * @spares: the idle carriers that no CPU has, the most recently used first
 * @nr_enlisted: the length of @carriers
 * @nr_carriers: how many carriers have started and asked for their first job
 * @nr_spares: the length of @spares
 * @nr_working: how many carriers are not idle
 * @jobs: all jobs, oldest first
 * @ready: the jobs that wait for a carrier
 * @deferred: the jobs that wait for a carrier, but resemble too many of the running @calls
 * @nr_jobs: the length of @jobs
 * @asked_at: when the steward was last asked for a carrier, in jiffies
 * @expects_carrier: no new carrier has arrived since @asked_at
 * @lingering: detached handlers that still have jobs, each with a reference
 * @upkeep_is_on: @upkeep is queued or running
 * @has_notices: some handler has notices that the steward has not been told of
 * @notices_are_due: the steward must log the notices now
 * @next_notices: the earliest time at which the steward is woken for notices again, in jiffies
 * @upkeep: runs every few milliseconds while anything is held
 * @steward: the Java thread that starts carriers and logs notices waits here
 * @released: woken whenever a job has been released
 * @calls: the traits of the calls that run on carriers' own tasks; also read without the lock
 * @flows: the first job of each flow. A bucket may be tested for being empty without the lock.
 */
struct kjvm_carriers {
	struct kjvm_carrier * __percpu *on_cpu;
	struct kjvm_sandbox *sandbox;
	const struct kjvm_safepoint *safepoint;
	DECLARE_BITMAP(slots, KJVM_MAX_HANDLERS);

	spinlock_t lock;
	struct list_head carriers, spares;
	u32 nr_enlisted, nr_carriers, nr_spares, nr_working;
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

/* A serial has the number of its carrier in its low bits, and counts the calls above them. */
#define KJVM_SERIAL_STEP	BIT(16)

/*
 * The carrier's thread must be waiting in Carrier.next(). This replaces that frame by the one of
 * Carrier.call(), whose arguments are the serial and the slot. Each call has a new serial, so the
 * native methods can tell if a handler has kept its event's object for a later call.
 * Returns the serial. The caller must set the thread's pc.
 */
static __always_inline u64 kjvm_push_call(struct kjvm_carrier *carrier, struct kjvm_thread *thread,
					  u32 slot)
{
	u64 serial = carrier->serial += KJVM_SERIAL_STEP;
	union kjvm_slot *fp = thread->fp;

	kjvm_frame_of(fp)->method = carrier->entry;
	fp[0].bits = serial;
	fp[2].bits = slot;
	return serial;
}

/* jobs.c */

/* Takes no lock, so CPUs that race may each exceed the limit by one event. */
bool kjvm_queue_has_room(struct kjvm_handler *handler, const void *event);

/* Whether an event for which the queue has room may be held without counting against its limit. */
bool kjvm_may_excuse(const struct kjvm_handler *handler);

/* Whether an event of the same flow is held. Context: Bottom halves off. */
bool kjvm_flow_is_held(struct kjvm_handler *handler, const void *event);

/*
 * Makes a job for @event, without checking the queue's limit. Returns NULL if memory is short or
 * the event cannot be held. Context: Bottom halves off.
 */
struct kjvm_job *kjvm_new_job(struct kjvm_handler *handler, const void *event);

/*
 * These three need the pool's lock. A new job is started at once on @started_on. If that is NULL,
 * the job waits for its turn.
 */
void kjvm_add_job(struct kjvm_job *job, struct kjvm_carrier *started_on);
void kjvm_start_job(struct kjvm_job *job, struct kjvm_carrier *carrier);

/* Takes @job away from its carrier or its queue. The caller must then release it. */
void kjvm_claim_job(struct kjvm_job *job);

/*
 * Applies @verdict to the event, and frees @job. The next job of the flow becomes ready, but the
 * caller must wake a carrier for it. May sleep.
 */
void kjvm_release_job(struct kjvm_job *job, int verdict);

/* dismiss.c */

/* Releases claimed jobs, which count as failed or lost. May sleep. */
void kjvm_dismiss_jobs(struct kjvm_carriers *pool, struct list_head *claimed, int verdict);

/* ready.c. The first two functions need no lock, and the others need the pool's. */

static inline bool kjvm_carriers_are_scarce(const struct kjvm_carriers *pool)
{
	return READ_ONCE(pool->calls.size) >= KJVM_CALL_LIMIT;
}

/* Whether a call for such an event may start now. */
bool kjvm_may_call(const struct kjvm_carriers *pool, const struct kjvm_traits *traits);

/*
 * These bracket a call that runs on the carrier's own task. kjvm_begin_call() starts the call's
 * time limit. kjvm_end_call() is harmless if no call is in progress.
 */
void kjvm_begin_call(struct kjvm_carrier *carrier, const struct kjvm_handler *handler,
		     const struct kjvm_traits *traits);
void kjvm_end_call(struct kjvm_carrier *carrier);

/* For a job that has become the first of its flow. */
void kjvm_make_ready(struct kjvm_job *job);

/* Whether kjvm_next_job() might find a job. */
static inline bool kjvm_has_ready_jobs(const struct kjvm_carriers *pool)
{
	if (kjvm_is_taking_over(pool->sandbox))
		return false;
	return !list_empty(&pool->ready) ||
	       (!list_empty(&pool->deferred) && !kjvm_carriers_are_scarce(pool));
}

/*
 * Returns the job to start next, or NULL if none of the first KJVM_JOBS_PER_LOCK ready jobs may
 * start.
 */
struct kjvm_job *kjvm_next_job(struct kjvm_carriers *pool);

/* Gives a few deferred jobs another chance, since the calls that they resembled may have ended. */
void kjvm_review_deferred_jobs(struct kjvm_carriers *pool);

/* pool.c; all under the lock */

/* Takes a spare carrier, or returns NULL. */
struct kjvm_carrier *kjvm_take_spare(struct kjvm_carriers *pool);

/* Hands an idle carrier to its own task. */
void kjvm_wake_carrier(struct kjvm_carrier *carrier, enum kjvm_carrier_state state);

/* Wakes a spare carrier for the ready jobs, unless @enough carriers are already working. */
void kjvm_call_worker(struct kjvm_carriers *pool, u32 enough);

/* upkeep.c */

void kjvm_upkeep_init(struct kjvm_carriers *pool);

/* Under the lock. */
void kjvm_start_upkeep(struct kjvm_carriers *pool);

/* Context: The VM has no thread and no attached hook left. */
void kjvm_upkeep_destroy(struct kjvm_carriers *pool);

#endif
