// SPDX-License-Identifier: GPL-2.0
/* Translating branches, switches and returns. */
#include <linux/minmax.h>

#include "classfile/opcodes.h"
#include "exec/code/float.h"
#include "exec/translate/emit.h"

enum condition { NO_CONDITION, EQ, NE, LT, GE, GT, LE };

static const u8 conditions[KJVM_NR_BYTECODES] = {
	[BC_ifeq] = EQ, [BC_if_icmpeq] = EQ, [BC_if_acmpeq] = EQ, [BC_ifnull] = EQ,
	[BC_ifne] = NE, [BC_if_icmpne] = NE, [BC_if_acmpne] = NE, [BC_ifnonnull] = NE,
	[BC_iflt] = LT, [BC_if_icmplt] = LT, [BC_ifge] = GE, [BC_if_icmpge] = GE,
	[BC_ifgt] = GT, [BC_if_icmpgt] = GT, [BC_ifle] = LE, [BC_if_icmple] = LE,
};

static const struct {
	u16 of_ints, of_longs;
} branches[] = {
	[EQ] = { OP_IF_EQ, OP_IF_LONG_EQ }, [NE] = { OP_IF_NE, OP_IF_LONG_NE },
	[LT] = { OP_IF_LT, OP_IF_LONG_LT }, [GE] = { OP_IF_GE, OP_IF_LONG_GE },
	[GT] = { OP_IF_GT, OP_IF_LONG_GT }, [LE] = { OP_IF_LE, OP_IF_LONG_LE },
};

/* A loop's test is copied to its end only if it has at most this many instructions. */
#define MAX_LOOP_TEST 4

static bool holds(enum condition condition, s64 x, s64 y)
{
	if (x == y)
		return condition == EQ || condition == GE || condition == LE;
	if (x < y)
		return condition == NE || condition == LT || condition == LE;
	return condition == NE || condition == GT || condition == GE;
}

static const struct kjvm_block *block_at(const struct kjvm_emitter *e, u32 bci)
{
	return kjvm_flow_block(&e->flow, e->block->context, bci);
}

/* Arranges for @field, a jump in @insn or in its table, to lead to @target. */
static void jump_to(struct kjvm_emitter *e, const struct kjvm_insn *insn, const s32 *field,
		    const struct kjvm_block *target)
{
	struct kjvm_fixup *fixup = e->status ? NULL : kjvm_arena_alloc(&e->arena, sizeof(*fixup));

	if (!fixup) {
		e->status = e->status ?: -ENOMEM;
		return;
	}
	*fixup = (struct kjvm_fixup){ e->fixups, target, insn - e->insns,
				      (const u8 *)field - (const u8 *)e->insns };
	e->fixups = fixup;
}

/* Spills all operands but the top @takes slots, since the next block expects them spilled. */
static void spill_below(struct kjvm_emitter *e, u32 takes)
{
	kjvm_spill_operands(e, e->flow.info->max_locals, e->top - takes);
}

static void plain_goto(struct kjvm_emitter *e, const struct kjvm_block *target)
{
	struct kjvm_insn *insn;

	if (target == e->next_block)
		return;
	insn = kjvm_emit(e, OP_GOTO, NO_SLOT);
	jump_to(e, insn, &insn->jump, target);
	e->since_poll = 0;
}

static bool is_float_branch(const struct kjvm_insn *insn)
{
	enum kjvm_op op = insn->op & ~KJVM_ACC;

	return op == OP_IF_FLOAT || op == OP_IF_DOUBLE;
}

/* Is it a conditional branch, which negate() can turn around? */
static bool is_branch(const struct kjvm_insn *insn)
{
	return kjvm_op_info(insn->op)->negated || is_float_branch(insn);
}

static void negate(struct kjvm_insn *branch)
{
	if (is_float_branch(branch))
		branch->a ^= GENMASK(KJVM_UNORDERED, 0);
	else
		branch->op = kjvm_op_info(branch->op)->negated | (branch->op & KJVM_ACC);
}

