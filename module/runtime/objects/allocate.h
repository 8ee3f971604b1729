/* SPDX-License-Identifier: GPL-2.0 */
/* Making objects from C. Each of these is a GC point, and gives null when it has thrown. */
#ifndef KJVM_RUNTIME_OBJECTS_ALLOCATE_H
#define KJVM_RUNTIME_OBJECTS_ALLOCATE_H

#include "runtime/thread.h"

/* Runs no constructor, and leaves initialising the class to the caller. */
jref kjvm_new_instance(struct kjvm_thread *thread, const struct kjvm_class *class);

/* @class is the array's. A negative @length throws. */
jref kjvm_new_array(struct kjvm_thread *thread, const struct kjvm_class *class, s32 length);

/* @lengths must be outside the heap, and @count at most the number of @class's dimensions. */
jref kjvm_new_multi_array(struct kjvm_thread *thread, const struct kjvm_class *class,
			  const s32 *lengths, u32 count);

/* A byte[] with a copy of @bytes, which are not in the heap. */
jref kjvm_new_bytes(struct kjvm_thread *thread, const void *bytes, u32 length);

/* Calls Finalizer.register() for *@object. Only a task may do this. Returns -KJVM_PENDING. */
int kjvm_call_register_finalizer(struct kjvm_thread *thread, const jref *object);

#endif
