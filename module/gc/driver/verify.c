// SPDX-License-Identifier: GPL-2.0
/*
 * Checking the heap. It trusts nothing that it reads there: a first pass checks
 * each header and notes the object in the mark bitmap, and a second one checks
 * each reference against that.
 */
#include "gc/driver/verify.h"

#include <linux/kernel.h>
#include <linux/string.h>

#include "gc/heap/cards.h"
#include "gc/objects.h"
#include "gc/report/log.h"
#include "gc/trace/trace.h"
#include "gc/walk.h"
#include "object/mark.h"

/* A message shows at most this much of a class's name. */
#define MAX_NAME 100

struct verifier {
	struct kjvm_collector *gc;
	const struct kjvm_layout *layout;
	const struct kjvm_objects *objects;
	const char *when;
	u32 work;
	u64 holes;
	struct kjvm_visitor roots;
	struct kjvm_liveness weak_roots;
};

static __printf(2, 3) int corrupt(struct verifier *v, const char *format, ...)
{
	struct kjvm_gc_log *log = v->gc->log;
	va_list args;

	/* No line of the log is being written now, so its buffer can be borrowed. */
	va_start(args, format);
	vscnprintf(log->line, sizeof(log->line), format, args);
	va_end(args);
	kjvm_log(v->gc->sandbox, KJVM_STREAM_STDERR,
		 "kjvm: the heap is corrupt %s a collection: %s\n", v->when, log->line);
	kjvm_sandbox_exit(v->gc->sandbox, KJVM_CORRUPT_HEAP_STATUS);
	return -EINTR;
}

static const char *space_name(const struct verifier *v, u32 at)
{
	return kjvm_heap_space_name(v->gc->heap, kjvm_ref_at(at));
}

static int bad_object(struct verifier *v, u32 at, const char *fault, u64 value)
{
	return corrupt(v, "the object at %#x (%s) has %s: %#llx", at, space_name(v, at), fault,
		       value);
}

static int check_starts(struct verifier *v, u32 at, u32 size)
{
	for (u32 card = kjvm_card_above(at); card < kjvm_card_above(at + size); card++) {
		if (v->gc->starts[card] != at)
			return bad_object(v, at, "a card that leads elsewhere",
					  v->gc->starts[card]);
	}
	return 0;
}

static int check_header(struct verifier *v, const struct kjvm_space *space, u32 at)
{
	const struct kjvm_object *object = kjvm_object_at(v->objects, at);
	const struct kjvm_class *class;
	u64 size;

	if (space->top - at < KJVM_MIN_OBJECT_SIZE)
		return bad_object(v, at, "no room for a header", space->top - at);
	class = kjvm_class_with_id(v->objects, object->class_id);
	if (!class || kjvm_is_primitive(class))
		return bad_object(v, at, "a bad class id", object->class_id);
	if (space->holes && class == v->gc->heap->filler &&
	    (object->mark & KJVM_MARK_LOCK_MASK) == KJVM_MARK_MARKED)
		v->holes += kjvm_array_size(class, object->length);
	else if ((object->mark & KJVM_MARK_LOCK_MASK) == KJVM_MARK_MARKED ||
		 object->mark & KJVM_MARK_STAYS)
		return bad_object(v, at, "a collector's mark word", object->mark);
	size = kjvm_is_array(class) ? kjvm_array_size(class, object->length) : class->instance_size;
	if (size < KJVM_MIN_OBJECT_SIZE || size > space->top - at)
		return bad_object(v, at, "a size that its space cannot hold", size);
	return v->layout->is_old(v->gc, at) ? check_starts(v, at, size) : 0;
}

static int check_headers(struct verifier *v, const struct kjvm_space *space)
{
	const char *fault = v->layout->space_fault(v->gc, space);
	u64 *marks = v->gc->grey.marks;
	u32 at;

	if (fault)
		return corrupt(v, "the %s at %#x has %s", v->layout->unit, space->start, fault);
	at = kjvm_next_marked(marks, space->start, space->end);
	if (at < space->end)
		return corrupt(v, "the mark bitmap is not clear at %#x", at);

	for (at = space->bottom; at < space->top; at += kjvm_size_at(v->objects, at)) {
		if (check_header(v, space, at) || kjvm_gc_work(v->gc, &v->work, 1))
			return -EINTR;
		/* Garbage is left unmarked, so any reference to it is reported as a fault. */
		if (!kjvm_is_garbage(v->gc, at))
			marks[at >> KJVM_BLOCK_SHIFT] |= kjvm_mark_bit(at);
	}
	if (v->holes != space->holes)
		return corrupt(v, "the free chunks have %llu bytes, and the free lists %u", v->holes,
			       space->holes);
	v->holes = 0;
	return 0;
}

