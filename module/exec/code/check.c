// SPDX-License-Identifier: GPL-2.0
/*
 * Checking translated code against the table of operations. The interpreter trusts its code,
 * so a mistake of the translator would corrupt memory. This finds such mistakes in tests.
 *
 * Each function that returns a string returns NULL if all is well, and otherwise the fault.
 */
#include <linux/sched.h>

#include "exec/code/check.h"
#include "exec/code/op_info.h"
#include "runtime/frame.h"

/* One instruction, and what it belongs to. */
struct subject {
	const struct kjvm_code *code;
	const struct kjvm_insn *insn;
	const struct kjvm_op_info *info;
	const struct kjvm_position *position;
	u32 at;
};

static bool starts_insn(const struct kjvm_code *code, s64 at)
{
	return at >= 0 && at < code->nr_insns && code->positions[at].starts_insn;
}

static const char *check_map(const struct subject *s)
{
	u32 words = DIV_ROUND_UP(s->code->frame_slots, 32), limit = s->code->frame_slots;

	if ((u64)s->position->map + words > kjvm_nr_map_words(s->code))
		return "it has no reference map";
	/* A call overwrites the slots from the header of the callee's frame up. */
	if (s->info->c == OPERAND_FRAME) {
		if (s->insn->c < KJVM_FRAME_SLOTS || s->insn->c > limit + KJVM_FRAME_SLOTS)
			return "the callee's frame is out of place";
		limit = s->insn->c - KJVM_FRAME_SLOTS;
	}
	for (u32 word = limit / 32; word < words; word++)
		if (s->code->maps[s->position->map + word] >> (word == limit / 32 ? limit % 32 : 0))
			return "its reference map has a slot outside the frame";
	return NULL;
}

static const char *check_operand(const struct subject *s, enum kjvm_operand_kind kind, u32 slot)
{
	if (kind == OPERAND_NO || kind == OPERAND_NUMBER || kind == OPERAND_FRAME)
		return NULL;
	if (slot >= s->code->frame_slots)
		return "a slot is outside the frame";
	if (kind == OPERAND_REF && !kjvm_map_has(s->code, s->position, slot))
		return "it reads a reference that its reference map lacks";
	return NULL;
}

/* The previous instruction must have left slot b in the accumulator. */
static const char *check_accumulator(const struct subject *s)
{
	const struct kjvm_op_info *info;
	u32 before = s->at;

	while (before && !starts_insn(s->code, --before))
		;
	info = kjvm_op_info(kjvm_own_op(&s->code->insns[before]));
	if (before == s->at || s->code->insns[before].a != s->insn->b ||
	    (info->result == OPERAND_NO && info->a != OPERAND_PENDING))
		return "its operand is not in the accumulator";
	return NULL;
}

static const char *check_operands(const struct subject *s)
{
	bool in_accumulator = READ_ONCE(s->insn->op) & KJVM_ACC;

	return check_operand(s, s->info->result ? OPERAND_ANY : s->info->a, s->insn->a) ?:
	       check_operand(s, s->info->b, s->insn->b) ?:
	       check_operand(s, s->info->c, s->insn->c) ?:
	       (in_accumulator ? check_accumulator(s) : NULL);
}

static const char *check_arguments(const struct subject *s, u32 units)
{
	for (u32 n = 1; s->info->c == OPERAND_FRAME && n < 4 * (units - 1); n++)
		if (kjvm_call_argument(s->insn, n) >= s->code->frame_slots)
			return "an argument is outside the frame";
	return NULL;
}

static const char *check_target(const struct kjvm_code *code, s64 at)
{
	if (!starts_insn(code, at))
		return "it leads to where no instruction starts";
	if (READ_ONCE(code->insns[at].op) & KJVM_ACC)
		return "it leads to an instruction that relies on the accumulator";
	return NULL;
}

static const char *check_jump(const struct subject *s, s32 bytes)
{
	s32 unit = sizeof(*s->insn);

	return check_target(s->code, bytes % unit ? -1 : (s64)s->at + bytes / unit);
}

