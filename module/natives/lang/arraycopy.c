// SPDX-License-Identifier: GPL-2.0
/*
 * System.arraycopy(). A short copy runs as a leaf. A long one goes in chunks, and polls in between.
 */
#include "natives/lang/arraycopy.h"
#include "natives/natives.h"
#include "runtime/thread/fpu.h"

#define CHUNK_BYTES	8192
#define BYTES_PER_UNIT	32	/* of kjvm_work() */

/* The arrays are in handles or slots, and both ranges have been checked. */
struct copy {
	const jref *from, *to;
	u32 from_index, to_index;
	u32 count;
};

/* Copies @count elements, starting @skip elements into @copy. */
static __always_inline void move(struct kjvm_thread *thread, const struct kjvm_class *class,
				 const struct copy *copy, u32 skip, u32 count)
{
	u32 shift = class->element_shift;
	u32 from = KJVM_ELEMENTS_OFFSET + ((copy->from_index + skip) << shift);
	u32 to = KJVM_ELEMENTS_OFFSET + ((copy->to_index + skip) << shift);
	u32 size = count << shift;
	void *source, *target;

	if (class->kind == KJVM_KIND_REF_ARRAY) {
		kjvm_copy_refs(&thread->mutator, *copy->to, to, *copy->from, from, count);
		return;
	}
	source = kjvm_caged_range(kjvm_objects(thread), kjvm_offset_of(*copy->from) + from, size);
	target = kjvm_caged_range(kjvm_objects(thread), kjvm_offset_of(*copy->to) + to, size);
	if (likely(source && target))
		memmove(target, source, size);
}

static int move_in_chunks(struct kjvm_thread *thread, const struct kjvm_class *class,
			  struct copy copy)
{
	bool backward = *copy.from == *copy.to && copy.to_index > copy.from_index;
	u32 chunk = CHUNK_BYTES >> class->element_shift;
	int status = 0;

	for (u32 done = 0, count; done < copy.count && !status; done += count) {
		count = min(copy.count - done, chunk);
		move(thread, class, &copy, backward ? copy.count - done - count : done, count);
		status = kjvm_work(thread, (count << class->element_shift) / BYTES_PER_UNIT);
	}
	return status;
}

jref kjvm_clone_array(struct kjvm_thread *thread, const jref *array)
{
	const struct kjvm_class *class = kjvm_class(thread, *array);
	u32 length = kjvm_length(thread, *array);
	jref *clone = kjvm_handle(thread, kjvm_new_array(thread, class, length));

	if (*clone && move_in_chunks(thread, class, (struct copy){ array, clone, 0, 0, length }))
		*clone = KJVM_NULL;
	return kjvm_release(thread, clone);
}

static int refuse_element(struct kjvm_thread *thread, const struct kjvm_class *from,
			  const struct kjvm_class *to)
{
	if (!kjvm_is_subtype(to, from)) {
		kjvm_throw(thread, KJVM_ArrayStoreException,
			   "arraycopy: type mismatch: can not copy ");
		kjvm_say_class(thread, from);
		kjvm_say(thread, "[] into ");
		kjvm_say_class(thread, to);
		return kjvm_say(thread, "[]");
	}
	kjvm_throw(thread, KJVM_ArrayStoreException,
		   "arraycopy: element type mismatch: can not cast one of the elements of ");
	kjvm_say_class(thread, from);
	kjvm_say(thread, "[] to the type of the destination array, ");
	return kjvm_say_class(thread, to);
}

/* The arrays differ in class, so they cannot overlap. */
static int move_checking_each(struct kjvm_thread *thread, struct copy copy)
{
	const struct kjvm_class *target = kjvm_class(thread, *copy.to)->component;
	int status = 0;

	for (u32 i = 0; i < copy.count && !status; i++) {
		jref element = kjvm_get_element(thread, *copy.from, copy.from_index + i);

		if (element && !kjvm_is_subtype(kjvm_class(thread, element), target))
			return refuse_element(thread, kjvm_class(thread, *copy.from)->component,
					      target);
		kjvm_set_element(thread, *copy.to, copy.to_index + i, element);
		status = kjvm_work(thread, 1);
	}
	return status;
}

