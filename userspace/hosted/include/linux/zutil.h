/* SPDX-License-Identifier: GPL-2.0 */
/* zlib's checksum. */
#ifndef HOSTED_LINUX_ZUTIL_H
#define HOSTED_LINUX_ZUTIL_H

#include <linux/zlib.h>

#define PRESET_DICT 0x20

unsigned long zlib_adler32(unsigned long adler, const unsigned char *bytes, unsigned int size);

#endif
