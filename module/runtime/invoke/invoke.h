/* SPDX-License-Identifier: GPL-2.0 */
/* What the parts of dynamic linking share. Private to this folder. */
#ifndef KJVM_RUNTIME_INVOKE_INVOKE_H
#define KJVM_RUNTIME_INVOKE_INVOKE_H

#include "runtime/invoke/dynamic.h"
#include "runtime/invoke/member_name.h"
#include "runtime/task.h"

/* The type of a variable that is declared as @class: a primitive type, or KJVM_T_REF. */
static inline enum kjvm_type kjvm_value_type(const struct kjvm_class *class)
{
	return kjvm_is_primitive(class) ? class->type : KJVM_T_REF;
}

/* The type after erasure by java.lang.invoke: boolean, byte, char and short become int. */
static inline enum kjvm_type kjvm_basic_type(struct kjvm_name descriptor)
{
	enum kjvm_type type = kjvm_descriptor_type(descriptor);

	if (type == KJVM_T_BOOLEAN || type == KJVM_T_CHAR || type == KJVM_T_BYTE ||
	    type == KJVM_T_SHORT)
		return KJVM_T_INT;
	return type;
}

/*
 * upcalls.c. All are GC points and can be pending.
 *
 * In the tasks that use these functions, @subject is the class and @number is the index of its
 * constant. Each kjvm_call_*() returns -KJVM_PENDING or a failure. It advances the task's @step
 * only once it has pushed its call, so that it is run again if something before that was pending.
 */

/* The class of a field descriptor or "V", which @from must be allowed to use. */
struct kjvm_class *kjvm_resolve_type(struct kjvm_thread *thread, struct kjvm_class *from,
				     struct kjvm_name descriptor);

/*
 * Makes a MethodType the task's result. For a field descriptor, the result is a Class instead; no
 * call is needed for that, so this advances @step and returns 0.
 */
int kjvm_call_for_type(struct kjvm_thread *thread, struct kjvm_task *task,
		       struct kjvm_name descriptor);

/* The references of a task that links a member or runs a bootstrap method. */
enum { KJVM_LINK_TYPE, KJVM_LINK_ARGUMENTS, KJVM_LINK_APPENDIX };

/* The cell with the bootstrap method, which is to be resolved before all else (JVMS 5.4.3.6). */
jref *kjvm_resolve_bootstrap(struct kjvm_thread *thread, const struct kjvm_task *task);

/* Takes the type from the task's result, and resolves the bootstrap method's static arguments. */
int kjvm_call_for_arguments(struct kjvm_thread *thread, struct kjvm_task *task);

/* The step after that: calls linkCallSite() or linkDynamicConstant(). */
int kjvm_call_bootstrap(struct kjvm_thread *thread, struct kjvm_task *task);

/* linkMethod() or linkMethodHandleConstant(), with the type that is the task's result. */
int kjvm_call_link_method(struct kjvm_thread *thread, struct kjvm_task *task,
			  const struct kjvm_method *method);
int kjvm_call_link_handle(struct kjvm_thread *thread, struct kjvm_task *task,
			  enum kjvm_reference_kind kind, const struct kjvm_class *class,
			  struct kjvm_name name);

/* linker.c. Throws an InternalError, because a call of type @descriptor does not fit @target. */
int kjvm_throw_mismatch(struct kjvm_thread *thread, const struct kjvm_method *target,
			struct kjvm_name descriptor);

#endif
