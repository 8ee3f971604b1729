// SPDX-License-Identifier: GPL-2.0
/* Access control (JVMS 5.4.4), and the nests that it needs for private members. */

#include "runtime/class/link/linkage.h"
#include "runtime/task.h"

static struct kjvm_class *set_host_once(struct kjvm_class *class, struct kjvm_class *host)
{
	return cmpxchg(&class->links->nest_host, NULL, host) ?: host;
}

int kjvm_lists_class(struct kjvm_thread *thread, const struct kjvm_classfile *file,
		     enum kjvm_attribute attribute, struct kjvm_name name)
{
	struct kjvm_rows rows = kjvm_attribute_rows(file, file->attributes, attribute);
	int err = 0;

	/*
	 * All rows can name the same very long class name, so a small file can make this compare
	 * gigabytes. That is why the loop reschedules.
	 */
	for (u32 i = 0; !err && i < rows.count; i++) {
		if (kjvm_name_equal(kjvm_constant_class_name(file, kjvm_row_class(rows, i)), name))
			return 1;
		err = kjvm_reschedule(thread);
	}
	return err;
}

/* Sets the nest host of @class: @host if that lists @class as a member, and else @class itself. */
static struct kjvm_class *join_nest(struct kjvm_thread *thread, struct kjvm_class *class,
				    struct kjvm_class *host)
{
	int listed = 0;

	if (host->file && kjvm_same_package(host, class))
		listed = kjvm_lists_class(thread, host->file, KJVM_ATTR_NEST_MEMBERS, class->name);
	return listed < 0 ? ERR_PTR(listed) : set_host_once(class, listed ? host : class);
}

static int validate_host(struct kjvm_thread *thread, struct kjvm_task *task)
{
	struct kjvm_class *class = task->subject, *host;
	struct kjvm_bytes attribute;

	if (READ_ONCE(class->links->nest_host))
		return 0;
	attribute = kjvm_attribute_find(class->file, class->file->attributes, KJVM_ATTR_NEST_HOST);
	host = kjvm_resolve_class(thread, class, kjvm_u16_at(attribute.data));
	return PTR_ERR_OR_ZERO(IS_ERR(host) ? host : join_nest(thread, class, host));
}

static int host_failed(struct kjvm_thread *thread, struct kjvm_task *task)
{
	if (kjvm_is_instance(thread, kjvm_caught(thread), KJVM_VirtualMachineError))
		return -KJVM_THROWN;
	kjvm_clear_exception(thread);
	set_host_once(task->subject, task->subject);
	return 0;
}

static const struct kjvm_task_type host_task = {
	.run = validate_host,
	.unwind = host_failed,
};

struct kjvm_class *kjvm_nest_host(struct kjvm_thread *thread, struct kjvm_class *class)
{
	/*
	 * set_host_once() stores the host without a lock, by cmpxchg(). This acquire makes sure
	 * that a thread which sees the pointer also sees the class that it points to.
	 */
	struct kjvm_class *host = smp_load_acquire(&class->links->nest_host);
	const struct kjvm_classfile *file = class->file;
	struct kjvm_task *task;

	if (host)
		return host;
	if (!file || (class->flags & KJVM_CLASS_HIDDEN) ||
	    !kjvm_has_attribute(file->attributes, KJVM_ATTR_NEST_HOST))
		return class;

	/* The host is nearly always loaded already, and then no task is needed to catch errors. */
	host = kjvm_find_loaded(thread->vm, class->loader,
				kjvm_attribute_name(file, file->attributes, KJVM_ATTR_NEST_HOST));
	if (host)
		return join_nest(thread, class, host);
	task = kjvm_push_task(thread, &host_task);
	task->subject = class;
	task->refs[0] = class->mirror;
	return ERR_PTR(-KJVM_PENDING);
}

int kjvm_check_class_access(struct kjvm_thread *thread, struct kjvm_class *from,
			    struct kjvm_class *class)
{
	enum kjvm_class_access access = kjvm_class_access(thread->vm, from->package, class);

	if (access == KJVM_ACCESSIBLE)
		return 0;
	class = class->element ?: class;
	if (access != KJVM_NOT_PUBLIC) {
		kjvm_throw(thread, KJVM_IllegalAccessError, "%s", "");
		return kjvm_say_encapsulated(thread, kjvm_origin_of(from), class, access);
	}
	kjvm_throw(thread, KJVM_IllegalAccessError, "failed to access class ");
	kjvm_say_class(thread, class);
	kjvm_say(thread, " from class ");
	kjvm_say_class(thread, from);
	kjvm_say(thread, " ");
	return kjvm_say_origins(thread, class, from);
}

static bool is_subclass(const struct kjvm_class *class, const struct kjvm_class *super)
{
	return class == super || (!kjvm_is_interface(super) && kjvm_is_subtype(class, super));
}

/*
 * May code in @from use a member that @owner declares and that is named through @class? Returns 0,
 * -EACCES, or another status to pass on.
 */
static int check_member(struct kjvm_thread *thread, struct kjvm_class *from,
			const struct kjvm_class *class, struct kjvm_class *owner, u16 access)
{
	struct kjvm_class *our_host, *their_host;

	if ((access & ACC_PUBLIC) || from == owner)
		return 0;
	if ((access & ACC_PROTECTED) && is_subclass(from, owner) &&
	    ((access & ACC_STATIC) || is_subclass(from, class) || is_subclass(class, from)))
		return 0;
	if (!(access & ACC_PRIVATE))
		return kjvm_same_package(from, owner) ? 0 : -EACCES;

	our_host = kjvm_nest_host(thread, from);
	if (IS_ERR(our_host))
		return PTR_ERR(our_host);
	their_host = kjvm_nest_host(thread, owner);
	if (IS_ERR(their_host))
		return PTR_ERR(their_host);
	return our_host == their_host ? 0 : -EACCES;
}

static void throw_no_access(struct kjvm_thread *thread, const struct kjvm_class *from, u16 access)
{
	kjvm_throw(thread, KJVM_IllegalAccessError, "class ");
	kjvm_say_class(thread, from);
	kjvm_say(thread, " tried to access %s%s%s", access & ACC_ABSTRACT ? "abstract " : "",
		 access & ACC_PROTECTED ? "protected " : "",
		 access & ACC_PRIVATE ? "private " : "");
}

int kjvm_check_field_access(struct kjvm_thread *thread, struct kjvm_class *from,
			    struct kjvm_class *class, struct kjvm_field *field)
{
	int err = check_member(thread, from, class, field->class, field->info->access);

	if (err != -EACCES)
		return err;
	throw_no_access(thread, from, field->info->access & (ACC_PROTECTED | ACC_PRIVATE));
	kjvm_say(thread, "field ");
	kjvm_say_class(thread, field->class);
	kjvm_say(thread, ".%.*s ", KJVM_NAME_ARG(field->info->name));
	return kjvm_say_origins(thread, from, field->class);
}

int kjvm_check_method_access(struct kjvm_thread *thread, struct kjvm_class *from,
			     struct kjvm_class *class, struct kjvm_method *method)
{
	int err;

	/* An array's clone() is Object's protected method, but counts as public. */
	if (kjvm_is_array(class) && kjvm_name_is(method->info->name, "clone"))
		return 0;
	err = check_member(thread, from, class, method->class, method->info->access);
	if (err != -EACCES)
		return err;
	throw_no_access(thread, from, method->info->access);
	kjvm_say(thread, "method ");
	kjvm_say_quoted_method(thread, method);
	kjvm_say(thread, " ");
	return kjvm_say_origins(thread, from, method->class);
}
