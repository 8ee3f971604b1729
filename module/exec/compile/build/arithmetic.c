// SPDX-License-Identifier: GPL-2.0
/* The operations that compute a value, and the branches. */
#include <linux/bitops.h>
#include <linux/log2.h>
#include <linux/math64.h>
#include <linux/minmax.h>

#include "exec/bpf/floats.h"
#include "exec/compile/build/builder.h"
#include "lib/arch.h"

void kjvm_need_fpu(struct kjvm_builder *b)
{
	struct kjvm_graph *g = b->g;

	if (b->state->fpu_open)
		return;
	kjvm_call_if(g,
		     kjvm_compare(BPF_JEQ, false, kjvm_load_thread(g, fpu_open), kjvm_const(g, 0)),
		     ROUTINE_OPEN_FPU, kjvm_snapshot(b), NULL);
	b->state->fpu_open = true;
}

/* Gives @x if @sign is 0, and its negation if @sign is -1. */
static struct kjvm_node *with_sign(struct kjvm_graph *g, bool wide, struct kjvm_node *x,
				   struct kjvm_node *sign)
{
	return kjvm_alu(g, BPF_SUB, wide, kjvm_alu(g, BPF_XOR, wide, x, sign), sign);
}

static struct kjvm_node *sign_of(struct kjvm_graph *g, bool wide, struct kjvm_node *x)
{
	return kjvm_alu_k(g, BPF_ARSH, wide, x, wide ? 63 : 31);
}

struct kjvm_node *kjvm_absolute(struct kjvm_graph *g, bool wide, struct kjvm_node *x)
{
	return with_sign(g, wide, x, sign_of(g, wide, x));
}

/* A shift rounds down, and Java rounds toward zero. So a negative number is raised first. */
static struct kjvm_node *divide_by_shift(struct kjvm_graph *g, bool wide, struct kjvm_node *x,
					 u32 shift)
{
	struct kjvm_node *bias = kjvm_alu_k(g, BPF_RSH, wide, sign_of(g, wide, x),
					    (wide ? 64 : 32) - shift);

	return kjvm_alu_k(g, BPF_ARSH, wide, kjvm_alu(g, BPF_ADD, wide, x, bias), shift);
}

/*
 * Multiplies an int by the divisor's reciprocal, rounded up. That has 32 bits, so the product fits
 * in 64, and its error is too small to reach the next integer.
 */
static struct kjvm_node *divide_by_product(struct kjvm_graph *g, struct kjvm_node *x, u32 divisor)
{
	u32 shift = 31 + fls(divisor - 1);
	struct kjvm_node *product = kjvm_alu_k(g, BPF_MUL, true, kjvm_extend(g, x, 32, true),
					       div64_u64(BIT_ULL(shift), divisor) + 1);

	return kjvm_alu(g, BPF_SUB, false, kjvm_alu_k(g, BPF_ARSH, true, product, shift),
			sign_of(g, false, x));
}

/* Linux 6.1 has only unsigned division. On magnitudes that is right for MIN_VALUE / -1 too. */
static struct kjvm_node *divide(struct kjvm_builder *b, bool wide, bool remainder,
				struct kjvm_node *x, struct kjvm_node *y)
{
	struct kjvm_graph *g = b->g;
	s64 divisor = !kjvm_is_const(y) ? 0 : wide ? y->constant : (s32)y->constant;
	struct kjvm_node *result, *sign;

	if (divisor > 1 && (!wide || is_power_of_2(divisor))) {
		result = is_power_of_2(divisor) ? divide_by_shift(g, wide, x, ilog2(divisor)) :
						  divide_by_product(g, x, divisor);
		return remainder ? kjvm_alu(g, BPF_SUB, wide, x,
					    kjvm_alu(g, BPF_MUL, wide, result, y)) :
				   result;
	}
	kjvm_guard(b, kjvm_compare(BPF_JNE, wide, y, kjvm_const(g, 0)), KJVM_EXIT_PLANNED);
	result = kjvm_alu(g, remainder ? BPF_MOD : BPF_DIV, wide, kjvm_absolute(g, wide, x),
			  kjvm_absolute(g, wide, y));
	sign = sign_of(g, wide, x);
	if (!remainder)
		sign = kjvm_alu(g, BPF_XOR, wide, sign, sign_of(g, wide, y));
	return with_sign(g, wide, result, sign);
}

struct kjvm_node *kjvm_three_way(struct kjvm_graph *g, bool wide, struct kjvm_node *x,
				 struct kjvm_node *y)
{
	return kjvm_select(g, kjvm_compare(BPF_JSLT, wide, x, y), kjvm_const(g, -1),
			   kjvm_select(g, kjvm_compare(BPF_JEQ, wide, x, y), kjvm_const(g, 0),
				       kjvm_const(g, 1)));
}

static struct kjvm_node *float_op(struct kjvm_builder *b, enum kjvm_float_op op, bool is_double,
				  struct kjvm_node *x, struct kjvm_node *y)
{
	struct kjvm_node *node = kjvm_new_node(b->g, IR_FLOAT, 2);

