// SPDX-License-Identifier: GPL-2.0
/* The table of instructions, and the ones whose length varies. */
#include "classfile/opcodes.h"

#define BYTECODE_INFO(name, opcode, bytes, operands, taken, given, properties)	\
	[opcode] = {								\
		.mnemonic = #name,						\
		.takes = taken,							\
		.gives = given,							\
		.length = bytes,						\
		.format = BC_FORMAT_##operands,					\
		.pops = sizeof(taken) - 1,					\
		.pushes = sizeof(given) - 1,					\
		.flags = properties,						\
	},

const struct kjvm_bytecode_info kjvm_bytecodes[KJVM_NR_BYTECODES] = {
	KJVM_BYTECODES(BYTECODE_INFO)
};

/* A switch's operands start at the next multiple of four. */
static u32 switch_operands(u32 bci)
{
	return (bci + 4) & ~3U;
}

static u64 switch_length(const u8 *code, u32 code_length, u32 bci)
{
	bool is_table = code[bci] == BC_tableswitch;
	u32 operands = switch_operands(bci);
	u32 header = is_table ? 12 : 8;
	u32 cases = operands + header;
	s64 first, last;

	if (cases > code_length)
		return 0;
	first = kjvm_s32_at(code + operands + 4);
	if (!is_table)
		return first < 0 ? 0 : cases - bci + 8 * first;
	last = kjvm_s32_at(code + operands + 8);
	return last < first ? 0 : cases - bci + 4 * (last - first + 1);
}

static u32 wide_length(u8 opcode)
{
	if (opcode == BC_iinc)
		return 6;
	if (opcode < KJVM_NR_BYTECODES && kjvm_bytecodes[opcode].format == BC_FORMAT_LOCAL)
		return 4;
	return 0;
}

u32 kjvm_bytecode_length(const u8 *code, u32 code_length, u32 bci)
{
	u32 left = code_length - bci;
	u8 opcode = code[bci];
	u64 length;

	if (opcode >= KJVM_NR_BYTECODES)
		return 0;
	if (kjvm_bytecodes[opcode].length)
		length = kjvm_bytecodes[opcode].length;
	else if (opcode == BC_wide)
		length = left > 1 ? wide_length(code[bci + 1]) : 0;
	else
		length = switch_length(code, code_length, bci);
	return length <= left ? length : 0;
}

struct kjvm_switch kjvm_bytecode_switch(const u8 *code, u32 bci)
{
	const u8 *operands = code + switch_operands(bci);
	struct kjvm_switch table = {
		.bci = bci,
		.default_target = bci + kjvm_u32_at(operands),
		.is_table = code[bci] == BC_tableswitch,
	};

	if (table.is_table) {
		table.low = kjvm_s32_at(operands + 4);
		table.count = kjvm_u32_at(operands + 8) - kjvm_u32_at(operands + 4) + 1;
		table.cases = operands + 12;
	} else {
		table.count = kjvm_u32_at(operands + 4);
		table.cases = operands + 8;
	}
	return table;
}
