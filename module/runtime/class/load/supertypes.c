// SPDX-License-Identifier: GPL-2.0
/* Finding a new class's supertypes, and checking that it may extend them (JVMS 5.3.5). */

#include "runtime/class/link/linkage.h"
#include "runtime/class/load/draft.h"

static struct kjvm_origin origin_of(const struct kjvm_draft *draft)
{
	return (struct kjvm_origin){ draft->name, draft->package };
}

/* Throws @error with the message "class <draft> <relation> <super>". */
static int refuse(struct kjvm_thread *thread, enum kjvm_known_class error,
		  const struct kjvm_draft *draft, const char *relation,
		  const struct kjvm_class *super)
{
	kjvm_throw(thread, error, "class ");
	kjvm_say_class_name(thread, draft->name);
	kjvm_say(thread, " %s ", relation);
	return kjvm_say_class(thread, super);
}

static int incompatible(struct kjvm_thread *thread, const struct kjvm_draft *draft,
			const char *relation, const struct kjvm_class *super)
{
	return refuse(thread, KJVM_IncompatibleClassChangeError, draft, relation, super);
}

int kjvm_throw_over_limit(struct kjvm_thread *thread, const struct kjvm_draft *draft, u32 limit,
			  const char *what)
{
	kjvm_throw(thread, KJVM_LinkageError, "class ");
	kjvm_say_class_name(thread, draft->name);
	return kjvm_say(thread, " is over this VM's limit of %u %s", limit, what);
}

static int check_permitted(struct kjvm_thread *thread, const struct kjvm_draft *draft,
			   const char *refusal, const struct kjvm_class *super)
{
	int listed = 0;

	if (!kjvm_has_attribute(super->file->attributes, KJVM_ATTR_PERMITTED_SUBCLASSES))
		return 0;
	if (draft->package->module == kjvm_module_of(super) &&
	    ((draft->file->access & ACC_PUBLIC) || draft->package == super->package))
		listed = kjvm_lists_class(thread, super->file, KJVM_ATTR_PERMITTED_SUBCLASSES,
					  draft->name);
	if (listed)
		return min(listed, 0);
	if (thread->vm->java < 25)
		return incompatible(thread, draft, refusal, super);
	kjvm_throw(thread, KJVM_IncompatibleClassChangeError,
		   "Failed listed permitted subclass check: class ");
	kjvm_say_class_name(thread, draft->name);
	kjvm_say(thread, " is not a permitted subclass of ");
	return kjvm_say_class(thread, super);
}

static int check_access(struct kjvm_thread *thread, const struct kjvm_draft *draft,
			const struct kjvm_class *super)
{
	enum kjvm_class_access access = kjvm_class_access(thread->vm, draft->package, super);
	const char *relation = "cannot access its superclass";

	if (access == KJVM_ACCESSIBLE)
		return 0;
	if (access != KJVM_NOT_PUBLIC) {
		kjvm_throw(thread, KJVM_IllegalAccessError, "%s check failed: ",
			   kjvm_is_interface(super) ? "superinterface" : "superclass access");
		return kjvm_say_encapsulated(thread, origin_of(draft), super, access);
	}

	if (kjvm_is_interface(super))
		relation = "cannot access its superinterface";
	else if (super->access & ACC_ABSTRACT)
		relation = "cannot access its abstract superclass";
	refuse(thread, KJVM_IllegalAccessError, draft, relation, super);
	kjvm_say(thread, " ");
	return kjvm_say_two_origins(thread, origin_of(draft), kjvm_origin_of(super));
}

static int check_interface(struct kjvm_thread *thread, const struct kjvm_draft *draft,
			   const struct kjvm_class *super)
{
	if (!kjvm_is_interface(super)) {
		incompatible(thread, draft, "can not implement", super);
		kjvm_say(thread, ", because it is not an interface (");
		kjvm_say_origin(thread, kjvm_origin_of(super));
		return kjvm_say(thread, ")");
	}
	return check_permitted(thread, draft, kjvm_draft_is_interface(draft) ?
			       "cannot extend sealed interface" :
			       "cannot implement sealed interface", super) ?:
	       check_access(thread, draft, super);
}

