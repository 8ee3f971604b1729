/* SPDX-License-Identifier: GPL-2.0 */
/* lib/arch.h, with the scalar half of FP/SIMD. */
#ifndef KJVM_LIB_ARCH_ARM64_H
#define KJVM_LIB_ARCH_ARM64_H

#include <asm/simd.h>

#define KJVM_OS_ARCH	"aarch64"

#define KJVM_LOADS_ARE_ORDERED	false
#define kjvm_has_retpolines()	false
#define kjvm_has_slow_returns()	false

/* In lib/fpu_arm64.c. */
void kjvm_fpu_begin(void);
void kjvm_fpu_end(void);

#define kjvm_fpu_usable()	may_use_simd()

/* Runs @code with the operands in registers 0 and 1, and takes the result from register 0. */
#define kjvm_fp(code, x, y) ({							\
	u64 __bits;								\
	asm volatile("fmov d0, %1\n fmov d1, %2\n" code "\n fmov %0, d0"	\
		     : "=r"(__bits) : "r"((u64)(x)), "r"((u64)(y)));		\
	__bits;									\
})

#define kjvm_fp_unary(code, x) ({						\
	u64 __bits;								\
	asm volatile("fmov d0, %1\n" code "\n fmov %0, d0"			\
		     : "=r"(__bits) : "r"((u64)(x)));				\
	__bits;									\
})

/* "lt" holds for less and for unordered, and "eq" or "vs" for equal and for unordered. */
#define kjvm_fp_order(code, x, y) ({						\
	u32 __less, __equal;							\
	asm volatile("fmov d0, %2\n fmov d1, %3\n" code "\n"			\
		     "cset %w0, lt\n cset %w1, eq\n csinc %w1, %w1, wzr, vc"	\
		     : "=r"(__less), "=r"(__equal)				\
		     : "r"((u64)(x)), "r"((u64)(y)) : "cc");			\
	(enum kjvm_order)(__less + 2 * __equal);				\
})

#define kjvm_float_op(op, x, y)		kjvm_fp("f" #op " s0, s0, s1", x, y)
#define kjvm_double_op(op, x, y)	kjvm_fp("f" #op " d0, d0, d1", x, y)
#define kjvm_float_order(x, y)		kjvm_fp_order("fcmp s0, s1", x, y)
#define kjvm_double_order(x, y)		kjvm_fp_order("fcmp d0, d1", x, y)
#define kjvm_long_to_float(x)		kjvm_fp_unary("scvtf s0, %1", (s64)(x))
#define kjvm_long_to_double(x)		kjvm_fp_unary("scvtf d0, %1", (s64)(x))
#define kjvm_float_to_double(x)		kjvm_fp_unary("fcvt d0, s0", x)
#define kjvm_double_to_float(x)		kjvm_fp_unary("fcvt s0, d0", x)
#define kjvm_double_to_long(x)		((s64)kjvm_fp_unary("fcvtzs d0, d0", x))
#define kjvm_double_sqrt(x)		kjvm_fp_unary("fsqrt d0, d0", x)

/* A square root of a double variable, for the files that are built with floating point. */
#define kjvm_sqrt_in_place(x)		asm("fsqrt %d0, %d0" : "+w" (x))

#endif
