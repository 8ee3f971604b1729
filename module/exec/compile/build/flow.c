// SPDX-License-Identifier: GPL-2.0
/* Jumps, branches and switches. */
#include <linux/overflow.h>
#include <linux/string.h>

#include "exec/compile/build/builder.h"

/* eBPF has no indirect jump, so a switch is a tree of comparisons. */
#define MAX_CASES	1024
#define MAX_TREE_DEPTH	12

static struct kjvm_edge *new_edge(struct kjvm_builder *b, u32 successor)
{
	struct kjvm_edge *edge = kjvm_graph_alloc(b->g, 1, sizeof(*edge));

	if (!edge)
		return NULL;
	edge->state = kjvm_copy_state(b);
	edge->block = kjvm_new_successor(b->g, b->g->block, successor);
	return b->g->status ? NULL : edge;
}

struct kjvm_edge *kjvm_suspend(struct kjvm_builder *b)
{
	b->reachable = false;
	return new_edge(b, 0);
}

void kjvm_resume(struct kjvm_builder *b, struct kjvm_edge *edge)
{
	if (b->g->status)
		return;
	memcpy(b->state, edge->state, struct_size(b->state, slots, edge->state->nr_slots));
	kjvm_place_block(b->g, edge->block, kjvm_current_loop(b));
	b->reachable = true;
}

struct kjvm_edge *kjvm_fork(struct kjvm_builder *b, struct kjvm_condition condition)
{
	struct kjvm_graph *g = b->g;
	struct kjvm_edge *otherwise;

	g->block->branch = kjvm_conditional(g, IR_BRANCH, condition, 0);
	/* An old snapshot would keep old values alive on both paths. */
	b->state->snapshot = NULL;
	otherwise = new_edge(b, 1);
	kjvm_place_block(g, kjvm_new_successor(g, g->block, 0), kjvm_current_loop(b));
	return otherwise;
}

static void leave_edge(struct kjvm_builder *b, struct kjvm_edge **list, u32 target)
{
	struct kjvm_edge *edge = kjvm_suspend(b);

	if (edge) {
		edge->target = target;
		edge->next = *list;
		*list = edge;
	}
}

/* A jump out of the copy of a part of a loop counts as a jump from where that copy was entered. */
void kjvm_jump(struct kjvm_builder *b, u32 target)
{
	struct kjvm_activation *from = b->top, *top = from;
	u32 at;

	while (top->original && (target < top->start || target >= top->end))
		top = top->original;
	at = top->at;
	b->top = top;
	top->at = target;
	kjvm_keep_only(b, kjvm_live_at(top->survey, target));
	if (target < top->start || target >= top->end)
		kjvm_leave_unit(b, KJVM_EXIT_PLANNED);
	else if (target <= at)
		kjvm_jump_back(b, target);
	else if (top->survey->loop_around[target] > at + 1)
		leave_edge(b, &top->detours, target);
	else
		leave_edge(b, &top->edges[target], target);
	top->at = at;
	b->top = from;
}

void kjvm_jump_if(struct kjvm_builder *b, struct kjvm_condition condition, u32 target)
{
	int outcome = kjvm_outcome(condition);
	struct kjvm_edge *otherwise = outcome < 0 ? kjvm_fork(b, condition) : NULL;

	if (outcome)
		kjvm_jump(b, target);
	if (otherwise)
		kjvm_resume(b, otherwise);
}

/* The cases from @first up to @end, on a path where the key is between @least and @most. */
struct cases {
	struct kjvm_edge *edge;
	u32 first, end;
	s64 least, most;
};

static void build_leaf(struct kjvm_builder *b, struct kjvm_node *key, const struct cases *cases)
{
	const struct kjvm_insn *insn = kjvm_insn_of(b);
	const struct kjvm_activation *top = b->top;

	if (cases->first < cases->end) {
		struct kjvm_case only = kjvm_case_of(insn, cases->first);
		u32 target = kjvm_jump_target(top->survey, top->at, only.jump);

		if (cases->least == cases->most)
			kjvm_jump(b, target);
		else
			kjvm_jump_if(b,
				     kjvm_compare(BPF_JEQ, false, key, kjvm_const(b->g, only.key)),
				     target);
	}
	if (b->reachable)
		kjvm_jump(b, kjvm_jump_target(top->survey, top->at, insn->jump));
}

void kjvm_build_switch(struct kjvm_builder *b)
{
	const struct kjvm_insn *insn = kjvm_insn_of(b);
	struct cases cases = { NULL, 0, kjvm_nr_cases(insn), S32_MIN, S32_MAX };
	struct kjvm_node *key = kjvm_peek_slot(b, insn->b);
	struct cases waiting[MAX_TREE_DEPTH];
	u32 nr_waiting = 0;

	if (cases.end > MAX_CASES)
		kjvm_graph_fail(b->g, -E2BIG);
	while (!b->g->status) {
		if (cases.end - cases.first > 1) {
			u32 middle = (cases.first + cases.end) / 2;
			s64 pivot = kjvm_case_of(insn, middle).key;
			struct kjvm_condition below = kjvm_compare(BPF_JSLT, false, key,
								   kjvm_const(b->g, pivot));
			struct cases upper = { NULL, middle, cases.end, pivot, cases.most };
			int outcome = kjvm_outcome(below);

			if (outcome < 0) {
				upper.edge = kjvm_fork(b, below);
				waiting[nr_waiting++] = upper;
			}
			cases = outcome ? (struct cases){ NULL, cases.first, middle, cases.least,
							  pivot - 1 } : upper;
			continue;
		}
		build_leaf(b, key, &cases);
		if (!nr_waiting)
			return;
		cases = waiting[--nr_waiting];
		kjvm_resume(b, cases.edge);
	}
}
