// SPDX-License-Identifier: GPL-2.0
/* Where each value is used, and how long it lives. */
#include <linux/minmax.h>

#include "exec/compile/emit/emitter.h"

/* A use in a loop counts this many times as much as one outside it, up to a depth. */
#define LOOP_WEIGHT_SHIFT	3
#define DEEPEST_WEIGHT		5

typedef void visit_fn(struct kjvm_backend *e, struct kjvm_node *node, bool in_register);

static void visit_inputs(struct kjvm_backend *e, const struct kjvm_node *node, visit_fn *visit)
{
	const struct kjvm_snapshot *snapshot = node->snapshot;

	for (u32 i = 0; i < node->nr_inputs; i++)
		if (!kjvm_is_const(node->in[i]))
			visit(e, node->in[i], true);
	for (u32 i = 0; snapshot && i < snapshot->nr_values; i++)
		if (snapshot->values[i].value && !kjvm_is_const(snapshot->values[i].value))
			visit(e, snapshot->values[i].value, false);
	kjvm_graph_work(e->g, 1 + (snapshot ? snapshot->nr_values / 4 : 0));
}

/* A phi uses its input at the end of the predecessor that the input comes from. */
static __always_inline void visit_uses(struct kjvm_backend *e, visit_fn *visit)
{
	const struct kjvm_ir_block *block = e->block, *next = block->successors[0];

	kjvm_for_each_node(node, block) {
		if (node->op == IR_PHI)
			continue;
		e->position = kjvm_value_of(e, node)->start;
		visit_inputs(e, node, visit);
	}
	e->position = kjvm_code_of(e, block)->end;
	if (!next || block->successors[1])
		return;
	kjvm_for_each_phi(phi, next) {
		struct kjvm_node *input = phi->in[kjvm_edge_index(block)];

		if (!kjvm_is_const(input))
			visit(e, input, true);
		kjvm_graph_work(e->g, 1 + next->nr_predecessors / 16);
	}
}

static void number_positions(struct kjvm_backend *e)
{
	struct kjvm_value_use **last_call = &e->calls;
	u32 position = 0;

	kjvm_for_each_block(block, e->g) {
		kjvm_code_of(e, block)->start = ++position;
		kjvm_for_each_node(node, block) {
			struct kjvm_value *value = kjvm_value_of(e, node);

			position += node->op != IR_PHI;
			value->start = position;
			value->end = position;
			for (u32 i = 0; node->op == IR_PHI && i < node->nr_inputs; i++)
				kjvm_value_of(e, node->in[i])->phi = node;
			if (node->op != IR_CALL)
				continue;
			*last_call = kjvm_graph_alloc(e->g, 1, sizeof(**last_call));
			if (!*last_call)
				return;
			(*last_call)->position = position;
			last_call = &(*last_call)->next;
		}
		kjvm_code_of(e, block)->end = ++position;
	}
}

/* A value that is used in a loop, and defined before it, lives until the loop's end. */
static void note_use(struct kjvm_backend *e, struct kjvm_node *node, bool in_register)
{
	struct kjvm_value *value = kjvm_value_of(e, node);
	const struct kjvm_loop *loop = e->block->loop;
	u32 depth = loop ? loop->depth : 0;
	struct kjvm_value_use *use;

	if (node->block != e->block && !value->bit) {
		value->bit = e->nr_bits++;
		e->by_bit[value->bit] = node;
	}
	value->end = max(value->end, e->position);
	for (; loop && !kjvm_is_in_loop(node->block, loop); loop = loop->parent)
		value->end = max(value->end, kjvm_code_of(e, loop->last)->end);
	use = in_register ? kjvm_graph_alloc(e->g, 1, sizeof(*use)) : NULL;
	if (!use)
		return;
	use->position = e->position;
	use->weight = 1 << LOOP_WEIGHT_SHIFT * min_t(u32, depth, DEEPEST_WEIGHT);
	*(value->last_use ? &value->last_use->next : &value->uses) = use;
	value->last_use = use;
}

