/* SPDX-License-Identifier: GPL-2.0 */
/* A copying collection of the young generation, by one worker or by several. */
#ifndef KJVM_GC_COLLECTORS_GENERATIONAL_YOUNG_H
#define KJVM_GC_COLLECTORS_GENERATIONAL_YOUNG_H

#include "gc/copy/scavenge.h"

/**
 * struct kjvm_copying - the workers' job; the caller sets the first two, and zeroes the rest
 * @scavenge: one worker's part: takes roots and cards, and ends with kjvm_scavenge_all()
 * @ages: receives those of the objects that stay young
 * @job: what each does
 * @roots: those that are left
 * @lock: guards @failed and @ages
 * @failed: as in struct kjvm_scavenger, for those that have finished
 * @drained_ns: when only references were left to do
 * @leader: lasts from job to job, since references are processed between them
 */
struct kjvm_copying {
	void (*scavenge)(struct kjvm_copying *copying, struct kjvm_scavenger *scavenger);
	struct kjvm_ages *ages;
	struct kjvm_job job;
	struct kjvm_root_claims roots;
	spinlock_t lock;
	bool failed;
	u64 drained_ns;
	struct kjvm_scavenger leader;
};

/*
 * Copies all that can be reached, and sees to references and weak roots. Promotion starts
 * at @old_top; @scavenge must leave out the card that holds it. Returns 0 or -EINTR.
 */
int kjvm_copy_reachable(struct kjvm_collector *gc, struct kjvm_copying *copying, u32 old_top,
			bool shared);

/**
 * kjvm_copy_young() - empty Eden and the occupied survivor space
 * @gc: the collector
 * @shared: whether the gang's helpers take part
 * @ages: receives those of the objects that stay young
 *
 * Context: During the caller's pause. May sleep.
 * Return: 0 or -EINTR; or -ENOSPC if a promotion failed. All references are valid
 * then, but live objects lie in every young space, among stale ones.
 */
int kjvm_copy_young(struct kjvm_collector *gc, bool shared, struct kjvm_ages *ages);

/* Starts the helpers that a young collection repays. Returns whether it is to be shared. */
bool kjvm_muster_for_young(struct kjvm_collector *gc);

#endif
