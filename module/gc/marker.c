// SPDX-License-Identifier: GPL-2.0
/*
 * Marking, depth first. It writes to no object but a discovered reference, so mark
 * words need no saving.
 */
#include "gc/marker.h"

#include "gc/objects.h"

#define LOOKAHEAD	8
/* An array is scanned this many elements at a time, so that it cannot flood the stack. */
#define ARRAY_SLICE	256

static __always_inline void shade(struct kjvm_grey_set *grey, jref ref)
{
	if (ref)
		kjvm_shade(grey, kjvm_offset_of(ref));
}

static u32 scan_slice(struct kjvm_marker *marker, struct kjvm_grey entry, u32 length)
{
	const jref *elements = kjvm_slot_at(&marker->objects, kjvm_element_at(entry.at, 0));
	struct kjvm_grey_set *grey = marker->grey;
	u32 end = min(length, entry.index + ARRAY_SLICE);

	/* There is room: drain() has popped an entry since the last scan, or found none. */
	if (end < length)
		grey->stack[grey->depth++] = (struct kjvm_grey){ .at = entry.at, .index = end };
	for (u32 i = entry.index; i < end; i++)
		shade(grey, elements[i]);
	return end - entry.index;
}

static noinline void scan_special(struct kjvm_marker *marker, u32 at,
				  const struct kjvm_class *class)
{
	struct kjvm_heap *heap = marker->trace.gc->heap;
	bool discovered = false;

	if (kjvm_is_reference(class))
		discovered = kjvm_discover_reference(&marker->trace, at, class);
	else if (marker->unloading)
		heap->client->visit_held(heap, kjvm_ref_at(at), &marker->trace.keep);
	kjvm_for_each_field(slot, at, class) {
		if (!discovered || !kjvm_is_weak_field(heap, slot - at))
			shade(marker->grey, *kjvm_slot_at(&marker->objects, slot));
	}
}

/* Returns the work that it was. */
static __always_inline u32 scan(struct kjvm_marker *marker, struct kjvm_grey entry)
{
	const struct kjvm_object *object = kjvm_object_at(&marker->objects, entry.at);
	const struct kjvm_class *class = marker->objects.classes[object->class_id];
	struct kjvm_grey_set *grey = marker->grey;
	u32 work = 1;

	if (likely(!entry.index))
		kjvm_blacken(grey->marks, entry.at, kjvm_object_size(class, object));

	if (likely(class->kind == KJVM_KIND_PLAIN)) {
		kjvm_for_each_field(slot, entry.at, class)
			shade(grey, *kjvm_slot_at(&marker->objects, slot));
	} else if (class->kind == KJVM_KIND_REF_ARRAY) {
		work += scan_slice(marker, entry, object->length);
	} else if (class->kind != KJVM_KIND_VALUE_ARRAY) {
		scan_special(marker, entry.at, class);
	}
	if (unlikely(class->flags & KJVM_CLASS_UNLOADABLE))
		shade(grey, class->mirror);
	return work;
}

/* Marking waits for the cache more than it computes, so each entry queues while its object loads. */
static int drain(struct kjvm_trace *trace)
{
	struct kjvm_marker *marker = container_of(trace, struct kjvm_marker, trace);
	struct kjvm_grey_set *grey = marker->grey;
	struct kjvm_grey waiting[LOOKAHEAD];
	u32 head = 0, tail = 0, work = 0;

	for (;;) {
		while (grey->depth && head - tail < LOOKAHEAD) {
			struct kjvm_grey entry = grey->stack[--grey->depth];

			__builtin_prefetch(marker->objects.base + entry.at);
			waiting[head++ % LOOKAHEAD] = entry;
		}
		if (likely(head != tail)) {
			if (kjvm_gc_work(trace->gc, &work, scan(marker, waiting[tail++ % LOOKAHEAD])))
				return -EINTR;
		} else if (kjvm_grey_refill(trace->gc)) {
			return -EINTR;
		} else if (!grey->depth) {
			return 0;
		}
	}
}

static void keep(struct kjvm_visitor *visitor, jref *slot)
{
	shade(container_of(visitor, struct kjvm_marker, trace.keep)->grey, *slot);
}

static bool survives(struct kjvm_liveness *liveness, jref *slot)
{
	struct kjvm_marker *marker = container_of(liveness, struct kjvm_marker, trace.liveness);

	return !*slot || kjvm_is_marked(marker->grey->marks, kjvm_offset_of(*slot));
}

void kjvm_marker_init(struct kjvm_marker *marker, struct kjvm_collector *gc, bool unloading)
{
	*marker = (struct kjvm_marker){
		.objects = gc->heap->objects,
		.grey = &gc->grey,
		.unloading = unloading,
		.trace.gc = gc,
		.trace.keep.visit = keep,
		.trace.liveness.survives = survives,
		.trace.drain = drain,
	};
}