/* A test with a call, a poll or a slow operation in it would gain nothing from being copied. */
static bool is_worth_copying(const struct kjvm_insn *insn)
{
	const struct kjvm_op_info *info = kjvm_op_info(insn->op);

	return info->c != OPERAND_FRAME && info->b != OPERAND_RANGE && insn->op != OP_POLL;
}

/*
 * If the instructions from @first to the end of the code are "i += k; if (i < limit)",
 * replaces them by one LOOP. The slots from @top up are dead after the test.
 */
static void fuse_loop(struct kjvm_emitter *e, u32 first, u32 top)
{
	struct kjvm_insn *step = &e->insns[first], *test = &e->insns[e->nr_insns - 1];
	u32 op = test->op & ~KJVM_ACC, counter = step->a;
	struct kjvm_insn loop = { .op = OP_LOOP, .a = counter, .b = counter,
				  .immediate = step->constant };

	if ((step->op & ~KJVM_ACC) != OP_IADD_K || step->b != counter)
		return;
	if (test == step + 1 && op == OP_IF_LT && test->b == counter && test->c != counter) {
		loop.c = test->c;
	} else if (test == step + 1 && op == OP_IF_LT_K && test->b == counter &&
		   loop.immediate == (s16)loop.immediate) {
		loop.op = OP_LOOP_K;
		loop.c = loop.immediate;
		loop.immediate = test->immediate;
	} else if (test == step + 2 && (step[1].op & ~KJVM_ACC) == OP_LENGTH && op == OP_IF_GT &&
		   test->b == step[1].a && test->b >= top && test->c == counter) {
		loop.op = OP_LOOP_LENGTH;
		loop.c = step[1].b;
	} else {
		return;
	}
	/*
	 * LOOP_LENGTH can throw, so the loop takes the position of the test. The reference
	 * map there is also right before the increment, which changes only an int.
	 */
	e->positions[first] = e->positions[first + 1];
	*step = loop;
	e->nr_insns = first + 1;
}

/*
 * javac puts the test of a loop at its top, and a goto at its bottom. This replaces the
 * goto by a negated copy of the test, which saves one dispatch in each iteration. Returns
 * false if @head is not such a test.
 */
static bool repeat_loop_test(struct kjvm_emitter *e, const struct kjvm_block *head)
{
	u32 first = head->insn - 1, last = first, step = e->producer;
	struct kjvm_insn *branch;

	if (!head->insn || !head->exit)
		return false;
	/*
	 * A test that does not leave the loop would give it two entries, which the compiler cannot
	 * have.
	 */
	if (head->exit->insn && e->flow.thread->vm->options->use_compiler)
		return false;
	for (; !is_branch(&e->insns[last]); last++)
		if (last - first == MAX_LOOP_TEST - 1 || !is_worth_copying(&e->insns[last]))
			return false;

	for (u32 i = first; i <= last; i++) {
		struct kjvm_insn *copy = kjvm_emit_units(e, 1);

		if (e->status)
			return true;
		*copy = e->insns[i];
		e->positions[e->nr_insns - 1] = e->positions[i];
	}
	negate(&e->insns[e->nr_insns - 1]);
	if (step)
		fuse_loop(e, step - 1, head->exit->entry.top);
	branch = &e->insns[e->nr_insns - 1];
	branch->jump = (s32)(last + 1 - (e->nr_insns - 1)) * (s32)sizeof(*branch);
	plain_goto(e, head->exit);
	return true;
}

void kjvm_emit_goto(struct kjvm_emitter *e, const struct kjvm_block *target)
{
	u8 bytecode = e->code[target->bci];

	/*
	 * A goto whose target is a return, as in "return x ? a : b", is replaced by a copy
	 * of that return. This is not done in a method with locks: there a return can
	 * throw, and the exception must come from the position of the return itself.
	 */
	if (kjvm_bytecodes[bytecode].flags & BC_RETURNS && !e->flow.has_monitors &&
	    !(e->flow.info->access & ACC_SYNCHRONIZED)) {
		kjvm_emit_return(e, bytecode);
		return;
	}
	spill_below(e, 0);
	if (!repeat_loop_test(e, target))
		plain_goto(e, target);
}

