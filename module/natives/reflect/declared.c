// SPDX-License-Identifier: GPL-2.0
/*
 * java.lang.Class: the members that a class declares, in the class file's order. A first pass loads
 * the classes that the members refer to. Each load can be pending, so that pass is a task, which
 * remembers how far it has come. Only the last pass allocates objects.
 */
#include "natives/class/class.h"
#include "natives/reflect/members.h"
#include "runtime/task.h"

#define WORK_PER_MEMBER 50

struct member_kind {
	enum kjvm_known_class class;
	/* Returns 1 if member @i is one to list, 0 if not, or a failure. */
	int (*prepare)(struct kjvm_thread *thread, struct kjvm_class *class, u32 i, u16 required);
	jref (*make)(struct kjvm_thread *thread, struct kjvm_class *class, u32 i);
};

static int prepare_field(struct kjvm_thread *thread, struct kjvm_class *class, u32 i, u16 required)
{
	struct kjvm_field *field = &class->fields[i];

	if (required & ~field->info->access)
		return 0;
	return kjvm_prepare_field_object(thread, field) ?: 1;
}

static jref make_field(struct kjvm_thread *thread, struct kjvm_class *class, u32 i)
{
	return kjvm_new_field_object(thread, &class->fields[i]);
}

static int prepare_method(struct kjvm_thread *thread, struct kjvm_class *class, u32 i, u16 required)
{
	struct kjvm_method *method = &class->methods[i];

	if ((required & ~method->info->access) || kjvm_name_starts(method->info->name, "<") ||
	    (method->flags & KJVM_METHOD_INJECTED))
		return 0;
	return kjvm_prepare_method_object(thread, method) ?: 1;
}

static int prepare_constructor(struct kjvm_thread *thread, struct kjvm_class *class, u32 i,
			       u16 required)
{
	struct kjvm_method *method = &class->methods[i];

	if ((required & ~method->info->access) || !kjvm_is_constructor(method))
		return 0;
	return kjvm_prepare_method_object(thread, method) ?: 1;
}

static jref make_method(struct kjvm_thread *thread, struct kjvm_class *class, u32 i)
{
	return kjvm_new_method_object(thread, &class->methods[i]);
}

static const struct member_kind fields = { KJVM_Field, prepare_field, make_field };
static const struct member_kind methods = { KJVM_Method, prepare_method, make_method };
static const struct member_kind constructors = {
	KJVM_Constructor, prepare_constructor, make_method
};

/*
 * Counts the members from *@next on, and makes their objects if there is an @array. In the task,
 * @subject is the class, @detail the kind of member, and @step the access flags that are required.
 */
static int list_members(struct kjvm_thread *thread, const struct kjvm_task *task, u32 *next,
			const jref *array)
{
	const struct member_kind *kind = task->detail;
	struct kjvm_class *class = task->subject;
	u32 total = 0;
	int count = 0;

	if (class->file)
		total = kind == &fields ? class->file->nr_fields : class->file->nr_methods;
	for (; *next < total; ++*next) {
		int listed = kjvm_work(thread, WORK_PER_MEMBER) ?:
			     kind->prepare(thread, class, *next, task->step);

		if (listed < 0)
			return listed;
		if (listed && array &&
		    kjvm_set_new_element(thread, array, count, kind->make(thread, class, *next)))
			return -KJVM_THROWN;
		count += listed;
	}
	return count;
}

static int run_listing(struct kjvm_thread *thread, struct kjvm_task *task)
{
	const struct member_kind *kind = task->detail;
	int count = list_members(thread, task, &task->number, NULL);
	u32 counted = 0, made = 0;
	jref *array;

	if (count >= 0)
		count = list_members(thread, task, &counted, NULL);
	if (count < 0)
		return count;
	array = kjvm_handle(thread, kjvm_new_known_array(thread, kind->class, count));
	if (!*array)
		return -KJVM_THROWN;
	count = list_members(thread, task, &made, array);
	return count < 0 ? count : kjvm_task_return(thread, kjvm_ref_slot(*array));
}

static int get_declared(struct kjvm_thread *thread, const union kjvm_slot *args,
			const struct member_kind *kind)
{
	static const struct kjvm_task_type listing = { .run = run_listing };
	struct kjvm_class *class = kjvm_mirrored(thread, args[0].ref);
	int status = class->file ? kjvm_link_class(thread, class) : 0;
	struct kjvm_task *task;

	if (status)
		return status;
	task = kjvm_push_task(thread, &listing);
	task->subject = class;
	task->detail = (void *)kind;
	task->step = args[1].i ? ACC_PUBLIC : 0;
	return -KJVM_PENDING;
}

static int get_declared_fields(struct kjvm_thread *thread, union kjvm_slot *args)
{
	return get_declared(thread, args, &fields);
}

static int get_declared_methods(struct kjvm_thread *thread, union kjvm_slot *args)
{
	return get_declared(thread, args, &methods);
}

static int get_declared_constructors(struct kjvm_thread *thread, union kjvm_slot *args)
{
	return get_declared(thread, args, &constructors);
}

static const struct kjvm_native class_methods[] = {
	{ "getDeclaredFields0", "(Z)[Ljava/lang/reflect/Field;", get_declared_fields },
	{ "getDeclaredMethods0", "(Z)[Ljava/lang/reflect/Method;", get_declared_methods },
	{ "getDeclaredConstructors0", "(Z)[Ljava/lang/reflect/Constructor;",
	  get_declared_constructors },
};

KJVM_NATIVES(ClassDeclared, "java/lang/Class", class_methods);
