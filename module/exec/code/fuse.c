// SPDX-License-Identifier: GPL-2.0
/*
 * Choosing fused operations (exec/code/fused.h). To fuse a run of instructions, only the
 * opcode of the first one changes. The others stay as they are, so a jump into the middle
 * of the run, or an exception from there, works as it would without fusion.
 *
 * There is no lock. Two threads that resolve neighbouring sites may each choose a fusion
 * without seeing the other's site. That is harmless: an operation that was once published
 * for an instruction stays correct, so a stale choice is only slower.
 */
#include <linux/atomic.h>

#include "exec/code/check.h"
#include "exec/code/fuse.h"
#include "runtime/borrow.h"

#define FUSION_CASE(first, link, second) \
	case OP_##first << 16 | OP_##second | KJVM_ACC_##link: \
		return OP_##first##_##link##_##second;

static enum kjvm_op fusion_of(enum kjvm_op first, const struct kjvm_insn *second)
{
	switch (first << 16 | kjvm_own_op(second) | (READ_ONCE(second->op) & KJVM_ACC)) {
	KJVM_FUSED_OPS(FUSION_CASE)
	}
	return OP_NONE;
}

/* The instruction after the one at @at. 0 after a switch or a call with ARGUMENTS. */
static u32 next_insn(const struct kjvm_code *code, u32 at)
{
	for (u32 next = at + 1; next <= at + KJVM_CALL_UNITS && next < code->nr_insns; next++)
		if (code->positions[next].starts_insn)
			return next;
	return 0;
}

static void fuse_from(struct kjvm_code *code, u32 first)
{
	struct kjvm_insn *insn = &code->insns[first];
	u16 old = READ_ONCE(insn->op), op = kjvm_own_op(insn), longer;

	/* The steps of these never reach the next instruction, so they start no fusion. */
	if (kjvm_op_info(op)->effects & (MAY_CALL | ENDS_FLOW))
		return;
	for (u32 at = next_insn(code, first); at; at = next_insn(code, at)) {
		longer = fusion_of(op, &code->insns[at]);
		if (!longer)
			break;
		op = longer;
	}
	op |= old & KJVM_ACC;
	/*
	 * Another thread may have resolved this site since its opcode was read above. A
	 * plain store would put the old opcode back.
	 */
	if (op != old)
		cmpxchg(&insn->op, old, op);
}

void kjvm_fuse(struct kjvm_code *code, u32 from, u32 to)
{
	for (u32 at = from; at < to; at++)
		if (code->positions[at].starts_insn)
			fuse_from(code, at);
}

enum kjvm_op kjvm_publish(struct kjvm_thread *thread, struct kjvm_insn *insn, enum kjvm_op op)
{
	const struct kjvm_method *method = kjvm_frame_of(thread->fp)->method;
	struct kjvm_code *code = kjvm_code_at(method, insn);
	u32 at = insn - code->insns, reach = (KJVM_LONGEST_FUSION - 1) * KJVM_CALL_UNITS;

	/*
	 * The caller has written the operands. This release pairs with the acquire by which
	 * the dispatch loop loads an opcode, so a thread that sees the new opcode sees them
	 * too.
	 */
	smp_store_release(&insn->op, op | (READ_ONCE(insn->op) & KJVM_ACC));
	kjvm_fuse(code, at - min(at, reach), at + 1);
	/* Reporting a fault ends the VM, which may not be done in softirq context. */
	if (unlikely(thread->vm->options->verify_translation) && !kjvm_is_borrowed(thread))
		kjvm_check_insn(thread->vm, method, code, at);
	return op;
}
