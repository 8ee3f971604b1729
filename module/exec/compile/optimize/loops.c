// SPDX-License-Identifier: GPL-2.0
/*
 * Moving work out of loops, and the polls at their ends.
 *
 * A check that is moved out of a loop may fail though the loop would never have reached it. The
 * interpreter then runs the loop, and the unit is compiled again with every check in its place.
 */
#include "exec/compile/optimize/optimize.h"

/* How many nodes take about as long as one unit of the countdown to the next poll. */
#define NODES_PER_WORK	24

/* A counted loop of up to SMALL_LOOP nodes polls only once in POLL_EVERY turns. */
#define SMALL_LOOP	96
#define POLL_EVERY	256

/* In a loop of more blocks, one that is not run in every turn is too rare to keep values for. */
#define BRANCHY_LOOP	48

#define for_each_loop(loop, g) \
	for (struct kjvm_loop *loop = (g)->loops; loop && !(g)->status; loop = loop->next)

static bool repeats(const struct kjvm_loop *loop)
{
	return loop->header->nr_predecessors > 1;
}

static bool is_invariant(const struct kjvm_node *node, const struct kjvm_loop *loop)
{
	return !kjvm_is_in_loop(node->block, loop);
}

void kjvm_find_stores_in_loops(struct kjvm_graph *g)
{
	kjvm_for_each_block(block, g) {
		/* What a path does after its last chance to come round again cannot matter. */
		if (!block->loop || (!block->successors[0] && block->loop->header != block))
			continue;
		kjvm_for_each_node(node, block)
			block->loop->stores |= kjvm_memory_changed_by(node);
	}
	for_each_loop(loop, g)
		if (loop->parent)
			loop->parent->stores |= loop->stores;
}

static bool has_invariant_inputs(struct kjvm_node *node, const struct kjvm_loop *loop)
{
	kjvm_resolve_inputs(node);
	for (u32 i = 0; i < node->nr_inputs; i++)
		if (!is_invariant(node->in[i], loop))
			return false;
	return true;
}

/*
 * A load may leave its loop ahead of the check that protects it, because the cage keeps it from
 * faulting. Without the cage, only what needs no check may.
 */
static bool can_hoist(const struct kjvm_graph *g, const struct kjvm_node *node,
		      const struct kjvm_loop *loop, bool always_runs)
{
	if (node->op == IR_GUARD)
		return always_runs && !g->cautious && node->reason != KJVM_EXIT_CALL;
	if (!kjvm_is_repeatable(node) || node->flags & KJVM_NODE_NEEDS_FPU)
		return false;
	if (node->op == IR_ALU)
		return node->code != BPF_DIV && node->code != BPF_MOD;
	if (node->op == IR_LOAD)
		return !(loop->stores & BIT_ULL(node->memory)) &&
		       (g->mask != U32_MAX || kjvm_is_const(node->in[0]));
	return node->op != IR_CALL || (always_runs && g->mask != U32_MAX);
}

static void hoist_from(struct kjvm_graph *g, struct kjvm_ir_block *block, struct kjvm_loop *loop)
{
	bool always_runs = kjvm_runs_every_time(block, loop);
	struct kjvm_node *rest, *node;

	if (!always_runs && loop->last->number - loop->header->number > BRANCHY_LOOP)
		return;
	rest = kjvm_take_nodes(block);
	while ((node = kjvm_next_taken(&rest))) {
		if (node->replacement)
			continue;
		kjvm_graph_work(g, 1);
		if (!has_invariant_inputs(node, loop) || !can_hoist(g, node, loop, always_runs)) {
			kjvm_append(block, node);
			continue;
		}
		if (node->op == IR_GUARD) {
			node->snapshot = loop->entry;
			node->reason = KJVM_EXIT_HOISTED;
		}
		kjvm_append(loop->header->predecessors[0], node);
	}
}

/* A block without a successor ends the unit, so it runs at most once. */
void kjvm_hoist_invariants(struct kjvm_graph *g)
{
	for_each_loop(loop, g)
		kjvm_for_each_block_of(block, loop)
			if (repeats(loop) && block->loop == loop && block->successors[0] &&
			    kjvm_graph_work(g, loop->header->nr_predecessors))
				hoist_from(g, block, loop);
}

/* A phi that each turn of the loop changes by one constant. */
struct counter {
	struct kjvm_node *phi, *next;
	s32 step;
};

static bool is_counter(struct kjvm_node *phi, struct counter *counter)
{
	struct kjvm_node *next;

	if (phi->op != IR_PHI || phi->replacement || phi->nr_inputs < 2)
		return false;
	kjvm_resolve_inputs(phi);
	next = phi->in[1];
	for (u32 i = 1; i < phi->nr_inputs; i++) {
		struct kjvm_node *sum = phi->in[i];

		if (sum->op != IR_ALU || sum->code != BPF_ADD || kjvm_actual(sum->in[0]) != phi ||
		    !kjvm_is_const(sum->in[1]) || sum->in[1] != next->in[1] ||
		    sum->wide != next->wide)
			return false;
	}
	*counter = (struct counter){ phi, next, next->in[1]->constant };
	return true;
}

/* The invariant that @value is known to be less than, as an int, at the end of @block; or NULL. */
static struct kjvm_node *limit_at(struct kjvm_graph *g, const struct kjvm_ir_block *block,
				  const struct kjvm_node *value, const struct kjvm_loop *loop)
{
	for (; block != loop->header && kjvm_graph_work(g, 1); block = block->dominator) {
		const struct kjvm_ir_block *above = block->dominator;
		struct kjvm_condition c;

		if (!above->successors[1] || block->nr_predecessors > 1)
			continue;
		c = kjvm_condition_of(above->branch);
		if (block == above->successors[1])
			c = kjvm_not(c);
		if (kjvm_actual(c.y) == value)
			c = (struct kjvm_condition){ kjvm_swapped(c.code), c.wide, c.y, c.x };
		if (c.code == BPF_JSLT && !c.wide && kjvm_actual(c.x) == value &&
		    is_invariant(kjvm_actual(c.y), loop))
			return kjvm_actual(c.y);
	}
	return NULL;
}

