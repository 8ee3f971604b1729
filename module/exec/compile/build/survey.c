// SPDX-License-Identifier: GPL-2.0
/*
 * Finding a method's live slots and its loops. Another thread may resolve a site meanwhile. That
 * does no harm, because a site reads and writes the same slots before and after.
 */
#include "exec/compile/build/survey.h"

#include <linux/minmax.h>

#include "classfile/constants.h"
#include "classfile/opcodes.h"

u32 kjvm_jump_target(const struct kjvm_survey *s, u32 at, s32 bytes)
{
	at += bytes / (s32)sizeof(struct kjvm_insn);
	return at < s->end ? at : at + s->code->insns[at].jump / (s32)sizeof(struct kjvm_insn);
}

u32 kjvm_range_length(const struct kjvm_survey *s, u32 at)
{
	const u8 *bytecodes = s->method->info->code;
	u32 bci = s->code->positions[at].bci;

	if (bytecodes[bci] == BC_multianewarray)
		return bytecodes[bci + 3];
	return kjvm_parameter_slots(kjvm_constant_member(s->method->class->file,
							 kjvm_bytecode_constant(bytecodes, bci))
					    .descriptor);
}

/* For an unresolved site, this is the row of an operation that uses its slots in the same way. */
static const struct kjvm_op_info *info_at(const struct kjvm_survey *s, u32 at)
{
	enum kjvm_op op = kjvm_own_op(&s->code->insns[at]);

	if (op != OP_SITE)
		return kjvm_op_info(op);
	switch (s->method->info->code[s->code->positions[at].bci]) {
	case BC_putfield:
		return kjvm_op_info(OP_PUT_32);
	case BC_putstatic:
		return kjvm_op_info(OP_PUT_STATIC_32);
	case BC_getfield:
	case BC_checkcast:
	case BC_instanceof:
	case BC_anewarray:
		return kjvm_op_info(OP_GET_32);
	default:
		return kjvm_op_info(OP_GET_STATIC_32);
	}
}

static bool is_slot(enum kjvm_operand_kind kind)
{
	return kind != OPERAND_NO && kind != OPERAND_NUMBER && kind != OPERAND_FRAME &&
	       kind != OPERAND_RANGE;
}

static void add_reads(const struct kjvm_survey *s, u32 at, const struct kjvm_op_info *info,
		      unsigned long *live)
{
	const struct kjvm_insn *insn = &s->code->insns[at];

	if (is_slot(info->a))
		__set_bit(insn->a, live);
	if (is_slot(info->b) || info->c == OPERAND_FRAME)
		__set_bit(insn->b, live);
	if (is_slot(info->c))
		__set_bit(insn->c, live);
	if (info->b == OPERAND_RANGE)
		bitmap_set(live, insn->b, kjvm_range_length(s, at));
	if (info->c == OPERAND_FRAME)
		for (u32 n = 4 * (kjvm_insn_units(insn) - 1) - 1; n; n--)
			__set_bit(kjvm_call_argument(insn, n), live);
}

static void add_live_at(const struct kjvm_survey *s, u32 at, unsigned long *live)
{
	for (u32 i = 0; i < s->words; i++)
		live[i] |= kjvm_live_at(s, at)[i];
}

/* Slot max_locals of a handler gets the exception, so its old value is not read. */
static void add_handler(const struct kjvm_survey *s, u32 clause, unsigned long *live)
{
	u32 exception = s->method->info->max_locals;
	bool was_live = test_bit(exception, live);

	add_live_at(s, s->code->catches[clause].target, live);
	if (!was_live)
		__clear_bit(exception, live);
}

static void find_live_after(const struct kjvm_survey *s, u32 at, const struct kjvm_op_info *info,
			    unsigned long *live)
{
	const struct kjvm_insn *insn = &s->code->insns[at];
	u32 bci = s->code->positions[at].bci;

	bitmap_zero(live, KJVM_MAX_COMPILED_SLOTS);
	if (!(info->effects & ENDS_FLOW))
		add_live_at(s, at + kjvm_insn_units(insn), live);
	if (info->effects & MAY_JUMP)
		add_live_at(s, kjvm_jump_target(s, at, insn->jump), live);
	for (u32 i = 0; i < kjvm_nr_cases(insn); i++)
		add_live_at(s, kjvm_jump_target(s, at, kjvm_case_of(insn, i).jump), live);
	if (info->result)
		__clear_bit(insn->a, live);

	/* Any instruction can throw, since a poll comes back to one. */
	for (u32 i = 0; i < s->method->info->nr_handlers; i++) {
		struct kjvm_handler_info handler = kjvm_method_handler(s->method->info, i);

		if (bci >= handler.start && bci < handler.end)
			add_handler(s, i, live);
	}
}

/* An exit must never write a slot that lies under the callee's frame. */
void kjvm_live_across(const struct kjvm_survey *s, u32 at, unsigned long *live)
{
	const struct kjvm_insn *call = &s->code->insns[at];
	u32 overwritten = call->c - KJVM_FRAME_SLOTS;

	find_live_after(s, at, kjvm_op_info(kjvm_own_op(call)), live);
	bitmap_clear(live, overwritten, KJVM_MAX_COMPILED_SLOTS - overwritten);
}

