/* SPDX-License-Identifier: GPL-2.0 */
/* Powers of two and their logarithms. */
#ifndef HOSTED_LINUX_LOG2_H
#define HOSTED_LINUX_LOG2_H

#include <linux/bitops.h>

#define ilog2(x)		(63 - __builtin_clzll((u64)(x) | 1))
#define order_base_2(x)		((x) > 1 ? ilog2((x) - 1) + 1 : 0)
#define roundup_pow_of_two(x)	(1UL << order_base_2(x))
#define rounddown_pow_of_two(x)	(1UL << ilog2(x))

static inline bool is_power_of_2(unsigned long x) { return x && !(x & (x - 1)); }

#endif
