/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The collector's log, in JDK 8's format. All of it is for the owner of a pause, and
 * each kjvm_gc_log_*() prints only what the options ask for.
 */
#ifndef KJVM_GC_LOG_H
#define KJVM_GC_LOG_H

#include "sandbox/io/streams.h"

struct kjvm_collector;

/**
 * struct kjvm_gc_log - the line being written, and how the running collection began
 * @start_ns: when it began
 * @user_ns: the user time of the collecting thread and its helpers
 * @system_ns: their system time
 * @heap_used: the bytes of heap in use then
 * @metaspace_used: the bytes of Metaspace in use then
 * @helper_user_ns: the user time of the gang's helpers in all jobs; added to under its lock
 * @helper_system_ns: their system time
 * @divert: takes the lines in place of the log, unless it is NULL
 * @divert_data: for @divert
 * @length: of @line
 * @line: the text so far. It is written out only when the line is complete, so that other output
 *	cannot land in the middle of it.
 */
struct kjvm_gc_log {
	u64 start_ns, user_ns, system_ns;
	u64 heap_used, metaspace_used;
	u64 helper_user_ns, helper_system_ns;
	void (*divert)(void *data, const char *text);
	void *divert_data;
	u32 length;
	char line[KJVM_LOG_LINE_MAX];
};

__printf(2, 3) void kjvm_gc_print(struct kjvm_collector *gc, const char *format, ...);

bool kjvm_gc_is_logging(const struct kjvm_collector *gc);
const char *kjvm_gc_cause_name(const struct kjvm_collector *gc);

/*
 * These two print what has changed since kjvm_gc_log_begin(), without looking at the options. The
 * first also ends the line.
 */
void kjvm_gc_log_cpu_times(struct kjvm_collector *gc);
void kjvm_gc_log_metaspace(struct kjvm_collector *gc);

/* The parts of a collection's line, in their order. */
void kjvm_gc_log_begin(struct kjvm_collector *gc);
void kjvm_gc_log_cause(struct kjvm_collector *gc, bool full);
void kjvm_gc_log_buffers(struct kjvm_collector *gc);	/* for -XX:+PrintTLAB */
void kjvm_gc_log_references(struct kjvm_collector *gc, const char *kind, long count, u64 start_ns);
void kjvm_gc_log_weak_roots(struct kjvm_collector *gc, u64 start_ns);
void kjvm_gc_log_end(struct kjvm_collector *gc, bool full);

struct kjvm_cpu_times {
	u64 user_ns, system_ns, real_ns;
};

/*
 * Pieces for a collector's own lines. The time stamp is printed only if the options ask for it. The
 * caller checks the options for the others.
 */
void kjvm_gc_log_time_stamp(struct kjvm_collector *gc, u64 at_ns);
void kjvm_gc_log_duration(struct kjvm_collector *gc, u64 start_ns);	/* closes a bracket */
void kjvm_gc_log_change(struct kjvm_collector *gc, u64 before, u64 after, u64 capacity);
void kjvm_gc_log_part(struct kjvm_collector *gc, const char *name, u64 before, u64 after,
		      u64 capacity);
void kjvm_gc_log_times(struct kjvm_collector *gc, const struct kjvm_cpu_times *times);
void kjvm_gc_log_close(struct kjvm_collector *gc);	/* what kjvm_gc_log_begin() began */

/*
 * Logs the end of a pause that was requested at @begin_ns, and in which all threads had stopped by
 * @stopped_ns.
 */
void kjvm_gc_log_pause(struct kjvm_collector *gc, u64 begin_ns, u64 stopped_ns);

/* The summary of all spaces. */
void kjvm_gc_log_heap(struct kjvm_collector *gc);

#endif
