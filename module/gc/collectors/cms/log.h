/* SPDX-License-Identifier: GPL-2.0 */
/* The lines of a cycle in JDK 8's log. For the leader of the concurrent threads. */
#ifndef KJVM_GC_COLLECTORS_CMS_LOG_H
#define KJVM_GC_COLLECTORS_CMS_LOG_H

#include "gc/report/log.h"

/* The two lines of a concurrent phase. Young collections may be logged between them. */
void kjvm_cms_log_phase_begin(struct kjvm_collector *gc, const char *name,
			      struct kjvm_cpu_times *times);
void kjvm_cms_log_phase_end(struct kjvm_collector *gc, const char *name,
			    const struct kjvm_cpu_times *times);

/*
 * The parts of a pause's line, after kjvm_gc_log_cause(). kjvm_cms_log_part_begin() returns the
 * time, which is passed to kjvm_cms_log_part_end().
 */
void kjvm_cms_log_young_occupancy(struct kjvm_collector *gc);
u64 kjvm_cms_log_part_begin(struct kjvm_collector *gc, const char *name);
void kjvm_cms_log_part_end(struct kjvm_collector *gc, u64 start_ns);
void kjvm_cms_log_pause_end(struct kjvm_collector *gc, const char *name);

#endif