static const char *element_kind(const struct kjvm_class *array)
{
	return array->kind == KJVM_KIND_REF_ARRAY ? "object array" : kjvm_type_name(array->type);
}

static int check_types(struct kjvm_thread *thread, const struct kjvm_class *from,
		       const struct kjvm_class *to)
{
	if (!kjvm_is_array(from) || !kjvm_is_array(to)) {
		kjvm_throw(thread, KJVM_ArrayStoreException, "arraycopy: %s type ",
			   kjvm_is_array(from) ? "destination" : "source");
		kjvm_say_class(thread, kjvm_is_array(from) ? to : from);
		return kjvm_say(thread, " is not an array");
	}
	if (from == to || (from->kind == KJVM_KIND_REF_ARRAY && to->kind == KJVM_KIND_REF_ARRAY))
		return 0;
	return kjvm_throw(thread, KJVM_ArrayStoreException,
			  "arraycopy: type mismatch: can not copy %s[] into %s[]",
			  element_kind(from), element_kind(to));
}

static int refuse_index(struct kjvm_thread *thread, const char *which, s64 index, jref array)
{
	return kjvm_throw(thread, KJVM_ArrayIndexOutOfBoundsException,
			  "arraycopy: %s index %lld out of bounds for %s[%u]", which, index,
			  element_kind(kjvm_class(thread, array)), kjvm_length(thread, array));
}

static noinline int refuse_range(struct kjvm_thread *thread, const union kjvm_slot *args)
{
	s64 from_index = args[1].i, to_index = args[3].i, count = args[4].i;
	jref from = args[0].ref, to = args[2].ref;

	if (from_index < 0)
		return refuse_index(thread, "source", from_index, from);
	if (to_index < 0)
		return refuse_index(thread, "destination", to_index, to);
	if (count < 0)
		return kjvm_throw(thread, KJVM_ArrayIndexOutOfBoundsException,
				  "arraycopy: length %lld is negative", count);
	if (from_index + count > kjvm_length(thread, from))
		return refuse_index(thread, "last source", from_index + count, from);
	return refuse_index(thread, "last destination", to_index + count, to);
}

static int arraycopy(struct kjvm_thread *thread, union kjvm_slot *args)
{
	const struct copy copy = { &args[0].ref, &args[2].ref, args[1].u, args[3].u, args[4].u };
	const struct kjvm_class *from, *to;
	u32 bytes;

	if (unlikely(!*copy.from || !*copy.to))
		return kjvm_throw_null(thread);
	from = kjvm_class(thread, *copy.from);
	to = kjvm_class(thread, *copy.to);
	if (unlikely(from != to || !kjvm_is_array(from)) && check_types(thread, from, to))
		return -KJVM_THROWN;
	if (unlikely(!kjvm_in_bounds(thread, *copy.from, copy.from_index, copy.count) ||
		     !kjvm_in_bounds(thread, *copy.to, copy.to_index, copy.count)))
		return refuse_range(thread, args);

	if (unlikely(from != to) && !kjvm_is_subtype(from->component, to->component)) {
		kjvm_close_fpu(thread);
		/* A poll would park the call with the copy half done, so park it now. */
		if (kjvm_is_borrowed(thread) && copy.count > thread->budget)
			return kjvm_park(thread);
		return move_checking_each(thread, copy);
	}
	bytes = copy.count << from->element_shift;
	if (unlikely(bytes > CHUNK_BYTES)) {
		kjvm_close_fpu(thread);
		return kjvm_may_sleep(thread) ?: move_in_chunks(thread, from, copy);
	}
	if (bytes)
		move(thread, from, &copy, 0, copy.count);
	thread->budget -= bytes / BYTES_PER_UNIT;
	return 0;
}

static const struct kjvm_native methods[] = {
	{ "arraycopy", "(Ljava/lang/Object;ILjava/lang/Object;II)V", arraycopy, KJVM_NATIVE_LEAF },
};

KJVM_NATIVES(SystemArraycopy, "java/lang/System", methods);
