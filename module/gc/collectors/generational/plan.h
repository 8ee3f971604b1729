/* SPDX-License-Identifier: GPL-2.0 */
/* A collector is a plan: it says which of the shared parts run, and on how many workers. */
#ifndef KJVM_GC_COLLECTORS_GENERATIONAL_PLAN_H
#define KJVM_GC_COLLECTORS_GENERATIONAL_PLAN_H

#include "gc/heap.h"

/**
 * struct kjvm_size_policy - how the generations' sizes follow the program
 * @after_young: a young collection that began at @start_ns has succeeded
 * @after_full: the same for a full one
 */
struct kjvm_size_policy {
	void (*after_young)(struct kjvm_collector *gc, u64 start_ns);
	void (*after_full)(struct kjvm_collector *gc, u64 start_ns);
};

/**
 * struct kjvm_plan - a collector of one generation
 * @name: of that generation in a collection's log line
 * @title: of that generation in the summary at exit
 * @bean: of the collector in java.lang.management
 * @pools: there too: of Eden and a survivor space, or of the old generation
 * @ergonomic: of Parallel Scavenge's family, which logs in a form of its own, and
 *	counts a full collection that it runs for want of room as one of its own choice
 * @collect: runs in a pause, with the buffers retired. Returns 0 or -EINTR; a
 *	young plan also -ENOSPC, when a promotion failed and the old plan must follow.
 */
struct kjvm_plan {
	const char *name, *title;
	const char *bean, *pools[2];
	bool ergonomic;
	int (*collect)(struct kjvm_collector *gc);
};

extern const struct kjvm_plan kjvm_serial_plan, kjvm_par_new_plan, kjvm_parallel_scavenge_plan;
extern const struct kjvm_plan kjvm_serial_old_plan, kjvm_ps_serial_old_plan, kjvm_parallel_old_plan;
extern const struct kjvm_plan kjvm_g1_young_plan, kjvm_g1_old_plan;

/* Sets the plans, the size policy and the gang that the options ask for. Returns 0 or -ENOMEM. */
int kjvm_choose_plans(struct kjvm_collector *gc);

#endif
