// SPDX-License-Identifier: GPL-2.0
/*
 * The contexts of jsr and ret, which class files before version 51 may have.
 *
 * A subroutine need not end with ret: it can be left by a goto or an exception, as with a
 * break inside a finally block. The translator must notice that, to go on in the caller's
 * context. So each block gets an owner, the outermost routine that can reach it without a
 * jsr. A routine is the method's body or a subroutine, and is named by its first bci plus
 * one.
 */
#include "classfile/flow.h"
#include "exec/translate/flow.h"

#define MAX_CONTEXTS 4096

struct search {
	struct kjvm_flow *flow;
	u16 *blocks, *routines;		/* a stack and a queue, of first bcis */
	bool *is_routine;		/* by block number */
	u32 nr_blocks, nr_routines;
	u16 owner;
};

static void claim(struct search *search, u32 bci)
{
	struct kjvm_flow *flow = search->flow;
	u16 *owner;

	if (bci >= flow->info->code_length)
		return;
	owner = &flow->owners[flow->block_numbers[bci] - 1];
	if (!*owner) {
		*owner = search->owner;
		search->blocks[search->nr_blocks++] = bci;
	}
}

static void add_routine(struct search *search, u32 bci)
{
	bool *known = &search->is_routine[search->flow->block_numbers[bci] - 1];

	if (!*known)
		search->routines[search->nr_routines++] = bci;
	*known = true;
}

/* Returns the work done. */
static u32 claim_successors(struct search *search, u32 bci)
{
	const struct kjvm_method_info *info = search->flow->info;
	struct kjvm_clause_cursor cursor = kjvm_clauses_at(&search->flow->clauses, bci);
	struct kjvm_targets targets;
	enum kjvm_bytecode last;
	u32 next = bci, work = 1;

	for (; kjvm_next_clause(&cursor); work++)
		claim(search, kjvm_method_handler(info, cursor.clause).handler);
	do {
		bci = next;
		next += kjvm_bytecode_length(info->code, info->code_length, bci);
	} while (next < info->code_length && !search->flow->block_numbers[next]);

	last = kjvm_bytecode_at(info->code, bci);
	targets = kjvm_bytecode_targets(info->code, bci);
	for (u32 i = 0; i < targets.count; i++) {
		if (kjvm_is_jsr(last))
			add_routine(search, kjvm_target(&targets, i));
		else
			claim(search, kjvm_target(&targets, i));
	}
	if (!(kjvm_bytecodes[last].flags & BC_ENDS))
		claim(search, next);
	return work;
}

int kjvm_find_subroutines(struct kjvm_flow *flow)
{
	struct search search = { flow };
	int status = 0;

	flow->contexts = kjvm_arena_array(flow->arena, MAX_CONTEXTS, sizeof(*flow->contexts));
	flow->owners = kjvm_arena_array(flow->arena, flow->nr_blocks, sizeof(u16));
	search.blocks = kjvm_arena_array(flow->arena, flow->nr_blocks, sizeof(u16));
	search.routines = kjvm_arena_array(flow->arena, flow->nr_blocks, sizeof(u16));
	search.is_routine = kjvm_arena_array(flow->arena, flow->nr_blocks, sizeof(bool));
	if (!flow->contexts || !flow->owners || !search.blocks || !search.routines ||
	    !search.is_routine)
		return -ENOMEM;

	add_routine(&search, 0);
	for (u32 i = 0; !status && i < search.nr_routines; i++) {
		search.owner = search.routines[i] + 1;
		claim(&search, search.routines[i]);
		while (!status && search.nr_blocks) {
			u32 bci = search.blocks[--search.nr_blocks];

			status = kjvm_flow_work(flow, claim_successors(&search, bci));
		}
	}
	return status;
}

u32 kjvm_context_at(const struct kjvm_flow *flow, u32 context, u32 bci)
{
	u32 owner;

	if (!context)
		return 0;
	owner = flow->owners[flow->block_numbers[bci] - 1];
	/* The first block belongs to the subroutine, even if its caller also falls into it. */
	if (flow->contexts[context].subroutine == bci)
		return context;
	for (u32 outer = context; outer; outer = flow->contexts[outer].parent)
		if (flow->contexts[outer].subroutine + 1 == owner)
			return outer;
	return owner == 1 ? 0 : context;
}

int kjvm_context_called(struct kjvm_flow *flow, u32 context, u32 bci)
{
	const struct kjvm_method_info *info = flow->info;
	u32 return_bci = bci + kjvm_bytecodes[info->code[bci]].length;
	struct kjvm_context *called;
	u32 depth = 0;
	int status;

	status = kjvm_flow_work(flow, flow->nr_contexts);
	if (status)
		return status;
	for (u32 i = 1; i < flow->nr_contexts; i++)
		if (flow->contexts[i].parent == context &&
		    flow->contexts[i].return_bci == return_bci)
			return i;

	for (u32 outer = context; outer; outer = flow->contexts[outer].parent)
		depth++;
	if (flow->nr_contexts == MAX_CONTEXTS || depth == 64)
		return kjvm_flow_refuse(flow,
					"it has over 4095 calls of subroutines, or 64 nested");
	called = &flow->contexts[flow->nr_contexts];
	called->parent = context;
	called->subroutine = kjvm_bytecode_target(info->code, bci);
	called->return_bci = return_bci;
	called->blocks = kjvm_arena_array(flow->arena, flow->nr_blocks, sizeof(*called->blocks));
	return called->blocks ? flow->nr_contexts++ : -ENOMEM;
}

const struct kjvm_context *kjvm_context_ended(const struct kjvm_flow *flow,
					      const struct kjvm_frame_state *state, u32 bci)
{
	u32 kind = state->kinds[kjvm_bytecode_local(flow->info->code, bci)];

	return kind > KIND_RETURN ? &flow->contexts[kind - KIND_RETURN] : NULL;
}
