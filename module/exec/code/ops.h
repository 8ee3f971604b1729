/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The table of operations: what each one reads, writes and may do. The opcodes, the
 * interpreter's jump table, the disassembler and the checker all come from it.
 * Documentation/internals/interpreter.md explains the design.
 *
 * The order of the rows means nothing. To get from one operation to a related one, such as
 * from IADD to IADD_K, use the columns of struct kjvm_op_info.
 */
#ifndef KJVM_EXEC_CODE_OPS_H
#define KJVM_EXEC_CODE_OPS_H

#include "exec/code/families.h"
#include "exec/code/fused.h"

/*
 * A flag in an instruction's opcode. An instruction that writes slot a also leaves that value
 * in the accumulator, a machine register. The flag says that slot b is the slot which the
 * previous instruction wrote, so the handler need not load it. Clearing the flag is always
 * correct.
 */
#define KJVM_ACC 1

/* The flag that the second instruction has in each of the two kinds of fusion. */
#define KJVM_ACC_INTO KJVM_ACC
#define KJVM_ACC_THEN 0

/*
 * KJVM_OP(name, result, a, b, c, data, effects, further members of struct kjvm_op_info...)
 *
 *   result   the kind of value that it writes to slot a
 *   a, b, c  what it reads from those members of struct kjvm_insn
 *   data     what the instruction's last eight bytes hold
 *   effects  what else it may do
 *
 * exec/code/op_info.h defines the words in these columns. To use the table, define KJVM_OP()
 * and expand KJVM_ALL_OPS.
 */
