/* SPDX-License-Identifier: GPL-2.0 */
/* Loads and stores at any address. */
#ifndef HOSTED_LINUX_UNALIGNED_H
#define HOSTED_LINUX_UNALIGNED_H

#include <asm/byteorder.h>

#define HOSTED_PACKED(p)	((struct { typeof(*(p)) value; } __packed *)(p))
#define get_unaligned(p)	(HOSTED_PACKED(p)->value)
#define put_unaligned(x, p)	((void)(HOSTED_PACKED(p)->value = (x)))

#define HOSTED_UNALIGNED(order, bits)						\
static inline u##bits get_unaligned_##order##bits(const void *p)		\
{ return order##bits##_to_cpu(get_unaligned((const u##bits *)p)); }		\
static inline void put_unaligned_##order##bits(u##bits x, void *p)		\
{ put_unaligned(cpu_to_##order##bits(x), (u##bits *)p); }

HOSTED_UNALIGNED(le, 16)
HOSTED_UNALIGNED(le, 32)
HOSTED_UNALIGNED(le, 64)
HOSTED_UNALIGNED(be, 16)
HOSTED_UNALIGNED(be, 32)
HOSTED_UNALIGNED(be, 64)

#endif
