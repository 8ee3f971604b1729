// SPDX-License-Identifier: GPL-2.0
/* Basic blocks, and the fixed point of what their slots hold. */
#include <linux/string.h>

#include "classfile/flow.h"
#include "exec/translate/flow.h"
#include "runtime/stack/exception.h"

/*
 * Work is counted in slots looked at. This limit is about a second, which is a hundred
 * times what the largest method of the JDK needs.
 */
#define MAX_WORK	BIT_ULL(29)
#define RESCHED_INTERVAL	BIT_ULL(16)

int kjvm_flow_refuse(struct kjvm_flow *flow, const char *reason)
{
	kjvm_throw(flow->thread, KJVM_LinkageError, "cannot run ");
	kjvm_say_method(flow->thread, flow->file->name, flow->info->name, flow->info->descriptor);
	return kjvm_say(flow->thread, ": %s", reason);
}

int kjvm_flow_work(struct kjvm_flow *flow, u32 units)
{
	u64 before = flow->work;

	flow->work += units;
	if (likely(before / RESCHED_INTERVAL == flow->work / RESCHED_INTERVAL))
		return 0;
	if (flow->work > MAX_WORK)
		return kjvm_flow_refuse(flow, "it is past the limit on the translator's work");
	return kjvm_reschedule(flow->thread);
}

static void push_type(struct kjvm_frame_state *state, enum kjvm_type type)
{
	for (u32 i = 0; i < kjvm_type_slots(type); i++)
		state->kinds[state->top++] = type == KJVM_T_REF ? KIND_REF : KIND_OTHER;
}

void kjvm_flow_entry(const struct kjvm_flow *flow, struct kjvm_frame_state *state)
{
	struct kjvm_name parameter;

	memset(state->kinds, 0, flow->nr_slots * sizeof(*state->kinds));
	state->top = 0;
	if (!(flow->info->access & ACC_STATIC))
		push_type(state, KJVM_T_REF);
	kjvm_for_each_parameter(parameter, flow->info->descriptor)
		push_type(state, kjvm_descriptor_type(parameter));
	state->top = flow->info->max_locals;
}

static bool loads_reference(u8 bytecode)
{
	return bytecode == BC_aload || (bytecode >= BC_aload_0 && bytecode <= BC_aload_3);
}

int kjvm_flow_step(struct kjvm_flow *flow, struct kjvm_frame_state *state, u32 bci)
{
	const struct kjvm_method_info *info = flow->info;
	const struct kjvm_bytecode_info *insn = &kjvm_bytecodes[kjvm_bytecode_at(info->code, bci)];
	struct kjvm_stack_effect effect = kjvm_stack_effect(flow->file, info->code, bci);
	u32 pops = effect.pops, pushes = effect.pushes;
	u16 *operands;

	/* The verifier has checked these two things, but the library's classes are not verified. */
	if (state->top < info->max_locals + pops ||
	    state->top - pops + pushes > info->max_locals + info->max_stack)
		return kjvm_flow_refuse(flow, "its operand stack is out of bounds");
	if (loads_reference(kjvm_bytecode_at(info->code, bci)) &&
	    state->kinds[kjvm_bytecode_local(info->code, bci)] != KIND_REF)
		return kjvm_flow_refuse(flow, "it loads a reference from a local that has none");
	state->top -= pops;
	operands = &state->kinds[state->top];

	if (insn->flags & BC_VARIES) {
		push_type(state, effect.pushed);
	} else if (insn->flags & BC_STORES) {
		memmove(&state->kinds[kjvm_bytecode_local(info->code, bci)], operands,
			pops * sizeof(*operands));
	} else if (insn->flags & BC_SHUFFLES) {
		kjvm_shuffle_slots(insn, operands);
		state->top += pushes;
	} else {
		for (u32 i = 0; i < pushes; i++)
			state->kinds[state->top++] = insn->gives[i] == 'A' ? KIND_REF : KIND_OTHER;
	}
	return 0;
}

