// SPDX-License-Identifier: GPL-2.0
/* The checker of compiled methods accepts the cage's forms, and finds each planted mistake. */

#include "kselftest_harness.h"

#include <linux/sizes.h>
#include <linux/slab.h>

#include "exec/bpf/checker.h"
#include "exec/bpf/program.h"
#include "object/class.h"
#include "sandbox/memory/account.h"

#define MASK		(SZ_64M - 1)
#define CLASS_MASK	1023

/* The cells are never touched, so they need no memory. */
#define HEAP_CELL	0xffff888000000000
#define CARDS_CELL	(HEAP_CELL + 8)
#define CLASSES_CELL	(HEAP_CELL + 16)
#define COUNTER_CELL	(HEAP_CELL + 24)
#define FLAG_CELL	(HEAP_CELL + 32)

static const struct kjvm_bpf_cell cells[] = {
	{ (void *)FLAG_CELL, 1, false, KJVM_HOLDS_NUMBER },
	{ (void *)HEAP_CELL, 8, false, KJVM_HOLDS_HEAP },
	{ (void *)CARDS_CELL, 8, false, KJVM_HOLDS_CARDS },
	{ (void *)CLASSES_CELL, 8, false, KJVM_HOLDS_CLASSES },
	{ (void *)COUNTER_CELL, 4, true, KJVM_HOLDS_NUMBER },
};

static const struct kjvm_bpf_function functions[] = { { kjvm_alloc, "tfscn" }, { kjvm_free, "" } };

static struct kjvm_bpf_rules rules = {
	.mask = MASK, .class_mask = CLASS_MASK, .stack_bytes = 32, .frame_bytes = 64,
	.thread_start = 16, .thread_end = 32, .cells = cells, .nr_cells = ARRAY_SIZE(cells),
	.functions = functions, .nr_functions = ARRAY_SIZE(functions),
};

/* The registers, by what START leaves in them. X and Y are numbers. */
enum { R0, THREAD, FRAME, X, Y, R5, HEAP, CARDS, CLASSES, R9, STACK };

#define LOAD_CELL(reg, cell) BPF_LD_IMM64(reg, cell), BPF_LDX_MEM(BPF_DW, reg, reg, 0)
#define START								\
	LOAD_CELL(HEAP, HEAP_CELL), LOAD_CELL(CARDS, CARDS_CELL),	\
	LOAD_CELL(CLASSES, CLASSES_CELL),				\
	BPF_LDX_MEM(BPF_DW, X, FRAME, 0), BPF_LDX_MEM(BPF_DW, Y, FRAME, 8)
#define END		BPF_MOV64_IMM(R0, 0), BPF_EXIT_INSN()

#define MASKED(mask)	BPF_MOV32_REG(X, Y), BPF_ALU32_IMM(BPF_AND, X, mask)
#define PLUS(base)	BPF_ALU64_REG(BPF_ADD, X, base)
#define HEAP_ADDRESS	MASKED(MASK), PLUS(HEAP)
#define CARD_ADDRESS	MASKED(MASK), BPF_ALU64_IMM(BPF_RSH, X, 9), PLUS(CARDS)
#define CLASS_ENTRY	MASKED(CLASS_MASK), BPF_ALU64_IMM(BPF_LSH, X, 3), PLUS(CLASSES)
#define CLASS		CLASS_ENTRY, BPF_LDX_MEM(BPF_DW, X, X, 0)
#define READ(base, at)	BPF_LDX_MEM(BPF_DW, R0, base, at)
#define WRITE(base, at)	BPF_STX_MEM(BPF_DW, base, Y, at)
#define JUMP(count)	BPF_JMP_IMM(BPF_JEQ, Y, 0, count)
#define CALL(function)	BPF_RAW_INSN(BPF_JMP | BPF_CALL, 0, 0, 0, offset_of(function))
#define ARGUMENTS	BPF_MOV64_REG(R5, Y), BPF_MOV64_REG(X, STACK), BPF_LD_IMM64(Y, 1ULL << 40)

static s32 offset_of(const void *function)
{
	s32 imm;

	return kjvm_bpf_call_offset(function, &imm) ? imm : 0;
}

/* Returns the refusal, or "". */
static const char *check(const struct bpf_insn *insns, u32 count)
{
	static struct kjvm_error error;
	struct kjvm_account account = {};
	int err;

	kjvm_account_init(&account, SZ_64M);
	err = kjvm_bpf_check(&account, insns, count, &rules, &error);
	kjvm_account_destroy(&account);
	return err ? error.text : "";
}