/* The invariant that the counter's next value is less than on every backward edge, or NULL. */
static struct kjvm_node *limit_of(struct kjvm_graph *g, const struct counter *counter,
				  const struct kjvm_loop *loop)
{
	struct kjvm_node *limit = NULL;

	for (u32 i = 1; i < loop->header->nr_predecessors; i++) {
		struct kjvm_node *here = limit_at(g, loop->header->predecessors[i],
						  counter->phi->in[i], loop);

		if (!here || (limit && here != limit))
			return NULL;
		limit = here;
	}
	return limit;
}

/*
 * If the counter starts within an array, goes up by one and comes round only while it is below a
 * limit that is within the array too, then it is always a valid index.
 */
static bool check_before_loop(struct kjvm_graph *g, struct kjvm_node *guard, struct kjvm_loop *loop)
{
	struct kjvm_node *index = kjvm_actual(guard->in[0]), *length = kjvm_actual(guard->in[1]);
	struct kjvm_ir_block *block = g->block;
	struct counter counter;
	struct kjvm_node *limit;

	if (g->cautious || guard->code != BPF_JLT || guard->wide || index->block != loop->header ||
	    !is_invariant(length, loop) || !is_counter(index, &counter) || counter.step != 1 ||
	    counter.next->wide || !kjvm_runs_every_time(block, loop))
		return false;
	limit = limit_of(g, &counter, loop);
	if (!limit)
		return false;
	g->block = loop->header->predecessors[0];
	kjvm_add_guard(g, kjvm_compare(BPF_JLT, false, index->in[0], length), loop->entry,
		       KJVM_EXIT_HOISTED);
	if (limit != length)
		kjvm_add_guard(g, kjvm_compare(BPF_JLE, false, limit, length), loop->entry,
			       KJVM_EXIT_HOISTED);
	g->block = block;
	return true;
}

/* The low bits of a counter with an odd step come back to zero once in POLL_EVERY turns. */
static struct kjvm_node *polling_counter(struct kjvm_loop *loop)
{
	struct counter counter;

	kjvm_for_each_phi(phi, loop->header)
		if (is_counter(phi, &counter) && counter.step & 1)
			return phi;
	return NULL;
}

static void add_poll(struct kjvm_graph *g, const struct kjvm_node *poll, struct kjvm_node *counter,
		     u32 work)
{
	struct kjvm_node *zero = kjvm_const(g, 0), *budget;
	u32 edge = 1;

	if (counter) {
		while (counter->block->predecessors[edge] != g->block)
			edge++;
		kjvm_call_if(g,
			     kjvm_compare(KJVM_JCLEAR, false, counter->in[edge],
					  kjvm_const(g, POLL_EVERY - 1)),
			     ROUTINE_POLL, poll->snapshot,
			     KJVM_ARGS(kjvm_const(g, POLL_EVERY * work)));
		return;
	}
	budget = kjvm_alu_k(g, BPF_SUB, true, kjvm_load_thread(g, budget), work);
	kjvm_store_thread(g, budget, budget);
	kjvm_call_if(g, kjvm_compare(BPF_JSLT, true, budget, zero), ROUTINE_POLL, poll->snapshot,
		     KJVM_ARGS(zero));
}

/* A poll is in the innermost loop around its jump, which may be a jump of an outer loop. */
static void finish_block(struct kjvm_graph *g, struct kjvm_ir_block *block, struct kjvm_loop *loop,
			 struct kjvm_node *counter, u32 work)
{
	struct kjvm_node *rest = kjvm_take_nodes(block), *node;

	g->block = block;
	while ((node = kjvm_next_taken(&rest))) {
		kjvm_graph_work(g, 1);
		if (node->op == IR_POLL && block->successors[0] == loop->header)
			add_poll(g, node, counter, work);
		else if (node->op != IR_GUARD || !check_before_loop(g, node, loop))
			kjvm_append(block, node);
	}
}

/* A call may take long, and only a poll that reads the countdown would notice. */
static u32 weight_of(const struct kjvm_node *node)
{
	return node->op == IR_CALL && !(node->flags & KJVM_NODE_PURE) ? SMALL_LOOP : 1;
}

/*
 * A short run of a counted loop may never poll. The loop around it, or the unit's entry, counts a
 * share of that work each time.
 */
static void finish_loop(struct kjvm_graph *g, struct kjvm_loop *loop)
{
	struct kjvm_node *counter = NULL;
	u32 size = 0;

	kjvm_for_each_block_of(block, loop)
		if (block->loop == loop)
			kjvm_for_each_node(node, block)
				size += weight_of(node);
	if (size <= SMALL_LOOP && !loop->unpolled)
		counter = polling_counter(loop);
	if (counter || !repeats(loop))
		*(loop->parent ? &loop->parent->unpolled : &g->unpolled) +=
			loop->unpolled + 1 + size / 8;
	kjvm_for_each_block_of(block, loop)
		finish_block(g, block, loop, counter, 1 + size / NODES_PER_WORK + loop->unpolled);
}

void kjvm_finish_loops(struct kjvm_graph *g)
{
	for_each_loop(loop, g)
		finish_loop(g, loop);
}
