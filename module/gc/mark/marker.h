/* SPDX-License-Identifier: GPL-2.0 */
/* The marking trace, which leaves all that it reaches black in the bitmap, and moves nothing. */
#ifndef KJVM_GC_MARK_MARKER_H
#define KJVM_GC_MARK_MARKER_H

#include "gc/heap/collector.h"
#include "gc/trace/trace.h"
#include "gc/workers/gang.h"

#define KJVM_MARK_LOOKAHEAD 8

/*
 * Confines a marking to the objects below @limits[offset >> @shift]. The others count as
 * alive, and are neither marked nor scanned. With no @limits it covers the whole heap.
 */
struct kjvm_mark_bounds {
	const u32 *limits;
	u32 shift;
};

/* Marking waits for the cache more than it computes, so an entry queues while its object loads. */
struct kjvm_mark_queue {
	struct kjvm_grey entries[KJVM_MARK_LOOKAHEAD];
	u32 head, tail;
};

/**
 * struct kjvm_marker - one worker's marking
 * @objects: a copy of the heap's
 * @grey: its work
 * @bounds: what it marks
 * @queue: what kjvm_mark_step() has taken from @grey, and not yet scanned
 * @shared: other workers mark too
 * @unloading: classes that can be unloaded are no roots, so objects keep them alive
 * @trace: for roots and references
 */
struct kjvm_marker {
	struct kjvm_objects objects;
	struct kjvm_grey_set *grey;
	struct kjvm_mark_bounds bounds;
	struct kjvm_mark_queue queue;
	bool shared, unloading;
	struct kjvm_trace trace;
};

/**
 * struct kjvm_marking - all workers' marking
 * @job: what each does
 * @roots: those that are left
 * @rescan: finds further roots, on each worker; may be NULL
 * @leader: the first drain of its trace marks all that the roots reach
 */
struct kjvm_marking {
	struct kjvm_job job;
	struct kjvm_root_claims roots;
	void (*rescan)(struct kjvm_marking *marking, struct kjvm_marker *marker);
	struct kjvm_marker leader;
};

void kjvm_marking_init(struct kjvm_marking *marking, struct kjvm_collector *gc, bool shared,
		       bool unloading);

/*
 * The first half of a full collection: marks the whole heap, processes references and, if
 * @unloading, takes the dead classes out of the roots. In a pause. Returns 0 or -EINTR.
 */
int kjvm_mark_heap(struct kjvm_collector *gc, bool shared, bool unloading);

/* The rest is for the marking of a concurrent cycle, which has bounds. None of it sleeps long. */

void kjvm_marker_init(struct kjvm_marker *marker, struct kjvm_collector *gc,
		      struct kjvm_grey_set *grey);

/* Scans a batch of the marker's own grey objects. Returns whether it has more. */
bool kjvm_mark_step(struct kjvm_marker *marker);

/*
 * Shades what the slots within @range of the object at @at refer to, whatever its own
 * colour. A reference that has not been discovered is strong here.
 */
void kjvm_mark_within(struct kjvm_marker *marker, u32 at, const struct kjvm_class *class,
		      struct kjvm_range range);

/* The same for all slots of a run of @objects. In a pause. Returns 0 or -EINTR. */
int kjvm_mark_from(struct kjvm_marker *marker, struct kjvm_range objects);

#endif