#define CHECK(...) ({							\
	const struct bpf_insn program[] = { __VA_ARGS__ };		\
									\
	check(program, ARRAY_SIZE(program));				\
})
#define ACCEPTS(...) EXPECT_STREQ("", CHECK(START, __VA_ARGS__, END))
#define REFUSES(why, ...) EXPECT_NE(NULL, strstr(CHECK(START, __VA_ARGS__, END), why))

TEST(the_heap_is_reached_only_through_the_mask)
{
	ACCEPTS(HEAP_ADDRESS, READ(X, 0), WRITE(X, S16_MAX), BPF_ST_MEM(BPF_B, X, 3, 1));
	ACCEPTS(HEAP_ADDRESS, BPF_MOV64_IMM(R0, 0), BPF_ATOMIC_OP(BPF_W, BPF_CMPXCHG, X, Y, 8));
	ACCEPTS(MASKED(MASK), BPF_MOV64_REG(R9, HEAP), BPF_ALU64_REG(BPF_ADD, R9, X), READ(R9, 0));
	REFUSES("leaves the cage", HEAP_ADDRESS, READ(X, -1));
	REFUSES("not confined", PLUS(HEAP));
	REFUSES("not confined", BPF_MOV32_REG(X, Y), PLUS(HEAP));
	REFUSES("not confined", MASKED(2 * MASK + 1), PLUS(HEAP));
	REFUSES("not confined", BPF_ALU64_IMM(BPF_AND, X, -8), PLUS(HEAP));
	REFUSES("not confined", MASKED(MASK), BPF_ALU32_IMM(BPF_ADD, X, 1), PLUS(HEAP));
	REFUSES("not confined", HEAP_ADDRESS, PLUS(HEAP));
	REFUSES("not confined", HEAP_ADDRESS, PLUS(Y));
	REFUSES("not a number", HEAP_ADDRESS, BPF_ALU64_IMM(BPF_ADD, X, 8));
	REFUSES("not a number", MASKED(MASK), BPF_ALU32_REG(BPF_ADD, X, HEAP));
	REFUSES("unknown address", READ(X, 0));
}

TEST(a_full_mask_needs_only_32_bits)
{
	rules.mask = U32_MAX;
	ACCEPTS(BPF_MOV32_REG(X, Y), PLUS(HEAP), READ(X, 0));
	ACCEPTS(BPF_MOV32_REG(X, Y), BPF_ALU64_IMM(BPF_RSH, X, 9), PLUS(CARDS));
	REFUSES("not confined", PLUS(HEAP));
	REFUSES("not confined", BPF_MOV64_IMM(X, -1), PLUS(HEAP));
	REFUSES("not confined", BPF_MOV64_REG(R0, Y), BPF_ATOMIC_OP(BPF_W, BPF_CMPXCHG, HEAP, Y, 0),
		BPF_ALU64_REG(BPF_ADD, R0, HEAP));
}

TEST(a_branch_proves_nothing)
{
	REFUSES("not confined", BPF_JMP_IMM(BPF_JGT, X, 100, 1), PLUS(HEAP));
	REFUSES("not confined", JUMP(2), MASKED(MASK), PLUS(HEAP));
	ACCEPTS(BPF_MOV64_IMM(X, 0), JUMP(2), MASKED(MASK), PLUS(HEAP));
	REFUSES("unknown address", JUMP(3), HEAP_ADDRESS, READ(X, 0));
	REFUSES("unknown address", JUMP(1), BPF_ALU64_IMM(BPF_ADD, FRAME, 8), READ(FRAME, 0));
}

TEST(what_a_loop_changes_is_seen_at_its_start)
{
	ACCEPTS(HEAP_ADDRESS, READ(X, 0), HEAP_ADDRESS, JUMP(-5));
	REFUSES("unknown address", HEAP_ADDRESS, READ(X, 0), BPF_MOV64_REG(X, Y), JUMP(-3));
	REFUSES("unknown address", READ(FRAME, 0), BPF_ALU64_IMM(BPF_ADD, FRAME, 8), JUMP(-3));
}

