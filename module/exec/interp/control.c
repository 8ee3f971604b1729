// SPDX-License-Identifier: GPL-2.0
/* What happens between two instructions: tasks, first calls and the end of a thread. */
#include "exec/code/gate.h"
#include "exec/interp/interp.h"
#include "exec/interp/slow.h"
#include "exec/translate/translate.h"
#include "lib/arch.h"
#include "runtime/borrow.h"
#include "runtime/native.h"
#include "runtime/objects/access.h"
#include "runtime/stack/exception.h"
#include "runtime/stack/stack.h"
#include "runtime/task.h"
#include "runtime/thread/shortage.h"
#include "runtime/thread/threads.h"

static struct kjvm_insn unprepared_stub = { .op = OP_PREPARE };
static struct kjvm_insn native_stub = { .op = OP_NATIVE };

/*
 * The pc of a task's frame points into this stub. A method that returns stores its result
 * in the slot a of its caller's instruction, and goes on KJVM_CALL_UNITS later. So a method
 * that a task has called leaves its result in slot 0, which is task->result, and then the
 * task runs again.
 */
static struct kjvm_insn task_stub[KJVM_CALL_UNITS + 1] = {
	[0] = { .op = OP_TASK },
	[KJVM_CALL_UNITS] = { .op = OP_TASK },
};

struct kjvm_interpreter kjvm_choose_interpreter(bool caged)
{
	BUILD_BUG_ON(offsetof(struct kjvm_task, result) != 0);
	return (struct kjvm_interpreter){
		.unprepared = &unprepared_stub,
		.task_call = task_stub,
		.task_start = task_stub + KJVM_CALL_UNITS,
		.run = kjvm_has_retpolines() ? kjvm_dispatch_by_tree :
		       caged ? kjvm_dispatch : kjvm_dispatch_uncaged,
	};
}

static int say_method(struct kjvm_thread *thread, const struct kjvm_method *method)
{
	return kjvm_say_method(thread, method->class->name, method->info->name,
			       method->info->descriptor);
}

/* A virtual call has selected @method, but it is abstract, ambiguous or not accessible. */
static int throw_unselectable(struct kjvm_thread *thread, const struct kjvm_method *method)
{
	const struct kjvm_class *receiver = kjvm_class(thread, thread->fp[0].ref);

	if (method->flags & KJVM_METHOD_CONFLICT)
		kjvm_throw(thread, KJVM_IncompatibleClassChangeError,
			   "Conflicting default methods: class ");
	else if (method->flags & KJVM_METHOD_NOT_PUBLIC)
		kjvm_throw(thread, KJVM_IllegalAccessError, "Receiver class ");
	else
		kjvm_throw(thread, KJVM_AbstractMethodError, "Receiver class ");
	kjvm_say_name(thread, receiver->name);
	if (method->flags & KJVM_METHOD_CONFLICT)
		kjvm_say(thread, " inherits another beside '");
	else if (method->flags & KJVM_METHOD_NOT_PUBLIC)
		kjvm_say(thread, " implements an interface with the non-public method '");
	else
		kjvm_say(thread, " does not define or inherit an implementation of '");
	say_method(thread, method);
	return kjvm_say(thread, "'");
}

static bool is_unselectable(const struct kjvm_method *method)
{
	return method->flags & (KJVM_METHOD_CONFLICT | KJVM_METHOD_NOT_PUBLIC) ||
	       method->info->access & ACC_ABSTRACT;
}

bool kjvm_is_bound_native(const struct kjvm_method *method)
{
	/* This pairs with kjvm_bind_native(), so that the method's @native is visible too. */
	return smp_load_acquire(&method->entry) == &native_stub;
}

bool kjvm_bind_native(struct kjvm_thread *thread, struct kjvm_method *method)
{
	/* If another thread has bound the method, its @native is visible too: see below. */
	const struct kjvm_insn *entry = smp_load_acquire(&method->entry);
	const struct kjvm_native *native;

	if (entry != &unprepared_stub || is_unselectable(method))
		return entry == &native_stub;
	native = thread->vm->client.find_native(method);
	if (!native)
		return false;
	method->native = native;
	/* A thread whose call finds this entry reads @native next, so that is stored first. */
	smp_store_release(&method->entry, &native_stub);
	return true;
}

static int bind_bytecode(struct kjvm_thread *thread, struct kjvm_method *method)
{
	int status;

	if (!method->info->code) {
		kjvm_throw(thread, KJVM_UnsatisfiedLinkError, "'");
		say_method(thread, method);
		return kjvm_say(thread, "': kjvm has no JNI");
	}
	status = kjvm_with_room(thread, kjvm_translate(thread, method));
	if (status)
		return status;
	/* A thread whose call finds this entry runs the code at once, so all of it comes first. */
	smp_store_release(&method->entry, kjvm_code_entry(method->code));
	return 0;
}

