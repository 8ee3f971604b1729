// SPDX-License-Identifier: GPL-2.0
/* Translating a method: this drives the passes and assembles the finished code. */
#include <linux/overflow.h>
#include <linux/string.h>

#include "classfile/opcodes.h"
#include "exec/code/check.h"
#include "exec/code/disassemble.h"
#include "exec/code/fuse.h"
#include "exec/translate/emit.h"
#include "exec/translate/translate.h"
#include "lib/guards.h"
#include "runtime/stack/stack.h"

/*
 * A frame has this many slots beyond max_stack. The translator needs one for the appendix
 * of a call, for the zero that ifeq compares with, and for carrying out a swap.
 */
#define SPARE_SLOTS 1
#define MAX_SLOTS 65000

/*
 * Only jumps, calls and returns count down to the next poll. Straight-line code gets a POLL
 * after this many instructions, so that it cannot hold up a pause or a kill.
 */
#define MAX_RUN 128

/* A bytecode that can take microseconds, such as drem, counts as this many more. */
#define HEAVY_WEIGHT 8

static bool is_heavy(u8 bytecode)
{
	return bytecode == BC_frem || bytecode == BC_drem || bytecode == BC_aastore ||
	       bytecode == BC_checkcast || bytecode == BC_instanceof;
}

/* Returns false if the bytecode ends its block. */
static bool emit_bytecode(struct kjvm_emitter *e, u8 bytecode)
{
	switch (bytecode) {
	case BC_ifeq ... BC_if_acmpne:
	case BC_ifnull ... BC_ifnonnull:
		kjvm_emit_branch(e, bytecode);
		return false;
	case BC_goto:
	case BC_goto_w:
		kjvm_emit_goto(e, kjvm_flow_block(&e->flow, e->block->context,
						  kjvm_bytecode_target(e->code, e->bci)));
		return false;
	case BC_jsr ... BC_ret:
	case BC_jsr_w:
		kjvm_emit_subroutine(e, bytecode);
		return false;
	case BC_tableswitch ... BC_lookupswitch:
		kjvm_emit_switch(e);
		return false;
	case BC_ireturn ... BC_return:
		kjvm_emit_return(e, bytecode);
		return false;
	case BC_invokevirtual ... BC_invokedynamic:
		kjvm_emit_invoke(e, bytecode);
		return true;
	case BC_lcmp ... BC_dcmpg:
		if (kjvm_emit_compare_and_branch(e, bytecode))
			return false;
		fallthrough;
	default:
		kjvm_emit_value(e, bytecode);
		return bytecode != BC_athrow;
	}
}

static void enter_block(struct kjvm_emitter *e, struct kjvm_block *block)
{
	e->block = block;
	e->bci = block->bci;
	e->top = block->entry.top;
	e->state.top = e->top;
	memcpy(e->state.kinds, block->entry.kinds, e->top * sizeof(*e->state.kinds));
	for (u32 slot = e->flow.info->max_locals; slot < e->top; slot++)
		e->operands[slot].slot = slot;
	e->acc_slot = NO_SLOT;
	e->producer = 0;
}

static void emit_block(struct kjvm_emitter *e, struct kjvm_block *block)
{
	u32 code_length = e->flow.info->code_length;

	enter_block(e, block);
	block->insn = e->nr_insns + 1;
	while (!e->status) {
		u8 bytecode = kjvm_bytecode_at(e->code, e->bci);

		if (KJVM_GUARDED && e->since_poll >= MAX_RUN) {
			kjvm_emit(e, OP_POLL, NO_SLOT);
			e->since_poll = 0;
		}
		e->next_bci = e->bci + kjvm_bytecode_length(e->code, code_length, e->bci);
		e->since_poll += is_heavy(bytecode) ? HEAVY_WEIGHT : 0;
		if (!emit_bytecode(e, bytecode))
			return;
		e->status = e->status ?: kjvm_flow_step(&e->flow, &e->state, e->bci);
		e->bci = e->next_bci;
		if (e->flow.block_numbers[e->bci]) {
			kjvm_emit_goto(e, kjvm_flow_block(&e->flow, block->context, e->bci));
			return;
		}
	}
}

/*
 * Grows the stack for a large frame, and takes the lock of a synchronized method. This
 * comes before the first block, so a loop that jumps to bytecode 0 does not repeat it.
 */
static void emit_prologue(struct kjvm_emitter *e)
{
	struct kjvm_insn *insn;
	u32 lock = 0;

	enter_block(e, e->flow.contexts[0].blocks[0]);
	/*
	 * The first block's state will not do here: if a loop jumps back to it with a
	 * number in the receiver's slot, that slot is no reference in it.
	 */
	kjvm_flow_entry(&e->flow, &e->state);
	if (e->flow.nr_slots > KJVM_SMALL_FRAME)
		kjvm_emit(e, OP_RESERVE, NO_SLOT);
	if (!(e->flow.info->access & ACC_SYNCHRONIZED))
		return;

	if (kjvm_method_is_static(e->method)) {
		insn = kjvm_emit(e, OP_GET_STATIC_32, NO_SLOT);
		insn->address = &e->method->class->mirror;
		lock = e->top;
		kjvm_emit_result(e, insn, 1);
		e->state.kinds[e->state.top++] = KIND_REF;
	}
	kjvm_emit(e, OP_LOCK, lock);
}

