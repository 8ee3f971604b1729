/* SPDX-License-Identifier: GPL-2.0 */
/* Writing eBPF, and having it compiled. The system's <linux/bpf.h> has the instruction set. */
#ifndef HOSTED_LINUX_FILTER_H
#define HOSTED_LINUX_FILTER_H

#include <linux/gfp.h>
#include <linux/bpf.h>

#define MAX_BPF_STACK	512
#define BPF_REG_FP	BPF_REG_10
#define BPF_NOSPEC	0xc0

#define BPF_RAW_INSN(opcode, dst, src, offset, value)					\
	((struct bpf_insn){ .code = (opcode), .dst_reg = (dst), .src_reg = (src),	\
			    .off = (offset), .imm = (value) })

#define HOSTED_BPF_X(class, op, dst, src, offset) \
	BPF_RAW_INSN((class) | BPF_OP(op) | BPF_X, dst, src, offset, 0)
#define HOSTED_BPF_K(class, op, dst, value, offset) \
	BPF_RAW_INSN((class) | BPF_OP(op) | BPF_K, dst, 0, offset, value)

#define BPF_ALU64_REG(op, dst, src)		HOSTED_BPF_X(BPF_ALU64, op, dst, src, 0)
#define BPF_ALU32_REG(op, dst, src)		HOSTED_BPF_X(BPF_ALU, op, dst, src, 0)
#define BPF_ALU64_IMM(op, dst, value)		HOSTED_BPF_K(BPF_ALU64, op, dst, value, 0)
#define BPF_ALU32_IMM(op, dst, value)		HOSTED_BPF_K(BPF_ALU, op, dst, value, 0)
#define BPF_MOV64_REG(dst, src)			BPF_ALU64_REG(BPF_MOV, dst, src)
#define BPF_MOV32_REG(dst, src)			BPF_ALU32_REG(BPF_MOV, dst, src)
#define BPF_MOV64_IMM(dst, value)		BPF_ALU64_IMM(BPF_MOV, dst, value)
#define BPF_MOV32_IMM(dst, value)		BPF_ALU32_IMM(BPF_MOV, dst, value)
#define BPF_JMP_REG(op, dst, src, offset)	HOSTED_BPF_X(BPF_JMP, op, dst, src, offset)
#define BPF_JMP32_REG(op, dst, src, offset)	HOSTED_BPF_X(BPF_JMP32, op, dst, src, offset)
#define BPF_JMP_IMM(op, dst, value, offset)	HOSTED_BPF_K(BPF_JMP, op, dst, value, offset)
#define BPF_JMP32_IMM(op, dst, value, offset)	HOSTED_BPF_K(BPF_JMP32, op, dst, value, offset)
#define BPF_JMP_A(offset)			BPF_JMP_IMM(BPF_JA, 0, 0, offset)
#define BPF_EXIT_INSN()				BPF_JMP_IMM(BPF_EXIT, 0, 0, 0)
#define BPF_ST_NOSPEC()				BPF_RAW_INSN(BPF_ST | BPF_NOSPEC, 0, 0, 0, 0)

#define BPF_ENDIAN(order, dst, bits) \
	BPF_RAW_INSN(BPF_ALU | BPF_END | BPF_SRC(order), dst, 0, 0, bits)
#define BPF_LDX_MEM(size, dst, src, offset) \
	BPF_RAW_INSN(BPF_LDX | BPF_MEM | BPF_SIZE(size), dst, src, offset, 0)
#define BPF_STX_MEM(size, dst, src, offset) \
	BPF_RAW_INSN(BPF_STX | BPF_MEM | BPF_SIZE(size), dst, src, offset, 0)
#define BPF_ST_MEM(size, dst, offset, value) \
	BPF_RAW_INSN(BPF_ST | BPF_MEM | BPF_SIZE(size), dst, 0, offset, value)
#define BPF_ATOMIC_OP(size, op, dst, src, offset) \
	BPF_RAW_INSN(BPF_STX | BPF_ATOMIC | BPF_SIZE(size), dst, src, offset, op)

/* Two instructions, with a comma between them. */
#define BPF_LD_IMM64(dst, value)							\
	BPF_RAW_INSN(BPF_LD | BPF_IMM | BPF_DW, dst, 0, 0, lower_32_bits(value)),	\
	BPF_RAW_INSN(0, 0, 0, 0, upper_32_bits(value))

/* All but @stack_depth are for the code generator, and stay zero or are its own. */
struct bpf_prog_aux {
	u32 stack_depth, num_exentries;
	bool tail_call_reachable, exception_cb, exception_boundary;
	struct exception_table_entry *extable;
	void *jit_data;
};

struct bpf_prog {
	u16 pages;
	bool jited, jit_requested, is_func;
	enum bpf_prog_type type;
	u32 len, jited_len;
	unsigned int (*bpf_func)(const void *context, const struct bpf_insn *insns);
	struct bpf_prog_aux *aux;
	struct bpf_insn insnsi[];
};

#define bpf_prog_size(count) (sizeof(struct bpf_prog) + (count) * sizeof(struct bpf_insn))

struct bpf_prog *bpf_prog_alloc(unsigned int size, gfp_t gfp);
struct bpf_prog *bpf_prog_select_runtime(struct bpf_prog *program, int *err);
void bpf_prog_free(struct bpf_prog *program);

/* The immediate of a call counts from this function. */
u64 __bpf_call_base(u64 r1, u64 r2, u64 r3, u64 r4, u64 r5);

#endif
