/* SPDX-License-Identifier: GPL-2.0 */
/* A plan collects one generation: it says which shared parts run, and on how many workers. */
#ifndef KJVM_GC_COLLECTORS_GENERATIONAL_PLAN_H
#define KJVM_GC_COLLECTORS_GENERATIONAL_PLAN_H

#include "gc/heap.h"

/**
 * struct kjvm_size_policy - how the generations' sizes follow the program
 * @grows_survivors: the survivor spaces may grow beyond their share by SurvivorRatio
 * @after_young: called after a young collection that began at @start_ns and has succeeded
 * @after_full: the same for a full one
 */
struct kjvm_size_policy {
	bool grows_survivors;
	void (*after_young)(struct kjvm_collector *gc, u64 start_ns);
	void (*after_full)(struct kjvm_collector *gc, u64 start_ns);
};

/**
 * struct kjvm_plan - a collector of one generation
 * @name: of that generation in a collection's log line
 * @title: of that generation in the summary at exit
 * @space_title: of the old generation's space in that summary; NULL leaves its line out
 * @after_failure: what the log prints after "(promotion failed)"; may be NULL
 * @bean: of the collector in java.lang.management
 * @pools: the pools' names there: Eden and a survivor space, or the old generation
 * @ergonomic: the plan belongs to the Parallel collector. That has its own format in the log, gives
 *	the cause "Ergonomics" when it chooses a full collection, and has an overhead limit.
 * @collect: runs in a pause, with the buffers retired. Returns 0 or -EINTR; a
 *	young plan also -ENOSPC, when a promotion failed and the old plan must follow.
 */
struct kjvm_plan {
	const char *name, *title, *space_title, *after_failure;
	const char *bean, *pools[2];
	bool ergonomic;
	int (*collect)(struct kjvm_collector *gc);
};

/* Sets the two plans and the size policy that the options ask for. */
void kjvm_choose_plans(struct kjvm_collector *gc);

#endif
