/* SPDX-License-Identifier: GPL-2.0 */
/*
 * A trace finds all that can be reached from the roots, by copying or by marking.
 * Root scanning and reference processing see either kind through this interface.
 */
#ifndef KJVM_GC_TRACE_H
#define KJVM_GC_TRACE_H

#include "gc/heap.h"

/**
 * struct kjvm_trace - one trace, during a pause
 * @gc: its collector
 * @keep: makes a slot's object reachable, and updates the slot
 * @liveness: whether an object has been reached; exact after @drain
 * @drain: follows the references of all that was kept. Returns 0 or -EINTR.
 */
struct kjvm_trace {
	struct kjvm_collector *gc;
	struct kjvm_visitor keep;
	struct kjvm_liveness liveness;
	int (*drain)(struct kjvm_trace *trace);
};

/* Shows @visitor every strong root once. Returns 0 or -EINTR. */
int kjvm_visit_roots(struct kjvm_collector *gc, struct kjvm_visitor *visitor,
		     bool unloadable_classes);

#endif