static void mark_start(struct kjvm_flow *flow, u32 bci)
{
	if (bci < flow->info->code_length)
		flow->block_numbers[bci] = 1;
}

/* Returns whether the method has a jsr. */
static bool mark_blocks(struct kjvm_flow *flow)
{
	const struct kjvm_method_info *info = flow->info;
	const u8 *code = info->code;
	bool has_jsr = false;

	mark_start(flow, 0);
	for (u32 bci = 0, next; bci < info->code_length; bci = next) {
		u8 bytecode = kjvm_bytecode_at(code, bci);

		next = bci + kjvm_bytecode_length(code, info->code_length, bci);
		if (kjvm_bytecodes[bytecode].flags & (BC_BRANCHES | BC_ENDS)) {
			struct kjvm_targets targets = kjvm_bytecode_targets(code, bci);

			mark_start(flow, next);
			for (u32 i = 0; i < targets.count; i++)
				mark_start(flow, kjvm_target(&targets, i));
		}
		has_jsr |= kjvm_is_jsr(bytecode);
		flow->has_monitors |= bytecode == BC_monitorenter;
	}
	/* Blocks also start where a try range starts or ends, so each has one set of handlers. */
	for (u32 i = 0; i < info->nr_handlers; i++) {
		struct kjvm_handler_info handler = kjvm_method_handler(info, i);

		mark_start(flow, handler.start);
		mark_start(flow, handler.end);
		mark_start(flow, handler.handler);
	}
	for (u32 bci = 0; bci < info->code_length; bci++)
		if (flow->block_numbers[bci])
			flow->block_numbers[bci] = ++flow->nr_blocks;
	return has_jsr;
}

struct kjvm_block *kjvm_flow_block(const struct kjvm_flow *flow, u32 context, u32 bci)
{
	context = kjvm_context_at(flow, context, bci);
	return flow->contexts[context].blocks[flow->block_numbers[bci] - 1];
}

static struct kjvm_block *new_block(struct kjvm_flow *flow, u32 context, u32 bci,
				    const struct kjvm_frame_state *state)
{
	size_t size = state->top * sizeof(*state->kinds);
	struct kjvm_block *block = kjvm_arena_alloc(flow->arena, sizeof(*block) + size);

	if (!block)
		return NULL;
	block->bci = bci;
	block->context = kjvm_context_at(flow, context, bci);
	block->entry.top = state->top;
	block->entry.kinds = memcpy(block + 1, state->kinds, size);
	flow->contexts[block->context].blocks[flow->block_numbers[bci] - 1] = block;
	return block;
}

/*
 * Merges @state into the block at @bci, and queues the block if that changed anything. A
 * slot keeps its kind only if it has that kind on all paths.
 */
static int reach(struct kjvm_flow *flow, u32 context, u32 bci, const struct kjvm_frame_state *state)
{
	struct kjvm_block *block;
	bool changed;

	if (bci >= flow->info->code_length)
		return kjvm_flow_refuse(flow, "it runs past the end of its code");
	block = kjvm_flow_block(flow, context, bci);
	changed = !block;
	block = block ?: new_block(flow, context, bci, state);
	if (!block)
		return -ENOMEM;
	if (block->entry.top != state->top)
		return kjvm_flow_refuse(flow, "its operand stack has two heights at one place");

	for (u32 i = 0; i < state->top; i++) {
		if (block->entry.kinds[i] != state->kinds[i] && block->entry.kinds[i]) {
			block->entry.kinds[i] = KIND_OTHER;
			changed = true;
		}
	}
	if (changed && !block->queued) {
		block->queued = true;
		block->next_to_visit = flow->to_visit;
		flow->to_visit = block;
	}
	return kjvm_flow_work(flow, state->top + 1);
}

static int reach_handlers(struct kjvm_flow *flow, const struct kjvm_block *block, u16 *kinds)
{
	const struct kjvm_method_info *info = flow->info;
	struct kjvm_frame_state caught = { info->max_locals + 1, kinds };
	u16 operand = kinds[info->max_locals];
	struct kjvm_clause_cursor cursor = kjvm_clauses_at(&flow->clauses, block->bci);
	int status = 0;

	kinds[info->max_locals] = KIND_REF;
	while (!status && kjvm_next_clause(&cursor))
		status = reach(flow, block->context,
			       kjvm_method_handler(info, cursor.clause).handler, &caught);
	kinds[info->max_locals] = operand;
	return status;
}

