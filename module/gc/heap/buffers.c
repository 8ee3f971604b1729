// SPDX-License-Identifier: GPL-2.0
/*
 * Refilling and retiring the CPUs' buffers. No lock is taken, and a thread may be preempted or
 * moved to another CPU at any step. So a buffer's top and end share one word, which is changed only
 * by compare-and-exchange. The thread that replaces the word owns what was left of the old buffer.
 */
#include "gc/heap/buffers.h"

#include <linux/cpumask.h>
#include <linux/gfp.h>
#include <linux/string.h>

#include "gc/heap/collector.h"
#include "gc/heap/fill.h"
#include "gc/objects.h"

/* Kept back at the end of each buffer, so that any leftover can hold a filler. */
#define RESERVE		KJVM_MIN_OBJECT_SIZE

/* On average half of each buffer is unused at a collection, so this many waste 1% of Eden. */
#define REFILLS_PER_CPU	50
#define MIN_BUFFER_SIZE	SZ_2K
/* A buffer is zeroed at its refill, and should still be in the cache when it is used. */
#define MAX_BUFFER_SIZE	SZ_32K
/* A buffer is given up only when less than this share of it is left. */
#define WASTE_FRACTION	64

static size_t buffers_memory(void)
{
	return num_possible_cpus() * sizeof(struct kjvm_cpu_buffer);
}

int kjvm_buffers_init(struct kjvm_collector *gc)
{
	struct kjvm_account *account = &gc->sandbox->account;

	if (kjvm_charge(account, KJVM_USE_GC, buffers_memory()))
		return -ENOMEM;
	gc->buffers.cpus = alloc_percpu_gfp(struct kjvm_cpu_buffer,
					    GFP_KERNEL_ACCOUNT | __GFP_NORETRY | __GFP_NOWARN);
	if (!gc->buffers.cpus) {
		kjvm_uncharge(account, KJVM_USE_GC, buffers_memory());
		return -ENOMEM;
	}
	gc->heap->buffer = &gc->buffers.cpus->word;
	kjvm_buffers_restart(gc);
	return 0;
}

void kjvm_buffers_destroy(struct kjvm_collector *gc)
{
	if (!gc->buffers.cpus)
		return;
	free_percpu(gc->buffers.cpus);
	kjvm_uncharge(&gc->sandbox->account, KJVM_USE_GC, buffers_memory());
}

static u32 room_in(u64 word)
{
	return upper_32_bits(word) - lower_32_bits(word);
}

/* Returns the bytes that are lost. */
static u32 fill_leftover(struct kjvm_collector *gc, u64 word)
{
	if (!word)
		return 0;
	kjvm_make_filler(gc, lower_32_bits(word), upper_32_bits(word) + RESERVE);
	return room_in(word) + RESERVE;
}

u32 kjvm_buffers_refill(struct kjvm_collector *gc, u32 size)
{
	struct kjvm_cpu_buffer __percpu *buffer = gc->buffers.cpus;
	u32 at, waste, taken = size + gc->buffers.size;
	u64 old, new;

	if (!gc->buffers.size)
		return 0;
	old = this_cpu_read(buffer->word);
	if (size > gc->buffers.size || room_in(old) > gc->buffers.size / WASTE_FRACTION) {
		this_cpu_inc(buffer->slow_allocations);
		return 0;
	}
	at = gc->ops->claim_buffer(gc, size + RESERVE, &taken);
	if (!at)
		return 0;
	memset64((u64 *)(gc->heap->objects.base + at), 0, taken / sizeof(u64));

	new = (u64)(at + taken - RESERVE) << 32 | (at + size);
	/*
	 * Another thread on this CPU may have changed the buffer since it was read. In that case
	 * its buffer stays, and this thread uses the new one only for its own object and fills the
	 * remainder.
	 */
	if (this_cpu_cmpxchg(buffer->word, old, new) != old)
		old = new;
	waste = fill_leftover(gc, old);
	this_cpu_add(buffer->refill_waste, waste);
	this_cpu_add(buffer->allocated, taken);
	this_cpu_inc(buffer->refills);
	kjvm_buffers_count(gc, taken);
	return at;
}

void kjvm_buffers_count(struct kjvm_collector *gc, u32 size)
{
	this_cpu_add(gc->buffers.cpus->total, size);
}

u64 kjvm_buffers_total(const struct kjvm_collector *gc, int cpu)
{
	return READ_ONCE(per_cpu_ptr(gc->buffers.cpus, cpu)->total);
}

void kjvm_buffers_retire(struct kjvm_collector *gc)
{
	struct kjvm_mutator *mutator;
	int cpu;

	list_for_each_entry(mutator, &gc->heap->safepoint.mutators, node)
		if (mutator->kept_chunk)
			kjvm_chunk_return(gc->heap, mutator->kept_chunk);
	for_each_possible_cpu(cpu) {
		struct kjvm_cpu_buffer *buffer = per_cpu_ptr(gc->buffers.cpus, cpu);

		buffer->gc_waste += fill_leftover(gc, buffer->word);
		buffer->word = 0;
	}
}

static u32 buffer_size(const struct kjvm_collector *gc)
{
	const struct kjvm_options *options = gc->options;
	u32 size = kjvm_measure(gc).pools[KJVM_EDEN].capacity / REFILLS_PER_CPU /
		   gc->sandbox->placement.nr_cpus;

	/* With no buffers, every allocation takes the slow path, where GCALotInterval counts it. */
	if (!options->use_tlab || options->gc_alot_interval)
		return 0;
	size = clamp_t(u32, size, MIN_BUFFER_SIZE, MAX_BUFFER_SIZE);
	size = min_t(u64, size, gc->buffers.limit ?: size);
	return size < RESERVE ? 0 : round_down(size, KJVM_OBJECT_ALIGNMENT);
}

void kjvm_buffers_resize(struct kjvm_collector *gc)
{
	gc->buffers.size = buffer_size(gc);
}

void kjvm_buffers_restart(struct kjvm_collector *gc)
{
	int cpu;

	for_each_possible_cpu(cpu)
		memset(per_cpu_ptr(gc->buffers.cpus, cpu), 0,
		       offsetof(struct kjvm_cpu_buffer, total));
	kjvm_buffers_resize(gc);
}