	node->code = op;
	node->wide = is_double;
	node->flags = KJVM_NODE_NEEDS_FPU;
	node->in[0] = x;
	node->in[1] = y;
	return kjvm_append(b->g->block, node);
}

/* Gives the bit for the enum kjvm_order in which the two stand. */
static struct kjvm_node *float_order(struct kjvm_graph *g, bool is_double, struct kjvm_node *x,
				     struct kjvm_node *y)
{
	return kjvm_call(g, is_double ? ROUTINE_DOUBLE_ORDER : ROUTINE_FLOAT_ORDER,
			 KJVM_NODE_PURE | KJVM_NODE_NEEDS_FPU, KJVM_ARGS(x, y));
}

static struct kjvm_condition is_among(struct kjvm_graph *g, struct kjvm_node *order, u32 orders)
{
	return kjvm_compare(BPF_JSET, false, order, kjvm_const(g, orders));
}

static struct kjvm_node *compare_floats(struct kjvm_graph *g, struct kjvm_node *order,
					bool unordered_is_less)
{
	u32 less = BIT(KJVM_LESS) | (unordered_is_less ? BIT(KJVM_UNORDERED) : 0);

	return kjvm_select(g, is_among(g, order, less), kjvm_const(g, -1),
			   kjvm_select(g, is_among(g, order, BIT(KJVM_EQUAL)), kjvm_const(g, 0),
				       kjvm_const(g, 1)));
}

enum family {
	NO_FAMILY,
	INTEGER,
	DIVISION,
	THREE_WAY,
	FLOAT,
	FLOAT_ORDER,
	FLOAT_REMAINDER,
	BRANCH
};

/* What an operation with two operands becomes. The meaning of @code depends on the family. */
struct recipe {
	u8 family, code;
	bool reversed;
};

#define ROW(op, ...)		[KJVM_OP_ROW(OP_##op)] = { __VA_ARGS__ }
#define WITH_K(op, ...)		ROW(op, __VA_ARGS__), ROW(op##_K, __VA_ARGS__)
#define INTEGERS(op, ...)	WITH_K(I##op, __VA_ARGS__), WITH_K(L##op, __VA_ARGS__)
#define FLOATS(op, ...)		WITH_K(F##op, __VA_ARGS__), WITH_K(D##op, __VA_ARGS__)
#define BRANCHES(op, code)	WITH_K(IF_##op, BRANCH, code), WITH_K(IF_LONG_##op, BRANCH, code)

static const struct recipe recipes[KJVM_OP_ROW(KJVM_NR_OPS)] = {
	INTEGERS(ADD, INTEGER, BPF_ADD),
	ROW(ISUB, INTEGER, BPF_SUB),
	WITH_K(LSUB, INTEGER, BPF_SUB),
	INTEGERS(RSUB, INTEGER, BPF_SUB, .reversed = true),
	INTEGERS(MUL, INTEGER, BPF_MUL),
	INTEGERS(AND, INTEGER, BPF_AND),
	INTEGERS(OR, INTEGER, BPF_OR),
	INTEGERS(XOR, INTEGER, BPF_XOR),
	INTEGERS(SHL, INTEGER, BPF_LSH),
	INTEGERS(RSHL, INTEGER, BPF_LSH, .reversed = true),
	INTEGERS(SHR, INTEGER, BPF_ARSH),
	INTEGERS(USHR, INTEGER, BPF_RSH),
	INTEGERS(DIV, DIVISION, BPF_DIV),
	INTEGERS(REM, DIVISION, BPF_MOD),
	WITH_K(LCMP, THREE_WAY),
	FLOATS(ADD, FLOAT, KJVM_FLOAT_ADD),
	FLOATS(SUB, FLOAT, KJVM_FLOAT_SUB),
	FLOATS(RSUB, FLOAT, KJVM_FLOAT_SUB, .reversed = true),
	FLOATS(MUL, FLOAT, KJVM_FLOAT_MUL),
	FLOATS(DIV, FLOAT, KJVM_FLOAT_DIV),
	FLOATS(RDIV, FLOAT, KJVM_FLOAT_DIV, .reversed = true),
	FLOATS(CMPL, FLOAT_ORDER, KJVM_LESS),
	FLOATS(CMPG, FLOAT_ORDER, KJVM_GREATER),
	FLOATS(REM, FLOAT_REMAINDER),
	BRANCHES(EQ, BPF_JEQ),
	BRANCHES(NE, BPF_JNE),
	BRANCHES(LT, BPF_JSLT),
	BRANCHES(GE, BPF_JSGE),
	BRANCHES(GT, BPF_JSGT),
	BRANCHES(LE, BPF_JSLE),
};

static struct kjvm_node *binary(struct kjvm_builder *b, enum kjvm_op op, struct kjvm_node *x,
				struct kjvm_node *y)
{
	const struct kjvm_op_info *info = kjvm_op_info(op);
	bool wide = info->result == OPERAND_LONG, is_double = info->b == OPERAND_DOUBLE;
	struct recipe recipe = recipes[KJVM_OP_ROW(op)];
	struct kjvm_graph *g = b->g;

