/* SPDX-License-Identifier: GPL-2.0 */
/*
 * All that the interpreter knows of a processor: FPU sections, and IEEE arithmetic on bits in
 * integer registers. The dispatch loop is built without floats, so only these statements touch the
 * two registers that they use, and only inside a section. They are volatile, so that the compiler
 * cannot move them out of the section.
 *
 *   kjvm_float_op(OP, x, y), kjvm_double_op()	OP is add, sub, mul or div
 *   kjvm_float_order(x, y), kjvm_double_order()
 *   kjvm_long_to_float(x), and the other conversions, as Java has them
 *   kjvm_double_sqrt(x)
 *   kjvm_fpu_begin(), kjvm_fpu_end(), kjvm_fpu_usable()
 *   kjvm_has_retpolines()			is no indirect jump predicted?
 *   kjvm_has_slow_returns()			is no return predicted?
 *   KJVM_LOADS_ARE_ORDERED			is every load an acquire?
 *   kjvm_as_volatile_read(cmpxchg(...))	its result, ordered even if it failed
 */
#ifndef KJVM_LIB_ARCH_H
#define KJVM_LIB_ARCH_H

#include <linux/atomic.h>
#include <linux/limits.h>
#include <linux/types.h>

enum kjvm_order { KJVM_GREATER, KJVM_LESS, KJVM_EQUAL, KJVM_UNORDERED };

#if defined(__x86_64__)
#include "lib/arch/x86_64.h"
#elif defined(__aarch64__)
#include "lib/arch/arm64.h"
#else
#error "kjvm runs on x86-64 and arm64 only"
#endif

#define kjvm_as_volatile_read(exchange) ({					\
	typeof(exchange) found_ = (exchange);					\
										\
	smp_rmb(); /* Unlike Java's, a failed cmpxchg() is unordered. */	\
	found_;									\
})

#endif
