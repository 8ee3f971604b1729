/* SPDX-License-Identifier: GPL-2.0 */
/* Ethernet's CRC, without the inversions before and after. */
#ifndef HOSTED_LINUX_CRC32_H
#define HOSTED_LINUX_CRC32_H

#include <linux/types.h>

u32 crc32_le(u32 crc, const unsigned char *bytes, size_t size);

#endif
