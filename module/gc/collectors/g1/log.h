/* SPDX-License-Identifier: GPL-2.0 */
/* G1's log, in JDK 8's format. Each function prints only what the options ask for. */
#ifndef KJVM_GC_G1_LOG_H
#define KJVM_GC_G1_LOG_H

#include <linux/types.h>

struct kjvm_collector;

/* These follow kjvm_gc_log_begin(), and read the record of the pause. */
void kjvm_g1_log_evacuation(struct kjvm_collector *gc);
void kjvm_g1_log_evacuation_end(struct kjvm_collector *gc);
void kjvm_g1_log_full_end(struct kjvm_collector *gc);

/*
 * The lines of the remark and the cleanup. @sizes adds the heap's sizes. kjvm_g1_log_step() returns
 * the time, which is passed to kjvm_g1_log_step_end().
 */
void kjvm_g1_log_cycle_pause(struct kjvm_collector *gc, const char *name);
void kjvm_g1_log_cycle_pause_end(struct kjvm_collector *gc, bool sizes);
u64 kjvm_g1_log_step(struct kjvm_collector *gc, const char *name);
void kjvm_g1_log_step_end(struct kjvm_collector *gc, u64 start_ns);

/* A concurrent phase, on the cycle's leader. The first returns the time. */
u64 kjvm_g1_log_phase(struct kjvm_collector *gc, const char *name, const char *event);
void kjvm_g1_log_phase_end(struct kjvm_collector *gc, const char *name, u64 start_ns);

void kjvm_g1_log_heap(struct kjvm_collector *gc);

#endif
