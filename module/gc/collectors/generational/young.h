/* SPDX-License-Identifier: GPL-2.0 */
/* A copying collection of the young generation, by one worker or by several. */
#ifndef KJVM_GC_COLLECTORS_GENERATIONAL_YOUNG_H
#define KJVM_GC_COLLECTORS_GENERATIONAL_YOUNG_H

#include "gc/collectors/generational/generations.h"
#include "gc/copy/scavenge.h"

/**
 * struct kjvm_young_job - one young collection
 * @copying: the shared part. The old generation sets its @ops, and the two members below.
 * @stripes: the part of the old generation whose cards no worker has claimed yet
 * @promotion_start: promoted objects will be placed at this offset or above
 */
struct kjvm_young_job {
	struct kjvm_copying copying;
	struct kjvm_range stripes;
	u32 promotion_start;
};

/* The @prepare_young operation of an old generation that is filled from its bottom up. */
int kjvm_prepare_contiguous_young(struct kjvm_collector *gc, struct kjvm_young_job *job,
				  bool shared);

/**
 * kjvm_copy_young() - empty Eden and the occupied survivor space
 * @gc: the collector
 * @shared: whether the gang's helpers take part
 * @ages: receives the ages of the objects that stay young
 *
 * Context: During the caller's pause. May sleep.
 * Return: 0 or -EINTR, or -ENOSPC if a promotion failed. In that case all references are valid, but
 * every young space may hold both live objects and the originals of copied ones.
 */
int kjvm_copy_young(struct kjvm_collector *gc, bool shared, struct kjvm_ages *ages);

/* Starts as many helpers as a young collection is worth. Returns whether any are to take part. */
bool kjvm_start_young_helpers(struct kjvm_collector *gc);

#endif
