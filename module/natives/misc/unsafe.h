/* SPDX-License-Identifier: GPL-2.0 */
/*
 * How Unsafe names a field. An instance field is its object and its real
 * offset. Statics live outside the heap, so a static is its class's mirror and
 * an offset that lies past the end of any mirror:
 *
 *   30      18             3 2                  0
 *  | 1 | 0 | field's number | its offset modulo 8 |
 *
 * The low bits are real because the library rounds them off, to change a byte
 * by exchanging the int around it.
 */
#ifndef KJVM_NATIVES_MISC_UNSAFE_H
#define KJVM_NATIVES_MISC_UNSAFE_H

#include "object/class.h"

#define KJVM_STATIC_TAG		BIT(30)
#define KJVM_STATIC_STRIDE	8

static inline u32 kjvm_unsafe_offset(const struct kjvm_field *field)
{
	if (!kjvm_field_is_static(field))
		return field->offset;
	return KJVM_STATIC_TAG + (field - field->class->fields) * KJVM_STATIC_STRIDE +
	       field->offset % KJVM_STATIC_STRIDE;
}

#endif
