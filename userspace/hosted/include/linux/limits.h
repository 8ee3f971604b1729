/* SPDX-License-Identifier: GPL-2.0 */
/* The ranges of the integer types. */
#ifndef HOSTED_LINUX_LIMITS_H
#define HOSTED_LINUX_LIMITS_H

#include_next <linux/limits.h>

#define U8_MAX		((__UINT8_TYPE__)0xff)
#define S8_MAX		((__INT8_TYPE__)0x7f)
#define S8_MIN		((__INT8_TYPE__)-0x80)
#define U16_MAX		((__UINT16_TYPE__)0xffff)
#define S16_MAX		((__INT16_TYPE__)0x7fff)
#define S16_MIN		((__INT16_TYPE__)-0x8000)
#define U32_MAX		0xffffffffU
#define S32_MAX		0x7fffffff
#define S32_MIN		(-S32_MAX - 1)
#define U64_MAX		0xffffffffffffffffULL
#define S64_MAX		0x7fffffffffffffffLL
#define S64_MIN		(-S64_MAX - 1)

/* The C library's <limits.h> includes this file, before or after it defines these. */
#ifndef _LIBC_LIMITS_H_
#define USHRT_MAX	0xffff
#define INT_MAX		S32_MAX
#define INT_MIN		S32_MIN
#define UINT_MAX	U32_MAX
#define LONG_MAX	__LONG_MAX__
#define LONG_MIN	(-LONG_MAX - 1)
#define ULONG_MAX	(~0UL)
#define LLONG_MAX	S64_MAX
#define LLONG_MIN	S64_MIN
#define ULLONG_MAX	U64_MAX
#endif
#ifndef SIZE_MAX
#define SIZE_MAX	__SIZE_MAX__
#endif

#endif
