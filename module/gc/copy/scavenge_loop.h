/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The copying loop. It works breadth first and uses the copies themselves as its work list, so
 * it needs no memory of its own. The copy takes over the object's mark word, and the mark word
 * of the original becomes a forwarding pointer to the copy.
 *
 * Several workers may reach one object at the same time. Each takes room for a copy and then
 * tries to install its forwarding pointer with a compare-and-exchange. The winner fills in its
 * copy. The losers give their room back and use the winner's offset, without reading the copy,
 * so none of them has to wait until it is complete.
 *
 * An object that finds no room stays where it is. It gets the bit KJVM_MARK_STAYS and is marked
 * in the bitmap. The trace goes on, and all references are valid when it ends.
 *
 * Each collector compiles its own instance of this loop, so that the loop makes no indirect calls.
 * It defines the functions below, then includes this file, and puts scavenge_cards(),
 * scavenge_all(), keep() and survives() into a struct kjvm_scavenger_ops.
 *
 *   slot_must_move(s, slot, at)	a slot of the heap refers to @at: is that to be copied?
 *   root_must_move(s, at)		the same for a root
 *   is_collected(s, at)		the same question, where @at has not been reached
 *   survives_in_place(s, at)		is an object alive that is not to be copied?
 *   remember(s, slot, to)		updates the remembered set for a slot that now refers to @to
 *   age_of(s, at, mark)		the age that decides whether an object is promoted
 *   must_fail(s)			does a stress flag deny this object its room?
 *   refill(s, area, size)		see kjvm_area_refill()
 *   give_back(s, area, at, size)	see kjvm_area_give_back()
 */
#ifndef KJVM_GC_COPY_SCAVENGE_LOOP_H
#define KJVM_GC_COPY_SCAVENGE_LOOP_H

#include "gc/copy/scavenge.h"
#include "gc/heap/cards.h"
#include "gc/heap/fill.h"
#include "gc/trace/references.h"

#define FORWARD_SHIFT	32

/*
 * This bit in a stack entry's offset says that the entry is a run of array slots, not of objects.
 */
#define SLOTS		1
/* Fewer bytes of unscanned copies are not worth sharing. */
#define MIN_SHARE	512

static __always_inline bool is_forwarded(u64 mark)
{
	return (mark & KJVM_MARK_LOCK_MASK) == KJVM_MARK_MARKED;
}

/*
 * Replaces the object's mark word with @fate, which says where the object is from now on. Returns
 * false if another worker did so first, and *@mark then holds what that worker wrote.
 */
static __always_inline bool decide(struct kjvm_object *object, u64 *mark, u64 fate, bool shared)
{
	if (shared)
		return try_cmpxchg(&object->mark, mark, fate);
	object->mark = fate;
	return true;
}

static u32 place_of(u32 at, u64 mark)
{
	return is_forwarded(mark) ? mark >> FORWARD_SHIFT : at;
}

static noinline u32 leave_in_place(struct kjvm_scavenger *s, u32 at, u64 mark)
{
	if (!decide(kjvm_object_at(&s->objects, at), &mark, mark | KJVM_MARK_STAYS, s->shared))
		return place_of(at, mark);
	s->failed = true;
	kjvm_shade(s->worker->grey, at, s->shared);
	return at;
}

/* Returns 0 if there is no room. */
static __always_inline u32 take_room(struct kjvm_scavenger *s, struct kjvm_copy_area *area,
				     u32 size)
{
	if (unlikely(area->end - area->top < size))
		return area->buffer_size ? refill(s, area, size) : 0;
	area->top += size;
	return area->top - size;
}

/* Returns the area that has given room, at *@to; or NULL. */
static __always_inline struct kjvm_copy_area *find_room(struct kjvm_scavenger *s, u32 age,
							u32 size, u32 *to)
{
	if (age < s->threshold) {
		*to = take_room(s, &s->survivor, size);
		if (*to)
			return &s->survivor;
		/*
		 * The survivor space has no buffer left, so stop asking it and promote everything.
		 */
		if (!kjvm_area_is_bypassed(&s->survivor, size))
			s->threshold = 0;
	}
	*to = take_room(s, &s->old, size);
	if (likely(*to))
		return &s->old;
	*to = take_room(s, &s->survivor, size);
	return *to ? &s->survivor : NULL;
}

