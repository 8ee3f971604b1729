// SPDX-License-Identifier: GPL-2.0
/* The calls to MethodHandleNatives, which does the linking, and what they take. */
#include "runtime/class/classes.h"
#include "runtime/class/resolve.h"
#include "runtime/invoke/invoke.h"
#include "runtime/objects/box.h"
#include "runtime/objects/instances.h"
#include "runtime/objects/strings.h"
#include "runtime/stack/exception.h"

/* Only in Java 17 does the constant's @index come after the calling class. */
#define BOOTSTRAP_PARAMETERS(index) J_OBJECT index J_OBJECT J_OBJECT J_OBJECT J_OBJECT
#define LINK_SITE(index)	"(" BOOTSTRAP_PARAMETERS(index) "[" J_OBJECT ")" J_MEMBER_NAME
#define LINK_CONSTANT(index)	"(" BOOTSTRAP_PARAMETERS(index) ")" J_OBJECT
#define MEMBER_PARAMETERS	J_CLASS "I" J_CLASS J_STRING J_OBJECT

/* What resolving one parameter or argument costs, in the units of kjvm_work(). */
#define RESOLVE_WORK 32

static struct kjvm_method *upcall(struct kjvm_thread *thread, const char *name,
				  const char *descriptor)
{
	return kjvm_known_method(thread, KJVM_MethodHandleNatives, name, descriptor);
}

static union kjvm_slot *push_upcall(struct kjvm_thread *thread, struct kjvm_task *task,
				    struct kjvm_method *method)
{
	task->step++;
	return kjvm_push_call(thread, method);
}

struct kjvm_class *kjvm_resolve_type(struct kjvm_thread *thread, struct kjvm_class *from,
				     struct kjvm_name descriptor)
{
	struct kjvm_class *class = kjvm_load_type(thread, from->loader, descriptor);
	int err;

	if (IS_ERR(class) || kjvm_is_primitive(class))
		return class;
	err = kjvm_check_class_access(thread, from, class) ?: kjvm_work(thread, RESOLVE_WORK);
	return err ? ERR_PTR(err) : class;
}

static int call_for_method_type(struct kjvm_thread *thread, struct kjvm_task *task,
				struct kjvm_name descriptor)
{
	struct kjvm_method *method;
	struct kjvm_class *class;
	struct kjvm_name part;
	union kjvm_slot *args;
	jref *classes;
	u32 i = 0;

	method = upcall(thread, "findMethodHandleType", "(" J_CLASS "[" J_CLASS ")" J_METHOD_TYPE);
	if (IS_ERR(method))
		return PTR_ERR(method);
	classes = kjvm_handle(thread, kjvm_new_known_array(thread, KJVM_Class,
							   kjvm_parameter_count(descriptor)));
	if (!*classes)
		return -KJVM_THROWN;
	kjvm_for_each_parameter(part, descriptor) {
		class = kjvm_resolve_type(thread, task->subject, part);
		if (IS_ERR(class))
			return PTR_ERR(class);
		kjvm_set_element(thread, *classes, i++, class->mirror);
	}
	class = kjvm_resolve_type(thread, task->subject, part);
	if (IS_ERR(class))
		return PTR_ERR(class);

	args = push_upcall(thread, task, method);
	args[0].ref = class->mirror;
	args[1].ref = *classes;
	return -KJVM_PENDING;
}

int kjvm_call_for_type(struct kjvm_thread *thread, struct kjvm_task *task,
		       struct kjvm_name descriptor)
{
	struct kjvm_class *class;

	if (descriptor.bytes[0] == '(')
		return call_for_method_type(thread, task, descriptor);
	class = kjvm_resolve_type(thread, task->subject, descriptor);
	if (IS_ERR(class))
		return PTR_ERR(class);
	task->result = kjvm_ref_slot(class->mirror);
	task->result_is_ref = true;
	task->step++;
	return 0;
}

