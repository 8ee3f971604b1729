/* SPDX-License-Identifier: GPL-2.0 */
/* Parallel Scavenge's adaptive size policy. All of it is for the owner of a pause. */
#ifndef KJVM_GC_COLLECTORS_GENERATIONAL_ADAPTIVE_H
#define KJVM_GC_COLLECTORS_GENERATIONAL_ADAPTIVE_H

#include "gc/collectors/generational/plan.h"
#include "gc/copy/tenuring.h"

/* Recent averages for one kind of collection: its pause, and the program's time between two. */
struct kjvm_gc_times {
	u64 pause_ns, program_ns;
};

/**
 * struct kjvm_adaptive - what the policy has measured
 * @minor: the times of young collections
 * @major: the times of full collections
 * @since_major_ns: the program's time since the last of those
 * @old_room: how many bytes the old generation may gain between two full collections
 * @survivor_demand: the average size that a survivor space would have needed. A collection counts
 *	as 0 if few of the survivors had died.
 */
struct kjvm_adaptive {
	struct kjvm_gc_times minor, major;
	u64 since_major_ns;
	u32 old_room, survivor_demand;
};

extern const struct kjvm_size_policy kjvm_adaptive_size_policy;

/*
 * These resize a generation after a pause of @pause_ns, before which the program ran for
 * @program_ns.
 */
void kjvm_adapt_young(struct kjvm_collector *gc, u64 pause_ns, u64 program_ns);
void kjvm_adapt_old(struct kjvm_collector *gc, u64 pause_ns, u64 program_ns);

/*
 * Chooses the size of the survivor spaces, which kjvm_adapt_young() then applies. The collection
 * found @survivors bytes in one survivor space. It copied @ages to the other, and promoted
 * @promoted bytes.
 */
void kjvm_adapt_survivors(struct kjvm_collector *gc, const struct kjvm_ages *ages, u32 survivors,
			  u32 promoted);

/* Sets the next threshold, after a young collection that has left @ages in the survivor space. */
void kjvm_adapt_tenuring(struct kjvm_collector *gc, const struct kjvm_ages *ages);

#endif
