// SPDX-License-Identifier: GPL-2.0
/*
 * Copying, breadth first: the copies themselves are the work list, so it needs no
 * memory. A copy takes over the mark word, and the original's then says where it is.
 *
 * An object that finds no room keeps its mark word, and is marked in the bitmap
 * instead. Room only shrinks, so it finds none the next time either. The trace
 * goes on around it, and ends with every reference valid.
 */
#include "gc/scavenge.h"

#include "gc/cards.h"
#include "gc/objects.h"

#define FORWARD_SHIFT 32

static __always_inline bool is_forwarded(u64 mark)
{
	return (mark & KJVM_MARK_LOCK_MASK) == KJVM_MARK_MARKED;
}

static __always_inline bool has_room(const struct kjvm_copy_area *area, u32 size)
{
	return area->end - area->top >= size;
}

static __always_inline u32 take(struct kjvm_copy_area *area, u32 size)
{
	area->top += size;
	return area->top - size;
}

static noinline u32 leave_in_place(struct kjvm_scavenger *s, u32 at)
{
	s->failed = true;
	kjvm_shade(&s->trace.gc->grey, at);
	return at;
}

/* Returns where the young object at @at is from now on. */
static __always_inline u32 evacuate(struct kjvm_scavenger *s, u32 at)
{
	struct kjvm_object *object = kjvm_object_at(&s->objects, at), *copy;
	u64 mark = object->mark;
	u32 size, age, to;

	if (is_forwarded(mark))
		return mark >> FORWARD_SHIFT;
	size = kjvm_object_size(s->objects.classes[object->class_id], object);
	age = kjvm_mark_age(mark);

	if ((age < s->threshold || unlikely(!has_room(&s->old, size))) &&
	    has_room(&s->survivor, size)) {
		to = take(&s->survivor, size);
		age += age < KJVM_MAX_AGE;
		mark = kjvm_mark_with_age(mark, age);
		s->ages.bytes[age] += size;
	} else if (likely(has_room(&s->old, size))) {
		to = take(&s->old, size);
		kjvm_record_start(s->starts, to, size);
	} else {
		return leave_in_place(s, at);
	}

	copy = kjvm_object_at(&s->objects, to);
	if (likely(size <= KJVM_SMALL_OBJECT_SIZE)) {
		kjvm_copy_body(copy, object, size);
	} else {
		/* If a kill cuts this short, the break that is now due ends the trace. */
		kjvm_move_bytes(s->trace.gc, to, at, size);
		s->work += size / KJVM_SMALL_OBJECT_SIZE * (KJVM_GC_BATCH / SZ_1K);
	}
	copy->mark = mark;
	object->mark = (u64)to << FORWARD_SHIFT | KJVM_MARK_MARKED;
	return to;
}

static __always_inline void update_oldest_slot(struct kjvm_scavenger *s)
{
	u32 slot = s->waiting[s->tail++ % KJVM_SCAVENGE_LOOKAHEAD];
	jref *ref = kjvm_slot_at(&s->objects, slot);
	u32 to = evacuate(s, kjvm_offset_of(*ref));

	*ref = kjvm_ref_at(to);
	if (slot < s->young && to >= s->young)
		kjvm_dirty_card(s->cards, slot);
}

/* Copying waits for the cache more than it computes, so each slot queues while its object loads. */
static __always_inline void scan_slot(struct kjvm_scavenger *s, u32 slot)
{
	u32 at = kjvm_offset_of(*kjvm_slot_at(&s->objects, slot));

	if (at < s->young)
		return;
	__builtin_prefetch(s->objects.base + at, 1);
	if (s->head - s->tail == KJVM_SCAVENGE_LOOKAHEAD)
		update_oldest_slot(s);
	s->waiting[s->head++ % KJVM_SCAVENGE_LOOKAHEAD] = slot;
}

static noinline void scan_slots(struct kjvm_scavenger *s, u32 slot, u32 end)
{
	for (; slot < end; slot += sizeof(jref))
		scan_slot(s, slot);
}

/* A kill leaves the rest unscanned, and a break due. */
static void scan_array(struct kjvm_scavenger *s, u32 at, u32 length)
{
	u32 done = 0;

	for (; length - done > KJVM_GC_BATCH; done += KJVM_GC_BATCH) {
		scan_slots(s, kjvm_element_at(at, done), kjvm_element_at(at, done + KJVM_GC_BATCH));
		s->work = KJVM_GC_BATCH;
		if (kjvm_gc_break(s->trace.gc))
			return;
	}
	scan_slots(s, kjvm_element_at(at, done), kjvm_element_at(at, length));
	s->work += length - done;
}

static noinline void scan_reference(struct kjvm_scavenger *s, u32 at,
				    const struct kjvm_class *class)
{
	bool discovered = kjvm_discover_reference(&s->trace, at, class);

	kjvm_for_each_field(slot, at, class) {
		if (!discovered || !kjvm_is_weak_field(s->trace.gc->heap, slot - at))
			scan_slots(s, slot, slot + sizeof(jref));
	}
}

