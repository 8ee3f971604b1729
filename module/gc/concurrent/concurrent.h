/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The threads that collect while Java runs. To a pause they are mutators without
 * roots: none begins until they yield, so the heap moves only where they expect it to.
 * The leader runs a plan's cycle, and the others help it to mark.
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
 * @run: one cycle
 * @marking: private to gc/concurrent/concurrent_mark.c
 * @threads: room for @wanted of them
 * @wanted: how many there should be
 * @changed: all waits for the members below, or for work to mark, are here
 * @lock: guards the rest, which may be read without it. Never held across a GC point.
 * @started: how many threads there are
 * @cycle: the number of the last cycle that was requested
 * @busy: that one has neither ended nor been aborted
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

/* Before the heap is laid out. Starts no thread yet. Returns 0 or -ENOMEM. */
int kjvm_concurrent_init(struct kjvm_collector *gc, const char *name,
			 int (*run)(struct kjvm_concurrent_thread *self));

/* Context: After every thread of the sandbox has been joined. */
void kjvm_concurrent_destroy(struct kjvm_collector *gc);

/*
 * Has the leader run a cycle, unless it is at one. Returns false if it cannot be
 * started. In a pause, or on a running thread; may sleep, but is no GC point.
 */
bool kjvm_concurrent_request(struct kjvm_collector *gc);

bool kjvm_concurrent_is_busy(const struct kjvm_collector *gc);

/* Waits for the end of the cycle that is under way, if any. A GC point. Returns 0 or -EINTR. */
int kjvm_concurrent_await(struct kjvm_mutator *self);

/* In a pause: ends the cycle, and undoes its marking. Returns 0 or -EINTR. */
int kjvm_concurrent_abort(struct kjvm_collector *gc);

/*
 * The rest is for these threads. Each is a GC point, after which the heap and its
 * tables may be elsewhere. Each returns 0; or -EINTR on a kill, or -ECANCELED if the
 * cycle was aborted, and then the caller must return without touching the heap.
 */

int kjvm_concurrent_yield(struct kjvm_concurrent_thread *self);
int kjvm_concurrent_sleep(struct kjvm_concurrent_thread *self, u32 ms);

/* At the start of each phase, for -XX:ConcGCPhaseDelayMillis. */
int kjvm_concurrent_phase(struct kjvm_concurrent_thread *self);

/* If it succeeds, kjvm_pause_end() must follow. */
int kjvm_concurrent_pause_begin(struct kjvm_concurrent_thread *self);

/* For a wait in a safe region: whether to give up, and how to come back. */
bool kjvm_concurrent_must_stop(const struct kjvm_concurrent_thread *self);
int kjvm_concurrent_resume(struct kjvm_concurrent_thread *self);

#endif
