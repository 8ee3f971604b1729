// SPDX-License-Identifier: GPL-2.0
/*
 * Verification by type checking (JVMS 4.10.1): one pass over the code, in which
 * every way to reach an instruction with a stack map frame must fit that frame.
 */
#include "verify/verifier.h"

static int check_slot(struct kjvm_verifier *v, kjvm_vtype_t found, kjvm_vtype_t declared,
		      const char *what, u32 slot, u32 target)
{
	int fits = kjvm_vtype_is_assignable(v, found, declared);

	if (fits)
		return fits < 0 ? fits : 0;
	return kjvm_verify_fail(v, "expected %s in %s %u for the stack map frame at %u, found %s",
				kjvm_vtype_text(v, declared, v->expected_text), what, slot, target,
				kjvm_vtype_text(v, found, v->found_text));
}

static int check_flow(struct kjvm_verifier *v, const struct kjvm_vframe *frame, u32 target)
{
	const struct kjvm_vframe *declared = v->method.frames[target];
	int err;

	if (!declared)
		return kjvm_verify_fail(v, "no stack map frame at the target %u", target);
	if (frame->depth != declared->depth)
		return kjvm_verify_fail(v, "the stack map frame at %u has %u stack slots, not %u",
					target, declared->depth, frame->depth);
	if (frame->this_uninitialized && !declared->this_uninitialized)
		return kjvm_verify_fail(v, "the stack map frame at %u lacks uninitialized this",
					target);

	err = kjvm_verify_spend(v, 1 + declared->nr_locals + declared->depth);
	for (u32 i = 0; i < declared->nr_locals && !err; i++)
		err = check_slot(v, kjvm_vframe_local(frame, i), declared->locals[i], "local", i,
				 target);
	for (u32 i = 0; i < declared->depth && !err; i++)
		err = check_slot(v, frame->stack[i], declared->stack[i], "stack slot", i, target);
	return err;
}

/* Makes the current frame the one for the current bci. */
static int arrive(struct kjvm_verifier *v, bool falls_in)
{
	struct kjvm_vmethod *method = &v->method;
	const struct kjvm_vframe *declared = method->frames[method->bci];

	if (!declared && !falls_in)
		return kjvm_verify_fail(v, "no stack map frame after a jump, return or throw");
	if (!declared)
		return 0;
	if (!falls_in)
		return kjvm_vframe_load(v, declared);
	return check_flow(v, &method->frame, method->bci) ?: kjvm_vframe_load(v, declared);
}

static void save_checkpoint(struct kjvm_vmethod *method, u32 bci, bool falls_in)
{
	method->checkpoint.bci = bci;
	method->checkpoint.steps = method->steps;
	method->checkpoint.falls_in = falls_in;
	kjvm_vframe_copy(&method->checkpoint.frame, &method->frame);
}

int kjvm_begin_checking(struct kjvm_verifier *v)
{
	struct kjvm_vmethod *method = &v->method;
	int err = kjvm_verify_read_stack_map(v) ?: kjvm_vframe_alloc(v, &method->checkpoint.frame);

	method->flow = check_flow;
	if (!err)
		save_checkpoint(method, 0, true);
	return err;
}

int kjvm_continue_checking(struct kjvm_verifier *v)
{
	struct kjvm_vmethod *method = &v->method;
	int err = kjvm_vframe_load(v, &method->checkpoint.frame);
	bool goes_on = method->checkpoint.falls_in;

	for (u32 bci = method->checkpoint.bci; bci < method->info->code_length && !err;
	     bci = kjvm_next_instruction(method, bci)) {
		if (method->marks[bci] & KJVM_MARK_SUSPENDED)
			save_checkpoint(method, bci, goes_on);
		method->bci = bci;
		err = arrive(v, goes_on) ?: kjvm_verify_instruction(v);
		goes_on = !(kjvm_bytecodes[method->code[bci]].flags & BC_ENDS);
	}
	if (v->suspended)
		method->marks[method->bci] |= KJVM_MARK_SUSPENDED;
	if (!err && goes_on)
		return kjvm_verify_fail(v, "control falls off the end of the code");
	return err;
}
