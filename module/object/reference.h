/* SPDX-License-Identifier: GPL-2.0 */
/* The type of a heap reference, which sparse keeps apart from plain integers. */
#ifndef KJVM_OBJECT_REFERENCE_H
#define KJVM_OBJECT_REFERENCE_H

#include <linux/compiler.h>
#include <linux/types.h>

typedef u32 __bitwise jref;

#define KJVM_NULL ((__force jref)0)

static __always_inline u32 kjvm_offset_of(jref ref)
{
	return (__force u32)ref;
}

static __always_inline jref kjvm_ref_at(u32 offset)
{
	return (__force jref)offset;
}

/* A visitor is called for each place outside the heap that holds a reference, and may change it. */
struct kjvm_visitor {
	void (*visit)(struct kjvm_visitor *visitor, jref *slot);
};

static inline void kjvm_visit(struct kjvm_visitor *visitor, jref *slot)
{
	if (*slot)
		visitor->visit(visitor, slot);
}

#endif
