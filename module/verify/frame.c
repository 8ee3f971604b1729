// SPDX-License-Identifier: GPL-2.0
/* The current frame: its operand stack and its locals. */
#include <linux/bitmap.h>
#include <linux/err.h>

#include "verify/verifier.h"

/* Gives @frame room for the method's maxima. */
int kjvm_vframe_alloc(struct kjvm_verifier *v, struct kjvm_vframe *frame)
{
	const struct kjvm_method_info *info = v->method.info;

	frame->locals = kjvm_verify_alloc(v, info->max_locals + info->max_stack,
					  sizeof(*frame->locals));
	if (IS_ERR(frame->locals))
		return PTR_ERR(frame->locals);
	frame->stack = frame->locals + info->max_locals;
	return 0;
}

/* Copies all but the activations. @to must have room. */
void kjvm_vframe_copy(struct kjvm_vframe *to, const struct kjvm_vframe *from)
{
	to->nr_locals = from->nr_locals;
	to->depth = from->depth;
	to->this_uninitialized = from->this_uninitialized;
	memcpy(to->locals, from->locals, from->nr_locals * sizeof(*from->locals));
	memcpy(to->stack, from->stack, from->depth * sizeof(*from->stack));
}

/* Sets up the frame on entry to the method. The parser has checked that the arguments fit. */
int kjvm_vframe_enter(struct kjvm_verifier *v)
{
	const struct kjvm_method_info *info = v->method.info;
	struct kjvm_vframe *frame = &v->method.frame;
	int err = kjvm_vframe_alloc(v, frame);
	struct kjvm_name part;

	if (err)
		return err;
	frame->this_uninitialized = kjvm_name_is(info->name, "<init>") && v->file->super_class;
	if (!(info->access & ACC_STATIC))
		kjvm_vframe_store(v, 0, frame->this_uninitialized ? VT_UNINITIALIZED_THIS :
								    v->this_type);
	kjvm_for_each_parameter(part, info->descriptor) {
		kjvm_vtype_t type;

		err = kjvm_vtype_of_descriptor(v, part, &type);
		if (err)
			return err;
		kjvm_vframe_store(v, frame->nr_locals, type);
	}
	return kjvm_vtype_of_descriptor(v, part, &v->method.result);
}

/* Makes a copy of @from the current frame. */
int kjvm_vframe_load(struct kjvm_verifier *v, const struct kjvm_vframe *from)
{
	struct kjvm_vframe *frame = &v->method.frame;
	u32 max_locals = v->method.info->max_locals;

	kjvm_vframe_copy(frame, from);
	frame->nr_activations = from->nr_activations;
	for (u32 i = 0; i < from->nr_activations; i++) {
		frame->activations[i].entry = from->activations[i].entry;
		bitmap_copy(frame->activations[i].written, from->activations[i].written,
			    max_locals);
	}
	v->method.epoch++;
	return kjvm_verify_spend(v, from->nr_locals + from->depth +
				    from->nr_activations * BITS_TO_LONGS(max_locals));
}

int kjvm_vframe_mismatch(struct kjvm_verifier *v, const char *expected, kjvm_vtype_t found)
{
	return kjvm_verify_fail(v, "expected %s, found %s", expected,
				kjvm_vtype_text(v, found, v->found_text));
}

int kjvm_vframe_expect(struct kjvm_verifier *v, kjvm_vtype_t found, kjvm_vtype_t expected)
{
	int fits = kjvm_vtype_is_assignable(v, found, expected);

	if (fits)
		return fits < 0 ? fits : 0;
	return kjvm_vframe_mismatch(v, kjvm_vtype_text(v, expected, v->expected_text), found);
}

int kjvm_vframe_push(struct kjvm_verifier *v, kjvm_vtype_t type)
{
	struct kjvm_vframe *frame = &v->method.frame;

	if (frame->depth + vt_slots(type) > v->method.info->max_stack)
		return kjvm_verify_fail(v, "the operand stack overflows max_stack, which is %u",
					v->method.info->max_stack);
	frame->stack[frame->depth++] = type;
	if (vt_slots(type) == 2)
		frame->stack[frame->depth++] = VT_HALF;
	return 0;
}

/* Pops a value of any type, from one slot or two. */
int kjvm_vframe_pop_any(struct kjvm_verifier *v, kjvm_vtype_t *found)
{
	struct kjvm_vframe *frame = &v->method.frame;

	do {
		*found = VT_TOP;
		if (!frame->depth)
			return kjvm_verify_fail(v, "the operand stack underflows");
		*found = frame->stack[--frame->depth];
	} while (*found == VT_HALF);
	return 0;
}

int kjvm_vframe_pop(struct kjvm_verifier *v, kjvm_vtype_t expected)
{
	kjvm_vtype_t found;

	return kjvm_vframe_pop_any(v, &found) ?: kjvm_vframe_expect(v, found, expected);
}

/* The caller knows that @local is below max_locals. */
void kjvm_vframe_set_slot(struct kjvm_verifier *v, u32 local, kjvm_vtype_t type)
{
	struct kjvm_vframe *frame = &v->method.frame;

	/* Count the steps now. The limit is checked at the next instruction. */
	for (; frame->nr_locals <= local; v->method.steps++)
		frame->locals[frame->nr_locals++] = VT_TOP;
	for (u32 i = 0; i < frame->nr_activations; i++, v->method.steps++)
		__set_bit(local, frame->activations[i].written);
	frame->locals[local] = type;
	v->method.epoch++;
}

void kjvm_vframe_store(struct kjvm_verifier *v, u32 local, kjvm_vtype_t type)
{
	kjvm_vframe_set_slot(v, local, type);
	if (vt_slots(type) == 2)
		kjvm_vframe_set_slot(v, local + 1, VT_HALF);
}

/* Replaces the type @old, of an uninitialised object, by @new in all locals and stack slots. */
int kjvm_vframe_replace(struct kjvm_verifier *v, kjvm_vtype_t old, kjvm_vtype_t new)
{
	struct kjvm_vframe *frame = &v->method.frame;

	for (u32 i = 0; i < frame->nr_locals; i++) {
		if (frame->locals[i] == old)
			kjvm_vframe_set_slot(v, i, new);
	}
	for (u32 i = 0; i < frame->depth; i++) {
		if (frame->stack[i] == old)
			frame->stack[i] = new;
	}
	return kjvm_verify_spend(v, frame->nr_locals + frame->depth);
}
