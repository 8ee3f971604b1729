/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The gang: the worker threads that share the work of a pause. The thread that owns the pause is
 * the leader, and the others are helpers. The leader starts each job at once, and helpers join as
 * they wake up. Any number of workers can finish a job, so nobody waits for a helper that has not
 * got a CPU yet, and a helper that cannot be started only makes the pause longer.
 */
#ifndef KJVM_GC_WORKERS_GANG_H
#define KJVM_GC_WORKERS_GANG_H

#include <linux/sched.h>
#include <linux/spinlock.h>
#include <linux/wait.h>

#include "gc/heap/grey.h"
#include "gc/workers/steal.h"

/**
 * struct kjvm_worker - one thread of a gang
 * @gc: its collector
 * @grey: its own work, which no other thread touches during a job
 * @index: 0 for the leader
 * @region: the range that it is compacting, which other workers read; see gc/mark/compact.c
 * @queue: the work that others may take from it
 */
struct kjvm_worker {
	struct kjvm_collector *gc;
	struct kjvm_grey_set *grey;
	u32 index;
	u64 region;
	struct kjvm_steal_queue queue;
};

/* A worker returns from @run when no work is left for it to take, or on a kill. */
struct kjvm_job {
	void (*run)(struct kjvm_job *job, struct kjvm_worker *worker);
};

/**
 * struct kjvm_gang - a collector's workers
 * @workers: the leader, then the helpers
 * @size: how many there are; changes only between jobs
 * @wanted: how many there should be
 * @busy: the workers that have work or may find some; once 0, the job is over
 * @called: helpers wait here for a job
 * @progress: workers wait here for each other
 * @lock: guards the members below
 * @job: the one that helpers may join, or NULL
 * @jobs: how many there have been
 * @present: the helpers that are inside the job
 */
struct kjvm_gang {
	struct kjvm_worker **workers;
	u32 size, wanted;
	atomic_t busy;
	wait_queue_head_t called, progress;
	spinlock_t lock;
	struct kjvm_job *job;
	u64 jobs;
	u32 present;
};

/* Makes a gang of the leader alone, that may grow to @wanted. Returns 0 or -ENOMEM. */
int kjvm_gang_init(struct kjvm_collector *gc, u32 wanted);

/* Context: After every thread of the sandbox has been joined. */
void kjvm_gang_destroy(struct kjvm_collector *gc);

/* Starts any missing helpers, as far as it can. Returns whether there are helpers. In a pause. */
bool kjvm_start_helpers(struct kjvm_collector *gc);

/*
 * The same, for a job that is about as much work as copying @bytes. Unless ParallelGCThreads was
 * given, it starts only as many helpers as so much work is worth, and returns false if that is
 * none.
 */
bool kjvm_start_helpers_for(struct kjvm_collector *gc, u32 bytes);

/**
 * kjvm_gang_run() - do a job
 * @gc: the collector
 * @job: the job
 * @with_helpers: if false, the caller does the job alone
 *
 * Context: During the caller's pause. May sleep.
 * Return: 0 or -EINTR. Either way no helper is inside the job any more.
 */
int kjvm_gang_run(struct kjvm_collector *gc, struct kjvm_job *job, bool with_helpers);

/* Spinning this often takes about as long as going to sleep and being woken. */
#define KJVM_GANG_SPINS 512

/* Waits for another worker to make @condition true and to call kjvm_gang_notify(). */
#define kjvm_gang_wait(gang, condition) do {						\
	for (int spins__ = 0; spins__ < KJVM_GANG_SPINS && !(condition); spins__++)	\
		cpu_relax();								\
	wait_event_idle((gang)->progress, condition);					\
} while (0)

static inline void kjvm_gang_notify(struct kjvm_gang *gang)
{
	if (wq_has_sleeper(&gang->progress))
		wake_up_all(&gang->progress);
}

#endif
