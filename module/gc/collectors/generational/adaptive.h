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
 * struct kjvm_adaptive - what the policy has learnt
 * @minor: of young collections
 * @major: of full ones
 * @since_major_ns: the program's time since the last of those
 * @old_room: how much the old generation may take in between two of them
 * @survivor_demand: the average of what a survivor space would usefully have held
 */
struct kjvm_adaptive {
	struct kjvm_gc_times minor, major;
	u64 since_major_ns;
	u32 old_room, survivor_demand;
};

extern const struct kjvm_size_policy kjvm_adaptive_size_policy;

/* What the policy does after a pause of @pause_ns, when the program had run for @program_ns. */
void kjvm_adapt_young(struct kjvm_collector *gc, u64 pause_ns, u64 program_ns);
void kjvm_adapt_old(struct kjvm_collector *gc, u64 pause_ns, u64 program_ns);

/*
 * Chooses the survivor spaces' size, for kjvm_adapt_young() to apply. The collection found
 * @held bytes in one, and left @ages in the other and @promoted bytes in the old generation.
 */
void kjvm_adapt_survivors(struct kjvm_collector *gc, const struct kjvm_ages *ages, u32 held,
			  u32 promoted);

/* Sets the next threshold, after a young collection that has left @ages in the survivor space. */
void kjvm_adapt_tenuring(struct kjvm_collector *gc, const struct kjvm_ages *ages);

#endif
