// SPDX-License-Identifier: GPL-2.0
/*
 * A backtrace is an Object[]: an int[], then the Class of each frame. The int[]
 * has a word of flags, then each frame's method number and bci, 16 bits each.
 */
#include "runtime/objects/access.h"
#include "runtime/objects/allocate.h"
#include "runtime/objects/instances.h"
#include "runtime/stack/backtrace.h"
#include "runtime/thread/threads.h"

#define HIDES_TOP	BIT(0)
#define RESERVED_DEPTH	64

/* Walks those frames of a stack that belong in a stack trace. */
struct cursor {
	struct kjvm_walk walk;
	const union kjvm_slot *bottom;	/* the walk ends above this frame */
	u32 steps;		/* counts skipped frames too */
	bool valid;
	bool hides_top;
};

static bool constructs(const struct kjvm_method *method, const struct kjvm_class *throwable)
{
	return (kjvm_name_is(method->info->name, "fillInStackTrace") ||
		kjvm_name_is(method->info->name, "<init>")) &&
	       kjvm_is_subtype(throwable, method->class);
}

static void step(struct cursor *cursor)
{
	cursor->valid = kjvm_walk_next(&cursor->walk) && cursor->walk.fp > cursor->bottom;
	cursor->steps++;
}

static void skip_hidden(struct cursor *cursor)
{
	while (cursor->valid && cursor->walk.method->flags & KJVM_METHOD_HIDDEN)
		step(cursor);
}

/* On a thread that runs a virtual thread, this walks only the frames of the virtual one. */
static struct cursor first_frame(const struct kjvm_thread *thread,
				 const struct kjvm_class *throwable)
{
	struct cursor cursor = { .bottom = kjvm_continuation_entry(thread) };

	cursor.valid = kjvm_walk_first(&cursor.walk, thread) && cursor.walk.fp > cursor.bottom;
	while (throwable && cursor.valid && constructs(cursor.walk.method, throwable))
		step(&cursor);
	cursor.hides_top = cursor.valid && cursor.walk.method->flags & KJVM_METHOD_HIDDEN;
	skip_hidden(&cursor);
	return cursor;
}

/* Walks only the frames below a virtual thread that @thread may be running. */
static struct cursor first_own_frame(const struct kjvm_thread *thread)
{
	struct cursor cursor = { .walk.fp = kjvm_continuation_entry(thread) };

	if (!thread->continuation.entry)
		return first_frame(thread, NULL);
	/* The first step leads to the native that has entered the continuation. */
	step(&cursor);
	step(&cursor);
	skip_hidden(&cursor);
	return cursor;
}

static void next_frame(struct cursor *cursor)
{
	step(cursor);
	skip_hidden(cursor);
}

static jref new_backtrace(struct kjvm_thread *thread, u32 depth)
{
	struct kjvm_class **arrays = thread->vm->arrays;
	jref *places = kjvm_handle(thread, kjvm_new_array(thread, arrays[KJVM_T_INT], depth + 1));
	jref backtrace = KJVM_NULL;

	if (*places)
		backtrace = kjvm_new_array(thread, arrays[KJVM_T_REF], depth + 1);
	if (backtrace)
		kjvm_set_element(thread, backtrace, 0, *places);
	kjvm_release(thread, places);
	return backtrace;
}

/* Returns how many frames it wrote. */
static u32 record(struct kjvm_thread *thread, jref backtrace, struct cursor cursor)
{
	u32 *places = kjvm_at(thread, kjvm_get_element(thread, backtrace, 0), KJVM_ELEMENTS_OFFSET);
	u32 length = kjvm_length(thread, backtrace), i;

	places[0] = cursor.hides_top ? HIDES_TOP : 0;
	for (i = 1; i < length && cursor.valid; i++, next_frame(&cursor)) {
		const struct kjvm_method *method = cursor.walk.method;
		u16 bci = kjvm_walk_bci(&cursor.walk);

		places[i] = (method - method->class->methods) << 16 | bci;
		kjvm_set_element(thread, backtrace, i, method->class->mirror);
	}
	thread->budget -= cursor.steps;
	return i - 1;
}

