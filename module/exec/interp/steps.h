/* SPDX-License-Identifier: GPL-2.0 */
/* All the steps (exec/interp/step.h), for the dispatch loop to include. */
#ifndef KJVM_EXEC_INTERP_STEPS_H
#define KJVM_EXEC_INTERP_STEPS_H

#include "exec/interp/steps_arithmetic.h"
#include "exec/interp/steps_branches.h"
#include "exec/interp/steps_calls.h"
#include "exec/interp/steps_frameless.h"
#include "exec/interp/steps_objects.h"

/* The operations that have no fast path. */

#define ONLY_EXITS(name, exit) STEP(name) { return EXIT_##exit; }

ONLY_EXITS(NONE, SLOW_OP)
ONLY_EXITS(SITE, SITE)
ONLY_EXITS(CALL_SITE, CALL_SITE)
ONLY_EXITS(PREPARE, SLOW_OP)
ONLY_EXITS(TASK, SLOW_OP)
ONLY_EXITS(RESERVE, SLOW_OP)
ONLY_EXITS(THROW, SLOW_OP)
ONLY_EXITS(MULTI_ARRAY, SLOW_OP)
ONLY_EXITS(CONCAT, SLOW_OP)

/* A fused step runs its first part, and then its second if control has fallen through. */

/* The test that every handler runs learns here that a fused operation has reached its end. */
#ifndef TRACE_LAST_PART
#define TRACE_LAST_PART(op) ((void)0)
#endif

#define BEFORE_INTO()	((void)0)
#define BEFORE_THEN()	load_operand(r)

#define FUSED(first, link, second) STEP(first##_##link##_##second)	\
{									\
	enum outcome outcome = step_##first(r);				\
									\
	if (outcome != WENT_ON)						\
		return outcome;						\
	BEFORE_##link();						\
	TRACE_LAST_PART(OP_##first##_##link##_##second);		\
	return step_##second(r);					\
}

KJVM_FUSED_OPS(FUSED)

/*
 * The handler of an operation that reads slot b has two entries: op_NAME loads the slot into
 * the accumulator, and falls into op_NAME_ACC. Any other handler has only op_NAME. Given the
 * kind of b from the table of operations, this selects the macro @two or the macro @one.
 */
#define BY_ENTRIES(b, two, one) ENTRIES_FOR_##b(two, one)
#define ENTRIES_FOR_INT(two, one) two
#define ENTRIES_FOR_LONG(two, one) two
#define ENTRIES_FOR_FLOAT(two, one) two
#define ENTRIES_FOR_DOUBLE(two, one) two
#define ENTRIES_FOR_REF(two, one) two
#define ENTRIES_FOR_ANY(two, one) two
#define ENTRIES_FOR_NO(two, one) one
#define ENTRIES_FOR_RANGE(two, one) one
#define ENTRIES_FOR_PENDING(two, one) one

#endif