static void emit_method(struct kjvm_emitter *e)
{
	const struct kjvm_flow *flow = &e->flow;
	struct kjvm_block *block = NULL;

	emit_prologue(e);
	for (u32 context = 0; context < flow->nr_contexts && !e->status; context++) {
		for (u32 i = 0; i < flow->nr_blocks; i++) {
			struct kjvm_block *next = flow->contexts[context].blocks[i];

			e->next_block = next;
			if (next && block)
				emit_block(e, block);
			block = next ?: block;
		}
		e->status = e->status ?: kjvm_flow_work(&e->flow, flow->nr_blocks);
	}
	if (e->status)
		return;
	e->next_block = NULL;
	emit_block(e, block);
	/* A spare unit, because a call reads the unit after it to look for more arguments. */
	kjvm_emit_units(e, 1);
}

static int fill_catches(struct kjvm_emitter *e, struct kjvm_catch *clause)
{
	const struct kjvm_method_info *info = e->flow.info;
	int status = 0;

	for (u32 context = 0; !status && context < e->flow.nr_contexts; context++) {
		for (u32 i = 0; i < info->nr_handlers; i++, clause++) {
			u32 bci = kjvm_method_handler(info, i).handler;
			const struct kjvm_block *block = kjvm_flow_block(&e->flow, context, bci);

			/* A handler without a block is unreachable in this context. */
			clause->target = block ? block->insn - 1 : 0;
		}
		status = kjvm_flow_work(&e->flow, 64 * info->nr_handlers);
	}
	return status;
}

static int fuse(struct kjvm_emitter *e, struct kjvm_code *code)
{
	int status = 0;

	for (u32 at = 0; !status && at < code->nr_insns; at++) {
		kjvm_fuse(code, at, at + 1);
		status = kjvm_flow_work(&e->flow, 16);
	}
	return status;
}

static void complete_jumps(struct kjvm_emitter *e)
{
	for (const struct kjvm_fixup *fixup = e->fixups; fixup; fixup = fixup->next)
		*(s32 *)((u8 *)e->insns + fixup->field) =
			(s32)(fixup->target->insn - 1 - fixup->insn) * (s32)sizeof(*e->insns);
}

static int publish_code(struct kjvm_emitter *e, bool has_gates)
{
	struct kjvm_vm *vm = e->flow.thread->vm;
	size_t insns = e->nr_insns * sizeof(*e->insns), maps = e->nr_map_words * sizeof(*e->maps);
	size_t positions = e->nr_insns * sizeof(*e->positions);
	size_t catches = array3_size(e->flow.nr_contexts, e->flow.info->nr_handlers,
				     sizeof(struct kjvm_catch));
	struct kjvm_code *code;
	int status;

	code = kjvm_alloc(vm->account, KJVM_USE_CODE,
			  sizeof(*code) + insns + catches + positions + maps);
	if (!code)
		return -ENOMEM;
	code->frame_slots = e->flow.nr_slots;
	code->has_gates = has_gates;
	code->nr_insns = e->nr_insns;
	code->catches = memcpy(code->insns, e->insns, insns) + insns;
	code->maps = memcpy((void *)code->catches + catches, e->maps, maps);
	code->positions = memcpy((void *)code->maps + maps, e->positions, positions);
	status = fill_catches(e, code->catches) ?: fuse(e, code);
	if (!status && vm->options->verify_translation)
		status = kjvm_check_code(vm, e->method, code);
	if (!status && vm->options->print_translation)
		kjvm_print_code(vm, e->method, code);

	/* If another thread has translated the method meanwhile, its code is used. */
	if (status || cmpxchg(&e->method->code, NULL, code))
		kjvm_free(code);
	return status;
}

static int translate(struct kjvm_emitter *e)
{
	u32 slots = e->flow.nr_slots;
	bool has_gates;
	int status;

	if (slots > MAX_SLOTS)
		return kjvm_flow_refuse(&e->flow, "it has over 65000 locals and operands");
	status = kjvm_flow_analyse(&e->flow);
	if (status)
		return status;

	e->map_words = DIV_ROUND_UP(slots, 32);
	e->state.kinds = kjvm_arena_array(&e->arena, slots, sizeof(*e->state.kinds));
	e->operands = kjvm_arena_array(&e->arena, slots, sizeof(*e->operands));
	if (!e->state.kinds || !e->operands)
		return -ENOMEM;
	emit_method(e);
	if (e->status)
		return e->status;
	complete_jumps(e);
	has_gates = kjvm_add_gates(e);
	return e->status ?: publish_code(e, has_gates);
}

int kjvm_translate(struct kjvm_thread *thread, struct kjvm_method *method)
{
	const struct kjvm_method_info *info = method->info;
	struct kjvm_emitter e = {
		.flow = { thread, &e.arena, method->class->file, info,
			  info->max_locals + info->max_stack + SPARE_SLOTS },
		.method = method,
		.code = info->code,
	};
	int status;

	if (READ_ONCE(method->code))
		return 0;
	kjvm_arena_init(&e.arena, thread->vm->account, KJVM_USE_COMPILER);
	status = translate(&e);
	kjvm_free(e.insns);
	kjvm_free(e.positions);
	kjvm_free(e.maps);
	kjvm_arena_free(&e.arena);
	return status;
}
