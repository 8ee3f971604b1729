/* SPDX-License-Identifier: GPL-2.0 */
/* The marking trace, which leaves all that it reaches black in the bitmap, and moves nothing. */
#ifndef KJVM_GC_MARK_MARKER_H
#define KJVM_GC_MARK_MARKER_H

#include "gc/heap/collector.h"
#include "gc/trace/trace.h"
#include "gc/workers/gang.h"

#define KJVM_MARK_LOOKAHEAD 8

/*
 * Limits a marking to part of the heap: an object at @offset is marked only if it lies below
 * @limits[offset >> @shift]. The other objects count as alive, and are not scanned. If @limits is
 * NULL, the marking covers the whole heap.
 */
struct kjvm_mark_bounds {
	const u32 *limits;
	u32 shift;
};

/* Marking is limited by cache misses. So an entry waits here while its object is prefetched. */
struct kjvm_mark_queue {
	struct kjvm_grey entries[KJVM_MARK_LOOKAHEAD];
	u32 head, tail;
};

/**
 * struct kjvm_marker - one worker's marking
 * @objects: a copy of the heap's base and class table, which saves a load
 * @grey: the objects that it has yet to scan
 * @bounds: what it marks
 * @queue: what kjvm_mark_step() has taken from @grey, and not yet scanned
 * @shared: other workers mark too
 * @unloading: unloadable classes are not roots, so only a live object can keep one alive
 * @trace: the interface for scanning roots and processing references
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
 * @job: what each worker runs
 * @roots: the roots that no worker has taken yet
 * @rescan: finds further roots, on each worker; may be NULL
 * @leader: the leader's marker. The first call of its trace's drain marks all that the roots reach.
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

/* The rest is for the marking of a concurrent cycle, which always has bounds. */

void kjvm_marker_init(struct kjvm_marker *marker, struct kjvm_collector *gc,
		      struct kjvm_grey_set *grey);

/* Scans a batch of the marker's own grey objects. Returns whether it has more. */
bool kjvm_mark_step(struct kjvm_marker *marker);

/*
 * Shades the objects that the object at @at refers to, through those of its slots that lie within
 * @range. The object's own colour does not matter. The referent of a reference object is shaded
 * too, unless that object has already been discovered.
 */
void kjvm_mark_within(struct kjvm_marker *marker, u32 at, const struct kjvm_class *class,
		      struct kjvm_range range);

/* The same for all slots of a run of @objects. In a pause. Returns 0 or -EINTR. */
int kjvm_mark_from(struct kjvm_marker *marker, struct kjvm_range objects);

#endif