#define KJVM_ALL_OPS \
	/* Never runs. Functions that look for an operation return it if there is none. */ \
	KJVM_OP(NONE, NO, NO, NO, NO, NO, ENDS_FLOW) \
	KJVM_OP(CONST, ANY, NO, NO, NO, CONSTANT, 0) \
	KJVM_INTEGER_OPS(KJVM_INTEGER_ROWS) \
	/* There is no ISUB_K, because the translator adds the negated constant instead. */ \
	KJVM_OP(ISUB, INT, NO, INT, INT, NO, 0, .swapped = OP_IRSUB) \
	KJVM_DIVISION_OPS(KJVM_DIVISION_ROWS) \
	KJVM_FLOAT_OPS(KJVM_FLOAT_ROWS) \
	KJVM_UNARY_OPS(KJVM_UNARY_ROWS) \
	KJVM_FLOAT_UNARY_OPS(KJVM_FLOAT_UNARY_ROWS) \
	KJVM_BRANCH_OPS(KJVM_BRANCH_ROWS) \
	/* Jump if a has the bit for the enum kjvm_order in which b and c stand. */ \
	KJVM_OP(IF_FLOAT, NO, NUMBER, FLOAT, FLOAT, NO, MAY_JUMP | NEEDS_FPU) \
	KJVM_OP(IF_DOUBLE, NO, NUMBER, DOUBLE, DOUBLE, NO, MAY_JUMP | NEEDS_FPU) \
	/* a = b + immediate; jump if a < c. In all three, a and b are the same slot. */ \
	KJVM_OP(LOOP, INT, NO, INT, INT, IMMEDIATE, MAY_JUMP) \
	/* a = b + c, where c is an s16; jump if a < immediate. */ \
	KJVM_OP(LOOP_K, INT, NO, INT, NUMBER, IMMEDIATE, MAY_JUMP) \
	/* a = b + immediate; jump if a < c.length. */ \
	KJVM_OP(LOOP_LENGTH, INT, NO, INT, REF, IMMEDIATE, MAY_JUMP | MAY_THROW) \
	KJVM_OP(GOTO, NO, NO, NO, NO, NO, MAY_JUMP | ENDS_FLOW) \
	/* The jump of a switch is its default. */ \
	KJVM_OP(TABLE_SWITCH, NO, NO, INT, NUMBER, JUMPS, MAY_JUMP | ENDS_FLOW) \
	KJVM_OP(LOOKUP_SWITCH, NO, NO, INT, NUMBER, CASES, MAY_JUMP | ENDS_FLOW) \
	KJVM_READS(KJVM_READ_ROWS) \
	KJVM_WRITES(KJVM_WRITE_ROWS) \
	/* Stores of references, with the barrier for KJVM_BARRIER_CARDS. */ \
	KJVM_OP(PUT_REF, NO, REF, REF, NO, OFFSET, \
		MAY_STORE | MAY_THROW, .with_regions = OP_PUT_REF_REGIONS) \
	KJVM_OP(PUT_STATIC_REF, NO, NO, REF, NO, ADDRESS, \
		MAY_STORE, .with_regions = OP_PUT_STATIC_REF_REGIONS) \
	KJVM_OP(STORE_REF, NO, REF, REF, INT, NO, \
		MAY_STORE | MAY_THROW, .with_regions = OP_STORE_REF_REGIONS) \
	/* The same, with the barrier for KJVM_BARRIER_REGIONS. */ \
	KJVM_OP(PUT_REF_REGIONS, NO, REF, REF, NO, OFFSET, MAY_STORE | MAY_THROW) \
	KJVM_OP(PUT_STATIC_REF_REGIONS, NO, NO, REF, NO, ADDRESS, MAY_STORE) \
	KJVM_OP(STORE_REF_REGIONS, NO, REF, REF, INT, NO, MAY_STORE | MAY_THROW) \
	/* These four have the field's enum kjvm_type in c. */ \
	KJVM_OP(GET_VOLATILE, ANY, NO, REF, NUMBER, OFFSET, MAY_LOAD | MAY_THROW | ORDERS_MEMORY) \
	KJVM_OP(PUT_VOLATILE, NO, REF, ANY, NUMBER, OFFSET, \
		MAY_STORE | MAY_THROW | ORDERS_MEMORY) \
	KJVM_OP(GET_STATIC_VOLATILE, ANY, NO, NO, NUMBER, ADDRESS, MAY_LOAD | ORDERS_MEMORY) \
	KJVM_OP(PUT_STATIC_VOLATILE, NO, NO, ANY, NUMBER, ADDRESS, MAY_STORE | ORDERS_MEMORY) \
	KJVM_OP(LENGTH, INT, NO, REF, NO, NO, MAY_THROW) \
	KJVM_OP(NEW, REF, NO, NO, NO, CLASS, LIKE_NEW) \
	KJVM_OP(NEW_ARRAY, REF, NO, INT, NO, CLASS, LIKE_NEW) \
	KJVM_OP(CAST, REF, NO, REF, NO, CLASS, MAY_THROW) \
	KJVM_OP(INSTANCE_OF, INT, NO, REF, NO, CLASS, 0) \
	KJVM_OP(LOCK, NO, NO, REF, NO, NO, LIKE_LOCK) \
	KJVM_OP(UNLOCK, NO, NO, REF, NO, NO, LIKE_LOCK) \
	/* Before a return: releases the frame's locks, and throws unless their number is a. */ \
	KJVM_OP(LEAVE, NO, NUMBER, NO, NO, NO, LIKE_LOCK) \
	KJVM_OP(RETURN, NO, NO, ANY, NO, NO, LIKE_RETURN) \
	KJVM_OP(RETURN_BOOLEAN, NO, NO, INT, NO, NO, LIKE_RETURN) \
	KJVM_OP(RETURN_CONST, NO, NO, NO, NO, CONSTANT, LIKE_RETURN | ORDERS_MEMORY) \
	KJVM_OP(CALL_STATIC, ANY, NO, ANY, FRAME, METHOD, LIKE_CALL, .native = OP_NATIVE_STATIC) \
	/* The same, after checking the receiver for null. */ \
	KJVM_OP(CALL_EXACT, ANY, NO, REF, FRAME, METHOD, LIKE_CALL, .native = OP_NATIVE_EXACT) \
	/* The same, if the receiver's class is cached_class: an inline cache. */ \
	KJVM_OP(CALL_CACHED, ANY, NO, REF, FRAME, METHOD, LIKE_CALL, .native = OP_NATIVE_CACHED) \
	/* The same three, for a method that is written in C. */ \
	KJVM_OP(NATIVE_STATIC, ANY, NO, ANY, FRAME, METHOD, LIKE_CALL) \
	KJVM_OP(NATIVE_EXACT, ANY, NO, REF, FRAME, METHOD, LIKE_CALL) \
	KJVM_OP(NATIVE_CACHED, ANY, NO, REF, FRAME, METHOD, LIKE_CALL) \
	/* CALL_EXACT, after checking that the receiver implements interface_id. */ \
	KJVM_OP(CALL_CHECKED, ANY, NO, REF, FRAME, METHOD, LIKE_CALL) \
	/* These two find the method at table_index in the receiver's class. */ \
	KJVM_OP(CALL_VIRTUAL, ANY, NO, REF, FRAME, NO, LIKE_CALL) \
	KJVM_OP(CALL_INTERFACE, ANY, NO, REF, FRAME, NO, LIKE_CALL) \
	/* A call of MethodHandle's invokeBasic() or linkTo*(). */ \
	KJVM_OP(CALL_LINKER, ANY, NO, ANY, FRAME, ADDRESS, LIKE_CALL) \
	/* Holds four more argument slots of the call before it, and does nothing. */ \
	KJVM_OP(ARGUMENTS, NO, NO, NO, NO, NO, 0) \
	/* These stand in for a call and need no frame: see exec/translate/frameless.c. */ \
	KJVM_OP(EMPTY_CALL, NO, NO, REF, FRAME, METHOD, MAY_THROW) \
	KJVM_OP(OBJECT_INIT, NO, NO, REF, FRAME, METHOD, MAY_FALL_BACK | MAY_COLLECT) \
	KJVM_OP(GET_CLASS, REF, NO, REF, FRAME, METHOD, MAY_THROW) \
	KJVM_OP(REQUIRE_NON_NULL, REF, NO, REF, FRAME, METHOD, MAY_FALL_BACK) \
	KJVM_OP(CHECK_INDEX, INT, NO, INT, FRAME, METHOD, MAY_FALL_BACK) \
	KJVM_OP(STRING_LENGTH, INT, NO, REF, FRAME, METHOD, \
		MAY_THROW, .cached = OP_CACHED_STRING_LENGTH) \
	KJVM_OP(CHAR_AT, INT, NO, REF, FRAME, METHOD, \
		MAY_THROW | MAY_FALL_BACK, .cached = OP_CACHED_CHAR_AT) \
	KJVM_OP(CACHED_STRING_LENGTH, INT, NO, REF, FRAME, METHOD, MAY_THROW | MAY_FALL_BACK) \
	KJVM_OP(CACHED_CHAR_AT, INT, NO, REF, FRAME, METHOD, MAY_THROW | MAY_FALL_BACK) \
	/* These two have the offsets of a StringBuilder's fields in the second unit. */ \
	KJVM_OP(APPEND_CHAR, REF, NO, REF, FRAME, METHOD, \
		MAY_LOAD | MAY_STORE | MAY_THROW | MAY_FALL_BACK) \
	KJVM_OP(APPEND_STRING, REF, NO, REF, FRAME, METHOD, \
		MAY_LOAD | MAY_STORE | MAY_THROW | MAY_FALL_BACK) \
	KJVM_OP(SQRT, DOUBLE, NO, DOUBLE, FRAME, METHOD, NEEDS_FPU) \
	/* spread() and tabAt(), which every operation of ConcurrentHashMap calls. */ \
	KJVM_OP(SPREAD_HASH, INT, NO, INT, FRAME, METHOD, 0) \
	KJVM_OP(BIN_AT, REF, NO, REF, FRAME, METHOD, MAY_LOAD | MAY_FALL_BACK | ORDERS_MEMORY) \
	KJVM_OP(CURRENT_THREAD, REF, NO, NO, FRAME, METHOD, 0) \
	KJVM_SETTERS(KJVM_SETTER_ROWS) \
	KJVM_ATOMIC_CALLS(KJVM_ATOMIC_ROWS) \
	KJVM_PURE_CALLS(KJVM_PURE_ROWS) \
	/* The entry of every method that is written in C. */ \
	KJVM_OP(NATIVE, NO, NO, NO, NO, NO, LIKE_STUB) \
	/* Counts, and enters compiled code: see exec/code/gate.h. */ \
	KJVM_OP(GATE, NO, NUMBER, NO, NO, GATE, LIKE_STUB | MAY_JUMP) \
	KJVM_OP(POLL, NO, NO, NO, NO, NO, MAY_POLL) \
	/* Not resolved yet. The bytecode at its position says what it will become. */ \
	KJVM_OP(SITE, NO, PENDING, PENDING, NO, NO, LIKE_CALL) \
	KJVM_OP(CALL_SITE, ANY, NO, PENDING, FRAME, NO, LIKE_CALL) \
	/* The entry of a method that has never been called. */ \
	KJVM_OP(PREPARE, NO, NO, NO, NO, NO, LIKE_STUB) \
	/* Runs the next step of a task (runtime/task.h). */ \
	KJVM_OP(TASK, NO, NO, NO, NO, NO, LIKE_STUB) \
	/* Grows the stack. It is the first instruction of a method with a large frame. */ \
	KJVM_OP(RESERVE, NO, NO, NO, NO, NO, MAY_THROW) \
	KJVM_OP(THROW, NO, NO, REF, NO, NO, MAY_THROW | ENDS_FLOW) \
	/* a = a new array, whose lengths are in the slots from b up. */ \
	KJVM_OP(MULTI_ARRAY, REF, NO, RANGE, NO, NO, LIKE_CALL) \
	/* a = a new string, whose parts are in the slots from b up. */ \
	KJVM_OP(CONCAT, REF, NO, RANGE, NO, ADDRESS, LIKE_NEW) \
	KJVM_FUSED_OPS(KJVM_FUSED_ROWS)

