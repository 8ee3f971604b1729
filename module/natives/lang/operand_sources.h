/* SPDX-License-Identifier: GPL-2.0 */
/* Which instruction pushed each operand of a method, for saying what was null. */
#ifndef KJVM_NATIVES_LANG_OPERAND_SOURCES_H
#define KJVM_NATIVES_LANG_OPERAND_SOURCES_H

#include "lib/containers/arena.h"
#include "runtime/thread.h"

#define KJVM_NO_SOURCE U16_MAX

/* The operand stack before one instruction. */
struct kjvm_sourced_stack {
	u64 written;		/* which of the first locals were stored to on the way here */
	u32 depth;
	u16 sources[];		/* a bytecode index for each slot, or KJVM_NO_SOURCE */
};

struct kjvm_operand_sources {
	struct kjvm_arena arena;
	struct kjvm_sourced_stack **before;	/* by bytecode index; NULL where nothing is known */
};

/*
 * Time and memory are limited, so the result for a huge method may be incomplete. A GC point.
 * Returns a status. The caller must free @sources->arena even after a failure.
 */
int kjvm_trace_operands(struct kjvm_thread *thread, const struct kjvm_method *method,
			struct kjvm_operand_sources *sources);

/*
 * Returns the bci of the instruction that pushed an operand, or KJVM_NO_SOURCE. The operand is
 * @below slots under the top of the stack, just before the instruction at @bci.
 */
static inline u32 kjvm_operand_source(const struct kjvm_operand_sources *sources, u32 bci,
				      u32 below)
{
	const struct kjvm_sourced_stack *stack = sources->before[bci];

	return stack && below < stack->depth ? stack->sources[stack->depth - 1 - below] :
					       KJVM_NO_SOURCE;
}

#endif
