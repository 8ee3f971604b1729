/* SPDX-License-Identifier: GPL-2.0 */
/* What a heap remembers of its pauses, for the tools and the tracepoints. */
#ifndef KJVM_GC_REPORT_HISTORY_H
#define KJVM_GC_REPORT_HISTORY_H

#include "gc/heap.h"
#include "gc/report/pools.h"
#include "uapi/kjvm_monitor.h"

#define KJVM_HISTORY_LENGTH 64

/**
 * struct kjvm_history - the latest collections
 * @used: bytes of the heap in use when the running one began; for the pause's owner
 * @old_used: those of them in the old generation
 * @lock: guards @nr_pauses and @pauses. No other lock is taken under it.
 * @nr_pauses: how many there have ever been
 * @pauses: the latest of them, in a ring
 * @pools: see gc/report/pools.h
 */
struct kjvm_history {
	u64 used, old_used;
	spinlock_t lock;
	u64 nr_pauses;
	struct kjvm_gc_pause pauses[KJVM_HISTORY_LENGTH];
	struct kjvm_pools pools;
};

int kjvm_history_init(struct kjvm_collector *gc);
void kjvm_history_destroy(struct kjvm_collector *gc);

/*
 * The owner of a pause calls the first when the other threads have stopped, and the second just
 * before they resume.
 */
void kjvm_history_stopped(const struct kjvm_safepoint *safepoint);
void kjvm_history_resumed(const struct kjvm_safepoint *safepoint);

/*
 * A collection begins and ends, in a pause. If a young collection falls back to a full one, there
 * is one call of the first function and two of the second.
 */
void kjvm_history_begin(struct kjvm_collector *gc, enum kjvm_gc_cause cause);
void kjvm_history_end(struct kjvm_collector *gc, enum kjvm_stat count, u64 start_ns);

/* A concurrent sweep has ended. Any task of the VM. */
void kjvm_history_swept(struct kjvm_collector *gc);

/* Copies up to KJVM_HISTORY_LENGTH pauses, oldest first, and returns their number. Any task. */
u32 kjvm_heap_pauses(const struct kjvm_heap *heap, struct kjvm_gc_pause *pauses);

/* The bytes that a possible CPU has ever taken from the heap. Any context. */
u64 kjvm_heap_allocated(const struct kjvm_heap *heap, int cpu);

#endif