int kjvm_fill_backtrace(struct kjvm_thread *thread, const jref *throwable)
{
	struct cursor top = first_frame(thread, kjvm_class(thread, *throwable)), cursor;
	jref backtrace;
	u32 depth = 0;

	for (cursor = top; cursor.valid && depth < KJVM_MAX_BACKTRACE; next_frame(&cursor))
		depth++;
	backtrace = new_backtrace(thread, depth);
	if (!backtrace)
		return -KJVM_THROWN;
	record(thread, backtrace, top);
	kjvm_set_ref(thread, *throwable, Throwable_backtrace, backtrace);
	kjvm_set(thread, s32, *throwable, Throwable_depth, depth);
	return 0;
}

int kjvm_reserve_backtrace(struct kjvm_thread *thread, const jref *throwable)
{
	return kjvm_set_new(thread, throwable, Throwable_backtrace,
			    new_backtrace(thread, RESERVED_DEPTH));
}

void kjvm_fill_reserved_backtrace(struct kjvm_thread *thread, jref throwable)
{
	u32 depth = record(thread, kjvm_get_ref(thread, throwable, Throwable_backtrace),
			   first_frame(thread, NULL));

	kjvm_set(thread, s32, throwable, Throwable_depth, depth);
}

jref kjvm_backtrace_of(struct kjvm_thread *thread, const jref *object)
{
	/* Nothing can be allocated during the pause, so allocate for the longest backtrace now. */
	jref *backtrace = kjvm_handle(thread, new_backtrace(thread, KJVM_MAX_BACKTRACE));
	const struct kjvm_thread *other;

	if (!*backtrace || kjvm_pause_begin(&thread->mutator)) {
		kjvm_release(thread, backtrace);
		return KJVM_NULL;
	}
	other = kjvm_thread_of(thread, *object);
	if (other) {
		record(thread, *backtrace, first_own_frame(other));
	} else {
		other = kjvm_thread_running(thread, *object);
		if (other && other->continuation.entry)
			record(thread, *backtrace, first_frame(other, NULL));
	}
	kjvm_pause_end(&thread->mutator);
	return kjvm_release(thread, backtrace);
}

static jref places_of(const struct kjvm_thread *thread, jref backtrace)
{
	struct kjvm_class **arrays = thread->vm->arrays;
	jref places;

	if (!backtrace || kjvm_class(thread, backtrace) != arrays[KJVM_T_REF] ||
	    !kjvm_length(thread, backtrace))
		return KJVM_NULL;
	places = kjvm_get_element(thread, backtrace, 0);
	if (!places || kjvm_class(thread, places) != arrays[KJVM_T_INT] ||
	    kjvm_length(thread, places) != kjvm_length(thread, backtrace))
		return KJVM_NULL;
	return places;
}

u32 kjvm_backtrace_depth(const struct kjvm_thread *thread, jref backtrace)
{
	u32 depth = places_of(thread, backtrace) ? kjvm_length(thread, backtrace) - 1 : 0;

	depth = min_t(u32, depth, KJVM_MAX_BACKTRACE);
	while (depth && !kjvm_get_element(thread, backtrace, depth))
		depth--;
	return depth;
}

bool kjvm_backtrace_entry(const struct kjvm_thread *thread, jref backtrace, u32 i,
			  struct kjvm_trace_entry *entry)
{
	jref places = places_of(thread, backtrace), mirror;
	const struct kjvm_class *class;
	u32 place;

	if (!places || i >= kjvm_length(thread, places) - 1)
		return false;
	mirror = kjvm_get_element(thread, backtrace, i + 1);
	if (!kjvm_is_instance(thread, mirror, KJVM_Class))
		return false;
	class = kjvm_mirrored(thread, mirror);
	place = READ_ONCE(((const u32 *)kjvm_elements(thread, places))[i + 1]);
	if (place >> 16 >= class->nr_methods)
		return false;
	entry->method = kjvm_entry_at(class->methods, place >> 16, class->nr_methods);
	entry->bci = (u16)place < entry->method->info->code_length ? (u16)place : KJVM_NATIVE_BCI;
	return true;
}

bool kjvm_backtrace_hides_top(const struct kjvm_thread *thread, jref backtrace)
{
	jref places = places_of(thread, backtrace);

	return places && *(const u32 *)kjvm_elements(thread, places) & HIDES_TOP;
}
