// SPDX-License-Identifier: GPL-2.0
/* java.lang.Class: finding a class, and what kind of class it is. */
#include "natives/api/module.h"
#include "natives/class/class.h"
#include "natives/lang/arraycopy.h"

static struct kjvm_class *this_class(struct kjvm_thread *thread, const union kjvm_slot *args)
{
	return kjvm_mirrored(thread, args[0].ref);
}

int kjvm_return_classes(struct kjvm_thread *thread, struct kjvm_class *class,
			int (*list)(struct kjvm_thread *thread, struct kjvm_class *class,
				    const jref *array))
{
	int count = list(thread, class, NULL);
	jref *array;

	if (count < 0)
		return count;
	array = kjvm_handle(thread, kjvm_new_known_array(thread, KJVM_Class, count));
	if (!*array)
		return -KJVM_THROWN;
	count = list(thread, class, array);
	return count < 0 ? count : kjvm_return_ref(thread, *array);
}

static struct kjvm_class *find_by_binary_name(struct kjvm_thread *thread, struct kjvm_name name,
					      jref loader_object)
{
	bool has_slash = memchr(name.bytes, '/', name.length);
	struct kjvm_loader *loader;
	int status;

	if (!has_slash)
		strreplace((char *)name.bytes, '.', '/');
	if (has_slash || !kjvm_is_class_name(name))
		return ERR_PTR(kjvm_throw(thread, KJVM_ClassNotFoundException, "%.*s",
					  KJVM_NAME_ARG(name)));
	loader = kjvm_loader_of(thread, loader_object);
	status = loader_object ? PTR_ERR_OR_ZERO(loader) : kjvm_provide_api(thread, name);
	return status ? ERR_PTR(status) : kjvm_class_for_name(thread, loader, name);
}

static int for_name(struct kjvm_thread *thread, union kjvm_slot *args)
{
	struct kjvm_class *class;
	struct kjvm_name name;
	int status;

	if (!args[0].ref)
		return kjvm_throw_null(thread);
	status = kjvm_copy_string(thread, args[0].ref, &name);
	if (status == -ENAMETOOLONG)
		return kjvm_throw(thread, KJVM_ClassNotFoundException,
				  "Class name exceeds maximum length of %u", U16_MAX);
	if (status)
		return status;
	class = find_by_binary_name(thread, name, args[2].ref);
	kjvm_free(name.bytes);

	if (!IS_ERR(class) && args[1].i && class->file)
		status = kjvm_initialize(thread, class);
	return status ?: kjvm_return_class(thread, class);
}

static int get_primitive_class(struct kjvm_thread *thread, union kjvm_slot *args)
{
	char name[16];

	if (!args[0].ref)
		return kjvm_throw_null(thread);
	kjvm_encode_string(thread, args[0].ref, name, sizeof(name));
	for (enum kjvm_type type = 0; type < KJVM_NR_TYPES; type++) {
		if (thread->vm->primitives[type] && !strcmp(name, kjvm_type_name(type)))
			return kjvm_return_class(thread, thread->vm->primitives[type]);
	}
	return kjvm_throw(thread, KJVM_ClassNotFoundException, "%s", name);
}

jref kjvm_class_name(struct kjvm_thread *thread, const struct kjvm_class *class)
{
	jref name = kjvm_get_ref(thread, class->mirror, Class_name);

	if (name)
		return name;
	name = kjvm_new_class_name(thread, class->name);
	if (name)
		kjvm_set_ref(thread, class->mirror, Class_name, name);
	return name;
}

static int init_class_name(struct kjvm_thread *thread, union kjvm_slot *args)
{
	return kjvm_return_new(thread, kjvm_class_name(thread, this_class(thread, args)));
}

static int is_instance(struct kjvm_thread *thread, union kjvm_slot *args)
{
	const struct kjvm_class *class = this_class(thread, args);

	return kjvm_return_int(thread, args[1].ref && !kjvm_is_primitive(class) &&
				       kjvm_is_subtype(kjvm_class(thread, args[1].ref), class));
}

static int is_assignable_from(struct kjvm_thread *thread, union kjvm_slot *args)
{
	const struct kjvm_class *from = kjvm_class_argument(thread, args[1].ref);
	const struct kjvm_class *to = this_class(thread, args);

	if (IS_ERR(from))
		return PTR_ERR(from);
	if (kjvm_is_primitive(from) || kjvm_is_primitive(to))
		return kjvm_return_int(thread, from == to);
	return kjvm_return_int(thread, kjvm_is_subtype(from, to));
}

