// SPDX-License-Identifier: GPL-2.0
/*
 * Method.invoke() and Constructor.newInstance(). The native checks the call,
 * and a task makes it. Both work on a private copy of the arguments, so that
 * another thread cannot change one after it has been checked.
 */
#include "natives/lang/arraycopy.h"
#include "natives/natives.h"
#include "natives/reflect/members.h"
#include "runtime/objects/box.h"

/* The task's @subject is the method to call, and @detail its parameter and return classes. */
enum { RECEIVER, ARGUMENTS, FAILURE, WRAPPER };
enum step { READY, CALLING, RETURNING, FAILED, WRAPPING };

static bool convert(struct kjvm_thread *thread, jref argument, const struct kjvm_class *type,
		    union kjvm_slot *value)
{
	if (kjvm_is_primitive(type))
		return kjvm_widen(kjvm_unbox(thread, argument, value), type->type, value);
	*value = kjvm_ref_slot(argument);
	return !argument || kjvm_is_subtype(kjvm_class(thread, argument), type);
}

static int call(struct kjvm_thread *thread, struct kjvm_task *task)
{
	struct kjvm_method *method = task->subject;
	struct kjvm_class **types = task->detail;
	union kjvm_slot *slot;

	if (method->flags & KJVM_METHOD_POLYMORPHIC)
		return kjvm_throw(thread, KJVM_UnsupportedOperationException,
				  "%s.%.*s cannot be invoked reflectively",
				  method->class == thread->vm->known[KJVM_VarHandle] ?
				  "VarHandle" : "MethodHandle", KJVM_NAME_ARG(method->info->name));

	slot = kjvm_push_call(thread, method);
	if (task->refs[RECEIVER])
		*slot++ = kjvm_ref_slot(task->refs[RECEIVER]);
	for (u32 i = 0; i < task->number; i++) {
		convert(thread, kjvm_get_element(thread, task->refs[ARGUMENTS], i), types[i], slot);
		slot += kjvm_is_primitive(types[i]) ? kjvm_type_slots(types[i]->type) : 1;
	}
	return -KJVM_PENDING;
}

static int return_result(struct kjvm_thread *thread, struct kjvm_task *task)
{
	const struct kjvm_class *type = ((struct kjvm_class **)task->detail)[task->number];
	jref result = KJVM_NULL;

	if (!kjvm_is_primitive(type)) {
		result = task->result.ref;
	} else if (type->type != KJVM_T_VOID) {
		result = kjvm_box(thread, type->type, task->result);
		if (!result)
			return -KJVM_THROWN;
	} else if (kjvm_is_constructor(task->subject)) {
		result = task->refs[RECEIVER];
	}
	return kjvm_task_return(thread, kjvm_ref_slot(result));
}

static int wrap_failure(struct kjvm_thread *thread, struct kjvm_task *task)
{
	struct kjvm_method *constructor;
	union kjvm_slot *slots;

	constructor = kjvm_known_method(thread, KJVM_InvocationTargetException, "<init>",
					"(Ljava/lang/Throwable;)V");
	if (IS_ERR(constructor))
		return PTR_ERR(constructor);
	task->refs[WRAPPER] = kjvm_new_instance(thread, constructor->class);
	if (!task->refs[WRAPPER])
		return -KJVM_THROWN;

	task->step = WRAPPING;
	slots = kjvm_push_call(thread, constructor);
	slots[0] = kjvm_ref_slot(task->refs[WRAPPER]);
	slots[1] = kjvm_ref_slot(task->refs[FAILURE]);
	return -KJVM_PENDING;
}

static int run_invocation(struct kjvm_thread *thread, struct kjvm_task *task)
{
	switch (task->step) {
	case READY:
		task->step = CALLING;
		return call(thread, task);
	case CALLING:
		task->step = RETURNING;
		return return_result(thread, task);
	case FAILED:
		return wrap_failure(thread, task);
	default:
		return kjvm_throw_object(thread, task->refs[WRAPPER]);
	}
}

static int catch_failure(struct kjvm_thread *thread, struct kjvm_task *task)
{
	if (task->step != CALLING)
		return -KJVM_THROWN;
	task->step = FAILED;
	task->refs[FAILURE] = kjvm_caught(thread);
	kjvm_clear_exception(thread);
	return 0;
}