/* The first call of a method. On failure its frame is popped: the caller throws. */
static int prepare(struct kjvm_thread *thread)
{
	struct kjvm_method *method = kjvm_frame_of(thread->fp)->method;
	int status = 0;

	if (is_unselectable(method))
		status = throw_unselectable(thread, method);
	else if (!kjvm_bind_native(thread, method))
		status = bind_bytecode(thread, method);
	if (status)
		kjvm_pop_frame(thread);
	else
		thread->pc = method->entry;
	return status;
}

/*
 * These natives are too many to be written with speculation in mind. The first barrier ensures that
 * they get only arguments of the declared types. The second keeps the program from seeing what they
 * may have computed on a wrong path.
 */
int kjvm_call_slow_native(struct kjvm_thread *thread, const struct kjvm_native *native)
{
	int status;

	kjvm_poll_soon_if_late(thread);
	kjvm_speculation_barrier();
	status = native->call(thread, thread->fp);
	kjvm_speculation_barrier();
	return status;
}

int kjvm_slow_declined(struct kjvm_thread *thread)
{
	struct kjvm_method *method = kjvm_frame_of(thread->fp)->method;
	int status = kjvm_with_room(thread, kjvm_translate(thread, method));

	if (!status)
		thread->pc = method->code->insns;
	return status;
}

int kjvm_slow_enter(struct kjvm_thread *thread)
{
	int status = kjvm_stack_reserve(thread, 0) ?: kjvm_work(thread, 0);

	if (status)
		return status;
	/* A recursion may have no loop in which to be stopped. The new frame has not begun. */
	status = kjvm_throw_if_stopped(thread);
	if (status)
		kjvm_pop_frame(thread);
	return status;
}

static int reserve_frame(struct kjvm_thread *thread)
{
	const struct kjvm_method *method = kjvm_frame_of(thread->fp)->method;
	int status = kjvm_stack_reserve(thread, kjvm_code_at(method, thread->pc)->frame_slots);

	if (!status)
		thread->pc++;
	return status;
}

int kjvm_slow_op(struct kjvm_thread *thread)
{
	const struct kjvm_insn *pc = thread->pc;

	switch (kjvm_own_op(pc)) {
	case OP_PREPARE:
		return prepare(thread);
	case OP_TASK:
		return 0;
	case OP_RESERVE:
		return reserve_frame(thread);
	case OP_THROW:
		if (!thread->fp[pc->b].ref)
			return kjvm_throw_null(thread);
		return kjvm_throw_object(thread, thread->fp[pc->b].ref);
	case OP_MULTI_ARRAY:
		return kjvm_slow_new_array(thread);
	case OP_CONCAT:
		return kjvm_slow_concat(thread);
	default:
		return -EINVAL;
	}
}

static int run_task(struct kjvm_thread *thread)
{
	struct kjvm_task *task = (struct kjvm_task *)thread->fp;
	int status = kjvm_work(thread, KJVM_SLOW_WORK) ?:
		     kjvm_with_room(thread, task->type->run(thread, task));

	if (!status)
		kjvm_pop_frame(thread);
	return status;
}

/* The top frame is a native's, and its result is in the thread. */
static void return_from_native(struct kjvm_thread *thread)
{
	kjvm_pop_frame(thread);
	thread->fp[thread->pc->a] = thread->result;
	thread->pc += KJVM_CALL_UNITS;
	/*
	 * The next instruction may expect the result in the accumulator. The loop reloads
	 * that only for the instruction at which it resumes, so it must not resume at an
	 * ARGUMENTS.
	 */
	while (thread->pc->op == OP_ARGUMENTS)
		thread->pc++;
}

int kjvm_slow_again(struct kjvm_thread *thread, kjvm_slow_path *path)
{
	int status = -ENOMEM;

	for (u32 failures = 0; status == -ENOMEM; failures++) {
		thread->nr_handles = 0;
		status = kjvm_make_room(thread, failures) ?: path(thread);
	}
	return status;
}

static int call_native(struct kjvm_thread *thread)
{
	int status = kjvm_frame_of(thread->fp)->method->native->call(thread, thread->fp);

	if (!status)
		return_from_native(thread);
	return status;
}

bool kjvm_handle_status(struct kjvm_thread *thread, int status)
{
	if (kjvm_is_borrowed(thread))
		return kjvm_handle_borrowed_status(thread, status);

	for (;;) {
		thread->nr_handles = 0;
		if (status == -EINTR || kjvm_killed(thread->vm->sandbox) || !thread->fp)
			return false;

		switch (status) {
		case 0:
			if (!kjvm_in_task(thread))
				return true;
			status = run_task(thread);
			break;
		case -KJVM_PENDING:
			status = kjvm_stack_reserve(thread, 0);
			break;
		case -ENOMEM:
			status = thread->pc == &native_stub ? kjvm_slow_again(thread, call_native) :
							      kjvm_unwind(thread, status);
			break;
		case -KJVM_RETURNED:
			/* A task has ended with a result for the native that pushed it. */
			kjvm_pop_frame(thread);
			return_from_native(thread);
			status = 0;
			break;
		case -KJVM_DECLINED:
			status = kjvm_slow_declined(thread);
			break;
		default:
			status = kjvm_unwind(thread, status);
		}
	}
}
