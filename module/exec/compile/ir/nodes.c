// SPDX-License-Identifier: GPL-2.0
/* Making nodes, and folding those whose value is known. */
#include <linux/hash.h>
#include <linux/log2.h>
#include <linux/minmax.h>
#include <linux/string.h>

#include "exec/compile/ir/graph.h"

struct kjvm_node *kjvm_const(struct kjvm_graph *g, s64 constant)
{
	struct kjvm_node **bucket = &g->constants[hash_64(constant, ilog2(KJVM_CONSTANT_BUCKETS))];
	struct kjvm_node *node;

	for (node = *bucket; node && kjvm_graph_work(g, 1); node = node->next)
		if (node->constant == constant)
			return node;
	node = kjvm_new_node(g, IR_CONSTANT, 0);
	if (!g->status) {
		node->constant = constant;
		node->next = *bucket;
		*bucket = node;
	}
	return node;
}

static s64 signed_value(const struct kjvm_node *node, bool wide)
{
	return wide ? node->constant : (s32)node->constant;
}

static u64 unsigned_value(const struct kjvm_node *node, bool wide)
{
	return wide ? node->constant : (u32)node->constant;
}

static u64 compute(u8 code, bool wide, const struct kjvm_node *left, u64 y)
{
	u64 x = unsigned_value(left, wide);

	switch (code) {
	case BPF_ADD:
		return x + y;
	case BPF_SUB:
		return x - y;
	case BPF_MUL:
		return x * y;
	case BPF_AND:
		return x & y;
	case BPF_OR:
		return x | y;
	case BPF_XOR:
		return x ^ y;
	case BPF_LSH:
		return x << y;
	case BPF_RSH:
		return x >> y;
	case BPF_ARSH:
		return signed_value(left, wide) >> y;
	/* A division by zero comes after a guard that always fails. */
	case BPF_DIV:
		return y ? x / y : 0;
	default:
		return y ? x % y : 0;
	}
}

static struct kjvm_node *add_alu(struct kjvm_graph *g, u8 code, bool wide, struct kjvm_node *x,
				 struct kjvm_node *y)
{
	struct kjvm_node *node = kjvm_new_node(g, IR_ALU, y ? 2 : 1);

	node->code = code;
	node->wide = wide;
	node->in[0] = x;
	if (y)
		node->in[1] = y;
	return kjvm_append(g->block, node);
}

static struct kjvm_node *with_constant(struct kjvm_graph *g, u8 code, bool wide,
				       struct kjvm_node *x, u64 y)
{
	u64 all_bits = wide ? U64_MAX : U32_MAX;

	if (kjvm_is_shift(code))
		y &= wide ? 63 : 31;
	if (kjvm_is_const(x)) {
		y = compute(code, wide, x, y);
		return kjvm_const(g, wide ? y : (s32)y);
	}
	if (code == BPF_SUB) {
		code = BPF_ADD;
		y = -y & all_bits;
	} else if (code == BPF_MUL && is_power_of_2(y)) {
		code = BPF_LSH;
		y = ilog2(y);
	}
	if (code == BPF_ADD && x->op == IR_ALU && x->code == BPF_ADD && x->wide == wide &&
	    kjvm_is_const(x->in[1])) {
		y = (y + x->in[1]->constant) & all_bits;
		x = x->in[0];
	}
	if (!y && (code == BPF_AND || code == BPF_MUL || code == BPF_DIV || code == BPF_MOD))
		return kjvm_const(g, 0);
	if (code == BPF_AND ? y == all_bits : !y)
		return x;
	return add_alu(g, code, wide, x, kjvm_const(g, wide ? y : (s32)y));
}

struct kjvm_node *kjvm_alu(struct kjvm_graph *g, u8 code, bool wide, struct kjvm_node *x,
			   struct kjvm_node *y)
{
	x = kjvm_actual(x);
	y = kjvm_actual(y);
	if (g->status)
		return kjvm_const(g, 0);
	if (kjvm_is_commutative(code) && kjvm_is_const(x))
		swap(x, y);
	if (kjvm_is_const(y))
		return with_constant(g, code, wide, x, unsigned_value(y, wide));
	return add_alu(g, code, wide, x, y);
}

/* Is @x, as 32 bits, known to be at most @limit when taken as unsigned? */
static bool is_at_most(const struct kjvm_node *x, u32 limit)
{
	if (x->op == IR_ALU && x->code == BPF_AND && kjvm_is_const(x->in[1]))
		return (u32)x->in[1]->constant <= limit;
	if (x->op == IR_LOAD)
		return x->code < sizeof(u32) && GENMASK(8 * x->code - 1, 0) <= limit;
	return false;
}