/* Completes @insn, the branch for the bytecode at @bci, which pops @takes slots. */
static void finish_branch(struct kjvm_emitter *e, struct kjvm_insn *insn, u32 bci, u32 takes)
{
	e->block->exit = block_at(e, kjvm_bytecode_target(e->code, bci));
	jump_to(e, insn, &insn->jump, e->block->exit);
	e->top -= takes;
	plain_goto(e, block_at(e, bci + kjvm_bytecodes[e->code[bci]].length));
}

/* Compares the top two values of @slots slots each. */
static void branch_on_integers(struct kjvm_emitter *e, enum condition condition, u32 slots, u32 bci)
{
	enum kjvm_op op = slots == 2 ? branches[condition].of_longs : branches[condition].of_ints;
	u32 left = 2 * slots, right = slots, b, c;
	struct kjvm_operand y = *kjvm_peek(e, right);
	struct kjvm_insn *insn;

	spill_below(e, 2 * slots);
	if (!kjvm_is_constant(&y) &&
	    (kjvm_is_constant(kjvm_peek(e, left)) || y.slot == e->acc_slot)) {
		swap(left, right);
		op = kjvm_op_info(op)->swapped;
		y = *kjvm_peek(e, right);
	}
	b = kjvm_slot_of(e, left);
	if (kjvm_is_constant(&y) && (slots == 1 || y.constant == (s32)y.constant)) {
		insn = kjvm_emit(e, kjvm_op_info(op)->with_constant, b);
		insn->immediate = y.constant;
	} else {
		c = kjvm_slot_of(e, right);
		insn = kjvm_emit(e, op, b);
		insn->c = c;
	}
	finish_branch(e, insn, bci, 2 * slots);
}

void kjvm_emit_branch(struct kjvm_emitter *e, u8 bytecode)
{
	enum condition condition = conditions[bytecode];
	struct kjvm_operand *x, *y;

	if (kjvm_bytecodes[bytecode].pops == 1)
		kjvm_push_constant(e, 0, 1);
	x = kjvm_peek(e, 2);
	y = kjvm_peek(e, 1);
	if (!kjvm_is_constant(x) || !kjvm_is_constant(y)) {
		branch_on_integers(e, condition, 1, e->bci);
		return;
	}
	e->top -= 2;
	kjvm_emit_goto(e, block_at(e, holds(condition, (s32)x->constant, (s32)y->constant) ?
				      kjvm_bytecode_target(e->code, e->bci) : e->next_bci));
}

static void branch_on_floats(struct kjvm_emitter *e, enum condition condition, u8 bytecode)
{
	u32 slots = kjvm_bytecodes[bytecode].pops / 2, orders = 0, b, c;
	s32 if_unordered = bytecode == BC_fcmpl || bytecode == BC_dcmpl ? -1 : 1;
	struct kjvm_insn *insn;
	bool swapped;

	spill_below(e, 2 * slots);
	b = kjvm_slot_of(e, 2 * slots);
	c = kjvm_slot_of(e, slots);
	swapped = c == e->acc_slot;
	if (swapped) {
		swap(b, c);
		if_unordered = -if_unordered;
	}
	for (u32 order = 0; order <= KJVM_UNORDERED; order++) {
		s32 sign = kjvm_order_sign(order, if_unordered);

		orders |= holds(condition, swapped ? -sign : sign, 0) << order;
	}
	insn = kjvm_emit(e, slots == 2 ? OP_IF_DOUBLE : OP_IF_FLOAT, b);
	insn->a = orders;
	insn->c = c;
	finish_branch(e, insn, e->next_bci, 2 * slots);
}