static void note_live(struct kjvm_backend *e, struct kjvm_node *node, bool in_register)
{
	if (node->block != e->block)
		__set_bit(kjvm_value_of(e, node)->bit, kjvm_code_of(e, e->block)->live_in);
}

/* In SSA form, what is live at a loop's header is live all through the loop. */
static void spread_over_loop(struct kjvm_backend *e, const struct kjvm_loop *loop)
{
	const unsigned long *live = kjvm_code_of(e, loop->header)->live_in;

	kjvm_for_each_block_of(block, loop) {
		struct kjvm_block_code *code = kjvm_code_of(e, block);

		if (!block->successors[0])
			continue;
		bitmap_or(code->live_in, code->live_in, live, e->nr_bits);
		bitmap_or(code->live_out, code->live_out, live, e->nr_bits);
		kjvm_graph_work(e->g, 1 + e->nr_bits / 256);
	}
}

static void find_live_in(struct kjvm_backend *e, struct kjvm_ir_block *block)
{
	struct kjvm_block_code *code = kjvm_code_of(e, block);

	for (u32 i = 0; i < 2 && block->successors[i]; i++)
		if (block->successors[i]->number > block->number)
			bitmap_or(code->live_out, code->live_out,
				  kjvm_code_of(e, block->successors[i])->live_in, e->nr_bits);
	bitmap_copy(code->live_in, code->live_out, e->nr_bits);
	kjvm_for_each_node(node, block)
		__clear_bit(kjvm_value_of(e, node)->bit, code->live_in);
	e->block = block;
	visit_uses(e, note_live);
	if (block->loop && block->loop->header == block)
		spread_over_loop(e, block->loop);
}

void kjvm_find_live_values(struct kjvm_backend *e)
{
	struct kjvm_graph *g = e->g;
	struct kjvm_ir_block **blocks = kjvm_graph_alloc(g, g->nr_blocks, sizeof(*blocks));
	unsigned long *sets;

	e->by_bit = kjvm_graph_alloc(g, g->nr_nodes + 1, sizeof(*e->by_bit));
	e->nr_bits = 1;
	number_positions(e);
	kjvm_for_each_block(block, g) {
		e->block = block;
		blocks[block->number] = block;
		visit_uses(e, note_use);
	}
	sets = kjvm_graph_alloc(g, 2 * g->nr_blocks * BITS_TO_LONGS(e->nr_bits), sizeof(*sets));
	kjvm_for_each_block(block, g) {
		kjvm_code_of(e, block)->live_in = sets;
		kjvm_code_of(e, block)->live_out = sets + BITS_TO_LONGS(e->nr_bits);
		sets += 2 * BITS_TO_LONGS(e->nr_bits);
	}
	for (u32 i = g->nr_blocks; i-- && !g->status;)
		find_live_in(e, blocks[i]);
}

static void note_last_use(struct kjvm_backend *e, struct kjvm_node *node, bool in_register)
{
	kjvm_value_of(e, node)->last_here = e->position;
}

void kjvm_find_last_uses(struct kjvm_backend *e)
{
	visit_uses(e, note_last_use);
	e->position = kjvm_code_of(e, e->block)->start;
}

bool kjvm_is_needed_later(const struct kjvm_backend *e, const struct kjvm_node *node)
{
	return !kjvm_is_const(node) &&
	       (kjvm_value_of(e, node)->last_here > e->position ||
		kjvm_is_in_set(e, node, kjvm_code_of(e, e->block)->live_out));
}

u32 kjvm_next_use(const struct kjvm_backend *e, const struct kjvm_node *node)
{
	struct kjvm_value *value = kjvm_value_of(e, node);

	while (value->uses && value->uses->position <= e->position)
		value->uses = value->uses->next;
	return value->uses ? value->uses->position : U32_MAX;
}
