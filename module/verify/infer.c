// SPDX-License-Identifier: GPL-2.0
/*
 * Verification by type inference (JVMS 4.10.2), for class files without stack
 * maps: the frames where paths join are widened until none changes.
 */
#include <linux/bitmap.h>
#include <linux/err.h>

#include "verify/verifier.h"

/*
 * Saves a copy of the first frame that reaches a target. Later merges never add a local or
 * a stack slot, so the copy needs no room to grow.
 */
static int first_arrival(struct kjvm_verifier *v, const struct kjvm_vframe *frame,
			 struct kjvm_vframe **result)
{
	struct kjvm_vframe *saved;

	saved = kjvm_verify_alloc(v, 1, sizeof(*saved) +
				  (frame->nr_locals + frame->depth) * sizeof(kjvm_vtype_t));
	if (IS_ERR(saved))
		return PTR_ERR(saved);
	*saved = *frame;
	saved->locals = memcpy(saved + 1, frame->locals, frame->nr_locals * sizeof(kjvm_vtype_t));
	saved->stack = memcpy(saved->locals + frame->nr_locals, frame->stack,
			      frame->depth * sizeof(kjvm_vtype_t));
	*result = saved;
	return kjvm_activations_copy(v, saved, frame) ?: true;
}

/* The merge_*() functions return whether they changed anything, or a negative code. */
static int merge_slot(struct kjvm_verifier *v, kjvm_vtype_t *slot, kjvm_vtype_t new)
{
	kjvm_vtype_t old = *slot;

	return old == new ? false : kjvm_vtype_merge(v, old, new, slot) ?: *slot != old;
}

static int merge_stack(struct kjvm_verifier *v, struct kjvm_vframe *to,
		       const struct kjvm_vframe *from, u32 target)
{
	int changed = false;

	if (to->depth != from->depth)
		return kjvm_verify_fail(v, "paths reach %u with %u and with %u stack slots", target,
					to->depth, from->depth);
	for (u32 i = 0; i < to->depth && changed >= 0; i++) {
		kjvm_vtype_t old = to->stack[i], new = from->stack[i];
		int result = merge_slot(v, &to->stack[i], new);

		if (result >= 0 && old != new && to->stack[i] == VT_TOP)
			return kjvm_verify_fail(v, "paths reach %u with %s and %s on the stack",
						target, kjvm_vtype_text(v, old, v->expected_text),
						kjvm_vtype_text(v, new, v->found_text));
		changed = result ?: changed;
	}
	return changed;
}

static int merge_frame(struct kjvm_verifier *v, struct kjvm_vframe *to,
		       const struct kjvm_vframe *from, u32 target)
{
	int changed = merge_stack(v, to, from, target);

	for (u32 i = 0; i < to->nr_locals && changed >= 0; i++)
		changed = merge_slot(v, &to->locals[i], kjvm_vframe_local(from, i)) ?: changed;
	if (changed < 0)
		return changed;
	if (from->this_uninitialized && !to->this_uninitialized) {
		to->this_uninitialized = true;
		changed = true;
	}
	return kjvm_activations_merge(v, to, from) ?: changed;
}

static int infer_flow(struct kjvm_verifier *v, const struct kjvm_vframe *frame, u32 target)
{
	struct kjvm_vmethod *method = &v->method;
	struct kjvm_vframe **known = &method->frames[target];
	int changed;

	changed = *known ? merge_frame(v, *known, frame, target) : first_arrival(v, frame, known);
	/* A merge that was suspended may have changed some slots already. */
	if (changed)
		__set_bit(target, method->pending);
	if (changed < 0)
		return changed;
	return kjvm_verify_spend(v, 1 + (*known)->nr_locals + (*known)->depth);
}

/* Runs the code from the current bci to the next jump or join. */
static int run_block(struct kjvm_verifier *v)
{
	struct kjvm_vmethod *method = &v->method;
	int err = kjvm_vframe_load(v, method->frames[method->bci]);

	while (!err) {
		enum kjvm_bytecode opcode = kjvm_bytecode_at(method->code, method->bci);
		u32 next = kjvm_next_instruction(method, method->bci);

		if (kjvm_is_jsr(opcode))
			return kjvm_verify_handlers(v) ?: kjvm_verify_jsr(v);
		if (opcode == BC_ret)
			return kjvm_verify_handlers(v) ?: kjvm_verify_ret(v);
		err = kjvm_verify_instruction(v);
		if (err || (kjvm_bytecodes[opcode].flags & BC_ENDS))
			break;
		if (next == method->info->code_length)
			return kjvm_verify_fail(v, "control falls off the end of the code");
		if (method->marks[next] & KJVM_MARK_JOIN)
			return infer_flow(v, &method->frame, next);
		method->bci = next;
	}
	return err;
}

int kjvm_begin_inference(struct kjvm_verifier *v)
{
	struct kjvm_vmethod *method = &v->method;

	method->flow = infer_flow;
	method->pending = kjvm_verify_alloc(v, BITS_TO_LONGS(method->info->code_length),
					    sizeof(long));
	if (IS_ERR(method->pending))
		return PTR_ERR(method->pending);
	return kjvm_subroutines_init(v) ?: infer_flow(v, &method->frame, 0);
}

int kjvm_continue_inference(struct kjvm_verifier *v)
{
	struct kjvm_vmethod *method = &v->method;
	u32 length = method->info->code_length, start = method->checkpoint.bci;
	int err = 0;

	/*
	 * Sweep through the code from start to end, which is how most of it flows, and
	 * repeat until no frame has changed.
	 */
	while (!err) {
		start = find_next_bit(method->pending, length, start);
		if (start == length)
			start = find_first_bit(method->pending, length);
		if (start == length)
			break;
		__clear_bit(start, method->pending);
		method->bci = start;
		method->checkpoint.bci = start;
		method->checkpoint.steps = method->steps;
		err = run_block(v);
	}
	if (v->suspended) {
		__set_bit(start, method->pending);
		method->marks[method->bci] |= KJVM_MARK_JOIN;
	}
	return err;
}
