/* SPDX-License-Identifier: GPL-2.0 */
/* The allocation buffers, one for each CPU, from which kjvm_heap_bump() takes objects. */
#ifndef KJVM_GC_BUFFERS_H
#define KJVM_GC_BUFFERS_H

#include <linux/percpu.h>
#include <linux/types.h>

struct kjvm_collector;

/**
 * struct kjvm_cpu_buffer - one CPU's buffer, and its use since the last collection
 * @word: its top and its end, or 0; room for a filler follows the end
 * @refills: buffers taken from Eden
 * @slow_allocations: objects that went around a buffer too full for them
 * @allocated: bytes in those buffers
 * @refill_waste: bytes of them that were plugged at a refill
 * @gc_waste: and at the collection
 * @total: bytes that this CPU has ever taken, around the buffers too; read at any time
 *
 * Only this_cpu operations touch it outside a pause.
 */
struct kjvm_cpu_buffer {
	u64 word;
	u64 refills, slow_allocations;
	u64 allocated, refill_waste, gc_waste;
	u64 total;
};

struct kjvm_buffers {
	struct kjvm_cpu_buffer __percpu *cpus;
	u32 size;	/* of a new buffer; 0 if there are to be none */
	u64 limit;	/* on @size, so that objects which belong elsewhere do not fit; 0 for none */
};

int kjvm_buffers_init(struct kjvm_collector *gc);
void kjvm_buffers_destroy(struct kjvm_collector *gc);

/*
 * Takes @size zeroed bytes from a new buffer. Returns 0 if Eden is too full or the
 * object should go around the buffer. Never a GC point; any context.
 */
u32 kjvm_buffers_refill(struct kjvm_collector *gc, u32 size);

/* Counts an object that went around the buffers. Any context. */
void kjvm_buffers_count(struct kjvm_collector *gc, u32 size);

/* The bytes that @cpu has ever taken from the heap. Any context. */
u64 kjvm_buffers_total(const struct kjvm_collector *gc, int cpu);

/* The rest is for a pause. Retiring plugs all buffers, so that Eden can be walked. */
void kjvm_buffers_retire(struct kjvm_collector *gc);

/* Sizes the next buffers from Eden. */
void kjvm_buffers_resize(struct kjvm_collector *gc);

/* That, and clears the counters. */
void kjvm_buffers_restart(struct kjvm_collector *gc);

#endif