struct kjvm_node *kjvm_extend(struct kjvm_graph *g, struct kjvm_node *x, u32 bits, bool is_signed)
{
	bool wide = bits == 32;
	u32 shift = wide ? 32 : 32 - bits;

	x = kjvm_actual(x);
	if (is_signed && !is_at_most(x, GENMASK(bits - 2, 0)))
		return kjvm_alu_k(g, BPF_ARSH, wide, kjvm_alu_k(g, BPF_LSH, wide, x, shift), shift);
	if (wide)
		return kjvm_is_const(x) ? kjvm_const(g, (u32)x->constant) :
					  add_alu(g, BPF_MOV, false, x, NULL);
	if (is_at_most(x, GENMASK(bits - 1, 0)))
		return x;
	return kjvm_alu_k(g, BPF_AND, false, x, GENMASK(bits - 1, 0));
}

struct kjvm_node *kjvm_big_endian(struct kjvm_graph *g, bool wide, struct kjvm_node *x)
{
	return add_alu(g, BPF_END, wide, x, NULL);
}

static const struct {
	u8 negated, swapped;
} conditions[] = {
	[BPF_JEQ >> 4] = { BPF_JNE, BPF_JEQ },
	[BPF_JNE >> 4] = { BPF_JEQ, BPF_JNE },
	[BPF_JLT >> 4] = { BPF_JGE, BPF_JGT },
	[BPF_JGE >> 4] = { BPF_JLT, BPF_JLE },
	[BPF_JGT >> 4] = { BPF_JLE, BPF_JLT },
	[BPF_JLE >> 4] = { BPF_JGT, BPF_JGE },
	[BPF_JSLT >> 4] = { BPF_JSGE, BPF_JSGT },
	[BPF_JSGE >> 4] = { BPF_JSLT, BPF_JSLE },
	[BPF_JSGT >> 4] = { BPF_JSLE, BPF_JSLT },
	[BPF_JSLE >> 4] = { BPF_JSGT, BPF_JSGE },
	[BPF_JSET >> 4] = { KJVM_JCLEAR, BPF_JSET },
	[KJVM_JCLEAR >> 4] = { BPF_JSET, KJVM_JCLEAR },
};

u8 kjvm_negated(u8 code)
{
	return conditions[code >> 4].negated;
}

u8 kjvm_swapped(u8 code)
{
	return conditions[code >> 4].swapped;
}

static bool holds(u8 code, bool wide, const struct kjvm_node *x, const struct kjvm_node *y)
{
	bool negate = code == BPF_JNE || code == BPF_JGE || code == BPF_JLE || code == BPF_JSGE ||
		      code == BPF_JSLE || code == KJVM_JCLEAR;

	switch (negate ? kjvm_negated(code) : code) {
	case BPF_JEQ:
		return negate ^ (unsigned_value(x, wide) == unsigned_value(y, wide));
	case BPF_JLT:
		return negate ^ (unsigned_value(x, wide) < unsigned_value(y, wide));
	case BPF_JGT:
		return negate ^ (unsigned_value(x, wide) > unsigned_value(y, wide));
	case BPF_JSLT:
		return negate ^ (signed_value(x, wide) < signed_value(y, wide));
	case BPF_JSGT:
		return negate ^ (signed_value(x, wide) > signed_value(y, wide));
	default:
		return negate ^ !!(unsigned_value(x, wide) & unsigned_value(y, wide));
	}
}

static bool selects_constants(const struct kjvm_node *node)
{
	return node->op == IR_SELECT && kjvm_is_const(node->in[2]) && kjvm_is_const(node->in[3]);
}

/* A test of a choice between two constants becomes the test that made the choice. */
struct kjvm_condition kjvm_compare(u8 code, bool wide, struct kjvm_node *x, struct kjvm_node *y)
{
	x = kjvm_actual(x);
	y = kjvm_actual(y);
	if (kjvm_is_const(x)) {
		swap(x, y);
		code = kjvm_swapped(code);
	}
	if (kjvm_is_const(y) && selects_constants(x)) {
		bool then = holds(code, wide, x->in[2], y);

		if (then != holds(code, wide, x->in[3], y))
			return then ? kjvm_condition_of(x) : kjvm_not(kjvm_condition_of(x));
	}
	return (struct kjvm_condition){ code, wide, x, y };
}

