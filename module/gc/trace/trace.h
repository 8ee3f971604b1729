/* SPDX-License-Identifier: GPL-2.0 */
/*
 * A trace finds all that can be reached from the roots, by copying or by marking.
 * Root scanning and reference processing see either kind through this interface.
 */
#ifndef KJVM_GC_TRACE_TRACE_H
#define KJVM_GC_TRACE_TRACE_H

#include "gc/heap.h"

struct kjvm_job;

/**
 * struct kjvm_trace - one worker's part in a trace, during a pause
 * @gc: its collector
 * @references: where it lists those that it discovers; NULL for the collector's own lists
 * @keep: a visitor that keeps a slot's object alive, and updates the slot if the object moves
 * @liveness: whether an object has been reached; exact after @drain
 * @drain: follows the references of everything that was kept. Returns 0 or -EINTR. It runs a job on
 *	the gang, so only the leader may call it, and only between jobs.
 */
struct kjvm_trace {
	struct kjvm_collector *gc;
	struct kjvm_references *references;
	struct kjvm_visitor keep;
	struct kjvm_liveness liveness;
	int (*drain)(struct kjvm_trace *trace);
};

/*
 * Runs @job, in which each worker scans until kjvm_find_work() fails, and runs it
 * again while objects that overflowed are left. Returns 0 or -EINTR.
 */
int kjvm_trace_run(struct kjvm_collector *gc, struct kjvm_job *job, bool shared);

/**
 * struct kjvm_root_claims - one visit of the strong roots, by any number of workers
 * @gc: the collector
 * @unloadable_classes: whether those count as roots
 * @next_part: the first of enum kjvm_roots that no worker has taken
 * @next_mutator: the first thread whose stack no worker has taken
 */
struct kjvm_root_claims {
	struct kjvm_collector *gc;
	bool unloadable_classes;
	u32 next_part;
	struct list_head *next_mutator;
};

void kjvm_root_claims_init(struct kjvm_root_claims *claims, struct kjvm_collector *gc,
			   bool unloadable_classes);

/* Claims roots until none are left, and passes each one to @visitor. Returns 0 or -EINTR. */
int kjvm_visit_unclaimed_roots(struct kjvm_root_claims *claims, struct kjvm_visitor *visitor);

/* Passes every strong root to @visitor, once. Returns 0 or -EINTR. */
int kjvm_visit_roots(struct kjvm_collector *gc, struct kjvm_visitor *visitor);

/* Returns 0 if the roots of every thread can be found. Otherwise the VM has ended: -EINTR. */
int kjvm_check_roots(struct kjvm_collector *gc);

#endif
