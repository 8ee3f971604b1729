// SPDX-License-Identifier: GPL-2.0
/* Looking up fields and methods through a class's supertypes (JVMS 5.4.3.2 to 5.4.3.4). */

#include "runtime/class/link/linkage.h"

struct kjvm_method *kjvm_declared_method(const struct kjvm_class *class, struct kjvm_name name,
					 struct kjvm_name descriptor)
{
	struct kjvm_member_key key = kjvm_member_key(name, descriptor);

	return kjvm_own_method(class, &key);
}

struct kjvm_field *kjvm_declared_field(const struct kjvm_class *class, struct kjvm_name name,
				       struct kjvm_name descriptor)
{
	struct kjvm_member_key key = kjvm_member_key(name, descriptor);

	return kjvm_own_field(class, &key);
}

static bool interface_has_field(const struct kjvm_class *interface,
				const struct kjvm_member_key *key)
{
	for (u32 i = 0; i < interface->links->nr_all_interfaces; i++)
		if (kjvm_own_field(interface->links->all_interfaces[i], key))
			return true;
	return false;
}

static int throw_no_field(struct kjvm_thread *thread, const struct kjvm_class *class,
			  const struct kjvm_member_key *key)
{
	if (thread->vm->java < 21)
		return kjvm_throw(thread, KJVM_NoSuchFieldError, "%.*s", KJVM_NAME_ARG(key->name));
	kjvm_throw(thread, KJVM_NoSuchFieldError, "Class ");
	kjvm_say_class(thread, class);
	kjvm_say(thread, " does not have member field '");
	kjvm_say_type(thread, key->descriptor);
	return kjvm_say(thread, " %.*s'", KJVM_NAME_ARG(key->name));
}

/*
 * Field lookup as in JVMS 5.4.3.2, but without recursion. It descends into an interface only if the
 * field is there or in one of its superinterfaces, so it never has to backtrack.
 */
static struct kjvm_field *search_field(struct kjvm_thread *thread, const struct kjvm_class *class,
				       const struct kjvm_member_key *key)
{
	const struct kjvm_class *named = class;

	while (class) {
		struct kjvm_field *field = kjvm_own_field(class, key);
		const struct kjvm_class *next = class->super;

		if (field)
			return field;
		for (u32 i = 0; next == class->super && i < class->nr_interfaces; i++) {
			const struct kjvm_class *interface = class->interfaces[i];
			int err = kjvm_work(thread, kjvm_lookup_work(*key) *
						    interface->links->nr_all_interfaces);

			if (err)
				return ERR_PTR(err);
			if (interface_has_field(interface, key))
				next = interface;
		}
		class = next;
	}
	return ERR_PTR(throw_no_field(thread, named, key));
}

/* Does a subinterface declare the method too? Subinterfaces always come later in the list. */
static bool is_overridden(const struct kjvm_class_links *links, u32 position,
			  const struct kjvm_member_key *key)
{
	u32 id = links->all_interfaces[position]->id;

	for (u32 i = position + 1; i < links->nr_all_interfaces; i++)
		if (kjvm_own_virtual(links->all_interfaces[i], key) &&
		    kjvm_find_interface(links->all_interfaces[i], id))
			return true;
	return false;
}

int kjvm_search_interfaces(struct kjvm_thread *thread, const struct kjvm_class *class,
			   const struct kjvm_member_key *key, struct kjvm_inherited *found)
{
	const struct kjvm_class_links *links = class->links;
	int err = kjvm_work(thread, kjvm_lookup_work(*key) * links->nr_all_interfaces);
	struct kjvm_method *last = NULL;

	*found = (struct kjvm_inherited){};
	for (u32 i = 0; !err && !found->rival && i < links->nr_all_interfaces; i++) {
		struct kjvm_method *method = kjvm_own_virtual(links->all_interfaces[i], key);

		last = method ?: last;
		if (!method || (method->info->access & ACC_ABSTRACT))
			continue;
		if (!is_overridden(links, i, key))
			*(found->method ? &found->rival : &found->method) = method;
		err = kjvm_work(thread, kjvm_lookup_work(*key) * (links->nr_all_interfaces - i));
	}
	/* If there is no default method, take the last declaration, which nothing overrides. */
	found->method = found->method ?: last;
	return err;
}

