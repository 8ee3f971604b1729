// SPDX-License-Identifier: GPL-2.0
/*
 * Marking, depth first. The marks are in a bitmap, so no mark word has to be saved and restored.
 * The only objects that are written to are the reference objects that are discovered.
 */
#include "gc/mark/marker.h"

#include "gc/mark/compact.h"
#include "gc/objects.h"
#include "gc/trace/references.h"

/* An array is scanned this many elements at a time, so that it cannot flood the stack. */
#define ARRAY_SLICE	256
/* A pause has to wait until a concurrent step has ended, so a step is kept short. */
#define STEP_WORK	1024

/* The inner loops are compiled once for each mode, so that they do not test these at run time. */
#define SHARED		BIT(0)
#define BOUNDED		BIT(1)

static unsigned int mode_of(const struct kjvm_marker *marker)
{
	return (marker->shared ? SHARED : 0) | (marker->bounds.limits ? BOUNDED : 0);
}

static __always_inline bool is_in_bounds(const struct kjvm_marker *marker, u32 at,
					 unsigned int mode)
{
	const struct kjvm_mark_bounds *bounds = &marker->bounds;

	return at && (!(mode & BOUNDED) || at < bounds->limits[(u64)at >> bounds->shift]);
}

/* The program may write to @slot during a concurrent marking, so it is read only once. */
static __always_inline void shade(struct kjvm_marker *marker, const jref *slot, unsigned int mode)
{
	u32 at = kjvm_offset_of(READ_ONCE(*slot));

	if (is_in_bounds(marker, at, mode))
		kjvm_shade(marker->grey, at, mode & SHARED);
}

static __always_inline u32 scan_slice(struct kjvm_marker *marker, struct kjvm_grey entry,
				      u32 length, unsigned int mode)
{
	const jref *elements = kjvm_slot_at(&marker->objects, kjvm_element_at(entry.at, 0));
	struct kjvm_grey_set *grey = marker->grey;
	u32 end = min(length, entry.index + ARRAY_SLICE);

	/*
	 * This push cannot overflow: since the last scan, fill_queue() has popped an entry or found
	 * the stack empty.
	 */
	if (end < length)
		grey->stack[grey->depth++] = (struct kjvm_grey){ .at = entry.at, .index = end };
	for (u32 i = entry.index; i < end; i++)
		shade(marker, &elements[i], mode);
	return end - entry.index;
}

static void visit_holder(struct kjvm_marker *marker, u32 holder)
{
	struct kjvm_heap *heap = marker->trace.gc->heap;

	if (marker->unloading)
		heap->client->visit_holder(heap, kjvm_ref_at(holder), &marker->trace.keep);
}

static noinline void scan_special(struct kjvm_marker *marker, u32 at,
				  const struct kjvm_class *class)
{
	bool discovered = false;

	if (kjvm_is_reference(class))
		discovered = kjvm_discover_reference(&marker->trace, at, class);
	else
		visit_holder(marker, at);
	kjvm_for_each_field(slot, at, class) {
		if (!discovered || !kjvm_is_weak_field(marker->trace.gc->heap, slot - at))
			shade(marker, kjvm_slot_at(&marker->objects, slot), mode_of(marker));
	}
}

/* Returns how much work it has done. */
static __always_inline u32 scan(struct kjvm_marker *marker, struct kjvm_grey entry,
				unsigned int mode)
{
	const struct kjvm_object *object = kjvm_object_at(&marker->objects, entry.at);
	const struct kjvm_class *class = marker->objects.classes[object->class_id];
	u32 work = 1;

	if (likely(!entry.index)) {
		u32 size = kjvm_object_size(class, object);

		kjvm_blacken(marker->grey->marks, entry.at, size, mode & SHARED);
		if (mode == SHARED)
			kjvm_note_region_start(marker->trace.gc, entry.at, size);
	}

	if (likely(class->kind == KJVM_KIND_PLAIN)) {
		kjvm_for_each_field(slot, entry.at, class)
			shade(marker, kjvm_slot_at(&marker->objects, slot), mode);
	} else if (class->kind == KJVM_KIND_REF_ARRAY) {
		work += scan_slice(marker, entry, object->length, mode);
	} else if (class->kind != KJVM_KIND_VALUE_ARRAY) {
		scan_special(marker, entry.at, class);
	}
	if (unlikely(class->flags & KJVM_CLASS_UNLOADABLE))
		shade(marker, &class->mirror, mode);
	return work;
}

/* Returns false if there is nothing to scan. */
static __always_inline bool fill_queue(struct kjvm_marker *marker, struct kjvm_mark_queue *queue)
{
	struct kjvm_grey_set *grey = marker->grey;

	while (grey->depth && queue->head - queue->tail < KJVM_MARK_LOOKAHEAD) {
		struct kjvm_grey entry = grey->stack[--grey->depth];

		__builtin_prefetch(marker->objects.base + entry.at);
		queue->entries[queue->head++ % KJVM_MARK_LOOKAHEAD] = entry;
	}
	return queue->head != queue->tail;
}

static __always_inline u32 scan_next(struct kjvm_marker *marker, struct kjvm_mark_queue *queue,
				     unsigned int mode)
{
	return scan(marker, queue->entries[queue->tail++ % KJVM_MARK_LOOKAHEAD], mode);
}

static __always_inline void scan_all(struct kjvm_marker *marker, struct kjvm_worker *worker,
				     unsigned int mode)
{
	struct kjvm_mark_queue queue = marker->queue;
	u32 work = 0;

	for (;;) {
		if (likely(fill_queue(marker, &queue))) {
			if (kjvm_gc_work(marker->trace.gc, &work, scan_next(marker, &queue, mode)))
				return;
			if (mode & SHARED && queue.tail % KJVM_SHARE_INTERVAL == 0)
				kjvm_offer_work(worker, marker->grey->depth / 2);
		} else if (!kjvm_find_work(worker)) {
			return;
		}
	}
}