static const char *check_successors(const struct subject *s, u32 units)
{
	const char *fault = s->info->effects & MAY_JUMP ? check_jump(s, s->insn->jump) : NULL;

	for (u32 i = 0; !fault && i < kjvm_nr_cases(s->insn); i++)
		fault = check_jump(s, kjvm_case_of(s->insn, i).jump);
	if (!fault && !(s->info->effects & ENDS_FLOW) && !starts_insn(s->code, s->at + units))
		return "control falls off the end of the code";
	return fault;
}

/* The handler of a fused operation runs its parts on the instructions that follow. */
static const char *check_fusion(const struct subject *s)
{
	enum kjvm_op parts[KJVM_LONGEST_FUSION];
	u32 count = kjvm_op_parts(READ_ONCE(s->insn->op), parts), at = s->at;

	for (u32 i = 1; i < count; i++) {
		const struct kjvm_insn *next;

		at += kjvm_insn_units(&s->code->insns[at]);
		if (!starts_insn(s->code, at))
			return "it is fused with what is no instruction";
		next = &s->code->insns[at];
		/* An inline cache that has missed is replaced, but a fusion may still have it. */
		if (kjvm_op_has_call_layout(parts[i]) && kjvm_op_has_call_layout(kjvm_own_op(next)))
			continue;
		if (parts[i] != (kjvm_own_op(next) | (READ_ONCE(next->op) & KJVM_ACC)))
			return "it is fused with other instructions than those that follow";
	}
	return NULL;
}

static const char *find_fault(const struct kjvm_method *method, const struct kjvm_code *code,
			      u32 at)
{
	struct subject s = { code, &code->insns[at], NULL, &code->positions[at], at };
	u32 units;

	if (!s.position->starts_insn || kjvm_own_op(s.insn) == OP_NONE)
		return "no instruction starts here";
	if (s.position->bci >= method->info->code_length)
		return "its position is outside the bytecode";
	s.info = kjvm_op_info(kjvm_own_op(s.insn));
	/* The code ends with one spare unit, which no instruction may reach into. */
	if (s.info->c == OPERAND_FRAME && at + KJVM_CALL_UNITS >= code->nr_insns)
		units = KJVM_CALL_UNITS;
	else
		units = kjvm_insn_units(s.insn);
	if (at + units >= code->nr_insns)
		return "it reaches past the end of the code";
	/* Any instruction can be a GC point, since a poll comes back to one. */
	return check_map(&s) ?: check_operands(&s) ?: check_arguments(&s, units) ?:
	       check_successors(&s, units) ?: check_fusion(&s);
}

static int report(struct kjvm_vm *vm, const struct kjvm_method *method, const char *what, u32 at,
		  const char *fault)
{
	return fault ? kjvm_code_fault(vm, method, "%s %u is wrong: %s", what, at, fault) : 0;
}

int kjvm_check_insn(struct kjvm_vm *vm, const struct kjvm_method *method,
		    const struct kjvm_code *code, u32 at)
{
	return report(vm, method, "instruction", at, find_fault(method, code, at));
}

int kjvm_check_code(struct kjvm_vm *vm, const struct kjvm_method *method,
		    const struct kjvm_code *code)
{
	int status = 0;

	/* The checks below look up the opcodes of other instructions too. */
	for (u32 at = 0; at < code->nr_insns; at++)
		if (code->positions[at].starts_insn && code->insns[at].op >= KJVM_NR_OPS)
			return report(vm, method, "instruction", at, "its opcode is unknown");

	for (u32 at = 0; at < code->nr_insns - 1; at += kjvm_insn_units(&code->insns[at])) {
		status = kjvm_check_insn(vm, method, code, at);
		if (status)
			return status;
		cond_resched();
	}
	for (u32 i = 0; !status && i < kjvm_nr_catches(code); i++) {
		status = report(vm, method, "catch clause", i,
				check_target(code, code->catches[i].target));
		cond_resched();
	}
	return status;
}