/* Returns whether any slot has become live. */
static bool sweep_backward(struct kjvm_graph *g, struct kjvm_survey *s)
{
	DECLARE_BITMAP(live, KJVM_MAX_COMPILED_SLOTS);
	bool changed = false;

	for (u32 at = s->end; at--;) {
		const struct kjvm_insn *insn = &s->code->insns[at];
		const struct kjvm_op_info *info;

		if (!s->code->positions[at].starts_insn)
			continue;
		if (!kjvm_graph_work(g, 2 + s->method->info->nr_handlers + kjvm_nr_cases(insn)))
			return false;
		info = info_at(s, at);
		find_live_after(s, at, info, live);
		add_reads(s, at, info, live);
		for (u32 i = 0; i < s->words; i++) {
			changed |= !!(live[i] & ~kjvm_live_at(s, at)[i]);
			kjvm_live_at(s, at)[i] |= live[i];
		}
	}
	return changed;
}

static void note_jump(struct kjvm_survey *s, u32 at, s32 bytes)
{
	u32 target = kjvm_jump_target(s, at, bytes);

	if (target <= at)
		s->loop_end[target] = at + kjvm_insn_units(&s->code->insns[at]);
}

/* Returns whether there is a loop. */
static bool find_loops(struct kjvm_survey *s)
{
	u32 around = 0;
	bool found = false;

	for (u32 at = 0; at < s->end; at += kjvm_insn_units(&s->code->insns[at])) {
		const struct kjvm_insn *insn = &s->code->insns[at];

		if (kjvm_op_info(kjvm_own_op(insn))->effects & MAY_JUMP)
			note_jump(s, at, insn->jump);
		for (u32 i = 0; i < kjvm_nr_cases(insn); i++)
			note_jump(s, at, kjvm_case_of(insn, i).jump);
	}
	for (u32 start = s->end; start--;)
		for (u32 at = start + 1; at < s->loop_end[start]; at = s->loop_end[at] ?: at + 1)
			s->loop_end[start] = max(s->loop_end[start], s->loop_end[at]);
	for (u32 at = 0; at < s->end; at++) {
		while (around && at >= s->loop_end[around - 1])
			around = s->loop_around[around - 1];
		s->loop_around[at] = around;
		if (s->loop_end[at]) {
			around = at + 1;
			found = true;
		}
	}
	return found;
}

void kjvm_written_in_loop(const struct kjvm_survey *s, u32 start, unsigned long *written)
{
	bitmap_zero(written, KJVM_MAX_COMPILED_SLOTS);
	for (u32 at = start; at < s->loop_end[start]; at += kjvm_insn_units(&s->code->insns[at]))
		if (info_at(s, at)->result)
			__set_bit(s->code->insns[at].a, written);
}

/* The handler of a synchronized block stores the exception, and then unlocks. */
static const struct kjvm_insn *unlock_of(const struct kjvm_survey *s, u32 clause)
{
	const struct kjvm_insn *insn = &s->code->insns[s->code->catches[clause].target];

	return kjvm_own_op(insn) == OP_MOVE && kjvm_own_op(insn + 1) == OP_UNLOCK ? insn + 1 : NULL;
}

/* A monitor's slot is left out, unless another handler reads a variable that reuses the slot. */
static void find_slots_in_handlers(struct kjvm_survey *s)
{
	u32 count = s->method->info->nr_handlers;

	for (u32 i = 0; i < count; i++)
		if (unlock_of(s, i))
			add_handler(s, i, s->in_handlers);
	for (u32 i = 0; i < count; i++)
		if (unlock_of(s, i))
			__clear_bit(unlock_of(s, i)->b, s->in_handlers);
	for (u32 i = 0; i < count; i++)
		if (!unlock_of(s, i))
			add_handler(s, i, s->in_handlers);
}

struct kjvm_survey *kjvm_survey(struct kjvm_graph *g, struct kjvm_method *method)
{
	struct kjvm_survey *s = kjvm_graph_alloc(g, 1, sizeof(*s));
	struct kjvm_code *code = method->code;
	bool must_repeat;

	if (!s)
		return NULL;
	s->method = method;
	s->code = code;
	s->words = BITS_TO_LONGS(code->frame_slots);
	while (kjvm_own_op(&code->insns[s->end]) != OP_GATE)
		s->end += kjvm_insn_units(&code->insns[s->end]);
	s->live = kjvm_graph_alloc(g, s->end * s->words, sizeof(*s->live));
	s->loop_end = kjvm_graph_alloc(g, s->end, sizeof(*s->loop_end));
	s->loop_around = kjvm_graph_alloc(g, s->end, sizeof(*s->loop_around));
	if (g->status)
		return NULL;

	must_repeat = find_loops(s) || method->info->nr_handlers;
	while (sweep_backward(g, s) && must_repeat)
		;
	find_slots_in_handlers(s);
	return g->status ? NULL : s;
}
