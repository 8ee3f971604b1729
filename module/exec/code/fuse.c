// SPDX-License-Identifier: GPL-2.0
/*
 * Choosing fused operations (exec/code/fused.h). Only the opcode of a run's first
 * instruction changes. Each instruction keeps its operands, its position and an
 * opcode that starts with its own operation, so a jump into a run, or an exit
 * from the middle of one, needs no care.
 *
 * A published operation stays right for ever, if not always the best. So threads
 * may race here: a stale choice is only slower.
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

/* The instruction after the one at @at, or 0 if a table or further arguments come between. */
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

	for (u32 at = next_insn(code, first); at; at = next_insn(code, at)) {
		longer = fusion_of(op, &code->insns[at]);
		if (!longer)
			break;
		op = longer;
	}
	op |= old & KJVM_ACC;
	/* A plain store could undo the publication of a site. */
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

	/* The operands first; pairs with the dispatch loop's load of the opcode. */
	smp_store_release(&insn->op, op | (READ_ONCE(insn->op) & KJVM_ACC));
	kjvm_fuse(code, at - min(at, reach), at + 1);
	/* A fault ends the VM, which cannot be done from a hook. */
	if (unlikely(thread->vm->options->verify_translation) && !kjvm_is_borrowed(thread))
		kjvm_check_insn(thread->vm, method, code, at);
	return op;
}
