// SPDX-License-Identifier: GPL-2.0
/* The loops of java.util.Arrays that are quicker in C. */
#include "lib/compat.h"
#include "natives/intrinsics/intrinsics.h"

/* Each element is stored with a single write, so that no other thread can see half of one. */
static int fill(struct kjvm_thread *thread, jref array, u32 from, size_t count, u64 value)
{
	const struct kjvm_class *class = array ? kjvm_class(thread, array) : NULL;
	void *to = class ? range(thread, array, from, count, BIT(class->element_shift)) : NULL;

	if (!to)
		return -KJVM_DECLINED;
	if (class->element_shift == 0)
		memset(to, class->type == KJVM_T_BOOLEAN ? value & 1 : value, count);
	else if (class->element_shift == 1)
		while (count--)
			WRITE_ONCE(((u16 *)to)[count], value);
	else if (class->element_shift == 2)
		while (count--)
			WRITE_ONCE(((u32 *)to)[count], value);
	else
		while (count--)
			WRITE_ONCE(((u64 *)to)[count], value);
	return 0;
}

static int fill_all(struct kjvm_thread *thread, union kjvm_slot *args)
{
	return fill(thread, args[0].ref, 0, (u32)length_of(thread, args[0].ref), args[1].bits);
}

static int fill_range(struct kjvm_thread *thread, union kjvm_slot *args)
{
	return fill(thread, args[0].ref, args[1].i, args[2].u - args[1].u, args[3].bits);
}

#define FILL(type, range, call)	{ "fill", "([" type range type ")V", call, INTRINSIC }
#define FILLS(type)		FILL(type, "", fill_all), FILL(type, "II", fill_range)

static const struct kjvm_native methods[] = {
	FILLS("Z"), FILLS("B"), FILLS("C"), FILLS("S"),
	FILLS("I"), FILLS("F"), FILLS("J"), FILLS("D"),
};

KJVM_NATIVES(Arrays, "java/util/Arrays", methods);

/* Returns @size bytes of a primitive array, or NULL. @place has the array and an Unsafe offset. */
static const u8 *bytes_at(struct kjvm_thread *thread, const union kjvm_slot *place, u64 size)
{
	const struct kjvm_class *class = place->ref ? kjvm_class(thread, place->ref) : NULL;
	u64 skip = place[1].bits - KJVM_ELEMENTS_OFFSET, all;

	if (!class || class->kind != KJVM_KIND_VALUE_ARRAY || size > MAX_ELEMENTS)
		return NULL;
	all = (u64)kjvm_length(thread, place->ref) << class->element_shift;
	if (skip > all || size > all - skip)
		return NULL;
	return kjvm_caged_range(kjvm_objects(thread), kjvm_offset_of(place->ref) + place[1].u,
				size);
}

/*
 * The arguments are (a, offset, b, offset, count, log2 of an element's size). Arrays.equals(),
 * compare() and mismatch() all use this. It returns the first index that differs, or else the
 * complement of the number of elements that it has left unchecked, which is always 0 here.
 */
static int mismatch(struct kjvm_thread *thread, union kjvm_slot *args)
{
	u32 shift = args[7].u & 3;
	u64 size = (u64)args[6].u << shift, at = 0;
	const u8 *a = bytes_at(thread, &args[0], size), *b = bytes_at(thread, &args[3], size);

	if (!a || !b)
		return -KJVM_DECLINED;
	while (at + sizeof(u64) <= size &&
	       get_unaligned((const u64 *)(a + at)) == get_unaligned((const u64 *)(b + at)))
		at += sizeof(u64);
	while (at < size && a[at] == b[at])
		at++;
	thread->budget -= at / 16;
	return kjvm_return_int(thread, at < size ? at >> shift : ~0);
}

static const struct kjvm_native support_methods[] = {
	{ "vectorizedMismatch", "(Ljava/lang/Object;JLjava/lang/Object;JII)I",
	  mismatch, INTRINSIC },
};

KJVM_NATIVES(ArraysSupport, "jdk/internal/util/ArraysSupport", support_methods);
