/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The fields of java.lang.Thread that Java 21 has moved into an object of their own: daemon, group,
 * priority, stackSize, target and threadStatus. Thread's constructor makes that object. Until it
 * has, these fields read as zero, and stores to them are dropped.
 */
#ifndef KJVM_RUNTIME_THREAD_FIELDS_H
#define KJVM_RUNTIME_THREAD_FIELDS_H

#include "runtime/objects/access.h"

/* The object that has those fields for the Thread @object, or null. */
static inline jref kjvm_thread_fields(const struct kjvm_thread *thread, jref object)
{
	if (!thread->vm->offsets.Thread_holder)
		return object;
	return kjvm_get_ref(thread, object, Thread_holder);
}

#define kjvm_thread_get(thread, type, object, field) ({				\
	jref fields_ = kjvm_thread_fields(thread, object);			\
										\
	fields_ ? kjvm_get(thread, type, fields_, field) : (__force type)0;	\
})

#define kjvm_thread_set(thread, type, object, field, value) do {		\
	jref fields_ = kjvm_thread_fields(thread, object);			\
										\
	if (fields_)								\
		kjvm_set(thread, type, fields_, field, value);			\
} while (0)

#endif
