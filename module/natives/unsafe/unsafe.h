/* SPDX-License-Identifier: GPL-2.0 */
/*
 * How Unsafe names a field. An instance field is its object and its real
 * offset. Statics live outside the heap, so a static is its class's mirror and
 * an offset that lies past the end of any mirror:
 *
 *   30      18             3 2                  0
 *  | 1 | 0 | field's number | its offset modulo 8 |
 *
 * The low three bits are those of the real offset. The library needs that, because it does a
 * compare-and-set of a byte by rounding the offset down and exchanging the whole int.
 */
#ifndef KJVM_NATIVES_UNSAFE_UNSAFE_H
#define KJVM_NATIVES_UNSAFE_UNSAFE_H

#include "runtime/native.h"

#define KJVM_STATIC_TAG		BIT(30)
#define KJVM_STATIC_STRIDE	8

static inline u32 kjvm_unsafe_offset(const struct kjvm_field *field)
{
	if (!kjvm_field_is_static(field))
		return field->offset;
	return KJVM_STATIC_TAG + (field - field->class->fields) * KJVM_STATIC_STRIDE +
	       field->offset % KJVM_STATIC_STRIDE;
}

/* The inverse: returns the static that @object and @offset name, or NULL. Checks any @offset. */
struct kjvm_field *kjvm_unsafe_static(struct kjvm_thread *thread, jref object, u64 offset);

/* The entry of guarded_words for @offset, or NULL unless an instance has @size bytes there. */
static __always_inline struct kjvm_field *const *
kjvm_guarded_words_at(const struct kjvm_class *class, u32 offset, u32 size)
{
	return kjvm_zero_unless_at_most(class->guarded_words + offset / sizeof(jref),
					(u64)offset + size, class->instance_size);
}

/* Throws an InternalError: @object has no @what at @offset. */
int kjvm_unsafe_refuse(struct kjvm_thread *thread, jref object, u64 offset, const char *what);

/* The slots of an access's arguments. Slot 0 is the Unsafe object. */
enum { KJVM_UNSAFE_BASE = 1, KJVM_UNSAFE_OFFSET, KJVM_UNSAFE_VALUE = 4 };

#define KJVM_UNSAFE_INTRINSIC (KJVM_NATIVE_LEAF | KJVM_NATIVE_INTRINSIC)

/* Orders all earlier loads and stores before all later stores. Costs nothing on x86. */
static inline void kjvm_release_fence(void)
{
	smp_rmb(); /* for the earlier loads */
	smp_wmb(); /* for the earlier stores */
}

#endif
