// SPDX-License-Identifier: GPL-2.0
/* The mark stack's memory, which is reserved with the heap, and recovery from its overflow. */
#include "gc/heap/grey.h"

#include "gc/heap/collector.h"
#include "gc/heap/fill.h"
#include "gc/objects.h"

#define HEAP_BYTES_PER_ENTRY	SZ_8K
#define MIN_ENTRIES		SZ_4K

int kjvm_grey_init(struct kjvm_collector *gc, struct kjvm_grey_set *set, u32 share)
{
	set->capacity = gc->options->mark_stack_size ?:
		max_t(u32, gc->options->max_heap_size / HEAP_BYTES_PER_ENTRY / share, MIN_ENTRIES);
	set->stack = kjvm_alloc_array(&gc->sandbox->account, KJVM_USE_GC, set->capacity,
				      sizeof(*set->stack));
	return set->stack ? 0 : -ENOMEM;
}

void kjvm_grey_destroy(struct kjvm_grey_set *set)
{
	kjvm_free(set->stack);
}

static void widen(struct kjvm_range *range, u32 start, u32 end)
{
	if (!range->end || start < range->start)
		range->start = start;
	range->end = max(range->end, end);
}

void kjvm_grey_overflow(struct kjvm_grey_set *set, u32 at)
{
	widen(&set->overflow, at, at + KJVM_MIN_OBJECT_SIZE);
	set->overflows++;
}

void kjvm_grey_adopt_overflow(struct kjvm_grey_set *set, struct kjvm_grey_set *other)
{
	if (!other->overflow.end)
		return;
	widen(&set->overflow, other->overflow.start, other->overflow.end);
	set->overflows += other->overflows;
	other->overflow.end = 0;
	other->overflows = 0;
}

/*
 * One pass over the overflow range is finished before the next begins, which keeps the number of
 * passes low. It fills only half of the stack, to leave room for the objects that these refer to.
 */
bool kjvm_grey_refill_step(struct kjvm_collector *gc, struct kjvm_grey_set *set)
{
	for (u32 work = 0; set->depth < set->capacity / 2; work++) {
		u32 at;

		if (work == KJVM_GC_BATCH)
			return true;
		at = kjvm_next_marked(set->marks, set->sweep.start, set->sweep.end);
		if (at < set->sweep.end) {
			if (!kjvm_is_marked(set->marks, at + KJVM_OBJECT_ALIGNMENT))
				set->stack[set->depth++] = (struct kjvm_grey){ .at = at };
			set->sweep.start = at + kjvm_size_at(&gc->heap->objects, at);
		} else if (!set->depth && set->overflow.end) {
			set->sweep = set->overflow;
			set->overflow.end = 0;
		} else {
			set->sweep = (struct kjvm_range){};
			break;
		}
	}
	return false;
}

int kjvm_grey_refill(struct kjvm_collector *gc)
{
	while (kjvm_grey_refill_step(gc, &gc->grey)) {
		if (kjvm_gc_resched(gc))
			return -EINTR;
	}
	return 0;
}

int kjvm_clear_marks(struct kjvm_collector *gc, u32 start, u32 end)
{
	u32 first = start >> KJVM_BLOCK_SHIFT;

	return kjvm_fill_words(gc, gc->grey.marks + first, 0,
			       (DIV_ROUND_UP(end, KJVM_BLOCK_SIZE) - first) * sizeof(u64));
}