int kjvm_outcome(struct kjvm_condition c)
{
	bool is_null = kjvm_is_const(c.y) && !unsigned_value(c.y, c.wide);

	if (kjvm_is_const(c.x) && kjvm_is_const(c.y))
		return holds(c.code, c.wide, c.x, c.y);
	if (c.code != BPF_JEQ && c.code != BPF_JNE)
		return -1;
	if (c.x == c.y)
		return c.code == BPF_JEQ;
	if (c.x->op == IR_VIRTUAL || c.y->op == IR_VIRTUAL ||
	    (is_null && c.x->flags & KJVM_NODE_NOT_NULL))
		return c.code == BPF_JNE;
	return -1;
}

struct kjvm_node *kjvm_conditional(struct kjvm_graph *g, enum kjvm_ir_op op,
				   struct kjvm_condition condition, u32 more)
{
	struct kjvm_node *node = kjvm_new_node(g, op, 2 + more);

	node->code = condition.code;
	node->wide = condition.wide;
	node->in[0] = condition.x;
	node->in[1] = condition.y;
	return kjvm_append(g->block, node);
}

struct kjvm_node *kjvm_select(struct kjvm_graph *g, struct kjvm_condition condition,
			      struct kjvm_node *then, struct kjvm_node *otherwise)
{
	int outcome = kjvm_outcome(condition);
	struct kjvm_node *node;

	if (outcome >= 0 || then == otherwise)
		return outcome ? then : otherwise;
	node = kjvm_conditional(g, IR_SELECT, condition, 2);
	node->in[2] = then;
	node->in[3] = otherwise;
	return node;
}

static struct kjvm_node *add_access(struct kjvm_graph *g, struct kjvm_node *address, u32 offset,
				    u32 size, enum kjvm_memory_kind memory, struct kjvm_node *value)
{
	struct kjvm_node *node = kjvm_new_node(g, value ? IR_STORE : IR_LOAD, value ? 2 : 1);

	node->code = size;
	node->memory = memory;
	node->constant = offset;
	node->in[0] = address;
	if (value)
		node->in[1] = value;
	return kjvm_append(g->block, node);
}

struct kjvm_node *kjvm_load(struct kjvm_graph *g, struct kjvm_node *address, u32 offset, u32 size,
			    enum kjvm_memory_kind memory)
{
	return add_access(g, address, offset, size, memory, NULL);
}

struct kjvm_node *kjvm_store(struct kjvm_graph *g, struct kjvm_node *address, u32 offset, u32 size,
			     enum kjvm_memory_kind memory, struct kjvm_node *value)
{
	return add_access(g, address, offset, size, memory, value);
}

static void pass_arguments(struct kjvm_graph *g, struct kjvm_node *node, struct kjvm_node **to,
			   enum kjvm_routine routine, struct kjvm_node * const *args)
{
	node->function = &kjvm_routines[routine];
	for (const char *kind = node->function->arguments; *kind; kind++)
		*to++ = *kind == 't' ? g->thread : *kind == 'f' ? g->frame : *args++;
}

struct kjvm_node *kjvm_call(struct kjvm_graph *g, enum kjvm_routine routine, u32 flags,
			    struct kjvm_node * const *args)
{
	struct kjvm_node *node =
		kjvm_new_node(g, IR_CALL, strlen(kjvm_routines[routine].arguments));

	node->flags = flags;
	pass_arguments(g, node, node->in, routine, args);
	return kjvm_append(g->block, node);
}

void kjvm_call_if(struct kjvm_graph *g, struct kjvm_condition condition, enum kjvm_routine routine,
		  struct kjvm_snapshot *snapshot, struct kjvm_node * const *args)
{
	struct kjvm_node *node;

	if (!kjvm_outcome(condition))
		return;
	node = kjvm_conditional(g, IR_CALL_IF, condition, strlen(kjvm_routines[routine].arguments));
	node->snapshot = snapshot;
	pass_arguments(g, node, node->in + 2, routine, args);
}

void kjvm_add_guard(struct kjvm_graph *g, struct kjvm_condition condition,
		    struct kjvm_snapshot *snapshot, enum kjvm_exit_reason reason)
{
	struct kjvm_node *node;

	if (kjvm_outcome(condition) > 0)
		return;
	node = kjvm_conditional(g, IR_GUARD, condition, 0);
	node->snapshot = snapshot;
	node->reason = reason;
}
