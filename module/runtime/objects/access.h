/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Reading and writing objects from C. None of this is a GC point. It checks no types, but keeps
 * each access in the cage (object/object.h).
 */
#ifndef KJVM_RUNTIME_OBJECTS_ACCESS_H
#define KJVM_RUNTIME_OBJECTS_ACCESS_H

#include "gc/barrier.h"
#include "runtime/thread.h"

static __always_inline const struct kjvm_objects *kjvm_objects(const struct kjvm_thread *thread)
{
	return &thread->vm->heap.objects;
}

static __always_inline struct kjvm_class *kjvm_class(const struct kjvm_thread *thread, jref ref)
{
	return kjvm_class_of(kjvm_objects(thread), ref);
}

static __always_inline void *kjvm_at(const struct kjvm_thread *thread, jref ref, u32 offset)
{
	return kjvm_field_address(kjvm_objects(thread), ref, offset);
}

static __always_inline u32 kjvm_length(const struct kjvm_thread *thread, jref array)
{
	return kjvm_object(kjvm_objects(thread), array)->length;
}

/*
 * The caller adds its own index to the result, so it must have checked that index before this call.
 * The barrier keeps the processor from running ahead of the check. Hot code uses
 * kjvm_element_range() instead.
 */
static __always_inline void *kjvm_elements(const struct kjvm_thread *thread, jref array)
{
	kjvm_speculation_barrier();
	return kjvm_at(thread, array, KJVM_ELEMENTS_OFFSET);
}

/*
 * The address of element @index of @array, whose elements have @size bytes. Returns NULL unless
 * @count elements from there lie in the array and in the cage, even while the processor speculates.
 */
static __always_inline void *kjvm_element_range(const struct kjvm_thread *thread, jref array,
						u32 index, u32 count, u32 size)
{
	u64 at = (u64)kjvm_offset_of(array) + KJVM_ELEMENTS_OFFSET + (u64)index * size;
	void *first = kjvm_caged_range(kjvm_objects(thread), at, (u64)count * size);

	return kjvm_zero_unless_at_most(first, (u64)index + count, kjvm_length(thread, array));
}

/* Does [@offset, @offset + @count) lie in @array? False if either is negative. */
static inline bool kjvm_in_bounds(const struct kjvm_thread *thread, jref array, s32 offset,
				  s32 count)
{
	return (u64)(u32)offset + (u32)count <= kjvm_length(thread, array);
}

/*
 * Known fields, as in kjvm_get(thread, s64, object, Thread_tid). Another
 * thread may change a field at any moment: read it once, then check it.
 */
#define kjvm_get(thread, type, object, field) \
	READ_ONCE(*(type *)kjvm_at(thread, object, (thread)->vm->offsets.field))
#define kjvm_set(thread, type, object, field, value) \
	WRITE_ONCE(*(type *)kjvm_at(thread, object, (thread)->vm->offsets.field), value)
#define kjvm_get_ref(thread, object, field) kjvm_get(thread, jref, object, field)

/* Neither @object nor @value may be an expression with a GC point in it. */
#define kjvm_set_ref(thread, object, field, value) \
	kjvm_store_ref(&(thread)->mutator, object, (thread)->vm->offsets.field, value)

static __always_inline jref kjvm_get_element(const struct kjvm_thread *thread, jref array, u32 i)
{
	return READ_ONCE(*(jref *)kjvm_element_address(kjvm_objects(thread), array, i,
						       sizeof(jref)));
}

static __always_inline void kjvm_set_element(struct kjvm_thread *thread, jref array, u32 i,
					     jref value)
{
	kjvm_store_ref(&thread->mutator, array, KJVM_ELEMENTS_OFFSET + i * sizeof(jref), value);
}

/* The class that a java.lang.Class stands for. */
static inline struct kjvm_class *kjvm_mirrored(const struct kjvm_thread *thread, jref mirror)
{
	return kjvm_caged_class(kjvm_objects(thread), kjvm_get(thread, u32, mirror, Class_classId));
}

/* False for null. */
static inline bool kjvm_is_instance(const struct kjvm_thread *thread, jref ref,
				    enum kjvm_known_class id)
{
	const struct kjvm_class *class = READ_ONCE(thread->vm->known[id]);

	return ref && class && kjvm_is_subtype(kjvm_class(thread, ref), class);
}

#endif