/* Returns where the young object at @at is from now on. */
static __always_inline u32 evacuate(struct kjvm_scavenger *s, u32 at)
{
	struct kjvm_object *object = kjvm_object_at(&s->objects, at), *copy;
	u64 mark = READ_ONCE(object->mark);
	struct kjvm_copy_area *area;
	u32 size, age, to;

	if (is_forwarded(mark))
		return mark >> FORWARD_SHIFT;
	if (unlikely(mark & KJVM_MARK_STAYS))
		return at;
	size = kjvm_object_size(s->objects.classes[object->class_id], object);
	if (must_fail(s))
		return leave_in_place(s, at, mark);
	age = age_of(s, at, mark);

	area = find_room(s, age, size, &to);
	if (unlikely(!area))
		return leave_in_place(s, at, mark);
	if (unlikely(!decide(object, &mark, (u64)to << FORWARD_SHIFT | KJVM_MARK_MARKED,
			     s->shared))) {
		give_back(s, area, to, size);
		return place_of(at, mark);
	}
	if (area == &s->survivor) {
		age += age < KJVM_MAX_AGE;
		mark = kjvm_mark_with_age(mark, age);
		s->ages.bytes[age] += size;
	} else {
		kjvm_record_start(s->starts, to, size);
		s->ages.bytes[0] += age ? 0 : size;
	}

	copy = kjvm_object_at(&s->objects, to);
	if (likely(size <= KJVM_SMALL_OBJECT_SIZE)) {
		kjvm_copy_body(copy, object, size);
	} else {
		/*
		 * A kill may leave the copy incomplete. The work counted here then makes the loop
		 * check for the kill before it scans anything.
		 */
		kjvm_move_bytes(s->trace.gc, to, at, size);
		s->work += size / KJVM_SMALL_OBJECT_SIZE * (KJVM_GC_BATCH / SZ_1K);
	}
	copy->mark = mark;
	if (unlikely(kjvm_is_outside_area(area, to)))
		kjvm_defer_copies(s->worker, to, to + size);
	return to;
}

static __always_inline void update_oldest_slot(struct kjvm_scavenger *s)
{
	u32 slot = s->waiting[s->tail++ % KJVM_SCAVENGE_LOOKAHEAD];
	jref *ref = kjvm_slot_at(&s->objects, slot);
	u32 to = evacuate(s, kjvm_offset_of(*ref));

	*ref = kjvm_ref_at(to);
	remember(s, slot, to);
}