static __always_inline bool step(struct kjvm_marker *marker, unsigned int mode)
{
	for (u32 work = 0; work < STEP_WORK; work += scan_next(marker, &marker->queue, mode)) {
		if (!fill_queue(marker, &marker->queue))
			return false;
	}
	return true;
}

bool kjvm_mark_step(struct kjvm_marker *marker)
{
	return marker->shared ? step(marker, BOUNDED | SHARED) : step(marker, BOUNDED);
}

static __always_inline void mark_within(struct kjvm_marker *marker, u32 at,
					const struct kjvm_class *class, struct kjvm_range range)
{
	unsigned int mode = BOUNDED | (marker->shared ? SHARED : 0);
	const struct kjvm_heap *heap = marker->trace.gc->heap;

	if (likely(!kjvm_is_array(class))) {
		bool weak = kjvm_is_reference(class) && kjvm_is_discovered(heap, at, class);

		kjvm_for_each_field(slot, at, class) {
			if (slot >= range.start && slot < range.end &&
			    (likely(!weak) || slot - at != heap->reference.referent))
				shade(marker, kjvm_slot_at(&marker->objects, slot), mode);
		}
		if (unlikely(class->kind == KJVM_KIND_HOLDER))
			visit_holder(marker, at);
	} else if (class->kind == KJVM_KIND_REF_ARRAY) {
		u32 end = kjvm_element_at(at, kjvm_object_at(&marker->objects, at)->length);
		u32 slot = max(range.start, kjvm_element_at(at, 0));

		end = min(range.end, end);
		for (; slot < end; slot += sizeof(jref))
			shade(marker, kjvm_slot_at(&marker->objects, slot), mode);
	}
	if (unlikely(class->flags & KJVM_CLASS_UNLOADABLE))
		shade(marker, &class->mirror, mode);
}

void kjvm_mark_within(struct kjvm_marker *marker, u32 at, const struct kjvm_class *class,
		      struct kjvm_range range)
{
	mark_within(marker, at, class, range);
}

/* This works in pieces and reschedules between them. A long array may span several pieces. */
int kjvm_mark_from(struct kjvm_marker *marker, struct kjvm_range objects)
{
	struct kjvm_range piece = { .end = objects.start };
	u32 at = objects.start;

	while (piece.end < objects.end) {
		piece.start = piece.end;
		piece.end += min_t(u32, objects.end - piece.end, KJVM_GC_CHUNK);
		while (at < piece.end) {
			const struct kjvm_object *object = kjvm_object_at(&marker->objects, at);
			const struct kjvm_class *class = marker->objects.classes[object->class_id];
			u32 end = at + kjvm_object_size(class, object);

			__builtin_prefetch((const u8 *)object + SZ_1K);
			mark_within(marker, at, class, piece);
			if (end > piece.end)
				break;
			at = end;
		}
		if (kjvm_gc_resched(marker->trace.gc))
			return -EINTR;
	}
	return 0;
}

static void keep(struct kjvm_visitor *visitor, jref *slot)
{
	struct kjvm_marker *marker = container_of(visitor, struct kjvm_marker, trace.keep);

	shade(marker, slot, mode_of(marker));
}

static bool survives(struct kjvm_liveness *liveness, jref *slot)
{
	struct kjvm_marker *marker = container_of(liveness, struct kjvm_marker, trace.liveness);
	u32 at = kjvm_offset_of(*slot);

	return !is_in_bounds(marker, at, mode_of(marker)) ||
	       kjvm_is_marked(marker->grey->marks, at);
}

void kjvm_marker_init(struct kjvm_marker *marker, struct kjvm_collector *gc,
		      struct kjvm_grey_set *grey)
{
	*marker = (struct kjvm_marker){
		.objects = gc->heap->objects,
		.grey = grey,
		.trace.gc = gc,
		.trace.keep.visit = keep,
		.trace.liveness.survives = survives,
	};
}

static void mark(struct kjvm_job *job, struct kjvm_worker *worker)
{
	struct kjvm_marking *marking = container_of(job, struct kjvm_marking, job);
	struct kjvm_marker marker = marking->leader;

	marker.grey = worker->grey;
	if (kjvm_visit_unclaimed_roots(&marking->roots, &marker.trace.keep))
		return;
	if (marking->rescan)
		marking->rescan(marking, &marker);
	/* A remark has little left to scan, so one loop serves it with and without helpers. */
	if (marker.bounds.limits)
		scan_all(&marker, worker, mode_of(&marker));
	else if (marker.shared)
		scan_all(&marker, worker, SHARED);
	else
		scan_all(&marker, worker, 0);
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
	marking->rescan = NULL;
	kjvm_marker_init(&marking->leader, gc, &gc->grey);
	marking->leader.shared = shared;
	marking->leader.unloading = unloading;
	marking->leader.trace.drain = drain;
}

int kjvm_mark_heap(struct kjvm_collector *gc, bool shared, bool unloading)
{
	struct kjvm_marking marking;
	struct kjvm_trace *trace = &marking.leader.trace;
	int err;

	kjvm_marking_init(&marking, gc, shared, unloading);
	kjvm_references_begin(gc);
	err = trace->drain(trace) ?: kjvm_process_references(trace);
	if (!err && unloading)
		gc->heap->client->unload_classes(gc->heap, &trace->liveness);
	return err;
}
