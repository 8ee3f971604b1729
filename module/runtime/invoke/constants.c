// SPDX-License-Identifier: GPL-2.0
/*
 * The constants that Java computes: MethodType, MethodHandle and Dynamic (JVMS 5.4.3.5 and
 * 5.4.3.6). Several threads may compute one at once; the first outcome that is recorded wins.
 */
#include "runtime/class/loader.h"
#include "runtime/class/resolve.h"
#include "runtime/invoke/invoke.h"
#include "runtime/objects/box.h"
#include "runtime/stack/exception.h"

static int record_value(struct kjvm_thread *thread, struct kjvm_task *task)
{
	return kjvm_record_constant(thread, task->subject, task->number, task->result.ref);
}

static int compute_method_type(struct kjvm_thread *thread, struct kjvm_task *task)
{
	const struct kjvm_class *from = task->subject;

	if (task->step)
		return record_value(thread, task);
	return kjvm_call_for_type(thread, task,
				  kjvm_constant_method_type(from->file, task->number));
}

/* The library would find the same faults, but would not throw the errors that JVMS requires. */
static int check_member(struct kjvm_thread *thread, struct kjvm_class *from,
			struct kjvm_class *class, struct kjvm_handle_ref handle)
{
	struct kjvm_member_ref ref = kjvm_constant_member(from->file, handle.member_index);
	struct kjvm_method *method;

	if (handle.kind < REF_invokeVirtual)
		return PTR_ERR_OR_ZERO(kjvm_lookup_field(thread, NULL, class, ref.name,
							 ref.descriptor));
	method = kjvm_resolve_method(thread, from, handle.member_index);
	if (IS_ERR(method))
		return PTR_ERR(method);
	return kjvm_check_staticness(thread, method, handle.kind == REF_invokeStatic);
}

static int compute_method_handle(struct kjvm_thread *thread, struct kjvm_task *task)
{
	enum { TYPE, LINK, RECORD };
	struct kjvm_class *from = task->subject, *class;
	struct kjvm_handle_ref handle = kjvm_constant_method_handle(from->file, task->number);
	struct kjvm_member_ref ref = kjvm_constant_member(from->file, handle.member_index);
	int err;

	if (task->step == RECORD)
		return record_value(thread, task);
	class = kjvm_resolve_class(thread, from, ref.class_index);
	err = PTR_ERR_OR_ZERO(class);
	if (!err && task->step == TYPE)
		err = kjvm_call_for_type(thread, task, ref.descriptor);
	return err ?: check_member(thread, from, class, handle) ?:
	       kjvm_call_link_handle(thread, task, handle.kind, class, ref.name);
}

/* Verified code assumes that the value has the constant's declared type, so check that it has. */
static int check_value(struct kjvm_thread *thread, struct kjvm_task *task)
{
	const struct kjvm_class *type = kjvm_mirrored(thread, task->refs[KJVM_LINK_TYPE]);
	jref value = task->result.ref;
	union kjvm_slot unboxed;

	if (kjvm_is_primitive(type) ? kjvm_unbox(thread, value, &unboxed) == type->type :
				      !value || kjvm_is_subtype(kjvm_class(thread, value), type))
		return 0;
	kjvm_throw(thread, KJVM_InternalError, "a dynamic constant is not of type ");
	return kjvm_say_class(thread, type);
}

static int compute_dynamic(struct kjvm_thread *thread, struct kjvm_task *task)
{
	enum { TYPE, ARGUMENTS, BOOTSTRAP, RECORD };
	const struct kjvm_class *from = task->subject;
	struct kjvm_name descriptor = kjvm_constant_dynamic(from->file, task->number).descriptor;

	switch (task->step) {
	case TYPE:
		return PTR_ERR_OR_ZERO(kjvm_resolve_bootstrap(thread, task)) ?:
		       kjvm_call_for_type(thread, task, descriptor) ?:
		       kjvm_call_for_arguments(thread, task);
	case BOOTSTRAP:
		return kjvm_call_bootstrap(thread, task);
	default:
		return check_value(thread, task) ?: record_value(thread, task);
	}
}

static int compute(struct kjvm_thread *thread, struct kjvm_task *task)
{
	struct kjvm_class *from = task->subject;

	/*
	 * If an outcome has been recorded meanwhile, end the task. The code that pushed it runs
	 * again, and gets that value or error.
	 */
	if (kjvm_recorded_constant(thread, from, task->number)) {
		kjvm_clear_exception(thread);
		return 0;
	}
	switch (kjvm_constant_tag(from->file, task->number)) {
	case CONSTANT_MethodType:
		return compute_method_type(thread, task);
	case CONSTANT_MethodHandle:
		return compute_method_handle(thread, task);
	default:
		return compute_dynamic(thread, task);
	}
}

static int remember_failure(struct kjvm_thread *thread, struct kjvm_task *task)
{
	return kjvm_fail_constant(thread, task->subject, task->number);
}

static const struct kjvm_task_type constant_task = { .run = compute, .unwind = remember_failure };

jref *kjvm_resolve_dynamic(struct kjvm_thread *thread, struct kjvm_class *from, u32 index)
{
	jref *cell = kjvm_recorded_constant(thread, from, index);
	struct kjvm_task *task;

	if (cell)
		return cell;
	task = kjvm_push_task(thread, &constant_task);
	task->subject = from;
	task->number = index;
	return ERR_PTR(-KJVM_PENDING);
}
