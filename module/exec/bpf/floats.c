// SPDX-License-Identifier: GPL-2.0
/* A routine for each type, shape and choice of operations, and the tables that find them. */

#include <linux/linkage.h>

#include "exec/bpf/floats.h"
#include "lib/arch/float_asm.h"

/* The operands a to d go to the float registers 0 to 3. */
#define IN_2(type)	KJVM_ASM_IN(type, 0, 1) KJVM_ASM_IN(type, 1, 2)
#define IN_3(type)	IN_2(type) KJVM_ASM_IN(type, 2, 3)
#define IN_4(type)	IN_3(type) KJVM_ASM_IN(type, 3, 4)

#define CODE_one(type, op0) \
	IN_2(type) KJVM_ASM_OP(type, op0, 0, 1) KJVM_ASM_OUT(type, 0, 0)
#define CODE_left(type, op0, op1) \
	IN_3(type) KJVM_ASM_OP(type, op0, 0, 1) KJVM_ASM_OP(type, op1, 0, 2) \
	KJVM_ASM_OUT(type, 0, 0)
#define CODE_right(type, op0, op1) \
	IN_3(type) KJVM_ASM_OP(type, op0, 0, 1) KJVM_ASM_OP(type, op1, 2, 0) \
	KJVM_ASM_OUT(type, 0, 2)
#define CODE_pair(type, op0, op1, op2)						\
	IN_4(type) KJVM_ASM_OP(type, op0, 0, 1) KJVM_ASM_OP(type, op1, 2, 3)	\
	KJVM_ASM_OP(type, op2, 0, 2) KJVM_ASM_OUT(type, 0, 0)
#define CODE_chain(type, op0, op1, op2)						\
	IN_4(type) KJVM_ASM_OP(type, op0, 0, 1) KJVM_ASM_OP(type, op1, 0, 2)	\
	KJVM_ASM_OP(type, op2, 0, 3) KJVM_ASM_OUT(type, 0, 0)

/* Each of these calls X with every choice of one more operation, in the enum's order. */
#define OPS_1(X, ...)	X(__VA_ARGS__, add) X(__VA_ARGS__, sub)	\
			X(__VA_ARGS__, mul) X(__VA_ARGS__, div)
#define OPS_2(X, ...)	OPS_1(X, __VA_ARGS__, add) OPS_1(X, __VA_ARGS__, sub)	\
			OPS_1(X, __VA_ARGS__, mul) OPS_1(X, __VA_ARGS__, div)
#define OPS_3(X, ...)	OPS_2(X, __VA_ARGS__, add) OPS_2(X, __VA_ARGS__, sub)	\
			OPS_2(X, __VA_ARGS__, mul) OPS_2(X, __VA_ARGS__, div)

#define SHAPES(X, type)	OPS_1(X, type, one) OPS_2(X, type, left) OPS_2(X, type, right)	\
			OPS_3(X, type, pair) OPS_3(X, type, chain)

#define JOIN(type, shape, op0, op1, op2, ...)	type##_##shape##_##op0##op1##op2
#define NAME(...)				JOIN(__VA_ARGS__, , ,)

#define DEFINE(type, shape, ...)							\
	static notrace u64 NAME(type, shape, __VA_ARGS__)(u64 a, u64 b, u64 c, u64 d)	\
	{										\
		u64 bits;								\
											\
		asm(CODE_##shape(type, __VA_ARGS__)					\
		    : "=r"(bits) : "r"(a), "r"(b), "r"(c), "r"(d));			\
		return bits;								\
	}

SHAPES(DEFINE, float)
SHAPES(DEFINE, double)

#define ENTRY_OF(...) NAME(__VA_ARGS__),

static const void * const float_routines[] = { SHAPES(ENTRY_OF, float) };
static const void * const double_routines[] = { SHAPES(ENTRY_OF, double) };

const void *kjvm_float_routine(bool is_double, enum kjvm_float_shape shape, const u8 ops[3])
{
	static const u8 nr_ops[] = {
		[KJVM_SHAPE_ONE] = 1, [KJVM_SHAPE_LEFT] = 2, [KJVM_SHAPE_RIGHT] = 2,
		[KJVM_SHAPE_PAIR] = 3, [KJVM_SHAPE_CHAIN] = 3,
	};
	u32 first = 0, choice = 0;

	for (enum kjvm_float_shape earlier = 0; earlier < shape; earlier++)
		first += 1 << 2 * nr_ops[earlier];
	for (u32 i = 0; i < nr_ops[shape]; i++)
		choice = 4 * choice + ops[i];
	return (is_double ? double_routines : float_routines)[first + choice];
}