TEST(cards_can_only_be_marked)
{
	ACCEPTS(CARD_ADDRESS, BPF_ST_MEM(BPF_B, X, 0, 1));
	REFUSES("one card", CARD_ADDRESS, BPF_ST_MEM(BPF_B, X, 1, 1));
	REFUSES("one card", CARD_ADDRESS, BPF_ST_MEM(BPF_H, X, 0, 1));
	REFUSES("one card", CARD_ADDRESS, BPF_LDX_MEM(BPF_B, R0, X, 0));
	REFUSES("not confined", MASKED(MASK), PLUS(CARDS));
	REFUSES("not confined", MASKED(MASK), BPF_ALU64_IMM(BPF_RSH, X, 8), PLUS(CARDS));
	REFUSES("not confined", BPF_ALU64_IMM(BPF_RSH, X, 9), PLUS(CARDS));
}

TEST(classes_can_only_be_read)
{
	ACCEPTS(CLASS, READ(X, sizeof(struct kjvm_class) - 8), BPF_JMP_REG(BPF_JEQ, X, HEAP, 0));
	REFUSES("reads past it", CLASS, READ(X, sizeof(struct kjvm_class) - 7));
	REFUSES("writes a class", CLASS, WRITE(X, 0));
	REFUSES("unknown address", CLASS, READ(X, 0), READ(R0, 0));
	REFUSES("one class", CLASS_ENTRY, READ(X, 8));
	REFUSES("one class", CLASS_ENTRY, WRITE(X, 0));
	REFUSES("not confined", MASKED(CLASS_MASK), PLUS(CLASSES));
	REFUSES("not confined", MASKED(MASK), BPF_ALU64_IMM(BPF_LSH, X, 3), PLUS(CLASSES));
}

TEST(the_thread_the_frame_and_the_cells_have_bounds)
{
	ACCEPTS(READ(THREAD, 16), WRITE(THREAD, 24), BPF_ALU64_IMM(BPF_ADD, FRAME, 60),
		WRITE(FRAME, -4));
	REFUSES("thread's open part", READ(THREAD, 15));
	REFUSES("thread's open part", WRITE(THREAD, 25));
	REFUSES("leaves the frame", READ(FRAME, -8));
	REFUSES("leaves the frame", BPF_ALU64_IMM(BPF_ADD, FRAME, 8), WRITE(FRAME, 49));
	REFUSES("too far", BPF_ALU64_IMM(BPF_SUB, FRAME, S32_MIN));
	ACCEPTS(BPF_LD_IMM64(X, COUNTER_CELL), BPF_ATOMIC_OP(BPF_W, BPF_ADD, X, Y, 0));
	REFUSES("fit its cell", BPF_LD_IMM64(X, COUNTER_CELL), READ(X, 0));
	REFUSES("fit its cell", BPF_LD_IMM64(X, HEAP_CELL), READ(X, 8));
	REFUSES("fit its cell", BPF_LD_IMM64(X, HEAP_CELL), BPF_LDX_MEM(BPF_W, R0, X, 0));
	REFUSES("only be read", BPF_LD_IMM64(X, FLAG_CELL), BPF_ST_MEM(BPF_B, X, 0, 0));
	REFUSES("unknown address", BPF_LD_IMM64(X, FLAG_CELL + 8), READ(X, 0));
}

TEST(the_stack_keeps_what_is_known)
{
	ACCEPTS(HEAP_ADDRESS, BPF_STX_MEM(BPF_DW, STACK, X, -32), READ(STACK, -32), READ(R0, 0));
	ACCEPTS(MASKED(MASK), BPF_STX_MEM(BPF_W, STACK, X, -8), BPF_LDX_MEM(BPF_W, X, STACK, -8),
		PLUS(HEAP));
	REFUSES("not confined", WRITE(STACK, -8), MASKED(MASK), BPF_STX_MEM(BPF_W, STACK, X, -8),
		BPF_LDX_MEM(BPF_DW, X, STACK, -8), PLUS(HEAP));
	REFUSES("unknown address", BPF_STX_MEM(BPF_DW, STACK, HEAP, -8),
		BPF_STX_MEM(BPF_B, STACK, Y, -1), READ(STACK, -8), READ(R0, 0));
	REFUSES("leaves the stack", WRITE(STACK, -40));
	REFUSES("leaves the stack", WRITE(STACK, 0));
	REFUSES("unaligned", WRITE(STACK, -12));
}

