// SPDX-License-Identifier: GPL-2.0
/* What the registers hold at the start of a block, and the moves on the edges that lead there. */
#include <linux/bitops.h>

#include "exec/compile/emit/emitter.h"

/* A loop leaves the other registers to the values that each turn computes. */
#define MOST_KEPT_IN_LOOP 7

static bool is_header(const struct kjvm_ir_block *block)
{
	return block->loop && block->loop->header == block;
}

static u32 free_registers(const struct kjvm_registers *registers)
{
	u32 free = 0;

	for (u32 r = 0; r < NR_REGISTERS; r++)
		free |= registers->holds[r] ? 0 : BIT(r);
	return free;
}

/* Ends @from, which has the emitter's registers, with the moves and the jump to its successor. */
static void cross_edge(struct kjvm_backend *e, struct kjvm_ir_block *from)
{
	const struct kjvm_ir_block *to = from->successors[0];
	const struct kjvm_registers *wanted = &kjvm_code_of(e, to)->at_start;
	u32 edge = kjvm_edge_index(from), count = NR_REGISTERS;
	struct kjvm_move *moves;

	kjvm_for_each_phi(phi, to)
		count++;
	moves = kjvm_graph_alloc(e->g, count, sizeof(*moves));
	if (!moves)
		return;
	count = 0;
	kjvm_for_each_phi(phi, to)
		moves[count++] =
			(struct kjvm_move){ phi->in[edge], phi, kjvm_register_of(wanted, phi) };
	for (u32 r = 0; r < NR_REGISTERS; r++)
		if (wanted->holds[r] && wanted->holds[r]->block != to)
			moves[count++] = (struct kjvm_move){ wanted->holds[r], NULL, r };
	e->registers = kjvm_code_of(e, from)->at_end;
	e->out = &kjvm_code_of(e, from)->code;
	kjvm_move_at_once(e, moves, count);
	kjvm_goto(e, kjvm_code_of(e, to)->label);
}

/*
 * Of the paths, the one that has the most values in registers is likely to be that without a call.
 */
static u32 fullest_edge(const struct kjvm_backend *e)
{
	u32 best = 0, least_free = NR_REGISTERS + 1;

	for (u32 i = 0; i < e->block->nr_predecessors; i++) {
		struct kjvm_block_code *code = kjvm_code_of(e, e->block->predecessors[i]);
		u32 free = hweight32(free_registers(&code->at_end));

		if (free < least_free) {
			least_free = free;
			best = i;
		}
	}
	return best;
}

static bool is_on_every_edge(const struct kjvm_backend *e, const struct kjvm_node *node)
{
	for (u32 i = 0; i < e->block->nr_predecessors; i++)
		if (kjvm_register_of(&kjvm_code_of(e, e->block->predecessors[i])->at_end, node) ==
		    NO_REGISTER)
			return false;
	return true;
}

static bool is_worth_loading(const struct kjvm_backend *e, const struct kjvm_node *node)
{
	const struct kjvm_loop *loop = e->block->loop;

	if (!loop)
		return false;
	return kjvm_next_use(e, node) <= kjvm_code_of(e, loop->last)->end ||
	       kjvm_register_of(&kjvm_code_of(e, loop->header)->at_start, node) != NO_REGISTER;
}

static void choose_for_merge(struct kjvm_backend *e, struct kjvm_registers *chosen)
{
	u32 edge = fullest_edge(e);
	const struct kjvm_registers *model = &kjvm_code_of(e, e->block->predecessors[edge])->at_end;

	for (u32 r = 0; r < NR_REGISTERS; r++) {
		struct kjvm_node *node = model->holds[r];

		if (node && kjvm_is_in_set(e, node, kjvm_code_of(e, e->block)->live_in) &&
		    (is_on_every_edge(e, node) || is_worth_loading(e, node)))
			chosen->holds[r] = node;
	}
	kjvm_for_each_phi(phi, e->block) {
		u32 r = kjvm_register_of(model, phi->in[edge]);

		if (r != NO_REGISTER && !chosen->holds[r])
			chosen->holds[r] = phi;
	}
	kjvm_for_each_phi(phi, e->block)
		if (kjvm_register_of(chosen, phi) == NO_REGISTER && free_registers(chosen))
			chosen->holds[__ffs(free_registers(chosen))] = phi;
}

/* The values that a loop uses most, the most used first. */
struct ranking {
	struct kjvm_node *nodes[MOST_KEPT_IN_LOOP];
	u64 weights[MOST_KEPT_IN_LOOP];
};

