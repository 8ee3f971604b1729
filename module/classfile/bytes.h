/* SPDX-License-Identifier: GPL-2.0 */
/* The big-endian, unaligned numbers that class files are made of. */
#ifndef KJVM_CLASSFILE_BYTES_H
#define KJVM_CLASSFILE_BYTES_H

#include <linux/types.h>

/* A part of a class file. @data is NULL when there is no such part. */
struct kjvm_bytes {
	const u8 *data;
	u32 length;
};

static inline u16 kjvm_u16_at(const u8 *p)
{
	return p[0] << 8 | p[1];
}

static inline u32 kjvm_u32_at(const u8 *p)
{
	return (u32)p[0] << 24 | p[1] << 16 | p[2] << 8 | p[3];
}

static inline s16 kjvm_s16_at(const u8 *p)
{
	return (s16)kjvm_u16_at(p);
}

static inline s32 kjvm_s32_at(const u8 *p)
{
	return (s32)kjvm_u32_at(p);
}

#endif
