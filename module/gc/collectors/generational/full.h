/* SPDX-License-Identifier: GPL-2.0 */
/* A mark-compact collection of the whole heap, by one worker or by several. */
#ifndef KJVM_GC_COLLECTORS_GENERATIONAL_FULL_H
#define KJVM_GC_COLLECTORS_GENERATIONAL_FULL_H

#include "gc/heap/collector.h"

/* During the caller's pause; @shared if the gang's helpers take part. Returns 0 or -EINTR. */
int kjvm_mark_compact(struct kjvm_collector *gc, bool shared);

/* Its first half: marks, sees to references and, if @unloading, takes out the dead classes. */
int kjvm_mark_heap(struct kjvm_collector *gc, bool shared, bool unloading);

#endif
