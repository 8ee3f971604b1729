/* SPDX-License-Identifier: GPL-2.0 */
/* The steps that jump. */
#ifndef KJVM_EXEC_INTERP_STEPS_BRANCHES_H
#define KJVM_EXEC_INTERP_STEPS_BRANCHES_H

#include "exec/interp/step.h"

#define BRANCH(name, negated, swapped, kind, type, relation) \
	STEP(name) { return jump_if(r, (type)r->acc relation (type)C.bits); } \
	STEP(name##_K) { return jump_if(r, (type)r->acc relation r->pc->immediate); }

KJVM_BRANCH_OPS(BRANCH)

STEP(IF_FLOAT)
{
	USE_FPU();
	return jump_if(r, r->pc->a >> kjvm_float_order(r->acc, C.bits) & 1);
}

STEP(IF_DOUBLE)
{
	USE_FPU();
	return jump_if(r, r->pc->a >> kjvm_double_order(r->acc, C.bits) & 1);
}

static __always_inline enum outcome loop(struct registers *r, s32 counter, s32 limit)
{
	union kjvm_slot *slot = &A;
	enum outcome outcome = jump_if(r, counter < limit);

	slot->bits = (u32)counter;
	return outcome;
}

STEP(LOOP)
{
	return loop(r, (u32)r->acc + r->pc->immediate, C.i);
}

STEP(LOOP_K)
{
	return loop(r, (u32)r->acc + (s16)r->pc->c, r->pc->immediate);
}

STEP(LOOP_LENGTH)
{
	s32 counter = (u32)r->acc + r->pc->immediate;

	if (likely(C.u))
		return loop(r, counter, OBJECT(C.u)->length);
	A.bits = (u32)counter;
	return EXIT_NULL_POINTER;
}

STEP(GOTO)
{
	return jump(r, r->pc->jump);
}

STEP(POLL)
{
	return jump(r, sizeof(*r->pc));
}

STEP(TABLE_SWITCH)
{
	u32 index = (u32)r->acc - r->pc->immediate;
	const s32 *target = kjvm_entry_at((const s32 *)(r->pc + 1), index, r->pc->c);

	return jump(r, target ? *target : r->pc->jump);
}

STEP(LOOKUP_SWITCH)
{
	const struct kjvm_case *cases = (const void *)(r->pc + 1);
	s32 key = r->acc;

	for (u32 first = 0, count = r->pc->c; count; count /= 2) {
		const struct kjvm_case *middle = kjvm_entry_at(cases, first + count / 2, r->pc->c);

		if (middle->key == key)
			return jump(r, middle->jump);
		if (middle->key < key) {
			first += count / 2 + 1;
			count--;
		}
	}
	return jump(r, r->pc->jump);
}

#endif