static struct kjvm_method *own_polymorphic(const struct kjvm_vm *vm, const struct kjvm_class *class,
					   struct kjvm_name name)
{
	if (class != READ_ONCE(vm->known[KJVM_MethodHandle]) &&
	    class != READ_ONCE(vm->known[KJVM_VarHandle]))
		return NULL;
	for (u32 i = 0; i < class->nr_methods; i++)
		if ((class->methods[i].flags & KJVM_METHOD_POLYMORPHIC) &&
		    kjvm_name_equal(class->methods[i].info->name, name))
			return &class->methods[i];
	return NULL;
}

/* An interface inherits only the public instance methods of Object. */
static struct kjvm_method *public_of_object(const struct kjvm_class *interface,
					    const struct kjvm_member_key *key)
{
	struct kjvm_method *method = kjvm_own_virtual(interface->super, key);

	return method && (method->info->access & ACC_PUBLIC) ? method : NULL;
}

static struct kjvm_method *search_classes(const struct kjvm_vm *vm, const struct kjvm_class *class,
					  const struct kjvm_member_key *key)
{
	struct kjvm_method *method = NULL;

	/* Constructors are not inherited. */
	if (kjvm_name_starts(key->name, "<"))
		return kjvm_name_is(key->name, "<init>") ? kjvm_own_method(class, key) : NULL;
	if (kjvm_is_interface(class))
		return kjvm_own_method(class, key) ?: public_of_object(class, key);
	for (; class && !method; class = class->super)
		method = kjvm_own_method(class, key) ?: own_polymorphic(vm, class, key->name);
	return method;
}

static struct kjvm_method *search_method(struct kjvm_thread *thread, const struct kjvm_class *class,
					 const struct kjvm_member_key *key)
{
	struct kjvm_method *method = search_classes(thread->vm, class, key);
	struct kjvm_inherited inherited;
	int err;

	if (method)
		return method;
	err = kjvm_search_interfaces(thread, class, key, &inherited);
	if (err)
		return ERR_PTR(err);
	if (inherited.method)
		return inherited.method;
	kjvm_throw(thread, KJVM_NoSuchMethodError, "'");
	kjvm_say_method(thread, class->name, key->name, key->descriptor);
	return ERR_PTR(kjvm_say(thread, "'"));
}

/* The loaders of @from and @owner must agree on the classes that @descriptor names. */
static int constrain(struct kjvm_thread *thread, const struct kjvm_class *from,
		     const struct kjvm_class *owner, struct kjvm_name name,
		     struct kjvm_name descriptor)
{
	struct kjvm_name clash;
	int err = kjvm_constrain(thread->vm, descriptor, from->loader, owner->loader, &clash);

	if (err != -EEXIST)
		return err;
	kjvm_throw(thread, KJVM_LinkageError, "loader constraint violation: when resolving ");
	if (descriptor.bytes[0] == '(') {
		kjvm_say(thread, "method '");
		kjvm_say_method(thread, owner->name, name, descriptor);
		kjvm_say(thread, "'");
	} else {
		kjvm_say(thread, "field \"%.*s\"", KJVM_NAME_ARG(name));
	}
	kjvm_say(thread, " the class loaders of the current class and of the defining class");
	kjvm_say(thread, " have different Class objects for the type ");
	kjvm_say_name(thread, clash);
	kjvm_say(thread, " ");
	return kjvm_say_origins(thread, from, owner);
}

struct kjvm_field *kjvm_lookup_field(struct kjvm_thread *thread, struct kjvm_class *from,
				     struct kjvm_class *class, struct kjvm_name name,
				     struct kjvm_name descriptor)
{
	struct kjvm_member_key key = kjvm_member_key(name, descriptor);
	struct kjvm_field *field = search_field(thread, class, &key);
	int err = PTR_ERR_OR_ZERO(field);

	if (!err && from && !(from->flags & KJVM_CLASS_ACCESSOR))
		err = kjvm_check_field_access(thread, from, class, field);
	if (!err && from)
		err = constrain(thread, from, field->class, name, field->info->descriptor);
	if (!err)
		err = kjvm_link_class(thread, class);
	return err ? ERR_PTR(err) : field;
}