static int box_number(struct kjvm_thread *thread, enum kjvm_type type, u64 bits, jref *value)
{
	*value = kjvm_box(thread, type, (union kjvm_slot){ .bits = bits });
	return *value ? 0 : -KJVM_THROWN;
}

/* Any loadable constant, as an object. */
static int resolve_argument(struct kjvm_thread *thread, struct kjvm_class *from, u32 index,
			    jref *value)
{
	const struct kjvm_classfile *file = from->file;
	struct kjvm_class *class;
	jref *cell;

	switch (kjvm_constant_tag(file, index)) {
	case CONSTANT_Integer:
		return box_number(thread, KJVM_T_INT, kjvm_constant_u32(file, index), value);
	case CONSTANT_Float:
		return box_number(thread, KJVM_T_FLOAT, kjvm_constant_u32(file, index), value);
	case CONSTANT_Long:
		return box_number(thread, KJVM_T_LONG, kjvm_constant_u64(file, index), value);
	case CONSTANT_Double:
		return box_number(thread, KJVM_T_DOUBLE, kjvm_constant_u64(file, index), value);
	case CONSTANT_Class:
		class = kjvm_resolve_class(thread, from, index);
		cell = IS_ERR(class) ? ERR_CAST(class) : &class->mirror;
		break;
	case CONSTANT_String:
		cell = kjvm_resolve_string(thread, from, index);
		break;
	default:
		cell = kjvm_resolve_dynamic(thread, from, index);
	}
	if (IS_ERR(cell))
		return PTR_ERR(cell);
	*value = *cell;
	return 0;
}

static struct kjvm_bootstrap bootstrap_of(const struct kjvm_task *task)
{
	const struct kjvm_class *from = task->subject;

	return kjvm_classfile_bootstrap(from->file,
					kjvm_constant_dynamic(from->file, task->number).bootstrap);
}

/*
 * The task's @step is the index of the next argument. Constants that depend on each other in a
 * cycle push these tasks until the thread gets a StackOverflowError.
 */
static int fill_arguments(struct kjvm_thread *thread, struct kjvm_task *task)
{
	struct kjvm_bootstrap bootstrap = bootstrap_of(task);

	for (; task->step < bootstrap.nr_arguments; task->step++) {
		u32 index = kjvm_bootstrap_argument(bootstrap, task->step);
		jref value;
		int err = kjvm_work(thread, RESOLVE_WORK) ?:
			  resolve_argument(thread, task->subject, index, &value);

		if (err)
			return err;
		kjvm_set_element(thread, task->refs[KJVM_LINK_ARGUMENTS], task->step, value);
	}
	return 0;
}

static const struct kjvm_task_type arguments_task = { .run = fill_arguments };

jref *kjvm_resolve_bootstrap(struct kjvm_thread *thread, const struct kjvm_task *task)
{
	return kjvm_resolve_dynamic(thread, task->subject, bootstrap_of(task).handle_index);
}

int kjvm_call_for_arguments(struct kjvm_thread *thread, struct kjvm_task *task)
{
	jref arguments = kjvm_new_known_array(thread, KJVM_Object, bootstrap_of(task).nr_arguments);
	struct kjvm_task *filler;

	if (!arguments)
		return -KJVM_THROWN;
	task->refs[KJVM_LINK_TYPE] = task->result.ref;
	task->refs[KJVM_LINK_ARGUMENTS] = arguments;
	task->step++;

	filler = kjvm_push_task(thread, &arguments_task);
	filler->subject = task->subject;
	filler->number = task->number;
	filler->refs[KJVM_LINK_ARGUMENTS] = arguments;
	return -KJVM_PENDING;
}

/*
 * The library takes null for no arguments, and a single argument by itself, unless that is null or
 * an array.
 */
static jref pack_arguments(struct kjvm_thread *thread, jref array)
{
	jref only;

	if (kjvm_length(thread, array) != 1)
		return kjvm_length(thread, array) ? array : KJVM_NULL;
	only = kjvm_get_element(thread, array, 0);
	return only && !kjvm_is_array(kjvm_class(thread, only)) ? only : array;
}

