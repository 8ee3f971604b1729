/* SPDX-License-Identifier: GPL-2.0 */
/* The functions that compiled code may call, beside those of exec/bpf/floats.h. */
#ifndef KJVM_EXEC_COMPILED_ROUTINES_H
#define KJVM_EXEC_COMPILED_ROUTINES_H

#include "exec/bpf/checker.h"
#include "exec/code/ops.h"

/*
 * X(name, function, its arguments in the letters of struct kjvm_bpf_function)
 *
 * Those that can fail return 0 if they succeed. Otherwise they have had no effect, and compiled
 * code leaves the instruction to the interpreter.
 */
#define KJVM_ROUTINES(X) \
	X(CALL_METHOD, kjvm_call_method, "tfc") \
	X(CALL_NATIVE, kjvm_call_native, "tfc") \
	X(CALL_VIRTUAL, kjvm_call_virtual, "tfc") \
	X(CALL_LINKER, kjvm_call_linker, "tfc") \
	X(TAKE_EXIT, kjvm_take_exit, "tfsc") \
	X(POLL, poll_after, "tn") \
	X(OPEN_FPU, open_fpu, "t") \
	X(REFILL, refill_chunk, "tn") \
	X(LOCK, lock, "tfn") \
	X(UNLOCK, unlock, "tfn") \
	X(LEAVE, leave, "tfn") \
	X(CONCAT, concat, "tfc") \
	X(IS_INSTANCE, is_instance, "tnc") \
	X(CHECK_CAST, check_cast, "tnc") \
	X(CHECK_STORE, check_store, "tnn") \
	X(RECORD_OLD_VALUE, record_old_value, "tn") \
	X(FENCE, fence, "") \
	X(SWAP_INT, swap_int, "tnnn") \
	X(SWAP_LONG, swap_long, "tnnn") \
	X(FLOAT_ORDER, float_order, "nn") \
	X(DOUBLE_ORDER, double_order, "nn") \
	X(BY_CHANCE, by_chance, "t")

enum kjvm_routine {
#define KJVM_ROUTINE_NAME(name, ...) ROUTINE_##name,
	KJVM_ROUTINES(KJVM_ROUTINE_NAME)
	/* Each of these computes the operation of its name. */
	KJVM_PURE_CALLS(KJVM_ROUTINE_NAME)
	KJVM_FLOAT_UNARY_OPS(KJVM_ROUTINE_NAME)
	ROUTINE_FREM,
	ROUTINE_DREM,
	ROUTINE_SQRT,
#undef KJVM_ROUTINE_NAME
	KJVM_NR_ROUTINES
};

extern const struct kjvm_bpf_function kjvm_routines[KJVM_NR_ROUTINES];

/* @op must be one of those that a routine computes. */
enum kjvm_routine kjvm_routine_for(enum kjvm_op op);

#endif
