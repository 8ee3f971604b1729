/* SPDX-License-Identifier: GPL-2.0 */
/* Building objects of the library's known classes, field by field. */
#ifndef KJVM_RUNTIME_OBJECTS_INSTANCES_H
#define KJVM_RUNTIME_OBJECTS_INSTANCES_H

#include "runtime/objects/access.h"

/* A GC point, and can be pending. */
int kjvm_initialize_known(struct kjvm_thread *thread, enum kjvm_known_class id);

/*
 * These are GC points, are never pending, and return null when they have thrown. No constructor is
 * run on an instance, and its class is linked but perhaps not initialised.
 */
jref kjvm_new_known(struct kjvm_thread *thread, enum kjvm_known_class id);
jref kjvm_new_known_array(struct kjvm_thread *thread, enum kjvm_known_class component, s32 length);

/*
 * Turns the failure @status, which must not be -KJVM_PENDING, into the null that a function with a
 * jref result returns. -ENOMEM becomes an OutOfMemoryError.
 */
jref kjvm_null_for(struct kjvm_thread *thread, int status);

/*
 * Stores the result of an allocation, where null means that it threw. @holder
 * is a handle or a slot, so the expression for @value may have a GC point in it.
 */
static inline int kjvm_store_new(struct kjvm_thread *thread, const jref *holder, u32 offset,
				 jref value)
{
	if (!value)
		return -KJVM_THROWN;
	kjvm_store_ref(&thread->mutator, *holder, offset, value);
	return 0;
}

#define kjvm_set_new(thread, holder, field, value) \
	kjvm_store_new(thread, holder, (thread)->vm->offsets.field, value)

static inline int kjvm_set_new_element(struct kjvm_thread *thread, const jref *array, u32 i,
				       jref value)
{
	return kjvm_store_new(thread, array, KJVM_ELEMENTS_OFFSET + i * sizeof(jref), value);
}

#endif
