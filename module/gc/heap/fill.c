// SPDX-License-Identifier: GPL-2.0
/* Large ranges are done in chunks, so that the CPU can be given up in between. */
#include "gc/heap/fill.h"

#include <linux/string.h>

#include "gc/heap/collector.h"
#include "object/mark.h"

/*
 * Read as a mark word, this looks forwarded. Read as a class id or a reference, it is out of range.
 */
#define POISON 0xfdfdfdfffdfdfdffULL

int kjvm_move_bytes(struct kjvm_collector *gc, u32 to, u32 from, u32 size)
{
	u8 *base = gc->heap->objects.base;

	while (size > KJVM_GC_CHUNK) {
		memmove(base + to, base + from, KJVM_GC_CHUNK);
		to += KJVM_GC_CHUNK;
		from += KJVM_GC_CHUNK;
		size -= KJVM_GC_CHUNK;
		if (kjvm_gc_resched(gc))
			return -EINTR;
	}
	memmove(base + to, base + from, size);
	return 0;
}

int kjvm_fill_words(struct kjvm_collector *gc, void *words, u64 pattern, u32 size)
{
	while (size > KJVM_GC_CHUNK) {
		memset64(words, pattern, KJVM_GC_CHUNK / sizeof(u64));
		words += KJVM_GC_CHUNK;
		size -= KJVM_GC_CHUNK;
		if (kjvm_gc_resched(gc))
			return -EINTR;
	}
	memset64(words, pattern, size / sizeof(u64));
	return 0;
}

int kjvm_poison(struct kjvm_collector *gc, u32 start, u32 end)
{
	if (!gc->options->gc_alot_interval || start >= end)
		return 0;
	return kjvm_fill_words(gc, gc->heap->objects.base + start, POISON, end - start);
}

void kjvm_make_filler(struct kjvm_collector *gc, u32 start, u32 end)
{
	struct kjvm_object *object = kjvm_object_at(&gc->heap->objects, start);

	object->mark = KJVM_MARK_UNLOCKED;
	object->class_id = gc->heap->filler->id;
	object->length = (end - start - KJVM_ELEMENTS_OFFSET) / sizeof(s32);
}
