/* SPDX-License-Identifier: GPL-2.0 */
/* Reversing bytes. */
#ifndef HOSTED_LINUX_SWAB_H
#define HOSTED_LINUX_SWAB_H

#include <linux/types.h>

#define swab16(x)	__builtin_bswap16(x)
#define swab32(x)	__builtin_bswap32(x)
#define swab64(x)	__builtin_bswap64(x)

#endif