static int is_interface(struct kjvm_thread *thread, union kjvm_slot *args)
{
	return kjvm_return_int(thread, kjvm_is_interface(this_class(thread, args)));
}

static int is_array(struct kjvm_thread *thread, union kjvm_slot *args)
{
	return kjvm_return_int(thread, kjvm_is_array(this_class(thread, args)));
}

static int is_primitive(struct kjvm_thread *thread, union kjvm_slot *args)
{
	return kjvm_return_int(thread, kjvm_is_primitive(this_class(thread, args)));
}

static int is_hidden(struct kjvm_thread *thread, union kjvm_slot *args)
{
	const struct kjvm_class *class = this_class(thread, args);

	return kjvm_return_int(thread, class->file && (class->flags & KJVM_CLASS_HIDDEN));
}

static int get_superclass(struct kjvm_thread *thread, union kjvm_slot *args)
{
	const struct kjvm_class *class = this_class(thread, args);

	if (kjvm_is_interface(class) || kjvm_is_primitive(class))
		return kjvm_return_ref(thread, KJVM_NULL);
	return kjvm_return_class(thread, class->super);
}

static int get_interfaces(struct kjvm_thread *thread, union kjvm_slot *args)
{
	const struct kjvm_class *class = this_class(thread, args);
	jref array = kjvm_new_known_array(thread, KJVM_Class, class->nr_interfaces);

	for (u32 i = 0; array && i < class->nr_interfaces; i++)
		kjvm_set_element(thread, array, i, class->interfaces[i]->mirror);
	return kjvm_return_new(thread, array);
}

static int get_signers(struct kjvm_thread *thread, union kjvm_slot *args)
{
	jref *signers = kjvm_handle(thread, kjvm_get_ref(thread, args[0].ref, Class_signers));

	if (!*signers)
		return kjvm_return_ref(thread, KJVM_NULL);
	return kjvm_return_new(thread, kjvm_clone_array(thread, signers));
}

static int set_signers(struct kjvm_thread *thread, union kjvm_slot *args)
{
	if (this_class(thread, args)->file)
		kjvm_set_ref(thread, args[0].ref, Class_signers, args[1].ref);
	return 0;
}

static int get_protection_domain(struct kjvm_thread *thread, union kjvm_slot *args)
{
	return kjvm_return_ref(thread, kjvm_get_ref(thread, args[0].ref, Class_protectionDomain));
}

static int desired_assertion_status(struct kjvm_thread *thread, union kjvm_slot *args)
{
	const struct kjvm_class *class = kjvm_class_argument(thread, args[0].ref);

	if (IS_ERR(class))
		return PTR_ERR(class);
	return kjvm_return_int(thread, class->file && kjvm_assertions_enabled(thread->vm, class));
}

static const struct kjvm_native methods[] = {
	{ "forName0",
	  "(Ljava/lang/String;ZLjava/lang/ClassLoader;Ljava/lang/Class;)Ljava/lang/Class;",
	  for_name },
	{ "getPrimitiveClass", "(Ljava/lang/String;)Ljava/lang/Class;", get_primitive_class },
	{ "initClassName", "()Ljava/lang/String;", init_class_name },
	{ "isInstance", "(Ljava/lang/Object;)Z", is_instance, KJVM_NATIVE_LEAF },
	{ "isAssignableFrom", "(Ljava/lang/Class;)Z", is_assignable_from, KJVM_NATIVE_LEAF },
	{ "isInterface", "()Z", is_interface, KJVM_NATIVE_LEAF },
	{ "isArray", "()Z", is_array, KJVM_NATIVE_LEAF },
	{ "isPrimitive", "()Z", is_primitive, KJVM_NATIVE_LEAF },
	{ "isHidden", "()Z", is_hidden, KJVM_NATIVE_LEAF },
	{ "getSuperclass", "()Ljava/lang/Class;", get_superclass, KJVM_NATIVE_LEAF },
	{ "getInterfaces0", "()[Ljava/lang/Class;", get_interfaces },
	{ "getSigners", "()[Ljava/lang/Object;", get_signers },
	{ "setSigners", "([Ljava/lang/Object;)V", set_signers },
	{ "getProtectionDomain0", "()Ljava/security/ProtectionDomain;", get_protection_domain },
	{ "desiredAssertionStatus0", "(Ljava/lang/Class;)Z", desired_assertion_status },
};

KJVM_NATIVES(Class, "java/lang/Class", methods);
