/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The verifier's types (JVMS 4.10.1.2), one word each, so that equal words are
 * equal types. Private to this folder.
 */
#ifndef KJVM_VERIFY_TYPES_H
#define KJVM_VERIFY_TYPES_H

#include "classfile/descriptor.h"

/* Bits 0 to 3 are the kind, 4 to 11 an array's dimensions, and the rest a number. */
typedef u32 kjvm_vtype_t;

/* A kind whose comment mentions no number, such as VT_TOP, is a whole type by itself. */
enum kjvm_vkind {
	VT_TOP,			/* unusable */
	VT_INT,
	VT_FLOAT,
	VT_LONG,
	VT_DOUBLE,
	VT_HALF,		/* the second slot of a long or a double */
	VT_RETURN_ADDRESS,	/* the number is the bci where the subroutine starts */
	VT_NULL,
	VT_REFERENCE,		/* the number is a class's, or a primitive enum kjvm_type */
	VT_UNINITIALIZED,	/* the number is the bci of the "new" */
	VT_UNINITIALIZED_THIS,
};

#define VT_DIMENSION		(1U << 4)
#define VT_NUMBER_SHIFT		12
#define VT_MAX_NUMBER		((1U << (32 - VT_NUMBER_SHIFT)) - 1)
#define VT_MAKE(kind, number)	((kjvm_vtype_t)(number) << VT_NUMBER_SHIFT | (kind))

/* The classes that the rules mention have the first numbers. */
enum {
	VT_FIRST_CLASS = KJVM_NR_TYPES,
	VT_CLASS_OBJECT = VT_FIRST_CLASS,
	VT_CLASS_CLONEABLE,
	VT_CLASS_SERIALIZABLE,
	VT_CLASS_THROWABLE,
	VT_CLASS_STRING,
	VT_CLASS_CLASS,
	VT_CLASS_METHOD_TYPE,
	VT_CLASS_METHOD_HANDLE,
	VT_FIRST_OTHER_CLASS
};

#define VT_KNOWN(class)		VT_MAKE(VT_REFERENCE, VT_CLASS_##class)
#define VT_OBJECT		VT_KNOWN(OBJECT)
#define VT_ARRAY_OF(primitive)	(VT_MAKE(VT_REFERENCE, primitive) + VT_DIMENSION)

static inline enum kjvm_vkind vt_kind(kjvm_vtype_t type)
{
	return type % VT_DIMENSION;
}

static inline u32 vt_dimensions(kjvm_vtype_t type)
{
	return type / VT_DIMENSION & KJVM_MAX_DIMENSIONS;
}

static inline u32 vt_number(kjvm_vtype_t type)
{
	return type >> VT_NUMBER_SHIFT;
}

static inline u32 vt_slots(kjvm_vtype_t type)
{
	return type == VT_LONG || type == VT_DOUBLE ? 2 : 1;
}

/* Is it a reference, whether initialised or not? */
static inline bool vt_is_reference(kjvm_vtype_t type)
{
	return vt_kind(type) >= VT_NULL;
}

static inline bool vt_is_uninitialized(kjvm_vtype_t type)
{
	return vt_kind(type) >= VT_UNINITIALIZED;
}

/* Of a VT_REFERENCE: whether it is an array, of any dimensions, of a primitive type. */
static inline bool vt_ends_in_primitive(kjvm_vtype_t type)
{
	return vt_number(type) < VT_FIRST_CLASS;
}

/* How many dimensions of a VT_REFERENCE hold references. */
static inline u32 vt_reference_dimensions(kjvm_vtype_t type)
{
	return vt_dimensions(type) - vt_ends_in_primitive(type);
}

/* The type that a primitive has on the stack. A byte, for example, is an int there. */
static inline kjvm_vtype_t vt_primitive(enum kjvm_type type)
{
	switch (type) {
	case KJVM_T_FLOAT:
		return VT_FLOAT;
	case KJVM_T_LONG:
		return VT_LONG;
	case KJVM_T_DOUBLE:
		return VT_DOUBLE;
	default:
		return VT_INT;
	}
}

#endif