static int check_superclass(struct kjvm_thread *thread, const struct kjvm_draft *draft,
			    const struct kjvm_class *super)
{
	if (kjvm_is_interface(super)) {
		incompatible(thread, draft, "has interface", super);
		return kjvm_say(thread, " as super class");
	}
	if (super->access & ACC_FINAL)
		return incompatible(thread, draft, "cannot inherit from final class", super);
	if (super->depth >= KJVM_MAX_SUPERCLASSES)
		return kjvm_throw_over_limit(thread, draft, KJVM_MAX_SUPERCLASSES, "superclasses");
	return check_permitted(thread, draft, "cannot inherit from sealed class", super) ?:
	       check_access(thread, draft, super);
}

/* As in HotSpot, a static final method in a superclass also counts as being overridden. */
static int check_not_final(struct kjvm_thread *thread, const struct kjvm_draft *draft,
			   const struct kjvm_method_info *info)
{
	struct kjvm_member_key key = kjvm_method_key(info);

	for (const struct kjvm_class *super = draft->super; super; super = super->super) {
		const struct kjvm_method *method = kjvm_own_method(super, &key);
		u16 access = method ? method->info->access : 0;

		if (!(access & ACC_FINAL) || (access & ACC_PRIVATE))
			continue;
		if (!(access & (ACC_PUBLIC | ACC_PROTECTED)) && super->package != draft->package)
			continue;
		incompatible(thread, draft, "overrides final method", super);
		return kjvm_say(thread, ".%.*s%.*s", KJVM_NAME_ARG(info->name),
				KJVM_NAME_ARG(info->descriptor));
	}
	return kjvm_work(thread, kjvm_lookup_work(key) * (1 + draft->super->depth));
}

static int check_supertypes(struct kjvm_thread *thread, const struct kjvm_draft *draft)
{
	const struct kjvm_classfile *file = draft->file;
	int err = 0;

	for (u32 i = 0; !err && i < file->nr_interfaces; i++)
		err = check_interface(thread, draft, draft->interfaces[i]) ?: kjvm_work(thread, 64);
	if (!err)
		err = check_superclass(thread, draft, draft->super);
	for (u32 i = 0; !err && i < file->nr_methods; i++)
		if (kjvm_is_virtual(&file->methods[i]))
			err = check_not_final(thread, draft, &file->methods[i]);
	return err;
}

int kjvm_find_supertypes(struct kjvm_thread *thread, struct kjvm_draft *draft)
{
	const struct kjvm_classfile *file = draft->file;
	struct kjvm_vm *vm = thread->vm;

	if (!file->super_class)
		return draft->known == KJVM_Object ? 0 :
		       kjvm_throw(thread, KJVM_ClassFormatError, "%.*s has no superclass",
				  KJVM_NAME_ARG(draft->name));
	if (file->nr_interfaces > KJVM_MAX_INTERFACES)
		return kjvm_throw_over_limit(thread, draft, KJVM_MAX_INTERFACES, "superinterfaces");
	if (file->nr_interfaces) {
		draft->interfaces = kjvm_alloc_array(vm->account, KJVM_USE_SCRATCH,
						     file->nr_interfaces,
						     sizeof(*draft->interfaces));
		if (!draft->interfaces)
			return -ENOMEM;
	}

	for (u32 i = 0; i < file->nr_interfaces; i++)
		draft->interfaces[i] = kjvm_find_loaded(vm, draft->loader,
							kjvm_classfile_interface(file, i));
	draft->super = kjvm_find_loaded(vm, draft->loader, file->super_name);

	/*
	 * The library's classes need no checks. Nor does an accessor, provided that its superclass
	 * is really the library's.
	 */
	if (!draft->owns_file ||
	    ((draft->flags & KJVM_CLASS_ACCESSOR) && kjvm_is_boot_class(draft->super)))
		return 0;
	return check_supertypes(thread, draft);
}

