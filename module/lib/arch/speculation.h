/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Checks that also hold while the processor speculates. A branch is predicted, so the code behind a
 * failed check can run for a while with values that the check has refused. A conditional move is
 * never predicted. These macros use one to turn a pointer into NULL, and a number into 0:
 *
 *   kjvm_zero_unless_below(value, a, b)	is @value if @a < @b, as unsigned numbers
 *   kjvm_zero_unless_at_most(value, a, b)	is @value if @a <= @b
 *   kjvm_zero_unless_equal(value, a, b)	is @value if @a == @b
 *
 * Unlike array_index_nospec(), they are also right for an empty table. Whatever is added to such a
 * pointer must be unsigned and below 2^40, so that the sum is never an address of the kernel's.
 *
 * kjvm_speculation_barrier() waits until all earlier branches have been decided. It costs some tens
 * of cycles, so it is for code that is not hot.
 */
#ifndef KJVM_LIB_ARCH_SPECULATION_H
#define KJVM_LIB_ARCH_SPECULATION_H

#include <linux/compiler.h>
#include <linux/types.h>

#if defined(__x86_64__)

/* The move takes its zero from memory, because the dispatch loop has no register to spare. */
static const u64 kjvm_zero __maybe_unused;

#define kjvm_zero_unless(x86, arm64, value, a, b) ({					\
	u64 kept_ = (u64)(value);							\
											\
	asm("cmpq %2, %1; cmovn" x86 " %3, %0"						\
	    : "+r"(kept_) : "r"((u64)(a)), "rem"((u64)(b)), "m"(kjvm_zero) : "cc");	\
	(typeof(value))kept_;								\
})

#define kjvm_speculation_barrier() asm volatile("lfence" : : : "memory")

#else

/* "hint #20" is CSDB, which keeps the processor from predicting the result of the selection. */
#define kjvm_zero_unless(x86, arm64, value, a, b) ({					\
	u64 kept_ = (u64)(value);							\
											\
	asm("cmp %1, %2; csel %0, %0, xzr, " arm64 "; hint #20"				\
	    : "+r"(kept_) : "r"((u64)(a)), "Ir"((u64)(b)) : "cc");			\
	(typeof(value))kept_;								\
})

#define kjvm_speculation_barrier() asm volatile("dsb nsh; isb" : : : "memory")

#endif

#define kjvm_zero_unless_below(value, a, b)	kjvm_zero_unless("b", "lo", value, a, b)
#define kjvm_zero_unless_at_most(value, a, b)	kjvm_zero_unless("be", "ls", value, a, b)
#define kjvm_zero_unless_equal(value, a, b)	kjvm_zero_unless("e", "eq", value, a, b)

/*
 * The address of entry @index of @table, or NULL if the table has no such entry. The address is
 * computed before the index is checked. That is done in integers, which may overflow.
 */
#define kjvm_entry_at(table, index, length) ({						\
	u64 index_ = (index);								\
	unsigned long entry_ = (unsigned long)(table) + index_ * sizeof(*(table));	\
											\
	(typeof(&(table)[0]))kjvm_zero_unless_below(entry_, index_, length);		\
})

#endif
