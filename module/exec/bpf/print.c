// SPDX-License-Identifier: GPL-2.0
/* One line for each instruction. A register is rN if all 64 bits count, and otherwise wN. */
#include "exec/bpf/print.h"

#include <linux/kernel.h>

#include "sandbox/sandbox.h"

static const char * const assignments[16] = {
	[BPF_ADD >> 4] = "+=",
	[BPF_SUB >> 4] = "-=",
	[BPF_MUL >> 4] = "*=",
	[BPF_DIV >> 4] = "/=",
	[BPF_MOD >> 4] = "%=",
	[BPF_AND >> 4] = "&=",
	[BPF_OR >> 4] = "|=",
	[BPF_XOR >> 4] = "^=",
	[BPF_LSH >> 4] = "<<=",
	[BPF_RSH >> 4] = ">>>=",
	[BPF_ARSH >> 4] = ">>=",
	[BPF_MOV >> 4] = "=",
};

static const char * const relations[16] = {
	[BPF_JEQ >> 4] = "==",
	[BPF_JNE >> 4] = "!=",
	[BPF_JSET >> 4] = "&",
	[BPF_JLT >> 4] = "u<",
	[BPF_JLE >> 4] = "u<=",
	[BPF_JGT >> 4] = "u>",
	[BPF_JGE >> 4] = "u>=",
	[BPF_JSLT >> 4] = "<",
	[BPF_JSLE >> 4] = "<=",
	[BPF_JSGT >> 4] = ">",
	[BPF_JSGE >> 4] = ">=",
};

static void describe(char *text, size_t size, const struct bpf_insn *insn, u32 at)
{
	static const u8 bits[] = { [BPF_W >> 3] = 32, [BPF_H >> 3] = 16, [BPF_B >> 3] = 8,
				   [BPF_DW >> 3] = 64 };
	u8 class = BPF_CLASS(insn->code), op = BPF_OP(insn->code), dst = insn->dst_reg;
	char r = class == BPF_ALU || class == BPF_JMP32 ? 'w' : 'r', source[16];

	if (class == BPF_ST || (class != BPF_STX && BPF_SRC(insn->code) == BPF_K))
		snprintf(source, sizeof(source), "%d", insn->imm);
	else
		snprintf(source, sizeof(source), "%c%u", r, insn->src_reg);

	if (class == BPF_LD)
		snprintf(text, size, "r%u = constant", dst);
	else if (class == BPF_LDX)
		snprintf(text, size, "r%u = u%u[r%u%+d]", dst, bits[BPF_SIZE(insn->code) >> 3],
			 insn->src_reg, insn->off);
	else if (class == BPF_ST || class == BPF_STX)
		snprintf(text, size, "u%u[r%u%+d] = %s", bits[BPF_SIZE(insn->code) >> 3], dst,
			 insn->off, source);
	else if (class == BPF_ALU || class == BPF_ALU64)
		snprintf(text, size, "%c%u %s %s", r, dst, assignments[op >> 4], source);
	else if (op == BPF_CALL || op == BPF_EXIT)
		snprintf(text, size, "%s", op == BPF_CALL ? "call" : "exit");
	else if (op == BPF_JA)
		snprintf(text, size, "goto %u", at + 1 + insn->off);
	else
		snprintf(text, size, "if %c%u %s %s goto %u", r, dst, relations[op >> 4], source,
			 at + 1 + insn->off);
}

/* The addresses that the compiler uses are in vmalloc or slab memory, so none fits an immediate. */
void kjvm_bpf_print(struct kjvm_sandbox *sandbox, const struct bpf_insn *insns, u32 count)
{
	char text[64];

	for (u32 at = 0; at < count && !kjvm_killed(sandbox); at++) {
		describe(text, sizeof(text), &insns[at], at);
		kjvm_log(sandbox, KJVM_STREAM_LOG, "%7u  %s\n", at, text);
		at += BPF_CLASS(insns[at].code) == BPF_LD;
	}
}
