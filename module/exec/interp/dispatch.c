// SPDX-License-Identifier: GPL-2.0
/* The dispatch loop, threaded: each handler ends in an indirect jump of its own. */
#include "exec/interp/steps.h"

/* The tool that chooses fusions, and the test that every handler runs, define this. */
#ifndef TRACED
#define TRACED(op) (op)
#endif

/* Kbuild defines this differently for sparse, which so many jumps would crash. */
#ifndef DISPATCH_TO
#define DISPATCH_TO(op) goto *handlers[TRACED(op)]
#endif

#ifndef THREADED_LOOP
#define THREADED_LOOP kjvm_dispatch
#endif

DISPATCH_LOOP void THREADED_LOOP(struct kjvm_thread *thread)
{
#define TWO_ADDRESSES(name) &&op_##name, &&op_##name##_ACC,
#define ONE_ADDRESS(name) &&op_##name, &&op_##name,
#define KJVM_OP(name, result, a, b, ...) BY_ENTRIES(b, TWO_ADDRESSES, ONE_ADDRESS)(name)
	static const void * const handlers[KJVM_NR_OPS] __annotate_jump_table = { KJVM_ALL_OPS };
#undef KJVM_OP

#include "exec/interp/loop.h"
}