TEST(no_address_or_stale_value_reaches_java)
{
	REFUSES("not a number", BPF_STX_MEM(BPF_DW, HEAP, THREAD, 0));
	REFUSES("not a number", BPF_STX_MEM(BPF_W, FRAME, HEAP, 0));
	REFUSES("not a number", BPF_MOV32_REG(Y, HEAP));
	REFUSES("not a number", BPF_STX_MEM(BPF_DW, STACK, HEAP, -8),
		BPF_LDX_MEM(BPF_W, Y, STACK, -4), WRITE(HEAP, 0));
	REFUSES("not a number", BPF_LDX_MEM(BPF_DW, Y, STACK, -8), WRITE(HEAP, 0));
	REFUSES("not a number", BPF_STX_MEM(BPF_DW, HEAP, R9, 0));
	REFUSES("unknown value", BPF_JMP_IMM(BPF_JGT, R9, 5, 0));
	REFUSES("return a number", BPF_MOV64_REG(R0, HEAP), BPF_EXIT_INSN());
}

TEST(only_listed_functions_are_called)
{
	ACCEPTS(ARGUMENTS, CALL(kjvm_alloc), BPF_STX_MEM(BPF_DW, HEAP, R0, 0));
	REFUSES("not on the list", CALL(kjvm_realloc));
	for (u32 reg = THREAD; reg <= R5; reg++)
		REFUSES("wrong argument", ARGUMENTS, BPF_MOV64_REG(reg, HEAP), CALL(kjvm_alloc));
	REFUSES("wrong argument", ARGUMENTS, BPF_ALU64_IMM(BPF_ADD, FRAME, 72), CALL(kjvm_alloc));
	REFUSES("wrong argument", ARGUMENTS, BPF_ALU64_IMM(BPF_ADD, X, -40), CALL(kjvm_alloc));
	REFUSES("wrong argument", ARGUMENTS, BPF_MOV64_REG(Y, R5), CALL(kjvm_alloc));
	REFUSES("unknown address", CALL(kjvm_free), READ(FRAME, 0));
}

TEST(control_stays_in_the_program)
{
	REFUSES("jump to an instruction", JUMP(2));
	REFUSES("jump to an instruction", JUMP(-100));
	REFUSES("jump to an instruction", JUMP(1), BPF_LD_IMM64(X, 0));
	EXPECT_STREQ("instruction 0: control falls off the end", CHECK(BPF_MOV64_IMM(R0, 0)));
	EXPECT_STRNE("", CHECK(BPF_RAW_INSN(BPF_LD | BPF_IMM | BPF_DW, R0, 0, 0, 0)));
	EXPECT_STRNE("", check(NULL, 0));
}

TEST(what_some_kernel_gets_wrong_is_refused)
{
	const struct bpf_insn wrong[] = {
		BPF_RAW_INSN(BPF_ALU64 | BPF_DIV | BPF_X, X, Y, 1, 0),		/* signed */
		BPF_RAW_INSN(BPF_ALU64 | BPF_MOV | BPF_X, X, Y, 32, 0),		/* sign extension */
		BPF_RAW_INSN(BPF_LDX | 0x80 | BPF_B, X, FRAME, 0, 0),		/* the same */
		BPF_RAW_INSN(BPF_ALU64 | BPF_END, X, 0, 0, 32),
		BPF_RAW_INSN(BPF_JMP32 | BPF_JA, 0, 0, 0, 0),
		BPF_RAW_INSN(BPF_JMP | 0xf0, 0, 0, 0, 0),			/* a tail call */
		BPF_RAW_INSN(BPF_JMP | BPF_CALL, 0, BPF_PSEUDO_CALL, 0, 1),
		BPF_RAW_INSN(BPF_LD | BPF_ABS | BPF_W, 0, 0, 0, 0),
		BPF_ATOMIC_OP(BPF_B, BPF_ADD, HEAP, Y, 0),
		BPF_ATOMIC_OP(BPF_W, BPF_MUL, HEAP, Y, 0),
		BPF_ALU32_IMM(BPF_MOD, X, 0),
		BPF_ALU32_IMM(BPF_LSH, X, 32),
		BPF_MOV64_REG(STACK, X),
		BPF_MOV64_REG(11, X),
	};

	for (size_t i = 0; i < ARRAY_SIZE(wrong); i++)
		REFUSES("all kernels compile", wrong[i]);
}

/* The checker meets each of these blocks only after the one that comes later in the program. */
TEST(a_long_program_that_runs_backwards_is_checked)
{
	const u32 count = 30000;
	struct bpf_insn *insns = kmalloc(count * sizeof(*insns), GFP_KERNEL);

	insns[0] = BPF_JMP_A(count - 2);
	insns[1] = BPF_EXIT_INSN();
	for (u32 i = 2; i < count; i++)
		insns[i] = BPF_JMP_A(-2);
	EXPECT_STREQ("instruction 1: it does not return a number", check(insns, count));
	kfree(insns);
}

TEST_HARNESS_MAIN
