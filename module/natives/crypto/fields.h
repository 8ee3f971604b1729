/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The private fields of the library's digests and ciphers. They are found by name at each call, and
 * not through runtime/known.h. So if an update of the JDK changes one, the intrinsic declines, and
 * the library is not refused.
 */
#ifndef KJVM_NATIVES_CRYPTO_FIELDS_H
#define KJVM_NATIVES_CRYPTO_FIELDS_H

#include "natives/intrinsics/intrinsics.h"

#define FPU_INTRINSIC (KJVM_NATIVE_FPU | KJVM_NATIVE_INTRINSIC)

/* The class that declares the intrinsic whose arguments these are. */
static inline const struct kjvm_class *own_class(union kjvm_slot *args)
{
	return kjvm_frame_of(args)->method->class;
}

/* Returns NULL unless @class declares such a field. @object must be an instance of @class. */
static __always_inline void *field_of(struct kjvm_thread *thread, const struct kjvm_class *class,
				      jref object, const char *name, const char *descriptor)
{
	const struct kjvm_field *field =
		kjvm_declared_field(class, kjvm_name_of(name), kjvm_name_of(descriptor));

	if (!field || kjvm_field_is_static(field))
		return NULL;
	return kjvm_at(thread, object, field->offset);
}

static inline jref ref_in(const jref *field)
{
	return field ? READ_ONCE(*field) : KJVM_NULL;
}

/* The first @count elements of an array in a field of the receiver, or NULL. */
static __always_inline void *own_array(struct kjvm_thread *thread, union kjvm_slot *args,
				       const char *name, const char *descriptor, u32 count,
				       u32 size)
{
	jref array = ref_in(field_of(thread, own_class(args), args[0].ref, name, descriptor));

	return range(thread, array, 0, count, size);
}

#endif