static void rank(struct kjvm_backend *e, struct ranking *ranking, struct kjvm_node *node)
{
	u32 end = kjvm_code_of(e, e->block->loop->last)->end;
	u64 weight = 0;

	kjvm_next_use(e, node);
	for (struct kjvm_value_use *use = kjvm_value_of(e, node)->uses; use && use->position <= end;
	     use = use->next) {
		weight += use->weight;
		kjvm_graph_work(e->g, 1);
	}
	/* A phi without a register costs a store in each turn too. */
	if (node->block == e->block)
		weight = 2 * weight + 1;
	for (u32 i = 0; i < MOST_KEPT_IN_LOOP; i++) {
		if (weight > ranking->weights[i]) {
			swap(weight, ranking->weights[i]);
			swap(node, ranking->nodes[i]);
		}
	}
}

/* Returns 0 if the loop makes no call, 2 if it makes one in every turn, and otherwise 1. */
static u32 how_often_it_calls(struct kjvm_backend *e, const struct kjvm_loop *loop)
{
	u32 often = 0;

	kjvm_for_each_block_of(block, loop) {
		bool calls = false;

		kjvm_for_each_node(node, block)
			calls |= node->op == IR_CALL && kjvm_graph_work(e->g, 1);
		if (calls && kjvm_runs_every_time(block, loop))
			return 2;
		often |= calls && block->successors[0];
	}
	return often;
}

static void choose_for_loop(struct kjvm_backend *e, struct kjvm_registers *chosen)
{
	const struct kjvm_registers *before = &kjvm_code_of(e, e->block->predecessors[0])->at_end;
	u32 calls = how_often_it_calls(e, e->block->loop), kept = hweight32(KEPT_BY_CALLS);
	u32 allowed[MOST_KEPT_IN_LOOP], bit;
	struct ranking ranking = {};

	kjvm_for_each_phi(phi, e->block)
		rank(e, &ranking, phi);
	for_each_set_bit(bit, kjvm_code_of(e, e->block)->live_in, e->nr_bits)
		rank(e, &ranking, e->by_bit[bit]);

	for (u32 i = 0; i < MOST_KEPT_IN_LOOP && ranking.nodes[i]; i++) {
		struct kjvm_node *node = ranking.nodes[i];
		u32 r = kjvm_register_of(before, node->block == e->block ? node->in[0] : node);

		allowed[i] = !calls ? ALL_REGISTERS : i < kept ? KEPT_BY_CALLS :
			     calls == 1 ? ALL_REGISTERS & ~KEPT_BY_CALLS : 0;
		if (allowed[i] & free_registers(chosen) & BIT(r))
			chosen->holds[r] = node;
	}
	for (u32 i = 0; i < MOST_KEPT_IN_LOOP && ranking.nodes[i]; i++)
		if (allowed[i] && kjvm_register_of(chosen, ranking.nodes[i]) == NO_REGISTER)
			chosen->holds[__fls(allowed[i] & free_registers(chosen))] =
				ranking.nodes[i];
}

void kjvm_begin_block(struct kjvm_backend *e)
{
	struct kjvm_ir_block *block = e->block;
	struct kjvm_block_code *code = kjvm_code_of(e, block);
	bool has_edges = block->nr_predecessors && !block->predecessors[0]->successors[1];

	if (is_header(block) && block->nr_predecessors > 1)
		choose_for_loop(e, &code->at_start);
	else if (block->nr_predecessors > 1)
		choose_for_merge(e, &code->at_start);
	else if (block->nr_predecessors)
		code->at_start = kjvm_code_of(e, block->predecessors[0])->at_end;
	for (u32 i = 0; has_edges && i < block->nr_predecessors; i++)
		if (block->predecessors[i]->number < block->number)
			cross_edge(e, block->predecessors[i]);

	e->registers = code->at_start;
	e->out = &code->code;
	kjvm_place_label(e, code->label);
	kjvm_for_each_phi(phi, block) {
		u32 r = kjvm_register_of(&e->registers, phi);

		if (r == NO_REGISTER)
			kjvm_value_of(e, phi)->spilled = true;
		else
			kjvm_define(e, phi, r);
	}
	kjvm_release_registers(e);
}

void kjvm_end_block(struct kjvm_backend *e)
{
	struct kjvm_ir_block *block = e->block, *next = block->successors[0];

	kjvm_code_of(e, block)->at_end = e->registers;
	if (next && !block->successors[1] && next->number <= block->number)
		cross_edge(e, block);
}