/* @state is the one after the block's last instruction, which is at @bci. */
static int reach_successors(struct kjvm_flow *flow, u32 context, u32 bci, u32 next,
			    struct kjvm_frame_state *state)
{
	const u8 *code = flow->info->code;
	u8 bytecode = kjvm_bytecode_at(code, bci);
	struct kjvm_targets targets = kjvm_bytecode_targets(code, bci);
	int status = 0;

	if (kjvm_is_jsr(bytecode)) {
		status = kjvm_context_called(flow, context, bci);
		if (status < 0)
			return status;
		state->kinds[state->top - 1] = KIND_RETURN + status;
		return reach(flow, status, kjvm_bytecode_target(code, bci), state);
	}
	if (bytecode == BC_ret) {
		const struct kjvm_context *ended = kjvm_context_ended(flow, state, bci);

		return ended ? reach(flow, ended->parent, ended->return_bci, state) :
			       kjvm_flow_refuse(flow, "its subroutines are tangled");
	}
	for (u32 i = 0; !status && i < targets.count; i++)
		status = reach(flow, context, kjvm_target(&targets, i), state);
	if (!status && !(kjvm_bytecodes[bytecode].flags & BC_ENDS))
		status = reach(flow, context, next, state);
	return status;
}

static int visit_block(struct kjvm_flow *flow, const struct kjvm_block *block,
		       struct kjvm_frame_state *state)
{
	const struct kjvm_method_info *info = flow->info;
	bool new_locals = true;

	state->top = block->entry.top;
	memcpy(state->kinds, block->entry.kinds, state->top * sizeof(*state->kinds));
	for (u32 bci = block->bci, next;; bci = next) {
		int status = 0;

		if (new_locals && info->nr_handlers)
			status = reach_handlers(flow, block, state->kinds);
		status = status ?: kjvm_flow_step(flow, state, bci) ?: kjvm_flow_work(flow, 8);
		if (status)
			return status;
		new_locals = kjvm_bytecodes[kjvm_bytecode_at(info->code, bci)].flags & BC_STORES;
		next = bci + kjvm_bytecode_length(info->code, info->code_length, bci);
		if (next >= info->code_length || flow->block_numbers[next])
			return reach_successors(flow, block->context, bci, next, state);
	}
}

int kjvm_flow_analyse(struct kjvm_flow *flow)
{
	void *index = kjvm_arena_alloc(flow->arena, kjvm_clause_index_size(flow->info));
	struct kjvm_frame_state state;
	struct kjvm_block **blocks;
	int status = 0;

	state.kinds = kjvm_arena_array(flow->arena, flow->nr_slots, sizeof(*state.kinds));
	flow->block_numbers = kjvm_arena_array(flow->arena, flow->info->code_length, sizeof(u16));
	flow->contexts = kjvm_arena_alloc(flow->arena, sizeof(*flow->contexts));
	if (!index || !state.kinds || !flow->block_numbers || !flow->contexts)
		return -ENOMEM;
	kjvm_index_clauses(&flow->clauses, flow->info, index);
	if (mark_blocks(flow))
		status = kjvm_find_subroutines(flow);
	if (status)
		return status;
	blocks = kjvm_arena_array(flow->arena, flow->nr_blocks, sizeof(*blocks));
	if (!blocks)
		return -ENOMEM;
	flow->contexts[flow->nr_contexts++].blocks = blocks;

	kjvm_flow_entry(flow, &state);
	status = reach(flow, 0, 0, &state);
	while (!status && flow->to_visit) {
		struct kjvm_block *block = flow->to_visit;

		flow->to_visit = block->next_to_visit;
		block->queued = false;
		status = visit_block(flow, block, &state);
	}
	return status;
}
