// SPDX-License-Identifier: GPL-2.0
/* Basic blocks, and the fixed point of what their slots hold. */
#include <linux/string.h>

#include "classfile/constants.h"
#include "classfile/opcodes.h"
#include "exec/translate/flow.h"
#include "exec/translate/translate.h"
#include "runtime/exception.h"

/* In slots looked at: about a second, and a hundred times what the JDK's largest method takes. */
#define MAX_WORK	BIT_ULL(29)
#define BREATHE_EVERY	BIT_ULL(16)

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
	if (likely(before / BREATHE_EVERY == flow->work / BREATHE_EVERY))
		return 0;
	if (flow->work > MAX_WORK)
		return kjvm_flow_refuse(flow, "it is past the limit on the translator's work");
	return kjvm_breathe(flow->thread);
}

enum kjvm_type kjvm_constant_type(const struct kjvm_classfile *file, u32 index)
{
	switch (kjvm_constant_tag(file, index)) {
	case CONSTANT_Integer:
		return KJVM_T_INT;
	case CONSTANT_Float:
		return KJVM_T_FLOAT;
	case CONSTANT_Long:
		return KJVM_T_LONG;
	case CONSTANT_Double:
		return KJVM_T_DOUBLE;
	case CONSTANT_Dynamic:
		return kjvm_descriptor_type(kjvm_constant_dynamic(file, index).descriptor);
	default:
		return KJVM_T_REF;
	}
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

/* For an instruction whose operands decide: how many slots it takes, and what it gives. */
static u32 varying_effect(const struct kjvm_flow *flow, u32 bci, enum kjvm_type *gives)
{
	const u8 *code = flow->info->code;
	u32 index = kjvm_bytecode_constant(code, bci);
	struct kjvm_name descriptor;
	u8 bytecode = code[bci];
	enum kjvm_type type;

	if (bytecode <= BC_ldc2_w) {
		*gives = kjvm_constant_type(flow->file, index);
		return 0;
	}
	if (bytecode == BC_multianewarray) {
		*gives = KJVM_T_REF;
		return code[bci + 3];
	}
	descriptor = kjvm_constant_member(flow->file, index).descriptor;
	if (kjvm_bytecodes[bytecode].flags & BC_INVOKES) {
		*gives = kjvm_descriptor_type(kjvm_return_descriptor(descriptor));
		return kjvm_parameter_slots(descriptor) +
		       (bytecode != BC_invokestatic && bytecode != BC_invokedynamic);
	}
	type = kjvm_descriptor_type(descriptor);
	*gives = bytecode == BC_getstatic || bytecode == BC_getfield ? type : KJVM_T_VOID;
	return (*gives == KJVM_T_VOID ? kjvm_type_slots(type) : 0) + (bytecode >= BC_getfield);
}

static bool loads_reference(u8 bytecode)
{
	return bytecode == BC_aload || (bytecode >= BC_aload_0 && bytecode <= BC_aload_3);
}

int kjvm_flow_step(struct kjvm_flow *flow, struct kjvm_frame_state *state, u32 bci)
{
	const struct kjvm_method_info *info = flow->info;
	const struct kjvm_bytecode_info *insn = &kjvm_bytecodes[kjvm_bytecode_at(info->code, bci)];
	u32 pops = insn->pops, pushes = insn->pushes;
	enum kjvm_type gives = KJVM_T_VOID;
	u16 taken[4], *operands;

	if (insn->flags & BC_VARIES) {
		pops = varying_effect(flow, bci, &gives);
		pushes = kjvm_type_slots(gives);
	}
	/* The verifier has seen to this, except in the library's own classes. */
	if (state->top < info->max_locals + pops ||
	    state->top - pops + pushes > info->max_locals + info->max_stack)
		return kjvm_flow_refuse(flow, "its operand stack is out of bounds");
	if (loads_reference(kjvm_bytecode_at(info->code, bci)) &&
	    state->kinds[kjvm_bytecode_local(info->code, bci)] != KIND_REF)
		return kjvm_flow_refuse(flow, "it loads a reference from a local that has none");
	state->top -= pops;
	operands = &state->kinds[state->top];

	if (insn->flags & BC_VARIES) {
		push_type(state, gives);
	} else if (insn->flags & BC_STORES) {
		memmove(&state->kinds[kjvm_bytecode_local(info->code, bci)], operands,
			pops * sizeof(*operands));
	} else if (insn->flags & BC_SHUFFLES) {
		memcpy(taken, operands, pops * sizeof(*operands));
		for (u32 i = 0; i < pushes; i++)
			state->kinds[state->top++] = taken[insn->gives[i] - 'a'];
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
		u16 flags = kjvm_bytecodes[bytecode].flags;

		next = bci + kjvm_bytecode_length(code, info->code_length, bci);
		if (flags & (BC_BRANCHES | BC_ENDS))
			mark_start(flow, next);
		if (flags & BC_BRANCHES)
			mark_start(flow, kjvm_bytecode_target(code, bci));
		if (kjvm_bytecodes[bytecode].format == BC_FORMAT_SWITCH) {
			struct kjvm_switch table = kjvm_bytecode_switch(code, bci);

			mark_start(flow, table.default_target);
			for (u32 i = 0; i < table.count; i++)
				mark_start(flow, kjvm_switch_target(&table, i));
		}
		has_jsr |= bytecode == BC_jsr || bytecode == BC_jsr_w;
		flow->has_monitors |= bytecode == BC_monitorenter;
	}
	/* All of a block then has the same handlers. */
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

/* Control goes to @bci in @state. A slot keeps its kind only if all paths agree. */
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
	int status = kjvm_flow_work(flow, info->nr_handlers);

	kinds[info->max_locals] = KIND_REF;
	for (u32 i = 0; !status && i < info->nr_handlers; i++) {
		struct kjvm_handler_info handler = kjvm_method_handler(info, i);

		if (block->bci >= handler.start && block->bci < handler.end)
			status = reach(flow, block->context, handler.handler, &caught);
	}
	kinds[info->max_locals] = operand;
	return status;
}

/* @state is the one after the block's last instruction, which is at @bci. */
static int reach_successors(struct kjvm_flow *flow, u32 context, u32 bci, u32 next,
			    struct kjvm_frame_state *state)
{
	const u8 *code = flow->info->code;
	u8 bytecode = kjvm_bytecode_at(code, bci);
	const struct kjvm_bytecode_info *insn = &kjvm_bytecodes[bytecode];
	int status = 0;

	if (bytecode == BC_jsr || bytecode == BC_jsr_w) {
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
	if (insn->format == BC_FORMAT_SWITCH) {
		struct kjvm_switch table = kjvm_bytecode_switch(code, bci);

		for (u32 i = 0; !status && i < table.count; i++)
			status = reach(flow, context, kjvm_switch_target(&table, i), state);
		return status ?: reach(flow, context, table.default_target, state);
	}
	if (insn->flags & BC_BRANCHES)
		status = reach(flow, context, kjvm_bytecode_target(code, bci), state);
	if (!status && !(insn->flags & BC_ENDS))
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
	struct kjvm_frame_state state;
	struct kjvm_block **blocks;
	int status = 0;

	state.kinds = kjvm_arena_array(flow->arena, flow->nr_slots, sizeof(*state.kinds));
	flow->block_numbers = kjvm_arena_array(flow->arena, flow->info->code_length, sizeof(u16));
	flow->contexts = kjvm_arena_alloc(flow->arena, sizeof(*flow->contexts));
	if (!state.kinds || !flow->block_numbers || !flow->contexts)
		return -ENOMEM;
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