/* The rows that each family of exec/code/families.h adds to the table. */

#define KJVM_BINARY_ROWS(name, other, result, b, c, effects) \
	KJVM_OP(name, result, NO, b, c, NO, \
		effects, .with_constant = OP_##name##_K, .swapped = OP_##other) \
	KJVM_OP(name##_K, result, NO, b, NO, CONSTANT, effects)

#define KJVM_INTEGER_ROWS(name, other, result, b, c, ...) \
	KJVM_BINARY_ROWS(name, other, result, b, c, 0)

#define KJVM_DIVISION_ROWS(name, other, result, b, c, ...) \
	KJVM_BINARY_ROWS(name, other, result, b, c, MAY_THROW)

#define KJVM_FLOAT_ROWS(name, other, result, b, c, ...) \
	KJVM_BINARY_ROWS(name, other, result, b, c, NEEDS_FPU)

#define KJVM_UNARY_ROWS(name, result, b, ...) \
	KJVM_OP(name, result, NO, b, NO, NO, 0)

#define KJVM_FLOAT_UNARY_ROWS(name, result, b, ...) \
	KJVM_OP(name, result, NO, b, NO, NO, NEEDS_FPU)

#define KJVM_BRANCH_ROWS(name, negation, other, kind, ...) \
	KJVM_OP(name, NO, NO, kind, kind, NO, MAY_JUMP, .negated = OP_##negation, \
		.with_constant = OP_##name##_K, .swapped = OP_##other) \
	KJVM_OP(name##_K, NO, NO, kind, NO, IMMEDIATE, MAY_JUMP, .negated = OP_##negation##_K)

#define KJVM_READ_ROWS(name, kind, type) \
	KJVM_OP(GET_##name, kind, NO, REF, NO, OFFSET, MAY_LOAD | MAY_THROW) \
	KJVM_OP(GET_STATIC_##name, kind, NO, NO, NO, ADDRESS, MAY_LOAD) \
	KJVM_OP(LOAD_##name, kind, NO, REF, INT, NO, MAY_LOAD | MAY_THROW) \
	KJVM_OP(LOAD_##name##_K, kind, NO, REF, NO, IMMEDIATE, MAY_LOAD | MAY_THROW) \
	KJVM_OP(LOAD_##name##_SWAPPED, kind, NO, INT, REF, NO, MAY_LOAD | MAY_THROW) \
	KJVM_OP(GETTER_##name, kind, NO, REF, FRAME, OFFSET, \
		MAY_LOAD | MAY_THROW, .cached = OP_CACHED_GETTER_##name) \
	KJVM_OP(CACHED_GETTER_##name, kind, NO, REF, FRAME, OFFSET, \
		MAY_LOAD | MAY_THROW | MAY_FALL_BACK)

#define KJVM_WRITE_ROWS(name, kind, type) \
	KJVM_OP(PUT_##name, NO, REF, kind, NO, OFFSET, MAY_STORE | MAY_THROW) \
	KJVM_OP(PUT_STATIC_##name, NO, NO, kind, NO, ADDRESS, MAY_STORE) \
	KJVM_OP(STORE_##name, NO, REF, kind, INT, NO, MAY_STORE | MAY_THROW)

#define KJVM_SETTER_ROWS(name, regions) \
	KJVM_OP(SETTER_##name, NO, NO, REF, FRAME, OFFSET, \
		MAY_STORE | MAY_THROW, .cached = OP_CACHED_SETTER_##name, \
		.with_regions = OP_##regions) \
	KJVM_OP(CACHED_SETTER_##name, NO, NO, REF, FRAME, OFFSET, \
		MAY_STORE | MAY_THROW | MAY_FALL_BACK)

#define KJVM_ATOMIC_ROWS(name, ...) \
	KJVM_OP(name, ANY, NO, REF, FRAME, OFFSET, \
		MAY_LOAD | MAY_STORE | MAY_THROW | ORDERS_MEMORY)

#define KJVM_PURE_ROWS(name, ...) \
	KJVM_OP(name, ANY, NO, ANY, FRAME, METHOD, 0)

/* A fused operation has the operands of its first part; kjvm_own_op() finds that. */
#define KJVM_FUSED_ROWS(x, link, y) \
	KJVM_OP(x##_##link##_##y, NO, NO, ANY, NO, NO, \
		0, .first = OP_##x, .second = OP_##y | KJVM_ACC_##link)

/* OP_NAME_ACC is OP_NAME with the flag KJVM_ACC. */
enum kjvm_op {
#define KJVM_OP(name, ...) OP_##name, OP_##name##_ACC,
	KJVM_ALL_OPS
#undef KJVM_OP
	KJVM_NR_OPS
};

#endif
