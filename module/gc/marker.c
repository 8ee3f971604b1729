// SPDX-License-Identifier: GPL-2.0
/*
 * Marking, depth first. It writes to no object but a discovered reference, so mark
 * words need no saving.
 */
#include "gc/marker.h"

#include "gc/compact.h"
#include "gc/objects.h"

#define LOOKAHEAD	8
/* An array is scanned this many elements at a time, so that it cannot flood the stack. */
#define ARRAY_SLICE	256

/* In the inner loop @shared is a constant, so a worker that is alone pays nothing for it. */
static __always_inline void shade(struct kjvm_grey_set *grey, jref ref, bool shared)
{
	if (ref)
		kjvm_shade(grey, kjvm_offset_of(ref), shared);
}

static __always_inline u32 scan_slice(struct kjvm_marker *marker, struct kjvm_grey entry,
				      u32 length, bool shared)
{
	const jref *elements = kjvm_slot_at(&marker->objects, kjvm_element_at(entry.at, 0));
	struct kjvm_grey_set *grey = marker->grey;
	u32 end = min(length, entry.index + ARRAY_SLICE);

	/* There is room: scan_all() has popped an entry since the last scan, or found none. */
	if (end < length)
		grey->stack[grey->depth++] = (struct kjvm_grey){ .at = entry.at, .index = end };
	for (u32 i = entry.index; i < end; i++)
		shade(grey, elements[i], shared);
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
			shade(marker->grey, *kjvm_slot_at(&marker->objects, slot), marker->shared);
	}
}

/* Returns the work that it was. */
static __always_inline u32 scan(struct kjvm_marker *marker, struct kjvm_grey entry, bool shared)
{
	const struct kjvm_object *object = kjvm_object_at(&marker->objects, entry.at);
	const struct kjvm_class *class = marker->objects.classes[object->class_id];
	struct kjvm_grey_set *grey = marker->grey;
	u32 work = 1;

	if (likely(!entry.index)) {
		u32 size = kjvm_object_size(class, object);

		kjvm_blacken(grey->marks, entry.at, size, shared);
		if (shared)
			kjvm_note_region_start(marker->trace.gc, entry.at, size);
	}

	if (likely(class->kind == KJVM_KIND_PLAIN)) {
		kjvm_for_each_field(slot, entry.at, class)
			shade(grey, *kjvm_slot_at(&marker->objects, slot), shared);
	} else if (class->kind == KJVM_KIND_REF_ARRAY) {
		work += scan_slice(marker, entry, object->length, shared);
	} else if (class->kind != KJVM_KIND_VALUE_ARRAY) {
		scan_special(marker, entry.at, class);
	}
	if (unlikely(class->flags & KJVM_CLASS_UNLOADABLE))
		shade(grey, class->mirror, shared);
	return work;
}

/* Marking waits for the cache more than it computes, so an entry queues while its object loads. */
static __always_inline void scan_all(struct kjvm_marker *marker, bool shared)
{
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
			u32 amount = scan(marker, waiting[tail++ % LOOKAHEAD], shared);

			if (kjvm_gc_work(marker->trace.gc, &work, amount))
				return;
			if (shared && tail % KJVM_SHELF_INTERVAL == 0)
				kjvm_offer_work(marker->worker, grey->depth / 2);
		} else if (!kjvm_find_work(marker->worker)) {
			return;
		}
	}
}

static void keep(struct kjvm_visitor *visitor, jref *slot)
{
	struct kjvm_marker *marker = container_of(visitor, struct kjvm_marker, trace.keep);

	shade(marker->grey, *slot, marker->shared);
}

static bool survives(struct kjvm_liveness *liveness, jref *slot)
{
	struct kjvm_marker *marker = container_of(liveness, struct kjvm_marker, trace.liveness);

	return !*slot || kjvm_is_marked(marker->grey->marks, kjvm_offset_of(*slot));
}

static void init_marker(struct kjvm_marker *marker, struct kjvm_worker *worker, bool shared,
			bool unloading)
{
	*marker = (struct kjvm_marker){
		.objects = worker->gc->heap->objects,
		.grey = worker->grey,
		.worker = worker,
		.shared = shared,
		.unloading = unloading,
		.trace.gc = worker->gc,
		.trace.keep.visit = keep,
		.trace.liveness.survives = survives,
	};
}

static void mark(struct kjvm_job *job, struct kjvm_worker *worker)
{
	struct kjvm_marking *marking = container_of(job, struct kjvm_marking, job);
	struct kjvm_marker marker;

	init_marker(&marker, worker, marking->leader.shared, marking->leader.unloading);
	if (kjvm_visit_unclaimed_roots(&marking->roots, &marker.trace.keep))
		return;
	if (marker.shared)
		scan_all(&marker, true);
	else
		scan_all(&marker, false);
}

static int drain(struct kjvm_trace *trace)
{
	struct kjvm_marking *marking = container_of(trace, struct kjvm_marking, leader.trace);

	return kjvm_trace_run(trace->gc, &marking->job, marking->leader.shared);
}

void kjvm_marking_init(struct kjvm_marking *marking, struct kjvm_collector *gc, bool shared,
		       bool unloading)
{
	marking->job.run = mark;
	kjvm_root_claims_init(&marking->roots, gc, !unloading);
	init_marker(&marking->leader, gc->gang.workers[0], shared, unloading);
	marking->leader.trace.drain = drain;
}
