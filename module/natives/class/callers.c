// SPDX-License-Identifier: GPL-2.0
/*
 * The natives that ask who is calling. The VM stack does not move while a native runs, so a walk
 * stays valid across GC points.
 */
#include "natives/class/class.h"

static bool extends(struct kjvm_thread *thread, const struct kjvm_class *class,
		    enum kjvm_known_class id)
{
	const struct kjvm_class *known = READ_ONCE(thread->vm->known[id]);

	return known && kjvm_is_subtype(class, known);
}

/* Does @method only forward a call, for reflection or for a method handle? */
static bool is_relay(struct kjvm_thread *thread, const struct kjvm_method *method)
{
	const struct kjvm_class *class = method->class;

	if (!(class->flags & KJVM_CLASS_TRUSTED))
		return false;
	if (class == READ_ONCE(thread->vm->known[KJVM_Method]))
		return kjvm_name_is(method->info->name, "invoke");
	return (method->flags & KJVM_METHOD_POLYMORPHIC) ||
	       (method->info->hints & KJVM_HINT_LAMBDA_FORM) ||
	       extends(thread, class, KJVM_MethodAccessorImpl);
}

static int get_caller_class(struct kjvm_thread *thread, union kjvm_slot *args)
{
	struct kjvm_walk walk;
	u32 depth = 0;

	/* The first frame is this native's, and the second that of the method which asks. */
	kjvm_for_each_frame(&walk, thread) {
		int status = kjvm_work(thread, 1);

		if (status)
			return status;
		if (++depth > 2 && !is_relay(thread, walk.method))
			return kjvm_return_class(thread, walk.method->class);
	}
	return kjvm_return_ref(thread, KJVM_NULL);
}

static int latest_user_defined_loader(struct kjvm_thread *thread, union kjvm_slot *args)
{
	struct kjvm_walk walk;

	kjvm_for_each_frame(&walk, thread) {
		const struct kjvm_class *class = walk.method->class;
		int status = kjvm_work(thread, 1);

		if (status)
			return status;
		if (class->loader->kind > KJVM_LOADER_PLATFORM &&
		    !(class->flags & KJVM_CLASS_ACCESSOR))
			return kjvm_return_ref(thread, class->loader->object);
	}
	return kjvm_return_ref(thread, KJVM_NULL);
}

/* Counts the classes of the frames, and stores them if there is an @array. */
static int list_classes(struct kjvm_thread *thread, struct kjvm_class *unused, const jref *array)
{
	struct kjvm_walk walk;
	int count = 0;

	kjvm_for_each_frame(&walk, thread) {
		int status = kjvm_work(thread, 1);

		if (status)
			return status;
		if ((walk.method->info->access & ACC_NATIVE) || is_relay(thread, walk.method))
			continue;
		if (array)
			kjvm_set_element(thread, *array, count, walk.method->class->mirror);
		count++;
	}
	return count;
}

static int get_class_context(struct kjvm_thread *thread, union kjvm_slot *args)
{
	return kjvm_return_classes(thread, NULL, list_classes);
}

static const struct kjvm_native reflection_methods[] = {
	{ "getCallerClass", "()Ljava/lang/Class;", get_caller_class },
};

KJVM_NATIVES(ReflectionCaller, "jdk/internal/reflect/Reflection", reflection_methods);

static const struct kjvm_native vm_methods[] = {
	{ "latestUserDefinedLoader0", "()Ljava/lang/ClassLoader;", latest_user_defined_loader },
};

KJVM_NATIVES(VMCaller, "jdk/internal/misc/VM", vm_methods);

static const struct kjvm_native security_manager_methods[] = {
	{ "getClassContext", "()[Ljava/lang/Class;", get_class_context },
};

KJVM_NATIVES(SecurityManager, "java/lang/SecurityManager", security_manager_methods);
