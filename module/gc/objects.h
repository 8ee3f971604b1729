/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Objects as a collector handles them: by offset, slot by slot, and as raw words. These accesses
 * are not masked, so code that runs for the program uses object/object.h instead.
 */
#ifndef KJVM_GC_OBJECTS_H
#define KJVM_GC_OBJECTS_H

#include "object/object.h"

static __always_inline struct kjvm_object *kjvm_object_at(const struct kjvm_objects *objects,
							  u32 at)
{
	return (struct kjvm_object *)(objects->base + at);
}

static __always_inline jref *kjvm_slot_at(const struct kjvm_objects *objects, u32 at)
{
	return (jref *)(objects->base + at);
}

static inline u32 kjvm_size_at(const struct kjvm_objects *objects, u32 at)
{
	const struct kjvm_object *object = kjvm_object_at(objects, at);

	return kjvm_object_size(objects->classes[object->class_id], object);
}

/* The offset of element @index of the array of references at @at. */
static __always_inline u32 kjvm_element_at(u32 at, u32 index)
{
	return at + KJVM_ELEMENTS_OFFSET + index * (u32)sizeof(jref);
}

/* Sets @slot to the offset of each reference field of the instance of @class at @at. */
#define kjvm_for_each_field(slot, at, class)						\
	for (u32 run__ = 0, runs__ = (class)->nr_ref_runs; run__ < runs__; run__++)	\
		for (u32 slot = (at) + (class)->ref_runs[run__].offset,			\
			 end__ = slot + (class)->ref_runs[run__].count * sizeof(jref);	\
		     slot < end__; slot += sizeof(jref))

/* Up to this size an inline loop copies an object faster than a call of memcpy() does. */
#define KJVM_SMALL_OBJECT_SIZE 256

/* Copies all but the mark word of a small object. The two may overlap if @to is the lower. */
static __always_inline void kjvm_copy_body(struct kjvm_object *to, const struct kjvm_object *from,
					   u32 size)
{
	u32 i = 1;

	/* READ_ONCE() keeps the compiler from making a call of this loop. */
	do {
		((u64 *)to)[i] = READ_ONCE(((const u64 *)from)[i]);
	} while (++i < size / sizeof(u64));
}

#endif