	if (recipe.reversed)
		swap(x, y);
	switch (recipe.family) {
	case INTEGER:
		return kjvm_alu(g, recipe.code, wide, x, y);
	case DIVISION:
		return divide(b, wide, recipe.code == BPF_MOD, x, y);
	case THREE_WAY:
		return kjvm_three_way(g, true, x, y);
	case FLOAT:
		return float_op(b, recipe.code, is_double, x, y);
	case FLOAT_ORDER:
		return compare_floats(g, float_order(g, is_double, x, y), recipe.code == KJVM_LESS);
	case FLOAT_REMAINDER:
		return kjvm_call(g, is_double ? ROUTINE_DREM : ROUTINE_FREM, 0, KJVM_ARGS(x, y));
	default:
		return NULL;
	}
}

static struct kjvm_node *unary(struct kjvm_graph *g, enum kjvm_op op, struct kjvm_node *x)
{
	switch (op) {
	case OP_MOVE:
		return x;
	case OP_INEG:
	case OP_LNEG:
		return kjvm_alu(g, BPF_SUB, op == OP_LNEG, kjvm_const(g, 0), x);
	case OP_FNEG:
		return kjvm_alu_k(g, BPF_XOR, false, x, BIT_ULL(31));
	case OP_DNEG:
		return kjvm_alu_k(g, BPF_XOR, true, x, BIT_ULL(63));
	case OP_I2L:
		return kjvm_extend(g, x, 32, true);
	case OP_I2B:
		return kjvm_extend(g, x, 8, true);
	case OP_I2C:
	case OP_I2S:
		return kjvm_extend(g, x, 16, op == OP_I2S);
	default:
		return kjvm_call(g, kjvm_routine_for(op), KJVM_NODE_PURE | KJVM_NODE_NEEDS_FPU, &x);
	}
}

/* The counter is written after the check for null, so that an exit can run the loop's end again. */
static struct kjvm_condition end_of_loop(struct kjvm_builder *b, enum kjvm_op op)
{
	const struct kjvm_insn *insn = kjvm_insn_of(b);
	struct kjvm_graph *g = b->g;
	struct kjvm_node *counter, *limit;

	if (op == OP_LOOP_LENGTH)
		limit = kjvm_checked_length(b, insn->c);
	else
		limit = op == OP_LOOP ? kjvm_peek_slot(b, insn->c) : kjvm_const(g, insn->immediate);
	counter = kjvm_alu_k(g, BPF_ADD, false, kjvm_peek_slot(b, insn->b),
			     op == OP_LOOP_K ? (s16)insn->c : insn->immediate);
	kjvm_set_result(b, counter);
	return kjvm_compare(BPF_JSLT, false, counter, limit);
}

static struct kjvm_condition condition_of(struct kjvm_builder *b, enum kjvm_op op)
{
	const struct kjvm_op_info *info = kjvm_op_info(op);
	const struct kjvm_insn *insn = kjvm_insn_of(b);
	struct kjvm_node *x = kjvm_peek_slot(b, insn->b), *y;

	if (info->result)
		return end_of_loop(b, op);
	y = info->c ? kjvm_peek_slot(b, insn->c) : kjvm_const(b->g, insn->immediate);
	if (info->effects & NEEDS_FPU)
		return is_among(b->g, float_order(b->g, op == OP_IF_DOUBLE, x, y), insn->a);
	if (!kjvm_is_const(y) && !kjvm_is_const(x)) {
		kjvm_needs_identity(b, x);
		kjvm_needs_identity(b, y);
	}
	/* What an alias knows is lost in a comparison, which uses the value itself. */
	if (x->flags & KJVM_NODE_NOT_NULL && kjvm_is_const(y))
		x = kjvm_const(b->g, 1);
	return kjvm_compare(recipes[KJVM_OP_ROW(op)].code, info->b == OPERAND_LONG, x, y);
}

bool kjvm_build_arithmetic(struct kjvm_builder *b, enum kjvm_op op)
{
	const struct kjvm_op_info *info = kjvm_op_info(op);
	const struct kjvm_insn *insn = kjvm_insn_of(b);
	struct kjvm_node *result;

	if (info->effects & NEEDS_FPU)
		kjvm_need_fpu(b);
	if (info->effects & MAY_JUMP) {
		kjvm_jump_if(b, condition_of(b, op),
			     kjvm_jump_target(b->top->survey, b->top->at, insn->jump));
		return true;
	}
	if (op == OP_CONST)
		result = kjvm_const(b->g, insn->constant);
	else if (info->data == DATA_CONSTANT)
		result =
			binary(b, op, kjvm_peek_slot(b, insn->b), kjvm_const(b->g, insn->constant));
	else if (info->c == OPERAND_NO)
		result = unary(b->g, op, kjvm_peek_slot(b, insn->b));
	else if (info->data == DATA_NO && info->c != OPERAND_FRAME)
		result = binary(b, op, kjvm_peek_slot(b, insn->b), kjvm_peek_slot(b, insn->c));
	else
		return false;
	if (result)
		kjvm_set_result(b, result);
	return result;
}
