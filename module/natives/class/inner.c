// SPDX-License-Identifier: GPL-2.0
/* java.lang.Class: what the InnerClasses and EnclosingMethod attributes say. */
#include "classfile/constants.h"
#include "natives/class/class.h"
#include "runtime/class/inner.h"
#include "runtime/class/resolve.h"
#include "runtime/task.h"

/* Throws unless @outer lists @inner, as a member or as a local or anonymous class. */
static int check_listed(struct kjvm_thread *thread, struct kjvm_class *outer,
			const struct kjvm_class *inner, bool as_member)
{
	struct kjvm_rows table = kjvm_inner_classes(outer);

	for (u32 i = 0; i < table.count; i++) {
		struct kjvm_inner_class row = kjvm_row_inner_class(table, i);
		int status = kjvm_work(thread, 1 + inner->name.length / 32);
		struct kjvm_class *listed;

		if (status)
			return status;
		if (!kjvm_constant_names(outer, row.inner, inner) ||
		    (as_member ? !kjvm_constant_names(outer, row.outer, outer) : row.outer))
			continue;
		listed = kjvm_resolve_class(thread, outer, row.inner);
		if (IS_ERR(listed) || listed == inner)
			return PTR_ERR_OR_ZERO(listed);
	}
	kjvm_throw(thread, KJVM_IncompatibleClassChangeError, "%s", "");
	kjvm_say_class(thread, outer);
	kjvm_say(thread, " and ");
	kjvm_say_class(thread, inner);
	return kjvm_say(thread, " disagree on InnerClasses attribute");
}

static int get_modifiers(struct kjvm_thread *thread, union kjvm_slot *args)
{
	const struct kjvm_class *class = kjvm_mirrored(thread, args[0].ref);
	int modifiers = kjvm_class_modifiers(thread, class->element ?: class);

	if (modifiers < 0)
		return modifiers;
	if (class->element)
		modifiers = kjvm_array_modifiers(modifiers);
	return kjvm_return_int(thread, modifiers);
}

static int get_simple_binary_name(struct kjvm_thread *thread, union kjvm_slot *args)
{
	const struct kjvm_class *class = kjvm_mirrored(thread, args[0].ref);
	struct kjvm_inner_class row;
	int status = kjvm_find_own_row(thread, class, &row);

	if (status || !row.name)
		return status ?: kjvm_return_ref(thread, KJVM_NULL);
	return kjvm_return_new(thread,
			       kjvm_intern_name(thread, kjvm_constant_utf8(class->file, row.name)));
}

static int get_declaring_class(struct kjvm_thread *thread, union kjvm_slot *args)
{
	struct kjvm_class *class = kjvm_mirrored(thread, args[0].ref), *outer;
	struct kjvm_inner_class row;
	int status = kjvm_find_own_row(thread, class, &row);
	u16 index = 0;

	if (row.inner)
		index = row.outer ?: kjvm_classfile_enclosing_method(class->file).class;
	if (status || !index)
		return status ?: kjvm_return_ref(thread, KJVM_NULL);
	outer = kjvm_resolve_class(thread, class, index);
	if (IS_ERR(outer))
		return PTR_ERR(outer);
	return check_listed(thread, outer, class, row.outer) ?:
	       kjvm_return_class(thread, row.outer ? outer : NULL);
}

/* Counts the member classes from row *@next on, and stores them if there is an @array. */
static int list_rows(struct kjvm_thread *thread, struct kjvm_class *class, u32 *next,
		     const jref *array)
{
	struct kjvm_rows table = kjvm_inner_classes(class);
	int count = 0;

	for (; *next < table.count; ++*next) {
		struct kjvm_inner_class row = kjvm_row_inner_class(table, *next);
		int status = kjvm_work(thread, 1 + class->name.length / 32);
		struct kjvm_class *member;

		if (status)
			return status;
		if (!kjvm_constant_names(class, row.outer, class))
			continue;
		member = kjvm_resolve_class(thread, class, row.inner);
		if (IS_ERR(member))
			return PTR_ERR(member);
		if (array)
			kjvm_set_element(thread, *array, count, member->mirror);
		count++;
	}
	return count;
}

static int list_member_classes(struct kjvm_thread *thread, struct kjvm_class *class,
			       const jref *array)
{
	u32 first = 0;

	return list_rows(thread, class, &first, array);
}

/* Loading a member can be pending. The task's @number is the row to go on from afterwards. */
static int load_member_classes(struct kjvm_thread *thread, struct kjvm_task *task)
{
	int count = list_rows(thread, task->subject, &task->number, NULL);

	if (count < 0)
		return count;
	return kjvm_return_classes(thread, task->subject, list_member_classes) ?:
	       kjvm_task_return(thread, thread->result);
}

static int get_declared_classes(struct kjvm_thread *thread, union kjvm_slot *args)
{
	static const struct kjvm_task_type loading = { .run = load_member_classes };
	struct kjvm_class *class = kjvm_mirrored(thread, args[0].ref);

	kjvm_push_task(thread, &loading)->subject = class;
	return -KJVM_PENDING;
}

/* Gives { class, method's name, method's descriptor }, of which the last two may be null. */
static int get_enclosing_method(struct kjvm_thread *thread, union kjvm_slot *args)
{
	struct kjvm_class *class = kjvm_mirrored(thread, args[0].ref), *outer;
	struct kjvm_enclosing_method enclosing = {};
	struct kjvm_name_and_type method;
	jref *array;

	if (class->file)
		enclosing = kjvm_classfile_enclosing_method(class->file);
	if (!enclosing.class)
		return kjvm_return_ref(thread, KJVM_NULL);
	outer = kjvm_resolve_class(thread, class, enclosing.class);
	if (IS_ERR(outer))
		return PTR_ERR(outer);
	array = kjvm_handle(thread, kjvm_new_known_array(thread, KJVM_Object, 3));
	if (!*array)
		return -KJVM_THROWN;
	kjvm_set_element(thread, *array, 0, outer->mirror);
	if (!enclosing.method)
		return kjvm_return_ref(thread, *array);

	method = kjvm_constant_name_and_type(class->file, enclosing.method);
	return kjvm_set_new_element(thread, array, 1, kjvm_intern_name(thread, method.name)) ?:
	       kjvm_set_new_element(thread, array, 2, kjvm_new_string(thread, method.descriptor)) ?:
	       kjvm_return_ref(thread, *array);
}

static const struct kjvm_native methods[] = {
	{ "getModifiers", "()I", get_modifiers, KJVM_NATIVE_ATOMIC },
	{ "getSimpleBinaryName0", "()Ljava/lang/String;", get_simple_binary_name },
	{ "getDeclaringClass0", "()Ljava/lang/Class;", get_declaring_class },
	{ "getDeclaredClasses0", "()[Ljava/lang/Class;", get_declared_classes },
	{ "getEnclosingMethod0", "()[Ljava/lang/Object;", get_enclosing_method },
};

KJVM_NATIVES(ClassInner, "java/lang/Class", methods);
