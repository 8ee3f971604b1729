// SPDX-License-Identifier: GPL-2.0
/*
 * jsr and ret (JVMS 4.10.2.5). A subroutine is verified once, for all its callers together.
 * After it returns, a local that it may have written has the type that it had at the ret.
 * Every other local has the type that it had at the jsr.
 */
#include <linux/bitmap.h>
#include <linux/err.h>
#include <linux/kernel.h>

#include "verify/verifier.h"

struct call_site {
	struct call_site *next;
	u32 bci;
};

struct kjvm_subroutine {
	struct call_site *callers;	/* those reached so far */
	bool returns;
	u32 ret_bci;
};

static u32 bitmap_words(struct kjvm_verifier *v)
{
	return BITS_TO_LONGS(v->method.info->max_locals);
}

static int alloc_activations(struct kjvm_verifier *v, struct kjvm_vframe *frame, u32 count)
{
	struct kjvm_activation *activations;
	unsigned long *bitmaps;

	activations = kjvm_verify_alloc(v, count, sizeof(*activations) +
					bitmap_words(v) * sizeof(*bitmaps));
	if (IS_ERR(activations))
		return PTR_ERR(activations);
	bitmaps = (unsigned long *)(activations + count);
	for (u32 i = 0; i < count; i++)
		activations[i].written = bitmaps + i * bitmap_words(v);
	frame->activations = activations;
	return 0;
}

int kjvm_subroutines_init(struct kjvm_verifier *v)
{
	struct kjvm_vmethod *method = &v->method;

	if (!method->nr_jsrs)
		return 0;
	method->subroutines = kjvm_verify_alloc(v, method->info->code_length,
						sizeof(*method->subroutines));
	if (IS_ERR(method->subroutines))
		return PTR_ERR(method->subroutines);
	return alloc_activations(v, &method->frame,
				 min_t(u32, method->nr_jsrs, KJVM_VERIFY_MAX_NESTING));
}

/* Gives the new frame @to its own copy of the activations of @from. */
int kjvm_activations_copy(struct kjvm_verifier *v, struct kjvm_vframe *to,
			  const struct kjvm_vframe *from)
{
	int err = alloc_activations(v, to, from->nr_activations);

	for (u32 i = 0; i < from->nr_activations && !err; i++) {
		to->activations[i].entry = from->activations[i].entry;
		bitmap_copy(to->activations[i].written, from->activations[i].written,
			    v->method.info->max_locals);
	}
	return err;
}

static const struct kjvm_activation *find_activation(const struct kjvm_vframe *frame, u32 entry)
{
	for (u32 i = 0; i < frame->nr_activations; i++) {
		if (frame->activations[i].entry == entry)
			return &frame->activations[i];
	}
	return NULL;
}

/* Keeps the subroutines that both paths are in. Returns whether @to changed, or a negative code. */
int kjvm_activations_merge(struct kjvm_verifier *v, struct kjvm_vframe *to,
			   const struct kjvm_vframe *from)
{
	u32 max_locals = v->method.info->max_locals, count = to->nr_activations;
	bool changed = false;

	to->nr_activations = 0;
	for (u32 i = 0; i < count; i++) {
		struct kjvm_activation ours = to->activations[i];
		const struct kjvm_activation *theirs = find_activation(from, ours.entry);

		changed |= !theirs || !bitmap_subset(theirs->written, ours.written, max_locals);
		if (!theirs)
			continue;
		bitmap_or(ours.written, ours.written, theirs->written, max_locals);
		to->activations[to->nr_activations++] = ours;
	}
	return kjvm_verify_spend(v, count * (from->nr_activations + bitmap_words(v))) ?: changed;
}

/*
 * Makes every uninitialised object unusable. This is done on entering and on leaving a
 * subroutine, which does not see all copies that its caller has of such an object, and so
 * could not mark them all as initialised.
 */
static void forget_new_objects(struct kjvm_verifier *v)
{
	struct kjvm_vframe *frame = &v->method.frame;

	for (u32 i = 0; i < frame->nr_locals; i++) {
		if (vt_kind(frame->locals[i]) == VT_UNINITIALIZED)
			kjvm_vframe_set_slot(v, i, VT_TOP);
	}
	for (u32 i = 0; i < frame->depth; i++) {
		if (vt_kind(frame->stack[i]) == VT_UNINITIALIZED)
			frame->stack[i] = VT_TOP;
	}
}