static const struct kjvm_task_type invocation = { .run = run_invocation, .unwind = catch_failure };

/* Replaces *@arguments, which may be null, with a copy that suits @types. */
static int check_arguments(struct kjvm_thread *thread, jref *arguments, struct kjvm_class **types,
			   u32 count)
{
	if ((*arguments ? kjvm_length(thread, *arguments) : 0) != count)
		return kjvm_throw(thread, KJVM_IllegalArgumentException,
				  "wrong number of arguments");
	if (!count)
		return 0;
	*arguments = kjvm_clone_array(thread, arguments);
	if (!*arguments)
		return -KJVM_THROWN;

	for (u32 i = 0; i < count; i++) {
		jref argument = kjvm_get_element(thread, *arguments, i);
		union kjvm_slot value;

		if (convert(thread, argument, types[i], &value))
			continue;
		if (!argument)
			return kjvm_throw_bare(thread, KJVM_IllegalArgumentException);
		return kjvm_throw(thread, KJVM_IllegalArgumentException, "argument type mismatch");
	}
	return 0;
}

/* @method's class must be initialised. For a constructor, this allocates *@receiver. */
static int start(struct kjvm_thread *thread, struct kjvm_method *method, jref *receiver,
		 jref arguments)
{
	u32 count = kjvm_parameter_count(method->info->descriptor);
	jref *checked = kjvm_handle(thread, arguments);
	struct kjvm_class **types = kjvm_method_signature(thread, method);
	struct kjvm_task *task;
	int status;

	status = PTR_ERR_OR_ZERO(types) ?: check_arguments(thread, checked, types, count);
	if (status)
		return status;
	if (kjvm_is_constructor(method)) {
		*receiver = kjvm_new_instance(thread, method->class);
		if (!*receiver)
			return -KJVM_THROWN;
	} else if (*receiver) {
		method = kjvm_select_method(kjvm_class(thread, *receiver), method);
	}

	task = kjvm_push_task(thread, &invocation);
	task->subject = method;
	task->detail = types;
	task->number = count;
	task->refs[RECEIVER] = *receiver;
	task->refs[ARGUMENTS] = *checked;
	return -KJVM_PENDING;
}

static int invoke(struct kjvm_thread *thread, union kjvm_slot *args)
{
	struct kjvm_method *method = kjvm_reflected_method(thread, args[0].ref);
	jref *receiver = kjvm_handle(thread, KJVM_NULL);
	int status;

	status = PTR_ERR_OR_ZERO(method) ?: kjvm_initialize(thread, method->class);
	if (status)
		return status;
	if (!kjvm_method_is_static(method)) {
		*receiver = args[1].ref;
		if (!*receiver)
			return kjvm_throw_null(thread);
		if (!kjvm_is_subtype(kjvm_class(thread, *receiver), method->class))
			return kjvm_throw(thread, KJVM_IllegalArgumentException,
					  "object is not an instance of declaring class");
	}
	return start(thread, method, receiver, args[2].ref);
}

static int new_instance(struct kjvm_thread *thread, union kjvm_slot *args)
{
	struct kjvm_method *method = kjvm_reflected_method(thread, args[0].ref);

	return PTR_ERR_OR_ZERO(method) ?: kjvm_prepare_instantiation(thread, method->class) ?:
	       start(thread, method, kjvm_handle(thread, KJVM_NULL), args[1].ref);
}

static const struct kjvm_native method_accessor_methods[] = {
	{ "invoke0",
	  "(Ljava/lang/reflect/Method;Ljava/lang/Object;[Ljava/lang/Object;)Ljava/lang/Object;",
	  invoke },
};

KJVM_NATIVES(MethodAccessor, "jdk/internal/reflect/NativeMethodAccessorImpl",
	     method_accessor_methods);

static const struct kjvm_native constructor_accessor_methods[] = {
	{ "newInstance0", "(Ljava/lang/reflect/Constructor;[Ljava/lang/Object;)Ljava/lang/Object;",
	  new_instance },
};

KJVM_NATIVES(ConstructorAccessor, "jdk/internal/reflect/NativeConstructorAccessorImpl",
	     constructor_accessor_methods);
