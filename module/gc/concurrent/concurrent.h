/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The threads that collect while Java runs. A pause treats them as mutators that have no roots: it
 * waits until each of them yields. So objects move, and the heap is mapped anew, only at points
 * where these threads expect it. The first thread, the leader, runs the collector's cycle, and the
 * others help it to mark.
 */
#ifndef KJVM_GC_CONCURRENT_CONCURRENT_H
#define KJVM_GC_CONCURRENT_CONCURRENT_H

#include <linux/mutex.h>
#include <linux/wait.h>

#include "gc/heap.h"

struct kjvm_cycle_marking;

/**
 * struct kjvm_concurrent_thread - one of them
 * @mutator: running, except while it waits
 * @gc: its collector
 * @index: 0 for the leader
 * @cycle: the number of the cycle that it works for, or last did
 */
struct kjvm_concurrent_thread {
	struct kjvm_mutator mutator;
	struct kjvm_collector *gc;
	u32 index;
	u64 cycle;
};

/**
 * struct kjvm_concurrent - a collector's concurrent threads
 * @name: the threads are called after it
 * @run: runs one cycle, on the leader
 * @marking: private to gc/concurrent/concurrent_mark.c
 * @threads: room for @wanted of them
 * @wanted: how many there should be
 * @changed: where threads wait for a change of the members below, or for work to mark
 * @lock: guards changes of the members below, which may be read without it. It is never held across
 *	a GC point.
 * @started: how many threads there are
 * @cycle: the number of the last cycle that was requested
 * @busy: that cycle has neither ended nor been aborted
 */
struct kjvm_concurrent {
	const char *name;
	int (*run)(struct kjvm_concurrent_thread *self);
	struct kjvm_cycle_marking *marking;
	struct kjvm_concurrent_thread *threads;
	u32 wanted;
	wait_queue_head_t changed;
	struct mutex lock;
	u32 started;
	u64 cycle;
	bool busy;
};

/* Call this before the heap is laid out. It starts no thread yet. Returns 0 or -ENOMEM. */
int kjvm_concurrent_init(struct kjvm_collector *gc, const char *name,
			 int (*run)(struct kjvm_concurrent_thread *self));

/* Context: After every thread of the sandbox has been joined. */
void kjvm_concurrent_destroy(struct kjvm_collector *gc);

/*
 * Asks the leader to run a cycle, unless one is already running. Returns false if no thread can be
 * started for it. Call it in a pause or on a running mutator. It may sleep, but it is not a GC
 * point.
 */
bool kjvm_concurrent_request(struct kjvm_collector *gc);

bool kjvm_concurrent_is_busy(const struct kjvm_collector *gc);

/* Waits for the end of the cycle that is under way, if any. A GC point. Returns 0 or -EINTR. */
int kjvm_concurrent_await(struct kjvm_mutator *self);

/* In a pause: ends the cycle, and undoes its marking. Returns 0 or -EINTR. */
int kjvm_concurrent_abort(struct kjvm_collector *gc);

/*
 * The rest is for the concurrent threads themselves. Each function is a GC point, after which the
 * heap and its tables may be at another address. Each returns 0, or -EINTR after a kill, or
 * -ECANCELED if the cycle was aborted. After an error the caller must return without touching the
 * heap.
 */

int kjvm_concurrent_yield(struct kjvm_concurrent_thread *self);
int kjvm_concurrent_sleep(struct kjvm_concurrent_thread *self, u32 ms);

/* Call this at the start of each phase. It yields, or sleeps for -XX:ConcGCPhaseDelayMillis. */
int kjvm_concurrent_phase(struct kjvm_concurrent_thread *self);

/* Stops the program. If this succeeds, kjvm_pause_end() must follow. */
int kjvm_concurrent_pause_begin(struct kjvm_concurrent_thread *self);

/*
 * For a thread that waits in a safe region. The first says whether it should stop waiting, and the
 * second leaves the safe region.
 */
bool kjvm_concurrent_must_stop(const struct kjvm_concurrent_thread *self);
int kjvm_concurrent_resume(struct kjvm_concurrent_thread *self);

#endif