bool kjvm_emit_compare_and_branch(struct kjvm_emitter *e, u8 bytecode)
{
	u8 next = e->code[e->next_bci];
	enum condition condition = conditions[next];

	/* Only ifeq to ifle test the result of a comparison, and nothing else may jump to that. */
	if (next < BC_ifeq || next > BC_ifle || e->flow.block_numbers[e->next_bci])
		return false;
	if (bytecode == BC_lcmp)
		branch_on_integers(e, condition, 2, e->next_bci);
	else
		branch_on_floats(e, condition, bytecode);
	return true;
}

void kjvm_emit_switch(struct kjvm_emitter *e)
{
	struct kjvm_switch table = kjvm_bytecode_switch(e->code, e->bci);
	u32 size = table.count * (table.is_table ? sizeof(s32) : sizeof(struct kjvm_case));
	u32 units = DIV_ROUND_UP(size, sizeof(struct kjvm_insn));
	struct kjvm_insn *insn;
	struct kjvm_case *cases;

	spill_below(e, 1);
	kjvm_emit(e, table.is_table ? OP_TABLE_SWITCH : OP_LOOKUP_SWITCH, kjvm_slot_of(e, 1));
	cases = (void *)kjvm_emit_units(e, units);
	if (e->status)
		return;

	insn = (struct kjvm_insn *)cases - 1;
	insn->c = table.count;
	insn->immediate = table.low;
	jump_to(e, insn, &insn->jump, block_at(e, table.default_target));
	for (u32 i = 0; i < table.count; i++) {
		const s32 *jump = (const s32 *)cases + i;

		if (!table.is_table) {
			cases[i].key = kjvm_switch_key(&table, i);
			jump = &cases[i].jump;
		}
		jump_to(e, insn, jump, block_at(e, kjvm_switch_target(&table, i)));
	}
	e->since_poll = 0;
}

/*
 * Each jsr has its own copy of the subroutine, so a ret has only one place to return to.
 * Both become plain jumps, and the return address is never read.
 */
void kjvm_emit_subroutine(struct kjvm_emitter *e, u8 bytecode)
{
	const struct kjvm_context *ended;
	int context;
	u32 target;

	if (bytecode == BC_ret) {
		ended = kjvm_context_ended(&e->flow, &e->state, e->bci);
		context = ended->parent;
		target = ended->return_bci;
	} else {
		kjvm_push_slot(e, e->top, 1);
		context = kjvm_context_called(&e->flow, e->block->context, e->bci);
		target = kjvm_bytecode_target(e->code, e->bci);
	}
	if (context < 0) {
		e->status = context;
		return;
	}
	spill_below(e, 0);
	plain_goto(e, kjvm_flow_block(&e->flow, context, target));
}

void kjvm_emit_return(struct kjvm_emitter *e, u8 bytecode)
{
	const struct kjvm_method_info *info = e->flow.info;
	enum kjvm_type type = kjvm_descriptor_type(kjvm_return_descriptor(info->descriptor));
	bool is_synchronized = info->access & ACC_SYNCHRONIZED;
	struct kjvm_operand value = { 0, NO_SLOT };

	if (is_synchronized || e->flow.has_monitors)
		kjvm_emit(e, OP_LEAVE, NO_SLOT)->a = is_synchronized;
	if (bytecode != BC_return) {
		if (type != KJVM_T_BOOLEAN || kjvm_is_constant(kjvm_peek(e, 1)))
			kjvm_emit_narrow(e, type);
		value = *kjvm_peek(e, kjvm_type_slots(type));
	}
	if (kjvm_is_constant(&value))
		kjvm_emit(e, OP_RETURN_CONST, NO_SLOT)->constant = value.constant;
	else
		kjvm_emit(e, type == KJVM_T_BOOLEAN ? OP_RETURN_BOOLEAN : OP_RETURN, value.slot);
	e->since_poll = 0;
}
