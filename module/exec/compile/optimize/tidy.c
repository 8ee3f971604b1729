// SPDX-License-Identifier: GPL-2.0
/* The order of the passes, and removing the nodes that are not needed. */
#include "exec/compile/optimize/optimize.h"

void kjvm_optimize(struct kjvm_graph *g)
{
	kjvm_find_dominators(g);
	kjvm_remove_needless_phis(g);
	kjvm_find_stores_in_loops(g);
	kjvm_hoist_invariants(g);
	kjvm_number_values(g);
	kjvm_remove_needless_phis(g);
	kjvm_finish_loops(g);
	kjvm_number_values(g);
	kjvm_tidy(g);
	kjvm_fuse_floats(g);
}

void kjvm_resolve_inputs(struct kjvm_node *node)
{
	for (u32 i = 0; i < node->nr_inputs; i++)
		node->in[i] = kjvm_actual(node->in[i]);
}

/* The one value, beside itself, that @phi can have. NULL if there are several. */
static struct kjvm_node *only_input(struct kjvm_node *phi)
{
	struct kjvm_node *only = NULL;

	kjvm_resolve_inputs(phi);
	for (u32 i = 0; i < phi->nr_inputs; i++) {
		if (phi->in[i] != phi && only && phi->in[i] != only)
			return NULL;
		only = phi->in[i] == phi ? only : phi->in[i];
	}
	return only;
}

/* A node with a replacement stays in its block until kjvm_tidy(), and every pass skips it. */
void kjvm_remove_needless_phis(struct kjvm_graph *g)
{
	for (bool changed = true; changed && !g->status;) {
		changed = false;
		kjvm_for_each_block(block, g) {
			kjvm_for_each_phi(phi, block) {
				if (phi->replacement || !kjvm_graph_work(g, phi->nr_inputs))
					continue;
				phi->replacement = only_input(phi);
				changed |= !!phi->replacement;
			}
		}
	}
}

/* The nodes that have been found live, and whose inputs have yet to be looked at. */
struct marking {
	struct kjvm_node **nodes;
	u32 count;
};

static void mark(struct marking *marking, struct kjvm_node *node)
{
	if (node->flags & KJVM_NODE_LIVE)
		return;
	node->flags |= KJVM_NODE_LIVE;
	marking->nodes[marking->count++] = node;
}

/* A local that still has the value with which the unit was entered need not be written back. */
static bool is_in_place(const struct kjvm_saved *saved)
{
	return saved->value->flags & KJVM_NODE_PARAMETER && !saved->write.object &&
	       saved->value->constant == saved->write.place * sizeof(union kjvm_slot);
}

static void mark_snapshot(struct marking *marking, struct kjvm_snapshot *snapshot)
{
	u32 kept = 0;

	snapshot->live = true;
	for (u32 i = 0; i < snapshot->nr_values; i++) {
		struct kjvm_saved saved = snapshot->values[i];

		if (saved.value) {
			saved.value = kjvm_actual(saved.value);
			if (is_in_place(&saved))
				continue;
			saved.value->nr_uses++;
			mark(marking, saved.value);
		}
		snapshot->values[kept++] = saved;
	}
	snapshot->nr_values = kept;
}

static bool has_effect(const struct kjvm_node *node)
{
	if (node->op == IR_CALL)
		return !(node->flags & KJVM_NODE_PURE);
	/* Every exit needs the thread and the frame. */
	return !node->replacement && node->op != IR_PHI && node->op != IR_ALU &&
	       node->op != IR_SELECT && node->op != IR_INDEX && node->op != IR_LOAD &&
	       node->op != IR_FLOAT;
}

void kjvm_tidy(struct kjvm_graph *g)
{
	struct marking marking = { kjvm_graph_alloc(g, g->nr_nodes, sizeof(*marking.nodes)) };

	kjvm_for_each_block(block, g)
		kjvm_for_each_node(node, block)
			if (has_effect(node))
				mark(&marking, node);
	while (marking.count && kjvm_graph_work(g, 4)) {
		struct kjvm_node *node = marking.nodes[--marking.count];

		kjvm_resolve_inputs(node);
		for (u32 i = 0; i < node->nr_inputs; i++) {
			node->in[i]->nr_uses++;
			mark(&marking, node->in[i]);
		}
		if (node->snapshot && !node->snapshot->live)
			mark_snapshot(&marking, node->snapshot);
	}
	kjvm_drop_dead_nodes(g);
}

void kjvm_drop_dead_nodes(struct kjvm_graph *g)
{
	kjvm_for_each_block(block, g) {
		struct kjvm_node *rest = kjvm_take_nodes(block), *node;

		while ((node = kjvm_next_taken(&rest)))
			if (node->flags & KJVM_NODE_LIVE)
				kjvm_append(block, node);
	}
}