static struct kjvm_method *lookup_method(struct kjvm_thread *thread, struct kjvm_class *from,
					 struct kjvm_class *class, struct kjvm_member_key key,
					 bool checks_access)
{
	struct kjvm_method *method = search_method(thread, class, &key);
	int err = PTR_ERR_OR_ZERO(method);

	if (!err && checks_access)
		err = kjvm_check_method_access(thread, from, class, method);
	/*
	 * For a polymorphic method, this constrains the declared descriptor and not the call's.
	 * That is not needed, but does no harm.
	 */
	if (!err && from)
		err = constrain(thread, from, method->class, key.name, method->info->descriptor);
	if (!err)
		err = kjvm_link_class(thread, class);
	return err ? ERR_PTR(err) : method;
}

struct kjvm_method *kjvm_lookup_method(struct kjvm_thread *thread, struct kjvm_class *from,
				       struct kjvm_class *class, struct kjvm_name name,
				       struct kjvm_name descriptor)
{
	return lookup_method(thread, from, class, kjvm_member_key(name, descriptor), from);
}

struct kjvm_method *kjvm_lookup_called(struct kjvm_thread *thread, struct kjvm_class *from,
				       struct kjvm_class *class, struct kjvm_name name,
				       struct kjvm_name descriptor)
{
	return lookup_method(thread, from, class, kjvm_member_key(name, descriptor),
			     !(from->flags & KJVM_CLASS_ACCESSOR));
}

static int check_direct_superinterface(struct kjvm_thread *thread, const struct kjvm_class *from,
				       const struct kjvm_class *class,
				       const struct kjvm_method *method)
{
	if (class == from || (from->flags & KJVM_CLASS_ACCESSOR))
		return 0;
	for (u32 i = 0; i < from->nr_interfaces; i++)
		if (from->interfaces[i] == class)
			return 0;
	kjvm_throw(thread, KJVM_IncompatibleClassChangeError, "Interface method reference: '");
	kjvm_say_method(thread, class->name, method->info->name, method->info->descriptor);
	kjvm_say(thread, "', is in an indirect superinterface of ");
	return kjvm_say_class(thread, from);
}

/* The lookup of invokespecial (JVMS 6.5). It always finds a method: at worst the resolved one. */
static struct kjvm_method *search_special(struct kjvm_thread *thread,
					  const struct kjvm_class *class,
					  const struct kjvm_member_key *key)
{
	struct kjvm_inherited inherited;
	int err;

	for (const struct kjvm_class *owner = class; owner; owner = owner->super) {
		struct kjvm_method *method = owner != class && kjvm_is_interface(class) ?
					     public_of_object(class, key) :
					     kjvm_own_method(owner, key);

		if (method && !kjvm_method_is_static(method))
			return method;
	}
	err = kjvm_search_interfaces(thread, class, key, &inherited);
	if (err)
		return ERR_PTR(err);
	if (!inherited.rival)
		return inherited.method;
	kjvm_throw(thread, KJVM_IncompatibleClassChangeError, "Conflicting default methods: ");
	kjvm_say(thread, "%.*s.%.*s ", KJVM_NAME_ARG(inherited.method->class->name),
		 KJVM_NAME_ARG(key->name));
	return ERR_PTR(kjvm_say(thread, "%.*s.%.*s", KJVM_NAME_ARG(inherited.rival->class->name),
				KJVM_NAME_ARG(key->name)));
}

struct kjvm_method *kjvm_select_special(struct kjvm_thread *thread, struct kjvm_class *from,
					struct kjvm_class *class, struct kjvm_method *method)
{
	struct kjvm_member_key key = kjvm_method_key(method->info);
	struct kjvm_method *selected;
	int err = 0;

	if (kjvm_method_is_static(method) || kjvm_name_is(key.name, "<init>"))
		return method;
	if (from && kjvm_is_interface(class))
		err = check_direct_superinterface(thread, from, class, method);
	else if (from && from != class && kjvm_is_subtype(from, class))
		class = from->super;
	if (err)
		return ERR_PTR(err);

	selected = search_special(thread, class, &key);
	if (IS_ERR(selected) || selected == method || !from)
		return selected;
	err = constrain(thread, from, selected->class, key.name, key.descriptor);
	return err ? ERR_PTR(err) : selected;
}
