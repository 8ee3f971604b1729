// SPDX-License-Identifier: GPL-2.0
/*
 * java.lang.Class: nests and sealed classes. A listed class that cannot be loaded must be left out
 * of the result. The lists are built by a task, because only a task can catch what a class loader
 * throws.
 */
#include "natives/class/class.h"
#include "runtime/class/resolve.h"

/*
 * In the task, @subject is the class that has the list, @step the kind of attribute, and @number
 * the next row. The array in FOUND holds the classes found so far, and @detail counts them.
 */
enum { FOUND };

static u32 nr_found(const struct kjvm_task *task)
{
	return (uintptr_t)task->detail;
}

static void add_found(struct kjvm_thread *thread, struct kjvm_task *task,
		      const struct kjvm_class *class)
{
	kjvm_set_element(thread, task->refs[FOUND], nr_found(task), class->mirror);
	task->detail = (void *)(uintptr_t)(nr_found(task) + 1);
}

static struct kjvm_rows rows_of(const struct kjvm_class *class, enum kjvm_attribute kind)
{
	if (!class->file)
		return (struct kjvm_rows){};
	return kjvm_attribute_rows(class->file, class->file->attributes, kind);
}

static int list_row(struct kjvm_thread *thread, struct kjvm_task *task, u16 index)
{
	struct kjvm_class *class = kjvm_resolve_class(thread, task->subject, index);

	if (IS_ERR(class))
		return PTR_ERR(class);
	if (!class->file)
		return 0;
	if (task->step == KJVM_ATTR_NEST_MEMBERS) {
		struct kjvm_class *host = kjvm_nest_host(thread, class);

		if (host != task->subject)
			return PTR_ERR_OR_ZERO(host);
	}
	add_found(thread, task, class);
	return 0;
}

static int run_listing(struct kjvm_thread *thread, struct kjvm_task *task)
{
	struct kjvm_rows table = rows_of(task->subject, task->step);
	jref result;

	while (task->number < table.count) {
		int status = kjvm_work(thread, 10) ?:
			     list_row(thread, task, kjvm_row_class(table, task->number));

		if (status)
			return status;
		task->number++;
	}
	result = kjvm_new_known_array(thread, KJVM_Class, nr_found(task));
	if (!result)
		return -KJVM_THROWN;
	for (u32 i = 0; i < nr_found(task); i++)
		kjvm_set_element(thread, result, i, kjvm_get_element(thread, task->refs[FOUND], i));
	return kjvm_task_return(thread, kjvm_ref_slot(result));
}

static int skip_row(struct kjvm_thread *thread, struct kjvm_task *task)
{
	if (kjvm_is_instance(thread, kjvm_caught(thread), KJVM_VirtualMachineError) ||
	    task->number == rows_of(task->subject, task->step).count)
		return -KJVM_THROWN;
	kjvm_clear_exception(thread);
	task->number++;
	return 0;
}

static const struct kjvm_task_type listing = { .run = run_listing, .unwind = skip_row };

static int start_listing(struct kjvm_thread *thread, struct kjvm_class *class,
			 enum kjvm_attribute kind)
{
	jref found = kjvm_new_known_array(thread, KJVM_Class, rows_of(class, kind).count + 1);
	struct kjvm_task *task;

	if (!found)
		return -KJVM_THROWN;
	task = kjvm_push_task(thread, &listing);
	task->subject = class;
	task->step = kind;
	task->refs[FOUND] = found;
	if (kind == KJVM_ATTR_NEST_MEMBERS)
		add_found(thread, task, class);
	return -KJVM_PENDING;
}

static struct kjvm_class *host_of(struct kjvm_thread *thread, jref mirror)
{
	struct kjvm_class *class = kjvm_class_argument(thread, mirror);

	return IS_ERR(class) || !class->file ? class : kjvm_nest_host(thread, class);
}

static int get_nest_host(struct kjvm_thread *thread, union kjvm_slot *args)
{
	return kjvm_return_class(thread, host_of(thread, args[0].ref));
}

static int get_nest_members(struct kjvm_thread *thread, union kjvm_slot *args)
{
	struct kjvm_class *host = host_of(thread, args[0].ref);

	return IS_ERR(host) ? PTR_ERR(host) : start_listing(thread, host, KJVM_ATTR_NEST_MEMBERS);
}

static int get_permitted_subclasses(struct kjvm_thread *thread, union kjvm_slot *args)
{
	struct kjvm_class *class = kjvm_mirrored(thread, args[0].ref);

	if (!rows_of(class, KJVM_ATTR_PERMITTED_SUBCLASSES).rows)
		return kjvm_return_ref(thread, KJVM_NULL);
	return start_listing(thread, class, KJVM_ATTR_PERMITTED_SUBCLASSES);
}

static int are_nestmates(struct kjvm_thread *thread, union kjvm_slot *args)
{
	struct kjvm_class *first = host_of(thread, args[0].ref);
	struct kjvm_class *second = IS_ERR(first) ? first : host_of(thread, args[1].ref);

	return IS_ERR(second) ? PTR_ERR(second) : kjvm_return_int(thread, first == second);
}

static const struct kjvm_native class_methods[] = {
	{ "getNestHost0", "()Ljava/lang/Class;", get_nest_host },
	{ "getNestMembers0", "()[Ljava/lang/Class;", get_nest_members },
	{ "getPermittedSubclasses0", "()[Ljava/lang/Class;", get_permitted_subclasses },
};

KJVM_NATIVES(ClassNest, "java/lang/Class", class_methods);

static const struct kjvm_native reflection_methods[] = {
	{ "areNestMates", "(Ljava/lang/Class;Ljava/lang/Class;)Z", are_nestmates },
};

KJVM_NATIVES(ReflectionNest, "jdk/internal/reflect/Reflection", reflection_methods);
