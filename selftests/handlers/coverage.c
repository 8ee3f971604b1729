// SPDX-License-Identifier: GPL-2.0
/*
 * A dispatch loop that records which handlers have run. At exit it adds a line for each
 * operation to the file $COVERAGE: its name, and 1 or 0 for whether it ran.
 */
#include <linux/atomic.h>
#include <stdio.h>
#include <stdlib.h>

#include "exec/code/op_info.h"

static bool has_run[KJVM_OP_ROW(KJVM_NR_OPS)];
static __thread u32 dispatched;

/* Once forgery.c has set this, the thread's next dispatch goes to that handler instead. */
__thread u32 wrong_handler;

static noinline u32 record_dispatch(u32 op)
{
	if (wrong_handler)
		return xchg(&wrong_handler, 0);
	dispatched = KJVM_OP_ROW(op);
	if (!kjvm_op_info(op)->first)
		WRITE_ONCE(has_run[dispatched], true);
	return op;
}

/* A fused operation counts once its own handler has got as far as its last part. */
static noinline void record_last_part(u32 op)
{
	if (dispatched == KJVM_OP_ROW(op))
		WRITE_ONCE(has_run[dispatched], true);
}

static void __attribute__((destructor)) write_coverage(void)
{
	FILE *file = getenv("COVERAGE") ? fopen(getenv("COVERAGE"), "a") : NULL;

	if (!file)
		return;
	for (u32 op = 0; op < KJVM_NR_OPS; op++)
		if (op != OP_NONE && !(op & KJVM_ACC))
			fprintf(file, "%s %d\n", kjvm_op_name(op), has_run[KJVM_OP_ROW(op)]);
	fclose(file);
}

#define TRACED(op) record_dispatch(op)
#define TRACE_LAST_PART(op) record_last_part(op)
/* This compiles in a fraction of the time. */
#define STEP_INLINING noinline
#include "exec/interp/dispatch.c"