/* Makes the one-element array in which the library returns a call site's appendix. */
static int make_appendix_box(struct kjvm_thread *thread, struct kjvm_task *task)
{
	jref box = kjvm_new_known_array(thread, KJVM_Object, 1);

	task->refs[KJVM_LINK_APPENDIX] = box;
	return box ? 0 : -KJVM_THROWN;
}

int kjvm_call_bootstrap(struct kjvm_thread *thread, struct kjvm_task *task)
{
	struct kjvm_class *from = task->subject;
	bool is_site = kjvm_constant_tag(from->file, task->number) == CONSTANT_InvokeDynamic;
	jref *handle = kjvm_resolve_bootstrap(thread, task), name;
	bool has_index = thread->vm->java == 17;
	struct kjvm_method *method;
	union kjvm_slot *args;

	if (IS_ERR(handle))
		return PTR_ERR(handle);
	if (is_site)
		method = upcall(thread, "linkCallSite", has_index ? LINK_SITE("I") : LINK_SITE(""));
	else
		method = upcall(thread, "linkDynamicConstant",
				has_index ? LINK_CONSTANT("I") : LINK_CONSTANT(""));
	if (IS_ERR(method))
		return PTR_ERR(method);
	if (is_site && make_appendix_box(thread, task))
		return -KJVM_THROWN;
	name = kjvm_intern_name(thread, kjvm_constant_dynamic(from->file, task->number).name);
	if (!name)
		return -KJVM_THROWN;

	args = push_upcall(thread, task, method);
	args++->ref = from->mirror;
	if (has_index)
		args++->u = task->number;
	args++->ref = *handle;
	args++->ref = name;
	args++->ref = task->refs[KJVM_LINK_TYPE];
	args++->ref = pack_arguments(thread, task->refs[KJVM_LINK_ARGUMENTS]);
	if (is_site)
		args->ref = task->refs[KJVM_LINK_APPENDIX];
	return -KJVM_PENDING;
}

static union kjvm_slot *push_member(struct kjvm_thread *thread, struct kjvm_task *task,
				    struct kjvm_method *method, const struct kjvm_class *class,
				    struct kjvm_name name)
{
	const struct kjvm_class *from = task->subject;
	union kjvm_slot *args;
	jref string, type;

	if (IS_ERR(method))
		return ERR_CAST(method);
	string = kjvm_intern_name(thread, name);
	if (!string)
		return ERR_PTR(-KJVM_THROWN);
	type = task->result.ref;
	args = push_upcall(thread, task, method);
	args[0].ref = from->mirror;
	args[2].ref = class->mirror;
	args[3].ref = string;
	args[4].ref = type;
	return args;
}

int kjvm_call_link_method(struct kjvm_thread *thread, struct kjvm_task *task,
			  const struct kjvm_method *method)
{
	struct kjvm_method *linker;
	union kjvm_slot *args;

	if (make_appendix_box(thread, task))
		return -KJVM_THROWN;
	linker = upcall(thread, "linkMethod", "(" MEMBER_PARAMETERS "[" J_OBJECT ")" J_MEMBER_NAME);
	args = push_member(thread, task, linker, method->class, method->info->name);
	if (IS_ERR(args))
		return PTR_ERR(args);
	args[1].u = REF_invokeVirtual;
	args[5].ref = task->refs[KJVM_LINK_APPENDIX];
	return -KJVM_PENDING;
}

int kjvm_call_link_handle(struct kjvm_thread *thread, struct kjvm_task *task,
			  enum kjvm_reference_kind kind, const struct kjvm_class *class,
			  struct kjvm_name name)
{
	struct kjvm_method *linker;
	union kjvm_slot *args;

	linker = upcall(thread, "linkMethodHandleConstant",
			"(" MEMBER_PARAMETERS ")" J_METHOD_HANDLE);
	args = push_member(thread, task, linker, class, name);
	if (IS_ERR(args))
		return PTR_ERR(args);
	args[1].u = kind;
	return -KJVM_PENDING;
}
