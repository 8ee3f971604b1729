/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The collector's log, in JDK 8's format. All of it is for the owner of a pause, and
 * each kjvm_gc_log_*() prints only what the options ask for.
 */
#ifndef KJVM_GC_LOG_H
#define KJVM_GC_LOG_H

#include "base/streams.h"

struct kjvm_collector;
struct kjvm_plan;

/**
 * struct kjvm_gc_log - the line being written, and how the running collection began
 * @start_ns: the time
 * @user_ns: the user time of the collecting thread and its helpers
 * @system_ns: their system time
 * @heap_used: bytes
 * @young_used: bytes
 * @metaspace_used: bytes
 * @divert: takes the lines in place of the log, unless it is NULL
 * @divert_data: for @divert
 * @length: of @line
 * @line: held back until it is whole, so that no other output lands inside it
 */
struct kjvm_gc_log {
	u64 start_ns, user_ns, system_ns;
	u64 heap_used, young_used, metaspace_used;
	void (*divert)(void *data, const char *text);
	void *divert_data;
	u32 length;
	char line[KJVM_LOG_LINE_MAX];
};

__printf(2, 3) void kjvm_gc_print(struct kjvm_collector *gc, const char *format, ...);

bool kjvm_gc_is_logging(const struct kjvm_collector *gc);
const char *kjvm_gc_cause_name(const struct kjvm_collector *gc);

/* Since kjvm_gc_log_begin(), whatever the options say. The first ends a line. */
void kjvm_gc_log_cpu_times(struct kjvm_collector *gc);
void kjvm_gc_log_metaspace(struct kjvm_collector *gc);

/* The parts of a collection's line, in their order. */
void kjvm_gc_log_begin(struct kjvm_collector *gc);
void kjvm_gc_log_cause(struct kjvm_collector *gc, bool full);
void kjvm_gc_log_plan_begin(struct kjvm_collector *gc, const struct kjvm_plan *plan);
void kjvm_gc_log_references(struct kjvm_collector *gc, const char *kind, long count, u64 start_ns);
void kjvm_gc_log_weak_roots(struct kjvm_collector *gc, u64 start_ns);
void kjvm_gc_log_promotion_failure(struct kjvm_collector *gc);
void kjvm_gc_log_plan_end(struct kjvm_collector *gc, const struct kjvm_plan *plan, u32 before,
			  u32 after, u32 capacity, u64 start_ns);
void kjvm_gc_log_fallback(struct kjvm_collector *gc);	/* from a failed young plan to the old */
void kjvm_gc_log_end(struct kjvm_collector *gc, bool full);

struct kjvm_cpu_times {
	u64 user_ns, system_ns, real_ns;
};

/* Pieces for a plan's own lines. Only the first asks the options whether to print. */
void kjvm_gc_log_time_stamp(struct kjvm_collector *gc, u64 at_ns);
void kjvm_gc_log_duration(struct kjvm_collector *gc, u64 start_ns);	/* closes a bracket */
void kjvm_gc_log_times(struct kjvm_collector *gc, const struct kjvm_cpu_times *times);
void kjvm_gc_log_close(struct kjvm_collector *gc);	/* what kjvm_gc_log_begin() began */

/* A pause ends that was asked for at @begin_ns, and had all threads stopped at @stopped_ns. */
void kjvm_gc_log_pause(struct kjvm_collector *gc, u64 begin_ns, u64 stopped_ns);

/* The summary of all spaces. */
void kjvm_gc_log_heap(struct kjvm_collector *gc);

#endif
