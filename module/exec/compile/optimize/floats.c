// SPDX-License-Identifier: GPL-2.0
/*
 * eBPF has no floats, so each operation is a call. A call costs more than the arithmetic, and so up
 * to three operations share one.
 */
#include <linux/string.h>

#include "exec/bpf/floats.h"
#include "exec/compile/optimize/optimize.h"

struct fusion {
	enum kjvm_float_shape shape;
	struct kjvm_node *parts[3]; /* in the order of the shape's operations; the root is last */
	struct kjvm_node *inputs[4];
};

/* Can @input be computed as a part of @root? Not from another block, which may run less often. */
static bool is_part(const struct kjvm_node *input, const struct kjvm_node *root)
{
	return input->op == IR_FLOAT && input->nr_uses == 1 && input->wide == root->wide &&
	       input->block == root->block;
}

static bool try_fusion(struct kjvm_graph *g, const struct fusion *fusion)
{
	u32 count = fusion->parts[2] ? 3 : fusion->parts[1] ? 2 : 1;
	struct kjvm_node *root = fusion->parts[count - 1];
	struct kjvm_bpf_function *function;
	const void *routine;
	u8 ops[3] = {};

	for (u32 i = 0; i < count; i++)
		ops[i] = fusion->parts[i]->code;
	routine = kjvm_float_routine(root->wide, fusion->shape, ops);
	if (!routine)
		return false;
	function = kjvm_graph_alloc(g, 1, sizeof(*function) + sizeof(fusion->inputs));
	if (!function)
		return true;
	*function = (struct kjvm_bpf_function){ routine, &"nnnn"[3 - count] };
	for (u32 i = 0; i + 1 < count; i++)
		fusion->parts[i]->flags &= ~KJVM_NODE_LIVE;
	root->op = IR_CALL;
	root->function = function;
	root->nr_inputs = count + 1;
	root->in = memcpy(function + 1, fusion->inputs, sizeof(fusion->inputs));
	return true;
}

#define TRY(shape, ...) try_fusion(g, &(struct fusion){ KJVM_SHAPE_##shape, __VA_ARGS__ })

/* Java leaves open which NaN a sum or a product gives, so their operands may be swapped. */
static void put_part_first(struct kjvm_node *node)
{
	if ((node->code == KJVM_FLOAT_ADD || node->code == KJVM_FLOAT_MUL) &&
	    !is_part(node->in[0], node))
		swap(node->in[0], node->in[1]);
}

static void fuse(struct kjvm_graph *g, struct kjvm_node *root)
{
	struct kjvm_node *x, *y;

	put_part_first(root);
	x = root->in[0];
	y = root->in[1];
	if (is_part(x, root) && is_part(y, root) &&
	    TRY(PAIR, { x, y, root }, { x->in[0], x->in[1], y->in[0], y->in[1] }))
		return;
	if (is_part(x, root)) {
		put_part_first(x);
		if (is_part(x->in[0], root) &&
		    TRY(CHAIN, { x->in[0], x, root },
			{ x->in[0]->in[0], x->in[0]->in[1], x->in[1], y }))
			return;
		if (TRY(LEFT, { x, root }, { x->in[0], x->in[1], y }))
			return;
	}
	if (!is_part(y, root) || !TRY(RIGHT, { y, root }, { y->in[0], y->in[1], x }))
		TRY(ONE, { root }, { x, y });
}

void kjvm_fuse_floats(struct kjvm_graph *g)
{
	struct kjvm_node **floats = kjvm_graph_alloc(g, g->nr_nodes, sizeof(*floats));
	u32 count = 0;

	kjvm_for_each_block(block, g)
		kjvm_for_each_node(node, block)
			if (node->op == IR_FLOAT)
				floats[count++] = node;
	if (!count)
		return;
	while (count-- && !g->status)
		if (floats[count]->flags & KJVM_NODE_LIVE)
			fuse(g, floats[count]);
	kjvm_drop_dead_nodes(g);
}
