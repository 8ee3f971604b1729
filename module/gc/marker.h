/* SPDX-License-Identifier: GPL-2.0 */
/* The marking trace, which leaves all that it reaches black in the bitmap, and moves nothing. */
#ifndef KJVM_GC_MARKER_H
#define KJVM_GC_MARKER_H

#include "gc/collector.h"

/**
 * struct kjvm_marker - one thread's marking
 * @objects: a copy of the heap's
 * @grey: its work
 * @unloading: classes that can be unloaded are no roots, so objects keep them alive
 * @trace: for roots and references
 */
struct kjvm_marker {
	struct kjvm_objects objects;
	struct kjvm_grey_set *grey;
	bool unloading;
	struct kjvm_trace trace;
};

void kjvm_marker_init(struct kjvm_marker *marker, struct kjvm_collector *gc, bool unloading);

#endif