/* Copying is limited by cache misses. So a slot waits in a ring while its object is prefetched. */
static __always_inline void scan_slot(struct kjvm_scavenger *s, u32 slot)
{
	u32 at = kjvm_offset_of(*kjvm_slot_at(&s->objects, slot));

	if (!slot_must_move(s, slot, at))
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

/*
 * Scans a run of array slots, and offers halves of a long run to other workers. After a kill it
 * returns early, with @s->work set so that the caller checks for the kill next.
 */
static void scan_elements(struct kjvm_scavenger *s, u32 slot, u32 end)
{
	const u32 batch = KJVM_GC_BATCH * sizeof(jref);
	struct kjvm_grey_set *grey = s->worker->grey;

	while (end - slot > batch) {
		u32 middle = slot + round_down((end - slot) / 2, sizeof(jref));

		s->work = KJVM_GC_BATCH;
		if (kjvm_gc_resched(s->trace.gc))
			return;
		if (s->shared && kjvm_grey_push(grey, middle | SLOTS, end)) {
			kjvm_offer_work(s->worker, DIV_ROUND_UP(grey->depth, 2));
			end = middle;
		} else {
			scan_slots(s, slot, slot + batch);
			slot += batch;
		}
	}
	scan_slots(s, slot, end);
	s->work += (end - slot) / sizeof(jref);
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

/*
 * Advances *@cursor past an object and then scans the object. The order matters, because scanning
 * may replace the buffer that the cursor belongs to.
 */
static __always_inline void scan_object(struct kjvm_scavenger *s, u32 *cursor)
{
	u32 at = *cursor;
	const struct kjvm_object *object = kjvm_object_at(&s->objects, at);
	const struct kjvm_class *class = s->objects.classes[object->class_id];

	if (likely(class->kind <= KJVM_KIND_HOLDER)) {
		*cursor += class->instance_size;
		kjvm_for_each_field(slot, at, class)
			scan_slot(s, slot);
		return;
	}
	*cursor += kjvm_object_size(class, object);
	if (class->kind == KJVM_KIND_REF_ARRAY)
		scan_elements(s, kjvm_element_at(at, 0), kjvm_element_at(at, object->length));
	else if (kjvm_is_reference(class))
		scan_reference(s, at, class);
}

static noinline void take_from_stack(struct kjvm_scavenger *s)
{
	struct kjvm_grey_set *grey = s->worker->grey;
	struct kjvm_grey entry = grey->stack[--grey->depth];

	if (entry.at & SLOTS) {
		scan_elements(s, entry.at & ~SLOTS, entry.end);
		return;
	}
	if (!entry.end) {
		entry.end = entry.at + kjvm_size_at(&s->objects, entry.at);
		kjvm_blacken(grey->marks, entry.at, entry.end - entry.at, s->shared);
	}
	s->taken = (struct kjvm_range){ entry.at, entry.end };
}

/* Puts the first half of the copies from *@cursor to @end on the stack. */
static void split(struct kjvm_scavenger *s, u32 *cursor, u32 end)
{
	u32 start = *cursor;

	if (end - start < MIN_SHARE)
		return;
	while (*cursor - start < (end - start) / 2)
		*cursor += kjvm_size_at(&s->objects, *cursor);
	kjvm_defer_copies(s->worker, start, *cursor);
}

/*
 * Offers work to other workers. Call it only right after kjvm_gc_work(), so that a copy which a
 * kill left incomplete never reaches another worker.
 */
static noinline void share(struct kjvm_scavenger *s)
{
	struct kjvm_grey_set *grey = s->worker->grey;

	if (!kjvm_steal_queue_is_empty(&s->worker->queue))
		return;
	if (!grey->depth)
		split(s, &s->taken.start, s->taken.end);
	if (!grey->depth)
		split(s, &s->survivor.scan, s->survivor.top);
	if (!grey->depth)
		split(s, &s->old.scan, s->old.top);
	kjvm_offer_work(s->worker, DIV_ROUND_UP(grey->depth, 2));
}

static void scavenge_all(struct kjvm_scavenger *s)
{
	/*
	 * Check before each scan, because a copy that a kill left incomplete must not be scanned.
	 */
	for (u32 step = 0; !kjvm_gc_work(s->trace.gc, &s->work, 1); step++) {
		u32 *cursor = NULL;

		if (s->shared && step % KJVM_SHARE_INTERVAL == 0)
			share(s);
		if (s->survivor.scan < s->survivor.top)
			cursor = &s->survivor.scan;
		else if (s->old.scan < s->old.top)
			cursor = &s->old.scan;
		else if (s->taken.start < s->taken.end)
			cursor = &s->taken.start;

		if (cursor)
			scan_object(s, cursor);
		else if (s->head != s->tail)
			update_oldest_slot(s);
		else if (s->worker->grey->depth || kjvm_find_work(s->worker))
			take_from_stack(s);
		else
			return;
	}
}

static __always_inline void scan_old_slot(void *s, u32 slot)
{
	scan_slot(s, slot);
}

/*
 * An old reference object is not discovered here, so its referent lives until the old generation is
 * collected.
 */
static void scan_cards(struct kjvm_scavenger *s, struct kjvm_range run)
{
	for (u32 at = s->starts[run.start >> KJVM_CARD_SHIFT]; at < run.end;)
		at = kjvm_visit_slots_within(&s->objects, at, run, scan_old_slot, s);
}

static inline int scavenge_cards(struct kjvm_scavenger *s, struct kjvm_range range)
{
	struct kjvm_range run;

	while (kjvm_take_dirty_cards(s->cards, &range, &run)) {
		scan_cards(s, run);
		s->cards_scanned += kjvm_card_above(run.end - run.start);
		if (kjvm_gc_work(s->trace.gc, &s->work, (run.end - run.start) / sizeof(jref)))
			return -EINTR;
		if (s->shared)
			share(s);
	}
	return 0;
}

static void keep(struct kjvm_visitor *visitor, jref *slot)
{
	struct kjvm_scavenger *s = container_of(visitor, struct kjvm_scavenger, trace.keep);
	u32 at = kjvm_offset_of(*slot);

	if (root_must_move(s, at))
		*slot = kjvm_ref_at(evacuate(s, at));
}

static bool survives(struct kjvm_liveness *liveness, jref *slot)
{
	struct kjvm_scavenger *s = container_of(liveness, struct kjvm_scavenger, trace.liveness);
	u32 at = kjvm_offset_of(*slot);
	u64 mark;

	if (!is_collected(s, at))
		return survives_in_place(s, at);
	mark = READ_ONCE(kjvm_object_at(&s->objects, at)->mark);
	if (!is_forwarded(mark))
		return mark & KJVM_MARK_STAYS;
	*slot = kjvm_ref_at(mark >> FORWARD_SHIFT);
	return true;
}

#endif