/* Is @interface already inherited from the superclass, or from a direct interface before @i? */
static bool comes_earlier(const struct kjvm_draft *draft, u32 i, const struct kjvm_class *interface)
{
	if (kjvm_find_interface(draft->super, interface->id))
		return true;
	while (i--)
		if (kjvm_find_interface(draft->interfaces[i], interface->id))
			return true;
	return false;
}

/*
 * Counts the interfaces that the superclass does not have. If @list is not NULL, stores them there.
 * If it is NULL, adds the numbers of their methods to *@nr_methods.
 */
static int gather_new_interfaces(struct kjvm_thread *thread, const struct kjvm_draft *draft,
				 struct kjvm_class **list, u32 *nr_methods)
{
	int count = 0;

	for (u32 i = 0; i < draft->file->nr_interfaces; i++) {
		const struct kjvm_class_links *direct = draft->interfaces[i]->links;

		for (u32 j = 0; j < direct->nr_all_interfaces; j++) {
			struct kjvm_class *interface = direct->all_interfaces[j];
			int err = kjvm_work(thread, i + 1);

			if (err)
				return err;
			if (comes_earlier(draft, i, interface))
				continue;
			if (count == KJVM_MAX_INTERFACES)
				return count + 1;
			if (list)
				list[count] = interface;
			else
				*nr_methods += interface->links->nr_virtuals;
			count++;
		}
	}
	return count;
}

int kjvm_plan_interfaces(struct kjvm_thread *thread, struct kjvm_draft *draft)
{
	const struct kjvm_class *super = draft->super;
	int count;

	if (!super)
		return 0;
	draft->vtable_length = super->vtable_length - super->links->nr_virtuals;
	count = gather_new_interfaces(thread, draft, NULL, &draft->vtable_length);
	if (count < 0)
		return count;
	count += super->links->nr_all_interfaces;
	if (count > KJVM_MAX_INTERFACES)
		return kjvm_throw_over_limit(thread, draft, KJVM_MAX_INTERFACES, "superinterfaces");
	draft->nr_all_interfaces = count + kjvm_draft_is_interface(draft);
	return 0;
}

static int list_all_interfaces(struct kjvm_thread *thread, const struct kjvm_draft *draft,
			       struct kjvm_class *class)
{
	const struct kjvm_class_links *inherited = class->super->links;
	u32 count = draft->nr_all_interfaces;
	struct kjvm_class **list;
	int added;

	class->links->nr_all_interfaces = count;
	class->links->all_interfaces = inherited->all_interfaces;
	if (count == inherited->nr_all_interfaces)
		return 0;

	list = kjvm_class_alloc(thread->vm, class, count * sizeof(*list));
	if (!list)
		return -ENOMEM;
	for (u32 i = 0; i < inherited->nr_all_interfaces; i++)
		list[i] = inherited->all_interfaces[i];
	if (kjvm_is_interface(class))
		list[count - 1] = class;
	class->links->all_interfaces = list;
	added = gather_new_interfaces(thread, draft, list + inherited->nr_all_interfaces, NULL);
	return added < 0 ? added : 0;
}

int kjvm_set_supertypes(struct kjvm_thread *thread, const struct kjvm_draft *draft,
			struct kjvm_class *class)
{
	struct kjvm_class *super = draft->super;

	class->super = super;
	if (super) {
		class->depth = super->depth + 1;
		class->skip = kjvm_skip_pointer(super);
		memcpy(class->display, super->display, sizeof(class->display));
	}
	if (class->depth < KJVM_DISPLAY_SIZE)
		class->display[class->depth] = class;

	class->nr_interfaces = draft->file->nr_interfaces;
	class->interfaces = kjvm_class_alloc(thread->vm, class,
					     class->nr_interfaces * sizeof(*class->interfaces));
	if (!class->interfaces)
		return -ENOMEM;
	for (u32 i = 0; i < class->nr_interfaces; i++)
		class->interfaces[i] = draft->interfaces[i];
	return super ? list_all_interfaces(thread, draft, class) : 0;
}
