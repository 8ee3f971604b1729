// SPDX-License-Identifier: GPL-2.0
/* eBPF becomes native code, which can loop, use its stack and call C. */

#include "kselftest_harness.h"

#include "exec/bpf/program.h"

static u64 run(const struct bpf_prog *program, u64 r1, u64 r2)
{
	return program->bpf_func((void *)r1, (void *)r2);
}

TEST(a_loop_runs)
{
	const struct bpf_insn sum_of_shifts[] = {
		BPF_ST_MEM(BPF_DW, BPF_REG_10, -MAX_BPF_STACK, 0),
		BPF_MOV64_REG(BPF_REG_6, BPF_REG_1),
		BPF_ALU64_REG(BPF_LSH, BPF_REG_6, BPF_REG_2),
		BPF_ATOMIC_OP(BPF_DW, BPF_ADD, BPF_REG_10, BPF_REG_6, -MAX_BPF_STACK),
		BPF_ALU32_IMM(BPF_SUB, BPF_REG_1, 1),
		BPF_JMP32_IMM(BPF_JSGT, BPF_REG_1, 0, -5),
		BPF_LDX_MEM(BPF_DW, BPF_REG_0, BPF_REG_10, -MAX_BPF_STACK),
		BPF_EXIT_INSN(),
	};
	struct bpf_prog *program;

	program = kjvm_bpf_load(sum_of_shifts, ARRAY_SIZE(sum_of_shifts), MAX_BPF_STACK);
	ASSERT_FALSE(IS_ERR(program));
	EXPECT_EQ(5050 << 3, run(program, 100, 3));
	EXPECT_LT(program->jited_len + sizeof(sum_of_shifts), kjvm_bpf_size(program));
	kjvm_bpf_free(program);
}

static u64 misalignment(void)
{
	return (u64)__builtin_frame_address(0) % 16;
}

TEST(c_is_called_with_an_aligned_stack)
{
	s32 imm;

	ASSERT_TRUE(kjvm_bpf_call_offset(misalignment, &imm));
	for (u32 variant = 0; variant < 4; variant++) {
		const struct bpf_insn call[] = {
			BPF_MOV64_IMM(variant & 1 ? BPF_REG_7 : BPF_REG_1, 0),
			BPF_RAW_INSN(BPF_JMP | BPF_CALL, 0, 0, 0, imm),
			BPF_ALU64_IMM(BPF_ADD, BPF_REG_0, 100),
			BPF_EXIT_INSN(),
		};
		struct bpf_prog *program = kjvm_bpf_load(call, ARRAY_SIZE(call), variant / 2 * 8);

		ASSERT_FALSE(IS_ERR(program));
		EXPECT_EQ(100, run(program, 0, 0));
		kjvm_bpf_free(program);
	}
	EXPECT_FALSE(kjvm_bpf_call_offset((void *)misalignment + BIT(32), &imm));
}

TEST(freed_code_is_used_again)
{
	const struct bpf_insn nothing[] = { BPF_MOV64_IMM(BPF_REG_0, 0), BPF_EXIT_INSN() };
	struct bpf_prog *first = kjvm_bpf_load(nothing, 2, 0);
	struct bpf_prog *second = kjvm_bpf_load(nothing, 2, 0);
	void *code = first->bpf_func;

	EXPECT_NE(code, second->bpf_func);
	kjvm_bpf_free(first);
	first = kjvm_bpf_load(nothing, 2, 0);
	EXPECT_EQ(code, first->bpf_func);
	kjvm_bpf_free(first);
	kjvm_bpf_free(second);
}

TEST_HARNESS_MAIN
