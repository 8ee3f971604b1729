/* SPDX-License-Identifier: GPL-2.0 */
/* The steps that compute a value. */
#ifndef KJVM_EXEC_INTERP_STEPS_ARITHMETIC_H
#define KJVM_EXEC_INTERP_STEPS_ARITHMETIC_H

#include "exec/code/float.h"
#include "exec/interp/step.h"

#define BINARY(name, type, result, check) \
	STEP(name) { type x = r->acc, y = C.bits; check; return give(r, result, 1); } \
	STEP(name##_K) { type x = r->acc, y = r->pc->constant; check; return give(r, result, 1); }
#define INTEGER_STEPS(name, swapped, a, b, c, type, result) BINARY(name, type, result, (void)0)
#define DIVISION_STEPS(name, swapped, a, b, c, type, result) \
	BINARY(name, type, result, CHECK(y, DIVISION))
#define FLOAT_STEPS(name, swapped, a, b, c, type, result) BINARY(name, type, result, USE_FPU())

#define UNARY(name, a, b, result) STEP(name) { u64 x = r->acc; return give(r, result, 1); }
#define FLOAT_UNARY(name, a, b, result) \
	STEP(name) { u64 x = r->acc; USE_FPU(); return give(r, result, 1); }

KJVM_INTEGER_OPS(INTEGER_STEPS)
KJVM_DIVISION_OPS(DIVISION_STEPS)
KJVM_FLOAT_OPS(FLOAT_STEPS)
KJVM_UNARY_OPS(UNARY)
KJVM_FLOAT_UNARY_OPS(FLOAT_UNARY)

STEP(ISUB)
{
	return give(r, (u32)r->acc - C.u, 1);
}

STEP(CONST)
{
	return give(r, r->pc->constant, 1);
}

#endif
