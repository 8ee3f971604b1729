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
#include <linux/sizes.h>
#include <linux/types.h>

#include "object/class.h"
#include "object/reference.h"

#define KJVM_OBJECT_ALIGNMENT	8
#define KJVM_FIELDS_OFFSET	12
#define KJVM_ELEMENTS_OFFSET	16
#define KJVM_MIN_OBJECT_SIZE	16

/*
 * The margin on each side of the cage. It takes the constant that is added to a masked offset, and
 * the steps by which a processor may run ahead past the end of a loop.
 */
#define KJVM_CAGE_GUARD		SZ_64K

struct kjvm_object {
	u64 mark;		/* object/mark.h */
	u32 class_id;
	u32 length;		/* of an array; an instance's first field goes here */
	u8 elements[];
};

/**
 * struct kjvm_objects - what is needed to turn a reference into an object and its class
 * @base: where offset 0 is mapped
 * @classes: the class of each id. Id 0 is never used. Its entry, and that of every other unused id,
 *	is java.lang.Object.
 * @mask: the cage, as a power of two less one. All bytes from @base - KJVM_CAGE_GUARD to
 *	@base + @mask + KJVM_CAGE_GUARD are mapped, and are this VM's own. The collector's tables
 *	can be indexed with any offset in the cage. With the cage off this is U32_MAX, and only
 *	the heap itself is mapped. It never changes.
 * @class_mask: the length of @classes, which is a power of two, less one
 *
 * The other members change only during a pause.
 */
struct kjvm_objects {
	u8 *base;
	struct kjvm_class **classes;
	u32 mask;
	u32 class_mask;
};

/*
 * The address of the heap's byte at @offset. It lies in the cage whatever @offset is, even while
 * the processor is speculating past a failed check, because no branch is involved.
 */
static __always_inline void *kjvm_caged(const struct kjvm_objects *objects, u32 offset)
{
	return objects->base + (offset & objects->mask);
}

/* The @size bytes from @offset on, or NULL if they do not all lie in the cage. Has no branch. */
static __always_inline void *kjvm_caged_range(const struct kjvm_objects *objects, u64 offset,
					      u64 size)
{
	return kjvm_zero_unless_at_most(objects->base + offset, offset + size,
					(u64)objects->mask + 1);
}

/* Any @id gives a valid class. */
static __always_inline struct kjvm_class *kjvm_caged_class(const struct kjvm_objects *objects,
							   u32 id)
{
	return objects->classes[id & objects->class_mask];
}

/* Returns NULL if no class has @id. */
static inline struct kjvm_class *kjvm_class_with_id(const struct kjvm_objects *objects, u32 id)
{
	struct kjvm_class *class = kjvm_caged_class(objects, id);

	return class && class->id == id ? class : NULL;
}

static __always_inline struct kjvm_object *kjvm_object(const struct kjvm_objects *objects, jref ref)
{
	return kjvm_caged(objects, kjvm_offset_of(ref));
}

static __always_inline struct kjvm_class *kjvm_class_of(const struct kjvm_objects *objects,
							jref ref)
{
	return kjvm_caged_class(objects, kjvm_object(objects, ref)->class_id);
}

static __always_inline void *kjvm_field_address(const struct kjvm_objects *objects, jref ref,
						u32 offset)
{
	return kjvm_caged(objects, kjvm_offset_of(ref) + offset);
}

/* The address of element @index, of @size bytes. It lies in the cage even if @index is wrong. */
static __always_inline void *kjvm_element_address(const struct kjvm_objects *objects, jref array,
						  u32 index, u32 size)
{
	return kjvm_field_address(objects, array, index * size) + KJVM_ELEMENTS_OFFSET;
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
