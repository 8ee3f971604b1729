// SPDX-License-Identifier: GPL-2.0
/*
 * The slow path of allocation, for when the CPU's buffer has no room. It tries a new buffer, then
 * the spaces themselves, and then ever more thorough collections.
 */
#include <linux/string.h>

#include "gc/driver/collect.h"
#include "gc/heap/fill.h"
#include "gc/objects.h"

/*
 * A thread that needs room first waits for any pause that is already running, which may make
 * enough. If other threads use up the room this many times, it queues for a pause of its own.
 */
#define MAX_PAUSES_LOST 2

/* The largest object that is zeroed in a context that cannot reschedule. */
#define MAX_ATOMIC_SIZE SZ_64K

#define CHUNK_SIZE SZ_8K

static u32 claim_or_collect(struct kjvm_mutator *self, u32 size)
{
	struct kjvm_collector *gc = self->heap->collector;
	u32 at;

	for (int lost = 0; !(at = gc->ops->claim(gc, size)); lost++) {
		int err = !lost && gc->ops->stall ? gc->ops->stall(self) : 0;

		if (!err)
			err = lost < MAX_PAUSES_LOST ? kjvm_pause_try_begin(self) :
						       kjvm_pause_begin(self);
		if (err == -EAGAIN)
			continue;
		if (!err) {
			at = gc->ops->claim_in_pause(gc, size);
			kjvm_pause_end(self);
		}
		break;
	}
	return at;
}

static int stress(struct kjvm_mutator *self)
{
	struct kjvm_collector *gc = self->heap->collector;
	int err;

	if (atomic64_inc_return(&gc->stress.allocations) % gc->options->gc_alot_interval)
		return 0;
	err = kjvm_pause_begin(self);
	if (err)
		return err;
	err = kjvm_collect_for_stress(gc);
	kjvm_pause_end(self);
	return min(err, 0);
}

/* Returns zeroed room, or 0. The caller writes the header before any pause can see the room. */
static noinline u32 allocate_slowly(struct kjvm_mutator *self, u32 size)
{
	struct kjvm_collector *gc = self->heap->collector;
	u32 at;

	if (kjvm_killed(gc->sandbox) || (gc->options->gc_alot_interval && stress(self)))
		return 0;
	at = kjvm_buffers_refill(gc, size);
	if (at)
		return at;
	at = claim_or_collect(self, size);
	if (!at || kjvm_killed(gc->sandbox))
		return 0;
	kjvm_buffers_count(gc, size);
	return kjvm_fill_words(gc, self->heap->objects.base + at, 0, size) ? 0 : at;
}

/*
 * An array too large for any heap gets the size U32_MAX. It then fails in the usual way, after soft
 * references have been cleared, as Java requires.
 */
static u32 size_of(const struct kjvm_class *class, u32 length)
{
	return kjvm_is_array(class) ? min_t(u64, kjvm_array_size(class, length), U32_MAX) :
				      class->instance_size;
}

static jref give_header(struct kjvm_heap *heap, jref ref, const struct kjvm_class *class,
			u32 length)
{
	struct kjvm_object *object = kjvm_object(&heap->objects, ref);

	if (!ref)
		return KJVM_NULL;
	if (kjvm_is_array(class))
		object->length = length;
	kjvm_set_header(object, class);
	return ref;
}

jref kjvm_heap_allocate(struct kjvm_mutator *self, const struct kjvm_class *class, u32 length)
{
	struct kjvm_heap *heap = self->heap;
	u32 size = size_of(class, length);
	jref ref = kjvm_heap_bump(heap->buffer, size) ?: kjvm_ref_at(allocate_slowly(self, size));

	return give_header(heap, ref, class, length);
}

static u32 allocate_atomically(struct kjvm_collector *gc, u32 size)
{
	u32 at = kjvm_buffers_refill(gc, size), taken = size;

	if (at || size > MAX_ATOMIC_SIZE)
		return at;
	at = gc->ops->claim_buffer(gc, size, &taken);
	if (!at)
		return 0;
	kjvm_buffers_count(gc, size);
	memset(gc->heap->objects.base + at, 0, size);
	return at;
}

/* If the buffer has not been used since, the rest is simply put back in front of it. */
void kjvm_chunk_return(struct kjvm_heap *heap, struct kjvm_chunk *chunk)
{
	u64 word = this_cpu_read(*heap->buffer);
	u32 rest = chunk->limit - chunk->top;

	if (rest && (lower_32_bits(word) != chunk->limit ||
		     this_cpu_cmpxchg(*heap->buffer, word, word - rest) != word))
		kjvm_make_filler(heap->collector, chunk->top, chunk->limit);
	*chunk = (struct kjvm_chunk){};
}

bool kjvm_chunk_refill(struct kjvm_heap *heap, struct kjvm_chunk *chunk, u32 size)
{
	u32 at = 0, taken;
	u64 word;

	kjvm_chunk_return(heap, chunk);
	word = this_cpu_read(*heap->buffer);
	taken = min_t(u32, upper_32_bits(word) - lower_32_bits(word), CHUNK_SIZE);
	if (size < taken && taken - size >= KJVM_MIN_OBJECT_SIZE)
		at = kjvm_offset_of(kjvm_heap_bump(heap->buffer, taken));
	if (at) {
		*chunk = (struct kjvm_chunk){ at, at + taken - KJVM_MIN_OBJECT_SIZE, at + taken };
		return true;
	}
	at = kjvm_offset_of(kjvm_heap_bump(heap->buffer, size)) ?:
	     allocate_atomically(heap->collector, size);
	if (at)
		*chunk = (struct kjvm_chunk){ at, at + size, at + size };
	return at;
}

jref kjvm_heap_try_allocate(struct kjvm_heap *heap, const struct kjvm_class *class, u32 length)
{
	u32 size = size_of(class, length);
	jref ref = kjvm_heap_bump(heap->buffer, size) ?:
		   kjvm_ref_at(allocate_atomically(heap->collector, size));

	return give_header(heap, ref, class, length);
}
