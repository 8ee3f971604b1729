/* SPDX-License-Identifier: GPL-2.0 */
/* Running one collection. */
#ifndef KJVM_GC_DRIVER_COLLECT_H
#define KJVM_GC_DRIVER_COLLECT_H

#include "gc/heap/collector.h"

/**
 * kjvm_collect() - collect garbage
 * @gc: the collector
 * @cause: the cause, for the log and the counters
 * @scope: how thorough it must be at least; the collector may do more
 *
 * Context: During the caller's pause. May sleep.
 * Return: The scope of what was done, or -EINTR.
 */
int kjvm_collect(struct kjvm_collector *gc, enum kjvm_gc_cause cause, enum kjvm_gc_scope scope);

/* What -XX:GCALotInterval does, in the same context: young and full collections in a mix. */
int kjvm_collect_for_stress(struct kjvm_collector *gc);

#endif
