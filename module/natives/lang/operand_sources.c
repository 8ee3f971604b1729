// SPDX-License-Identifier: GPL-2.0
/*
 * Finds which instruction pushed each operand, for the message of a NullPointerException.
 *
 * This is not a full data-flow analysis. It passes through the code in order only until
 * every instruction has been reached, because HotSpot stops there and the messages are to
 * be the same. Unreachable code may be ill-typed, so a path just ends where its stack would
 * underflow or overflow.
 */
#include <linux/overflow.h>
#include <linux/sizes.h>

#include "classfile/constants.h"
#include "classfile/flow.h"
#include "natives/lang/operand_sources.h"

#define MAX_MEMORY	SZ_4M
#define MAX_WORK	SZ_16M		/* instructions visited and slots copied */

struct trace {
	struct kjvm_operand_sources *sources;
	const struct kjvm_method *method;
	struct kjvm_sourced_stack *stack;	/* the current one */
	bool reached_more;
	u64 work;
};

/* The descriptor of the field, the method or the call site that the instruction names. */
static struct kjvm_name descriptor_at(const struct kjvm_method *method, u32 bci)
{
	u32 index = kjvm_bytecode_constant(method->info->code, bci);

	return kjvm_constant_member(method->class->file, index).descriptor;
}

static bool exhausted(const struct trace *trace)
{
	return trace->work > MAX_WORK || trace->sources->arena.size > MAX_MEMORY;
}

/* Merges the current stack into the one before @bci. */
static int flow_to(struct trace *trace, u32 bci)
{
	const struct kjvm_sourced_stack *from = trace->stack;
	size_t size = struct_size(from, sources, from->depth);
	struct kjvm_sourced_stack *to;

	if (bci >= trace->method->info->code_length || exhausted(trace))
		return 0;
	trace->work += 1 + from->depth;
	to = trace->sources->before[bci];
	if (!to) {
		to = kjvm_arena_alloc(&trace->sources->arena, size);
		if (!to)
			return -ENOMEM;
		trace->sources->before[bci] = memcpy(to, from, size);
		trace->reached_more = true;
	} else if (to->depth == from->depth) {
		to->written = from->written;
		for (u32 i = 0; i < to->depth; i++) {
			if (to->sources[i] != from->sources[i])
				to->sources[i] = KJVM_NO_SOURCE;
		}
	}
	return 0;
}

/* Applies the instruction at @bci to the current stack. Returns false if that is impossible. */
static bool execute(struct trace *trace, u32 bci)
{
	const struct kjvm_method_info *method = trace->method->info;
	enum kjvm_bytecode opcode = kjvm_bytecode_at(method->code, bci);
	const struct kjvm_bytecode_info *info = &kjvm_bytecodes[opcode];
	struct kjvm_stack_effect effect =
		kjvm_stack_effect(trace->method->class->file, method->code, bci);
	u32 taken = effect.pops, given = effect.pushes;
	struct kjvm_sourced_stack *stack = trace->stack;

	if (taken > stack->depth || stack->depth - taken + given > method->max_stack)
		return false;
	if (opcode == BC_checkcast)
		return true;
	stack->depth -= taken;
	if (info->flags & BC_SHUFFLES)
		kjvm_shuffle_slots(info, &stack->sources[stack->depth]);
	else
		for (u32 i = 0; i < given; i++)
			stack->sources[stack->depth + i] = bci;
	stack->depth += given;

	for (u32 i = 0; (info->flags & BC_STORES) && i < taken; i++) {
		u32 local = kjvm_bytecode_local(method->code, bci) + i;

		if (local < BITS_PER_TYPE(stack->written))
			stack->written |= BIT_ULL(local);
	}
	return true;
}

static int visit(struct trace *trace, u32 bci, u32 next)
{
	const struct kjvm_sourced_stack *before = trace->sources->before[bci];
	const u8 *code = trace->method->info->code;
	enum kjvm_bytecode opcode = kjvm_bytecode_at(code, bci);
	const struct kjvm_bytecode_info *info = &kjvm_bytecodes[opcode];
	struct kjvm_targets targets = kjvm_bytecode_targets(code, bci);
	int status = 0;

	memcpy(trace->stack, before, struct_size(before, sources, before->depth));
	trace->work += before->depth;
	if (info->flags & BC_INVOKES)
		trace->work += descriptor_at(trace->method, bci).length;
	if (!execute(trace, bci))
		return 0;

	for (u32 i = 0; i < targets.count && !status; i++)
		status = flow_to(trace, kjvm_target(&targets, i));
	if (status || (info->flags & BC_ENDS) || kjvm_is_jsr(opcode))
		return status;
	return flow_to(trace, next);
}

/* Returns 1 if another pass would reach more, 0 if not, or a failure. */
static int pass(struct kjvm_thread *thread, struct trace *trace)
{
	const struct kjvm_method_info *info = trace->method->info;
	bool missed = false;

	trace->reached_more = false;
	for (u32 bci = 0, length; bci < info->code_length; bci += length) {
		u64 work = trace->work++;
		int status = 0;

		length = kjvm_bytecode_length(info->code, info->code_length, bci);
		if (!length || exhausted(trace))
			return 0;
		if (trace->sources->before[bci])
			status = visit(trace, bci, bci + length);
		else
			missed = true;
		status = status ?: kjvm_work(thread, trace->work - work);
		if (status)
			return status;
	}
	return missed && trace->reached_more;
}

int kjvm_trace_operands(struct kjvm_thread *thread, const struct kjvm_method *method,
			struct kjvm_operand_sources *sources)
{
	const struct kjvm_method_info *info = method->info;
	struct trace trace = { sources, method };
	struct kjvm_arena *arena = &sources->arena;
	int status;

	kjvm_arena_init(arena, thread->vm->account, KJVM_USE_SCRATCH);
	sources->before = kjvm_arena_array(arena, info->code_length, sizeof(*sources->before));
	trace.stack =
		kjvm_arena_alloc(arena, struct_size(trace.stack, sources, info->max_stack + 1));
	if (!sources->before || !trace.stack)
		return -ENOMEM;

	status = flow_to(&trace, 0);
	trace.stack->depth = 1;
	for (u32 i = 0; i < info->nr_handlers && !status; i++) {
		trace.stack->sources[0] = KJVM_NO_SOURCE;
		status = flow_to(&trace, kjvm_method_handler(info, i).handler);
	}
	if (status)
		return status;
	do {
		status = pass(thread, &trace);
	} while (status > 0);
	return status;
}
