/* SPDX-License-Identifier: GPL-2.0 */
/* Byte order, on a little-endian machine. */
#ifndef HOSTED_ASM_BYTEORDER_H
#define HOSTED_ASM_BYTEORDER_H

#include <linux/swab.h>

#define cpu_to_le16(x)	((u16)(x))
#define cpu_to_le32(x)	((u32)(x))
#define cpu_to_le64(x)	((u64)(x))
#define le16_to_cpu	cpu_to_le16
#define le32_to_cpu	cpu_to_le32
#define le64_to_cpu	cpu_to_le64
#define cpu_to_be16	swab16
#define cpu_to_be32	swab32
#define cpu_to_be64	swab64
#define be16_to_cpu	swab16
#define be32_to_cpu	swab32
#define be64_to_cpu	swab64

#endif