/* Makes the current frame the one after the jsr at @site, and passes it to that place. */
static int return_to(struct kjvm_verifier *v, u32 entry, u32 site)
{
	struct kjvm_vmethod *method = &v->method;
	const struct kjvm_vframe *callee = method->frames[method->subroutines[entry]->ret_bci];
	const struct kjvm_activation *activation = find_activation(callee, entry);
	u32 next = kjvm_next_instruction(method, site);
	struct kjvm_vframe *frame = &method->frame;
	int err;

	/*
	 * A merge has shown that the ret can be reached from outside the subroutine. The
	 * ret is then queued to be verified again, and will be refused there.
	 */
	if (!activation)
		return 0;
	if (next == method->info->code_length)
		return kjvm_verify_fail(v, "a subroutine returns past the end of the code");
	err = kjvm_vframe_load(v, method->frames[site]) ?:
	      kjvm_verify_spend(v, method->info->max_locals + callee->depth);
	if (err)
		return err;

	for (u32 i = 0; i < method->info->max_locals; i++) {
		if (test_bit(i, activation->written) ||
		    vt_is_uninitialized(kjvm_vframe_local(frame, i)))
			kjvm_vframe_set_slot(v, i, kjvm_vframe_local(callee, i));
	}
	memcpy(frame->stack, callee->stack, callee->depth * sizeof(*callee->stack));
	frame->depth = callee->depth;
	frame->this_uninitialized &= callee->this_uninitialized;
	forget_new_objects(v);
	return method->flow(v, frame, next);
}

static int note_caller(struct kjvm_verifier *v, u32 entry)
{
	struct kjvm_vmethod *method = &v->method;
	struct kjvm_subroutine *subroutine;
	struct call_site *site;

	if (method->marks[method->bci] & KJVM_MARK_CALLER)
		return 0;
	subroutine = method->subroutines[entry] ?: kjvm_verify_alloc(v, 1, sizeof(*subroutine));
	if (IS_ERR(subroutine))
		return PTR_ERR(subroutine);
	site = kjvm_verify_alloc(v, 1, sizeof(*site));
	if (IS_ERR(site))
		return PTR_ERR(site);
	*site = (struct call_site){ subroutine->callers, method->bci };
	subroutine->callers = site;
	method->subroutines[entry] = subroutine;
	method->marks[method->bci] |= KJVM_MARK_CALLER;
	return 0;
}

int kjvm_verify_jsr(struct kjvm_verifier *v)
{
	struct kjvm_vmethod *method = &v->method;
	u32 entry = kjvm_bytecode_target(method->code, method->bci);
	struct kjvm_vframe *frame = &method->frame;
	struct kjvm_activation *activation;
	int err;

	if (find_activation(frame, entry))
		return kjvm_verify_fail(v, "recursive call of the subroutine at %u", entry);
	if (frame->nr_activations == KJVM_VERIFY_MAX_NESTING)
		return kjvm_verify_fail(v, "too complex to verify: subroutines nest over %u deep",
					KJVM_VERIFY_MAX_NESTING);
	forget_new_objects(v);
	activation = &frame->activations[frame->nr_activations++];
	activation->entry = entry;
	bitmap_zero(activation->written, method->info->max_locals);

	err = note_caller(v, entry) ?:
	      kjvm_vframe_push(v, VT_MAKE(VT_RETURN_ADDRESS, entry)) ?:
	      method->flow(v, frame, entry);
	if (err || !method->subroutines[entry]->returns)
		return err;
	return return_to(v, entry, method->bci);
}

int kjvm_verify_ret(struct kjvm_verifier *v)
{
	struct kjvm_vmethod *method = &v->method;
	kjvm_vtype_t address = kjvm_vframe_local(&method->frame,
						 kjvm_bytecode_local(method->code, method->bci));
	u32 entry = vt_number(address);
	struct kjvm_subroutine *subroutine;
	int err = 0;

	if (vt_kind(address) != VT_RETURN_ADDRESS)
		return kjvm_vframe_mismatch(v, "a return address", address);
	if (!find_activation(&method->frame, entry))
		return kjvm_verify_fail(v, "ret from the subroutine at %u, outside of it", entry);
	subroutine = method->subroutines[entry];
	if (subroutine->returns && subroutine->ret_bci != method->bci)
		return kjvm_verify_fail(v, "the subroutine at %u has another ret at %u", entry,
					subroutine->ret_bci);
	subroutine->returns = true;
	subroutine->ret_bci = method->bci;

	for (struct call_site *site = subroutine->callers; site && !err; site = site->next)
		err = return_to(v, entry, site->bci);
	return err;
}
