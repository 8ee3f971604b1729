/* SPDX-License-Identifier: GPL-2.0 */
/* lib/arch.h, with SSE2. */
#ifndef KJVM_LIB_ARCH_X86_64_H
#define KJVM_LIB_ARCH_X86_64_H

#include <asm/cpufeature.h>
#include <asm/fpu/api.h>

#define KJVM_OS_ARCH	"amd64"

#define KJVM_LOADS_ARE_ORDERED true

/*
 * With RETPOLINE_LFENCE, the kernel has replaced its retpolines by a fence and an ordinary indirect
 * jump.
 */
#define kjvm_has_retpolines() \
	(boot_cpu_has(X86_FEATURE_RETPOLINE) && !boot_cpu_has(X86_FEATURE_RETPOLINE_LFENCE))

/* These are AMD's defences against Retbleed and SRSO. */
#define kjvm_has_slow_returns()								\
	(boot_cpu_has(X86_FEATURE_UNRET) || boot_cpu_has(X86_FEATURE_SRSO) ||		\
	 boot_cpu_has(X86_FEATURE_SRSO_ALIAS))

#define kjvm_fpu_begin()	kernel_fpu_begin()
#define kjvm_fpu_end()		kernel_fpu_end()
#define kjvm_fpu_usable()	irq_fpu_usable()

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

/* The carry and zero flags are the two bits of an enum kjvm_order. */
#define kjvm_sse_order(instruction, x, y) ({						\
	u8 __carry, __zero;								\
	asm volatile("movq %2, %%xmm0; movq %3, %%xmm1; " instruction			\
		     " %%xmm1, %%xmm0; setc %0; setz %1"				\
		     : "=q"(__carry), "=q"(__zero) : "r"(x), "r"(y) : "cc");		\
	(enum kjvm_order)(__carry + 2 * __zero);					\
})

#define kjvm_float_op(op, x, y)		kjvm_sse(#op "ss", x, y)
#define kjvm_double_op(op, x, y)	kjvm_sse(#op "sd", x, y)
#define kjvm_float_order(x, y)		kjvm_sse_order("ucomiss", (u64)(x), (u64)(y))
#define kjvm_double_order(x, y)		kjvm_sse_order("ucomisd", (u64)(x), (u64)(y))
#define kjvm_long_to_float(x)		kjvm_sse_from_long("cvtsi2ssq", x)
#define kjvm_long_to_double(x)		kjvm_sse_from_long("cvtsi2sdq", x)
#define kjvm_float_to_double(x)		kjvm_sse_unary("cvtss2sd", (u64)(x))
#define kjvm_double_to_float(x)		kjvm_sse_unary("cvtsd2ss", x)
#define kjvm_double_sqrt(x)		kjvm_sse_unary("sqrtsd", x)

/* A square root of a double variable, for the files that are built with floating point. */
#define kjvm_sqrt_in_place(x)		asm("sqrtsd %0, %0" : "+x" (x))

/*
 * The instruction gives S64_MIN for every value that does not fit. Java requires saturation
 * instead, and 0 for NaN.
 */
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

#endif
