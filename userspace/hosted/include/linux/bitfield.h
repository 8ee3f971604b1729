/* SPDX-License-Identifier: GPL-2.0 */
/* Fields that a mask describes. */
#ifndef HOSTED_LINUX_BITFIELD_H
#define HOSTED_LINUX_BITFIELD_H

#include <linux/bits.h>

#define FIELD_MAX(mask)		((typeof(mask))((mask) >> __builtin_ctzll(mask)))
#define FIELD_FIT(mask, value)	((u64)(value) <= FIELD_MAX(mask))
#define FIELD_GET(mask, word)	((typeof(mask))(((word) & (mask)) >> __builtin_ctzll(mask)))
#define FIELD_PREP(mask, value)	(((typeof(mask))(value) << __builtin_ctzll(mask)) & (mask))

#endif
