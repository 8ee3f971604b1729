// SPDX-License-Identifier: GPL-2.0
/* Unwinding the stack to the handler of an exception. */
#include "classfile/constants.h"
#include "exec/interp/slow.h"
#include "runtime/class/resolve.h"
#include "runtime/objects/access.h"
#include "runtime/stack/exception.h"
#include "runtime/stack/stack.h"
#include "runtime/sync/monitor.h"
#include "runtime/task.h"

/* What looking at one frame or handler costs, in the countdown's units. */
#define UNWIND_WORK 4

/*
 * Among the exception's class and its superclasses, the one that has the name which @from's
 * constant @index gives. NULL if there is none.
 */
static struct kjvm_class *superclass_named(struct kjvm_thread *thread,
					   const struct kjvm_class *from, u32 index)
{
	struct kjvm_name name = kjvm_constant_class_name(from->file, index);
	struct kjvm_class *class = kjvm_class(thread, kjvm_caught(thread));

	thread->budget -= class->depth * (1 + name.length / 32);
	/* Compare the name in the class file: a hidden class has another at run time. */
	while (class && !kjvm_name_equal(class->file->name, name))
		class = class->super;
	return class;
}

/* Resolves the class of a catch clause, then throws the exception again. */
static int resolve_catch(struct kjvm_thread *thread, struct kjvm_task *task)
{
	struct kjvm_class *class = kjvm_resolve_class(thread, task->subject, task->number);
	struct kjvm_catch *clause = task->detail;

	if (IS_ERR(class))
		return PTR_ERR(class);
	WRITE_ONCE(clause->class, class);
	return kjvm_throw_object(thread, task->refs[0]);
}

/*
 * The class of a catch clause could not be resolved, and that error replaces the exception.
 * The cause may be passing, such as a full stack, so the next exception tries again. But if
 * the clause names the class of this very error, unwinding would try again at once, for
 * ever. Then the clause is marked as catching nothing.
 */
static int abandon_catch(struct kjvm_thread *thread, struct kjvm_task *task)
{
	struct kjvm_catch *clause = task->detail;

	if (superclass_named(thread, task->subject, task->number))
		cmpxchg(&clause->class, NULL, ERR_PTR(-ENOENT));
	return -KJVM_THROWN;
}

static const struct kjvm_task_type catch_task = { resolve_catch, abandon_catch };

/*
 * Returns 1 if the clause catches the exception, 0 if not, or -KJVM_PENDING.
 *
 * Resolving the clause's class may run a class loader, which cannot work while the stack or
 * the heap is full. So it is avoided where names decide. If no superclass of the exception
 * has the clause's name, the clause cannot match. A name under java/ means the same class
 * to every loader, and so does a name in the clause's own run-time package.
 */
static int catches(struct kjvm_thread *thread, struct kjvm_class *from, u32 index,
		   struct kjvm_catch *clause)
{
	struct kjvm_class *thrown = kjvm_class(thread, kjvm_caught(thread));
	struct kjvm_class *class = READ_ONCE(clause->class);
	struct kjvm_task *task;

	if (class)
		return !IS_ERR(class) && kjvm_is_subtype(thrown, class);

	class = superclass_named(thread, from, index);
	if (!class)
		return 0;
	if (kjvm_name_starts(class->file->name, "java/") ||
	    (class->package == from->package && !(class->flags & KJVM_CLASS_HIDDEN))) {
		WRITE_ONCE(clause->class, class);
		return 1;
	}

	task = kjvm_push_task(thread, &catch_task);
	task->subject = from;
	task->number = index;
	task->detail = clause;
	task->refs[0] = kjvm_caught(thread);
	kjvm_clear_exception(thread);
	return -KJVM_PENDING;
}

/* Returns 0 at a handler of the top frame, or -KJVM_THROWN if it has none. */
static int enter_handler(struct kjvm_thread *thread, struct kjvm_method *method)
{
	struct kjvm_code *code = kjvm_code_at(method, thread->pc);
	const struct kjvm_method_info *info = method->info;
	const struct kjvm_position *position;

	if (!code)
		return kjvm_expect_entry_stub(thread->vm, method, thread->pc) ?: -KJVM_THROWN;
	position = kjvm_position_in(code, thread->pc);
	/* A synchronized method that could not take its lock has not begun. */
	if (!position->bci && kjvm_own_op(thread->pc) == OP_LOCK)
		return -KJVM_THROWN;

	for (u32 i = 0; i < info->nr_handlers; i++) {
		struct kjvm_handler_info handler = kjvm_method_handler(info, i);
		struct kjvm_catch *clause;
		int found = 1;

		if (kjvm_work(thread, UNWIND_WORK))
			return -EINTR;
		if (position->bci < handler.start || position->bci >= handler.end)
			continue;
		clause = &code->catches[position->context * info->nr_handlers + i];
		if (handler.catch_type)
			found = catches(thread, method->class, handler.catch_type, clause);
		if (found < 0)
			return found;
		if (found) {
			thread->fp[info->max_locals].bits = kjvm_offset_of(kjvm_caught(thread));
			thread->pc = code->insns + clause->target;
			kjvm_clear_exception(thread);
			return 0;
		}
	}
	return -KJVM_THROWN;
}

static int unwind_task(struct kjvm_thread *thread)
{
	struct kjvm_task *task = (struct kjvm_task *)thread->fp;
	int status = task->type->unwind ? task->type->unwind(thread, task) : -KJVM_THROWN;

	if (status)
		kjvm_pop_frame(thread);
	else
		kjvm_clear_exception(thread);
	return status;
}

int kjvm_unwind(struct kjvm_thread *thread, int status)
{
	if (!kjvm_caught(thread))
		kjvm_poll_soon_if_late(thread);
	status = kjvm_make_exception(thread, status);
	while (!status) {
		struct kjvm_method *method = kjvm_frame_of(thread->fp)->method;

		status = kjvm_work(thread, UNWIND_WORK);
		if (status)
			break;
		if (!method)
			return unwind_task(thread);
		status = enter_handler(thread, method);
		if (status != -KJVM_THROWN)
			break;
		kjvm_unlock_frame(thread, thread->fp);
		kjvm_pop_frame(thread);
		status = 0;
	}
	return status;
}
