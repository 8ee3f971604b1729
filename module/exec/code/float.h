/* SPDX-License-Identifier: GPL-2.0 */
/* The rules of Java for floating point that the processor has no instruction for. */
#ifndef KJVM_EXEC_CODE_FLOAT_H
#define KJVM_EXEC_CODE_FLOAT_H

#include <linux/bits.h>

#include "lib/arch.h"

static __always_inline s32 kjvm_order_sign(enum kjvm_order order, s32 if_unordered)
{
	if (order == KJVM_UNORDERED)
		return if_unordered;
	return (order == KJVM_GREATER) - (order == KJVM_LESS);
}

static __always_inline s32 kjvm_double_to_int(u64 x)
{
	s64 result = kjvm_double_to_long(x);

	if (likely(result == (s32)result))
		return result;
	return result < 0 ? S32_MIN : S32_MAX;
}

/* Java's %, which truncates as C's fmod() does. These need no FPU. */
u32 kjvm_float_rem(u32 x, u32 y);
u64 kjvm_double_rem(u64 x, u64 y);

#endif
