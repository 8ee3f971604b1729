/* SPDX-License-Identifier: GPL-2.0 */
/*
 * What an object looks like. A reference is an offset from the heap's base, so
 * no kernel address is ever stored where Java can see it. Both a reference and
 * a pointer made from one go stale at the next GC point.
 */
#ifndef KJVM_OBJECT_OBJECT_H
#define KJVM_OBJECT_OBJECT_H

#include <linux/align.h>
#include <linux/compiler.h>
#include <linux/types.h>

#include "object/class.h"
#include "object/reference.h"

#define KJVM_OBJECT_ALIGNMENT	8
#define KJVM_FIELDS_OFFSET	12
#define KJVM_ELEMENTS_OFFSET	16
#define KJVM_MIN_OBJECT_SIZE	16

struct kjvm_object {
	u64 mark;		/* object/mark.h */
	u32 class_id;
	u32 length;		/* of an array; an instance's first field goes here */
	u8 elements[];
};

/**
 * struct kjvm_objects - what is needed to turn a reference into an object and its class
 * @base: where offset 0 is mapped
 * @classes: the class of each id; id 0 is never used
 * @nr_classes: the length of @classes, against which the heap verifier checks an id
 *
 * Both pointers change only during a pause.
 */
struct kjvm_objects {
	u8 *base;
	struct kjvm_class **classes;
	u32 nr_classes;
};

static __always_inline struct kjvm_object *kjvm_object(const struct kjvm_objects *objects, jref ref)
{
	return (struct kjvm_object *)(objects->base + kjvm_offset_of(ref));
}

static __always_inline struct kjvm_class *kjvm_class_of(const struct kjvm_objects *objects,
							jref ref)
{
	return objects->classes[kjvm_object(objects, ref)->class_id];
}

static __always_inline void *kjvm_field_address(const struct kjvm_objects *objects, jref ref,
						u32 offset)
{
	return objects->base + kjvm_offset_of(ref) + offset;
}

static inline u64 kjvm_array_size(const struct kjvm_class *class, u32 length)
{
	return ALIGN(KJVM_ELEMENTS_OFFSET + ((u64)length << class->element_shift),
		     KJVM_OBJECT_ALIGNMENT);
}

static inline u32 kjvm_object_size(const struct kjvm_class *class, const struct kjvm_object *object)
{
	return kjvm_is_array(class) ? kjvm_array_size(class, object->length) : class->instance_size;
}

#endif
