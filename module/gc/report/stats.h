/* SPDX-License-Identifier: GPL-2.0 */
/* The heap's counters, which jstat reads. */
#ifndef KJVM_GC_REPORT_STATS_H
#define KJVM_GC_REPORT_STATS_H

#include "gc/heap/collector.h"

void kjvm_gc_stats_init(struct kjvm_collector *gc);
void kjvm_gc_stats_destroy(struct kjvm_collector *gc);

/* A collector calls this once, when it has laid the heap out. */
void kjvm_gc_publish_limits(struct kjvm_collector *gc, u32 young_min, u32 young_max, u32 old_min);

/* The rest is for a pause. Publishes the sizes, which only a pause changes. */
void kjvm_gc_publish_stats(struct kjvm_collector *gc);

/* Sets the cause when a collection begins, and KJVM_CAUSE_NONE when it ends. */
void kjvm_gc_set_cause(struct kjvm_collector *gc, enum kjvm_gc_cause cause);

/* Counts a collection that began at @start_ns. */
void kjvm_gc_count(struct kjvm_collector *gc, enum kjvm_stat count, enum kjvm_stat time,
		   u64 start_ns);

#endif
