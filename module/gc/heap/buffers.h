/* SPDX-License-Identifier: GPL-2.0 */
/* The allocation buffers, one for each CPU, from which kjvm_heap_bump() takes objects. */
#ifndef KJVM_GC_BUFFERS_H
#define KJVM_GC_BUFFERS_H

#include <linux/percpu.h>
#include <linux/types.h>

struct kjvm_collector;

/**
 * struct kjvm_cpu_buffer - one CPU's buffer, and its use since the last collection
 * @word: the buffer's top in the low half and its end in the high half, or 0 if there is no buffer.
 *	Room for a filler is kept after the end.
 * @refills: buffers taken from Eden
 * @slow_allocations: objects that did not fit the buffer, and were allocated directly in a space
 * @allocated: bytes in those buffers
 * @refill_waste: bytes of those buffers that were left unused at a refill
 * @gc_waste: bytes that were left unused when the collection began
 * @total: bytes that this CPU has ever taken, with or without a buffer; read at any time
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
	u64 limit;	/* on @size, so that no object fits that belongs elsewhere; or 0 */
};

int kjvm_buffers_init(struct kjvm_collector *gc);
void kjvm_buffers_destroy(struct kjvm_collector *gc);

/*
 * Takes a new buffer and returns the offset of @size zeroed bytes in it. Returns 0 if Eden is too
 * full, or if the object should be allocated without a buffer. Any context; not a GC point.
 */
u32 kjvm_buffers_refill(struct kjvm_collector *gc, u32 size);

/* Counts an object that was allocated without a buffer. Any context. */
void kjvm_buffers_count(struct kjvm_collector *gc, u32 size);

/* The bytes that @cpu has ever taken from the heap. Any context. */
u64 kjvm_buffers_total(const struct kjvm_collector *gc, int cpu);

/* The rest is for a pause. This one ends all buffers with a filler, so that Eden can be walked. */
void kjvm_buffers_retire(struct kjvm_collector *gc);

/* Sizes the next buffers from Eden. */
void kjvm_buffers_resize(struct kjvm_collector *gc);

/* Sizes the next buffers, and clears the counters of the last ones. */
void kjvm_buffers_restart(struct kjvm_collector *gc);

#endif
