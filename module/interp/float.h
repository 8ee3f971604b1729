/* SPDX-License-Identifier: GPL-2.0 */
/*
 * IEEE arithmetic on bits in integer registers. The dispatch loop is built
 * without SSE, so only these statements touch the two registers that they use,
 * and only inside an FPU section. They are volatile so that they stay there.
 */
#ifndef KJVM_INTERP_FLOAT_H
#define KJVM_INTERP_FLOAT_H

#include <linux/bits.h>
#include <linux/limits.h>
#include <linux/types.h>

#define KJVM_SSE_LOAD "movq %1, %%xmm0; movq %2, %%xmm1; "

#define kjvm_sse(instruction, x, y) ({							\
	u64 __bits;									\
	asm volatile(KJVM_SSE_LOAD instruction " %%xmm1, %%xmm0; movq %%xmm0, %0"	\
		     : "=r"(__bits) : "r"(x), "r"(y));					\
	__bits;										\
})

#define kjvm_sse_unary(instruction, x) ({						\
	u64 __bits;									\
	asm volatile("movq %1, %%xmm0; " instruction " %%xmm0, %%xmm0; movq %%xmm0, %0"	\
		     : "=r"(__bits) : "r"(x));						\
	__bits;										\
})

#define kjvm_sse_from_long(instruction, x) ({						\
	u64 __bits;									\
	asm volatile("pxor %%xmm0, %%xmm0; " instruction " %1, %%xmm0; movq %%xmm0, %0"	\
		     : "=r"(__bits) : "r"((s64)(x)));					\
	__bits;										\
})

/* How two numbers compare, as the carry and zero flags have it. */
enum kjvm_order { KJVM_GREATER, KJVM_LESS, KJVM_EQUAL, KJVM_UNORDERED };

#define kjvm_sse_order(instruction, x, y) ({						\
	u8 __carry, __zero;								\
	asm volatile("movq %2, %%xmm0; movq %3, %%xmm1; " instruction			\
		     " %%xmm1, %%xmm0; setc %0; setz %1"				\
		     : "=q"(__carry), "=q"(__zero) : "r"(x), "r"(y) : "cc");		\
	(enum kjvm_order)(__carry + 2 * __zero);					\
})

static __always_inline enum kjvm_order kjvm_float_order(u64 x, u64 y)
{
	return kjvm_sse_order("ucomiss", x, y);
}

static __always_inline enum kjvm_order kjvm_double_order(u64 x, u64 y)
{
	return kjvm_sse_order("ucomisd", x, y);
}

static __always_inline s32 kjvm_order_sign(enum kjvm_order order, s32 if_unordered)
{
	if (order == KJVM_UNORDERED)
		return if_unordered;
	return (order == KJVM_GREATER) - (order == KJVM_LESS);
}

static __always_inline u64 kjvm_float_to_double(u64 x)
{
	return kjvm_sse_unary("cvtss2sd", x);
}

/* The hardware has one answer for all that does not fit; Java saturates, and NaN gives 0. */
static __always_inline s64 kjvm_double_to_long(u64 x)
{
	s64 result;

	asm volatile("movq %1, %%xmm0; cvttsd2siq %%xmm0, %0" : "=r"(result) : "r"(x));
	if (likely(result != S64_MIN))
		return result;
	if (x << 1 > 0x7ffULL << 53)
		return 0;
	return (s64)x < 0 ? S64_MIN : S64_MAX;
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
