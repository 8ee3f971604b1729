/* SPDX-License-Identifier: GPL-2.0 */
/* The marking trace, which leaves all that it reaches black in the bitmap, and moves nothing. */
#ifndef KJVM_GC_MARKER_H
#define KJVM_GC_MARKER_H

#include "gc/collector.h"

/**
 * struct kjvm_marker - one worker's marking
 * @objects: a copy of the heap's
 * @grey: its work
 * @worker: whose it is
 * @shared: other workers mark too
 * @unloading: classes that can be unloaded are no roots, so objects keep them alive
 * @trace: for roots and references
 */
struct kjvm_marker {
	struct kjvm_objects objects;
	struct kjvm_grey_set *grey;
	struct kjvm_worker *worker;
	bool shared, unloading;
	struct kjvm_trace trace;
};

/**
 * struct kjvm_marking - all workers' marking
 * @job: what each does
 * @roots: those that are left
 * @leader: the first drain of its trace marks all that the roots reach
 */
struct kjvm_marking {
	struct kjvm_job job;
	struct kjvm_root_claims roots;
	struct kjvm_marker leader;
};

void kjvm_marking_init(struct kjvm_marking *marking, struct kjvm_collector *gc, bool shared,
		       bool unloading);

#endif
