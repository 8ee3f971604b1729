/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Float arithmetic for compiled code. eBPF has no floats, so it calls these routines with the bits
 * in integer registers. A call costs more than an operation, so one routine does up to three.
 */
#ifndef KJVM_EXEC_BPF_FLOATS_H
#define KJVM_EXEC_BPF_FLOATS_H

#include <linux/types.h>

enum kjvm_float_op { KJVM_FLOAT_ADD, KJVM_FLOAT_SUB, KJVM_FLOAT_MUL, KJVM_FLOAT_DIV };

enum kjvm_float_shape {
	KJVM_SHAPE_ONE,		/* a op0 b */
	KJVM_SHAPE_LEFT,	/* (a op0 b) op1 c */
	KJVM_SHAPE_RIGHT,	/* c op1 (a op0 b) */
	KJVM_SHAPE_PAIR,	/* (a op0 b) op2 (c op1 d) */
	KJVM_SHAPE_CHAIN,	/* ((a op0 b) op1 c) op2 d */
};

/**
 * kjvm_float_routine() - find the routine for an expression
 * @is_double: whether all its values are doubles, or all are floats
 * @shape: its shape
 * @ops: an enum kjvm_float_op for each operation that @shape has; the others are not read
 *
 * The routine takes a, b, c and d, as far as @shape has them, and rounds after each operation. It
 * ignores the upper half of a float's register, and returns a float with zeros there. It must be
 * called inside an FPU section.
 *
 * Return: The routine. There is one for every combination.
 */
const void *kjvm_float_routine(bool is_double, enum kjvm_float_shape shape, const u8 ops[3]);

#endif
