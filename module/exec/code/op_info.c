// SPDX-License-Identifier: GPL-2.0
/* The table of operations as data, and reading instructions by it. */
#include <linux/kernel.h>

#include "exec/code/op_info.h"

const struct kjvm_op_info kjvm_op_table[KJVM_OP_ROW(KJVM_NR_OPS)] = {
#define KJVM_OP(name, writes, in_a, in_b, in_c, in_data, does, ...) { \
	.result = OPERAND_##writes, .a = OPERAND_##in_a, .b = OPERAND_##in_b, \
	.c = OPERAND_##in_c, .data = DATA_##in_data, .effects = does, __VA_ARGS__ },
	KJVM_ALL_OPS
#undef KJVM_OP
};

const char *kjvm_op_name(enum kjvm_op op)
{
#define KJVM_OP(name, ...) #name,
	static const char * const names[] = { KJVM_ALL_OPS };
#undef KJVM_OP

	return names[KJVM_OP_ROW(op)];
}

#define ACCESS(read, write, setter) { \
	OP_GET_##read, OP_GET_STATIC_##read, OP_LOAD_##read, OP_LOAD_##read##_K, \
	OP_LOAD_##read##_SWAPPED, OP_GETTER_##read, \
	OP_PUT_##write, OP_PUT_STATIC_##write, OP_STORE_##write, setter }

const struct kjvm_access_ops kjvm_access_ops[KJVM_NR_TYPES] = {
	[KJVM_T_BOOLEAN] = ACCESS(S8, 8, OP_SETTER_BOOLEAN),
	[KJVM_T_BYTE]	 = ACCESS(S8, 8, OP_NONE),
	[KJVM_T_CHAR]	 = ACCESS(U16, 16, OP_NONE),
	[KJVM_T_SHORT]	 = ACCESS(S16, 16, OP_NONE),
	[KJVM_T_INT]	 = ACCESS(32, 32, OP_SETTER_32),
	[KJVM_T_FLOAT]	 = ACCESS(32, 32, OP_SETTER_32),
	[KJVM_T_LONG]	 = ACCESS(64, 64, OP_SETTER_64),
	[KJVM_T_DOUBLE]	 = ACCESS(64, 64, OP_SETTER_64),
	[KJVM_T_REF]	 = ACCESS(32, REF, OP_SETTER_REF),
};

u32 kjvm_op_parts(enum kjvm_op op, enum kjvm_op parts[KJVM_LONGEST_FUSION])
{
	u32 count = 1;

	for (enum kjvm_op rest = op; kjvm_op_info(rest)->first; rest = kjvm_op_info(rest)->first)
		count++;
	for (u32 i = count - 1; i; i--) {
		parts[i] = kjvm_op_info(op)->second;
		op = kjvm_op_info(op)->first | (op & KJVM_ACC);
	}
	parts[0] = op;
	return count;
}

u32 kjvm_insn_units(const struct kjvm_insn *insn)
{
	enum kjvm_op op = kjvm_own_op(insn);
	u32 units = KJVM_CALL_UNITS;

	if (kjvm_op_info(op)->data == DATA_JUMPS)
		return 1 + DIV_ROUND_UP(insn->c * sizeof(s32), sizeof(*insn));
	if (kjvm_op_info(op)->data == DATA_CASES)
		return 1 + DIV_ROUND_UP(insn->c * sizeof(struct kjvm_case), sizeof(*insn));
	if (kjvm_op_info(op)->data == DATA_GATE)
		return KJVM_GATE_UNITS;
	if (!kjvm_op_has_call_layout(op))
		return 1;
	while (READ_ONCE(insn[units].op) == OP_ARGUMENTS)
		units++;
	return units;
}

u32 kjvm_call_argument(const struct kjvm_insn *call, u32 n)
{
	if (n < 4)
		return n ? call[1].args[n - 1] : call->b;
	return call[KJVM_CALL_UNITS + (n - 4) / 4].more_args[n % 4];
}

u32 kjvm_nr_cases(const struct kjvm_insn *insn)
{
	enum kjvm_data_kind data = kjvm_op_info(kjvm_own_op(insn))->data;

	return data == DATA_JUMPS || data == DATA_CASES ? insn->c : 0;
}

struct kjvm_case kjvm_case_of(const struct kjvm_insn *insn, u32 i)
{
	if (kjvm_op_info(kjvm_own_op(insn))->data == DATA_CASES)
		return ((const struct kjvm_case *)(insn + 1))[i];
	return (struct kjvm_case){ insn->immediate + i, ((const s32 *)(insn + 1))[i] };
}
