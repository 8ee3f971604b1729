/* SPDX-License-Identifier: GPL-2.0 */
/* Adds what the kernel's exported network headers need. */
#ifndef FUZZ_ASM_BYTEORDER_H
#define FUZZ_ASM_BYTEORDER_H

#include_next <asm/byteorder.h>

#define __LITTLE_ENDIAN_BITFIELD
#define __constant_cpu_to_be32	__builtin_bswap32
#define htons			__builtin_bswap16
#define ntohs			__builtin_bswap16
#define ntohl			__builtin_bswap32

#endif