static bool is_null_or_object(const struct verifier *v, u32 at)
{
	return !at || (at < v->gc->spaces[v->gc->nr_spaces - 1].limit &&
		       IS_ALIGNED(at, KJVM_OBJECT_ALIGNMENT) &&
		       kjvm_is_marked(v->gc->grey.marks, at));
}

static int check_slot(struct verifier *v, u32 at, const struct kjvm_class *class, u32 slot)
{
	u32 target = kjvm_offset_of(*kjvm_slot_at(v->objects, slot));
	const char *fault;

	if (!is_null_or_object(v, target))
		fault = "where no object is";
	else
		fault = v->layout->slot_fault(v->gc, slot, target);
	if (!fault)
		return kjvm_gc_work(v->gc, &v->work, 1);
	return corrupt(v, "offset %u of the %.*s at %#x (%s) refers to %#x, %s", slot - at,
		       min_t(int, class->name.length, MAX_NAME), class->name.bytes, at,
		       space_name(v, at), target, fault);
}

static int check_references(struct verifier *v, const struct kjvm_space *space)
{
	for (u32 at = space->bottom; at < space->top; at += kjvm_size_at(v->objects, at)) {
		const struct kjvm_object *object = kjvm_object_at(v->objects, at);
		const struct kjvm_class *class = v->objects->classes[object->class_id];

		if (kjvm_is_garbage(v->gc, at))
			continue;
		if (class->kind == KJVM_KIND_REF_ARRAY) {
			for (u32 i = 0; i < object->length; i++) {
				if (check_slot(v, at, class, kjvm_element_at(at, i)))
					return -EINTR;
			}
		} else if (!kjvm_is_array(class)) {
			kjvm_for_each_field(slot, at, class) {
				if (check_slot(v, at, class, slot))
					return -EINTR;
			}
		}
		if (kjvm_gc_work(v->gc, &v->work, 1))
			return -EINTR;
	}
	return 0;
}

static void check_root(struct verifier *v, const char *kind, jref ref)
{
	if (!is_null_or_object(v, kjvm_offset_of(ref)) && !kjvm_killed(v->gc->sandbox))
		corrupt(v, "a %s refers to %#x, where no object is", kind, kjvm_offset_of(ref));
}

static void check_strong_root(struct kjvm_visitor *visitor, jref *slot)
{
	check_root(container_of(visitor, struct verifier, roots), "root", *slot);
}

static bool check_weak_root(struct kjvm_liveness *liveness, jref *slot)
{
	struct verifier *v = container_of(liveness, struct verifier, weak_roots);

	check_root(v, "weak root", *slot);
	/* The runtime may read any object that is said to survive, so a bad one must not. */
	return is_null_or_object(v, kjvm_offset_of(*slot));
}

int kjvm_verify_heap(struct kjvm_collector *gc, const char *when)
{
	struct verifier v = {
		.gc = gc,
		.layout = gc->ops->layout,
		.objects = &gc->heap->objects,
		.when = when,
		.roots.visit = check_strong_root,
		.weak_roots.survives = check_weak_root,
	};

	if (!kjvm_memory_filler_is_intact(&gc->memory))
		return corrupt(&v, "something has written where no memory is committed");
	kjvm_for_each_space(space, gc) {
		if (check_headers(&v, space))
			return -EINTR;
	}
	kjvm_for_each_space(space, gc) {
		if (check_references(&v, space))
			return -EINTR;
	}
	if (kjvm_visit_roots(gc, &v.roots))
		return -EINTR;
	gc->heap->client->sweep_weak_roots(gc->heap, &v.weak_roots);
	kjvm_for_each_space(space, gc) {
		if (kjvm_clear_marks(gc, space->bottom, space->top))
			return -EINTR;
	}
	return kjvm_gc_resched(gc);
}
