// SPDX-License-Identifier: GPL-2.0
/*
 * The dispatch loop without an indirect jump, for processors on which the kernel
 * makes each of those a retpoline. Such a kernel is built without jump tables,
 * so the switch becomes a tree of comparisons, which the processor can predict.
 */
#include "exec/interp/steps.h"

/* The compiler must not conclude from the comparisons that a handler's check of @op succeeds. */
#define DISPATCH_TO(op) do { next = (op); OPTIMIZER_HIDE_VAR(next); goto choose; } while (0)

DISPATCH_LOOP void kjvm_dispatch_by_tree(struct kjvm_thread *thread)
{
	u32 next;

#include "exec/interp/loop.h"

#undef KJVM_OP
#define TWO_CASES(name) case OP_##name: goto op_##name; case OP_##name##_ACC: goto op_##name##_ACC;
#define ONE_CASE(name) case OP_##name ... OP_##name##_ACC: goto op_##name;
#define KJVM_OP(name, result, a, b, ...) BY_ENTRIES(b, TWO_CASES, ONE_CASE)(name)
choose:
	switch (next) {
	KJVM_ALL_OPS
	}
	goto op_NONE;
}