/* Returns the object's size. */
static __always_inline u32 scan_object(struct kjvm_scavenger *s, u32 at)
{
	const struct kjvm_object *object = kjvm_object_at(&s->objects, at);
	const struct kjvm_class *class = s->objects.classes[object->class_id];

	if (likely(class->kind <= KJVM_KIND_HOLDER)) {
		kjvm_for_each_field(slot, at, class)
			scan_slot(s, slot);
		return class->instance_size;
	}
	if (class->kind == KJVM_KIND_REF_ARRAY)
		scan_array(s, at, object->length);
	else if (kjvm_is_reference(class))
		scan_reference(s, at, class);
	return kjvm_object_size(class, object);
}

static int drain_copies(struct kjvm_scavenger *s)
{
	for (;;) {
		struct kjvm_copy_area *area;

		/* Before each scan, since a copy that a kill cut short must not be scanned. */
		if (kjvm_gc_work(s->trace.gc, &s->work, 1))
			return -EINTR;
		area = s->survivor.scan < s->survivor.top ? &s->survivor : &s->old;
		if (area->scan < area->top)
			area->scan += scan_object(s, area->scan);
		else if (s->head != s->tail)
			update_oldest_slot(s);
		else
			return 0;
	}
}

static int drain(struct kjvm_trace *trace)
{
	struct kjvm_scavenger *s = container_of(trace, struct kjvm_scavenger, trace);
	struct kjvm_grey_set *grey = &trace->gc->grey;

	for (;;) {
		u32 at;

		if (drain_copies(s) || (!grey->depth && kjvm_grey_refill(trace->gc)))
			return -EINTR;
		if (!grey->depth)
			return 0;
		at = grey->stack[--grey->depth].at;
		kjvm_blacken(grey->marks, at, scan_object(s, at));
	}
}

/* An old java.lang.ref object holds its referent strongly here, until a full collection. */
static void scan_cards(struct kjvm_scavenger *s, struct kjvm_range run)
{
	u32 at = s->starts[run.start >> KJVM_CARD_SHIFT];

	while (at < run.end) {
		const struct kjvm_object *object = kjvm_object_at(&s->objects, at);
		const struct kjvm_class *class = s->objects.classes[object->class_id];

		if (class->kind == KJVM_KIND_REF_ARRAY) {
			scan_slots(s, max(run.start, kjvm_element_at(at, 0)),
				   min(run.end, kjvm_element_at(at, object->length)));
		} else if (!kjvm_is_array(class)) {
			kjvm_for_each_field(slot, at, class) {
				if (slot >= run.start && slot < run.end)
					scan_slot(s, slot);
			}
		}
		at += kjvm_object_size(class, object);
	}
}

int kjvm_scavenge_cards(struct kjvm_scavenger *s, struct kjvm_range range)
{
	struct kjvm_range run;

	while (kjvm_take_dirty_cards(s->cards, &range, &run)) {
		scan_cards(s, run);
		if (kjvm_gc_work(s->trace.gc, &s->work, (run.end - run.start) / sizeof(jref)))
			return -EINTR;
	}
	return 0;
}

static bool is_collected(const struct kjvm_scavenger *s, u32 at)
{
	return at >= s->young && !kjvm_space_contains(s->trace.gc->to, at);
}

static void keep(struct kjvm_visitor *visitor, jref *slot)
{
	struct kjvm_scavenger *s = container_of(visitor, struct kjvm_scavenger, trace.keep);

	if (is_collected(s, kjvm_offset_of(*slot)))
		*slot = kjvm_ref_at(evacuate(s, kjvm_offset_of(*slot)));
}

static bool survives(struct kjvm_liveness *liveness, jref *slot)
{
	struct kjvm_scavenger *s = container_of(liveness, struct kjvm_scavenger, trace.liveness);
	u32 at = kjvm_offset_of(*slot);
	u64 mark;

	if (!is_collected(s, at))
		return true;
	mark = kjvm_object_at(&s->objects, at)->mark;
	if (!is_forwarded(mark))
		return s->failed && kjvm_is_marked(s->trace.gc->grey.marks, at);
	*slot = kjvm_ref_at(mark >> FORWARD_SHIFT);
	return true;
}

static struct kjvm_copy_area room_in(const struct kjvm_space *space)
{
	return (struct kjvm_copy_area){ .scan = space->top, .top = space->top, .end = space->end };
}

void kjvm_scavenger_init(struct kjvm_scavenger *s, struct kjvm_collector *gc)
{
	*s = (struct kjvm_scavenger){
		.objects = gc->heap->objects,
		.young = kjvm_young_start(gc),
		.threshold = gc->tenuring.threshold,
		.survivor = room_in(gc->to),
		.old = room_in(&gc->spaces[KJVM_OLD]),
		.cards = gc->heap->cards,
		.starts = gc->starts,
		.trace.gc = gc,
		.trace.keep.visit = keep,
		.trace.liveness.survives = survives,
		.trace.drain = drain,
	};
}

void kjvm_scavenger_finish(struct kjvm_scavenger *s)
{
	struct kjvm_collector *gc = s->trace.gc;

	WRITE_ONCE(gc->to->top, s->survivor.top);
	WRITE_ONCE(gc->spaces[KJVM_OLD].top, s->old.top);
}
