// SPDX-License-Identifier: GPL-2.0
/* The exceptions for the dispatch loop's failed checks, in HotSpot's words. */
#include "exec/interp/slow.h"
#include "runtime/class/resolve.h"
#include "runtime/objects/access.h"
#include "runtime/stack/exception.h"

/* The message is made from the bytecode later, and only if the program asks for it. */
int kjvm_fail_null(struct kjvm_thread *thread)
{
	return kjvm_throw_null(thread);
}

int kjvm_fail_division(struct kjvm_thread *thread)
{
	return kjvm_throw(thread, KJVM_ArithmeticException, "/ by zero");
}

int kjvm_fail_bounds(struct kjvm_thread *thread)
{
	const struct kjvm_insn *pc = thread->pc;
	const union kjvm_slot *fp = thread->fp;
	const struct kjvm_op_info *info = kjvm_op_info(kjvm_own_op(pc));
	jref array = fp[pc->b].ref;
	s32 index = fp[pc->c].i;

	if (info->effects & MAY_STORE) {
		array = fp[pc->a].ref;
	} else if (info->data == DATA_IMMEDIATE) {
		index = pc->immediate;
	} else if (info->c == OPERAND_REF) {
		array = fp[pc->c].ref;
		index = fp[pc->b].i;
	}
	return kjvm_throw(thread, KJVM_ArrayIndexOutOfBoundsException,
			  "Index %d out of bounds for length %u", index,
			  kjvm_length(thread, array));
}

static const struct kjvm_class *class_of_operand(const struct kjvm_thread *thread)
{
	return kjvm_class(thread, thread->fp[thread->pc->b].ref);
}

int kjvm_fail_store(struct kjvm_thread *thread)
{
	kjvm_throw_bare(thread, KJVM_ArrayStoreException);
	return kjvm_say_name(thread, class_of_operand(thread)->name);
}

int kjvm_fail_cast(struct kjvm_thread *thread)
{
	const struct kjvm_class *class = class_of_operand(thread), *target = thread->pc->class;

	kjvm_throw(thread, KJVM_ClassCastException, "class ");
	kjvm_say_name(thread, class->name);
	kjvm_say(thread, " cannot be cast to class ");
	kjvm_say_name(thread, target->name);
	kjvm_say(thread, " ");
	return kjvm_say_origins(thread, class, target);
}

int kjvm_throw_not_implemented(struct kjvm_thread *thread, const struct kjvm_class *class,
			       const struct kjvm_class *interface)
{
	kjvm_throw(thread, KJVM_IncompatibleClassChangeError, "Class ");
	kjvm_say_name(thread, class->name);
	kjvm_say(thread, " does not implement the requested interface ");
	return kjvm_say_name(thread, interface->name);
}

int kjvm_fail_interface(struct kjvm_thread *thread)
{
	u32 id = thread->pc[1].interface_id;

	return kjvm_throw_not_implemented(thread, class_of_operand(thread),
					  kjvm_objects(thread)->classes[id]);
}

int kjvm_fail_wrong_class(struct kjvm_thread *thread)
{
	return kjvm_code_fault(thread->vm, kjvm_frame_of(thread->fp)->method,
			       "an operand is an object of the wrong class");
}
