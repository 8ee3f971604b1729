// SPDX-License-Identifier: GPL-2.0
/* Translating calls. Their targets are resolved when they first run (exec/interp/calls.c). */
#include <linux/minmax.h>

#include "classfile/constants.h"
#include "classfile/opcodes.h"
#include "exec/translate/emit.h"
#include "exec/translate/recipe.h"
#include "runtime/class/classes.h"
#include "runtime/invoke/dynamic.h"

/* The slot that holds the argument at stack slot @slot, or 0 if there is none. */
static u32 argument(const struct kjvm_emitter *e, u32 slot, u32 end)
{
	return slot < end && e->operands[slot].slot != SECOND_HALF ? e->operands[slot].slot : 0;
}

static void spill_constants(struct kjvm_emitter *e, u32 slots)
{
	for (u32 depth = slots; depth; depth--)
		kjvm_slot_of(e, depth);
}

/* Emits a call whose arguments are the operands from @first up to @end. None is a constant. */
static struct kjvm_insn *emit_call(struct kjvm_emitter *e, u32 first, u32 end)
{
	u32 more = end - first > 4 ? DIV_ROUND_UP(end - first - 4, 4) : 0;
	struct kjvm_insn *call, *unit;

	call = kjvm_emit(e, OP_CALL_SITE, first < end ? argument(e, first, end) : NO_SLOT);
	call->c = e->top + KJVM_FRAME_SLOTS;
	for (u32 i = 0; i < 3; i++)
		call[1].args[i] = argument(e, first + 1 + i, end);

	unit = more ? kjvm_emit_units(e, more) : NULL;
	if (e->status || !unit)
		return e->status ? e->spare : call;
	for (u32 i = 0; i < 4 * more; i++) {
		unit[i / 4].op = OP_ARGUMENTS;
		unit[i / 4].more_args[i % 4] = argument(e, first + 4 + i, end);
	}
	return unit - KJVM_CALL_UNITS;
}

/* Emits a call that turns the object, float or double in @slot into a string, in place. */
static void emit_stringifier(struct kjvm_emitter *e, u32 slot, enum kjvm_type type)
{
	struct kjvm_insn *call = emit_call(e, slot, slot + 1);

	/* A static call needs no index, so this tells bind_stringifier() the type. */
	call[1].table_index = type;
	call->a = slot;
	e->state.kinds[slot] = KIND_REF;
}

static void emit_concat(struct kjvm_emitter *e, u32 index, struct kjvm_name descriptor, u32 slots)
{
	u32 first = e->top - slots, slot = first;
	struct kjvm_name parameter;
	struct kjvm_insn *insn;

	kjvm_spill_operands(e, first, e->top);
	kjvm_for_each_parameter(parameter, descriptor) {
		enum kjvm_type type = kjvm_descriptor_type(parameter);

		if (kjvm_concat_needs_java(parameter))
			emit_stringifier(e, slot, type);
		slot += kjvm_type_slots(type);
	}
	insn = kjvm_emit(e, OP_CONCAT, first);
	insn->address = kjvm_split_recipe(e->flow.thread->vm, e->method->class, index);
	if (!insn->address)
		e->status = e->status ?: -ENOMEM;
	e->top = first;
	kjvm_emit_result(e, insn, 1);
}

/*
 * The state has the frame before the bytecode, which lacks the references that its own
 * instructions pass to each other. Compiled code can take an exit between any two of those, and a
 * collection can follow. So this adds @slot to the next reference maps. The caller restores the
 * state's top.
 */
static void keep_reference(struct kjvm_emitter *e, u32 slot)
{
	e->state.kinds[slot] = KIND_REF;
	e->state.top = max(e->state.top, slot + 1);
}

/*
 * Pushes the appendix: a hidden last argument, such as a MethodType or a CallSite, that
 * java.lang.invoke supplies when it links the call.
 */
static struct kjvm_call_site *emit_appendix(struct kjvm_emitter *e)
{
	struct kjvm_call_site *site;

	site = kjvm_class_alloc(e->flow.thread->vm, e->method->class, sizeof(*site));
	if (!site)
		e->status = e->status ?: -ENOMEM;
	kjvm_emit_result(e, kjvm_emit(e, OP_SITE, NO_SLOT), 1);
	keep_reference(e, e->top - 1);
	return site;
}

/* Only these two classes have signature polymorphic methods. */
static bool may_be_polymorphic(struct kjvm_name class, struct kjvm_name name)
{
	return kjvm_name_is(class, "java/lang/invoke/VarHandle") ||
	       (kjvm_name_is(class, "java/lang/invoke/MethodHandle") &&
		(kjvm_name_is(name, "invoke") || kjvm_name_is(name, "invokeExact")));
}

/*
 * Emits a cast of the result of a method handle. Nothing has verified its type, so kjvm
 * checks it. The class is filled in by bind_result_check() when the call is linked.
 */
static void emit_result_check(struct kjvm_emitter *e)
{
	struct kjvm_insn *check;

	keep_reference(e, --e->top);
	check = kjvm_emit(e, OP_CAST, e->top);
	check->class = e->flow.thread->vm->known[KJVM_Object];
	kjvm_emit_result(e, check, 1);
}

/*
 * Can this call of a constructor be left out? All that Object's constructor does is to
 * register an object that has a finalizer, and a final class without one cannot have such
 * instances.
 */
static bool is_idle_constructor(const struct kjvm_class *from, struct kjvm_name class,
				struct kjvm_member_ref ref)
{
	return from->access & ACC_FINAL && !(from->flags & KJVM_CLASS_FINALIZABLE) &&
	       kjvm_name_is(class, "java/lang/Object") && kjvm_name_is(ref.name, "<init>") &&
	       kjvm_name_is(ref.descriptor, "()V");
}

void kjvm_emit_invoke(struct kjvm_emitter *e, u8 bytecode)
{
	const struct kjvm_classfile *file = e->flow.file;
	u32 index = kjvm_bytecode_constant(e->code, e->bci);
	struct kjvm_member_ref ref = kjvm_constant_member(file, index);
	enum kjvm_type returns = kjvm_descriptor_type(kjvm_return_descriptor(ref.descriptor));
	u32 slots = kjvm_parameter_slots(ref.descriptor), top = e->state.top, first;
	bool has_appendix = bytecode == BC_invokedynamic;
	struct kjvm_call_site *site = NULL;
	struct kjvm_insn *call;

	if (bytecode == BC_invokedynamic && kjvm_is_plain_concat(file, index)) {
		emit_concat(e, index, ref.descriptor, slots);
		return;
	}
	if (bytecode != BC_invokedynamic) {
		struct kjvm_name class = kjvm_constant_class_name(file, ref.class_index);

		if (bytecode == BC_invokespecial &&
		    is_idle_constructor(e->method->class, class, ref)) {
			e->top--;
			return;
		}
		slots += bytecode != BC_invokestatic;
		has_appendix = bytecode == BC_invokevirtual && may_be_polymorphic(class, ref.name);
	}

	first = e->top - slots;
	spill_constants(e, slots);
	if (has_appendix)
		site = emit_appendix(e);
	call = emit_call(e, first, e->top);
	call[1].address = site;
	e->top = first;
	kjvm_emit_result(e, call, kjvm_type_slots(returns));
	if ((has_appendix || kjvm_is_linker_name(ref.name)) &&
	    kjvm_has_typed_result(ref.descriptor))
		emit_result_check(e);
	e->state.top = top;
}
