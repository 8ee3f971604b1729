/* SPDX-License-Identifier: GPL-2.0 */
/* Decoding UTF-8 as class files have it, where a surrogate is a character of its own. */
#ifndef KJVM_RUNTIME_OBJECTS_UTF8_H
#define KJVM_RUNTIME_OBJECTS_UTF8_H

#include "lib/name.h"

#define KJVM_REPLACEMENT_CHARACTER 0xfffd

/* The code point at *@at, which moves past it. Takes any bytes, and standard UTF-8 too. */
static inline u32 kjvm_utf8_next(struct kjvm_name text, u32 *at)
{
	u32 c = (u8)text.bytes[(*at)++], more;

	if (likely(c < 0x80))
		return c;
	if (c < 0xc0 || c > 0xf4)
		return KJVM_REPLACEMENT_CHARACTER;
	more = c < 0xe0 ? 1 : c < 0xf0 ? 2 : 3;
	for (c &= 0x3f >> more; more; more--) {
		if (*at == text.length || (text.bytes[*at] & 0xc0) != 0x80)
			return KJVM_REPLACEMENT_CHARACTER;
		c = c << 6 | (text.bytes[(*at)++] & 0x3f);
	}
	return c <= 0x10ffff ? c : KJVM_REPLACEMENT_CHARACTER;
}

#endif
