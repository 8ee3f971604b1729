// SPDX-License-Identifier: GPL-2.0
/* The classes that have no class file: arrays (JVMS 5.3.3) and the primitive types. */

#include <linux/log2.h>

#include "runtime/borrow.h"
#include "runtime/class/load/draft.h"

/* Gives @class its id and mirror and stores it in *@place, unless another thread was first. */
static struct kjvm_class *publish(struct kjvm_thread *thread, struct kjvm_class *class,
				  struct kjvm_class **place, const jref *mirror)
{
	int err = kjvm_lock_for_new_class(thread);

	if (err)
		return ERR_PTR(err);
	if (!*place) {
		kjvm_register_class(thread->vm, class);
		kjvm_attach_mirror(thread, class, *mirror);
		/*
		 * kjvm_array_class() reads this pointer without the lock. The release keeps it from
		 * seeing a class whose id and mirror are not set yet.
		 */
		smp_store_release(place, class);
	}
	class = *place;
	kjvm_classes_unlock(thread->vm);
	return class;
}

static int name_array(struct kjvm_vm *vm, struct kjvm_class *class)
{
	const struct kjvm_class *component = class->component;
	char *bytes = kjvm_class_alloc(vm, class, component->name.length + sizeof("[L;")), *end;

	if (!bytes)
		return -ENOMEM;
	end = bytes;
	*end++ = '[';
	if (kjvm_is_primitive(component)) {
		*end++ = kjvm_type_letter(component->type);
	} else {
		if (component->file)
			*end++ = 'L';
		memcpy(end, component->name.bytes, component->name.length);
		end += component->name.length;
		if (component->file)
			*end++ = ';';
	}
	class->name = (struct kjvm_name){ bytes, end - bytes };
	return 0;
}

static int set_array_supertypes(struct kjvm_vm *vm, struct kjvm_class *class)
{
	struct kjvm_class *object = vm->known[KJVM_Object];

	class->super = object;
	class->skip = object;
	class->depth = 1;
	class->display[0] = object;
	class->display[1] = class;
	class->vtable_length = object->vtable_length;
	class->links->nr_virtuals = object->vtable_length;
	for (u32 i = 0; i < object->vtable_length; i++)
		class->vtable[i] = object->vtable[i];

	class->nr_interfaces = 2;
	class->interfaces = kjvm_class_alloc(vm, class, 2 * sizeof(*class->interfaces));
	if (!class->interfaces || kjvm_make_itable(vm, class, 2))
		return -ENOMEM;
	class->interfaces[0] = vm->known[KJVM_Cloneable];
	class->interfaces[1] = vm->known[KJVM_Serializable];
	kjvm_add_to_itable(class, class->interfaces[0]->id, 0);
	kjvm_add_to_itable(class, class->interfaces[1]->id, 0);
	class->links->all_interfaces = class->interfaces;
	class->links->nr_all_interfaces = 2;
	return 0;
}

static struct kjvm_class *build_array(struct kjvm_vm *vm, struct kjvm_class *component)
{
	struct kjvm_class *class = kjvm_blank_class(vm, component->links->space,
						    vm->known[KJVM_Object]->vtable_length);

	if (!class)
		return NULL;
	class->kind = kjvm_is_primitive(component) ? KJVM_KIND_VALUE_ARRAY : KJVM_KIND_REF_ARRAY;
	class->type = kjvm_is_primitive(component) ? component->type : KJVM_T_REF;
	class->element_shift = ilog2(kjvm_type_size(class->type));
	class->instance_size = KJVM_ELEMENTS_OFFSET;
	class->state = KJVM_CLASS_INITIALIZED;
	class->flags |= KJVM_CLASS_CLONEABLE;
	class->access = (component->access & ACC_PUBLIC) | ACC_FINAL | ACC_ABSTRACT;
	class->component = component;
	class->component_id = component->id;
	class->element = component->element ?: component;
	class->dimensions = component->dimensions + 1;
	class->loader = component->loader;
	class->package = component->package;
	return name_array(vm, class) || set_array_supertypes(vm, class) ? NULL : class;
}

static struct kjvm_class *make_array(struct kjvm_thread *thread, const void *recipe)
{
	struct kjvm_class *component = *(struct kjvm_class *const *)recipe, *class;
	jref *mirror = kjvm_new_mirror(thread);

	if (IS_ERR(mirror))
		return ERR_CAST(mirror);
	class = build_array(thread->vm, component);
	class = class ? publish(thread, class, &component->array, mirror) : ERR_PTR(-ENOMEM);
	kjvm_release(thread, mirror);
	return class;
}

struct kjvm_class *kjvm_array_class(struct kjvm_thread *thread, struct kjvm_class *component)
{
	/* The acquire makes the class's fields visible; see the release in publish(). */
	struct kjvm_class *class = smp_load_acquire(&component->array);

	if (class)
		return class;
	if (kjvm_is_borrowed(thread))
		return ERR_PTR(kjvm_park(thread));
	if (component == thread->vm->primitives[KJVM_T_VOID])
		return ERR_PTR(kjvm_throw(thread, KJVM_IllegalArgumentException,
					  "there are no arrays of void"));
	if (component->dimensions >= KJVM_MAX_DIMENSIONS)
		return ERR_PTR(kjvm_throw(thread, KJVM_IllegalArgumentException,
					  "an array has at most %d dimensions",
					  KJVM_MAX_DIMENSIONS));
	return kjvm_make_class(thread, make_array, &component);
}

static struct kjvm_class *make_primitive(struct kjvm_thread *thread, enum kjvm_type type)
{
	struct kjvm_vm *vm = thread->vm;
	struct kjvm_class *class = kjvm_blank_class(vm, vm->boot_loader->space, 0);
	const jref no_mirror = KJVM_NULL;

	if (!class || kjvm_make_itable(vm, class, 0))
		return ERR_PTR(-ENOMEM);
	class->kind = KJVM_KIND_PRIMITIVE;
	class->type = type;
	class->state = KJVM_CLASS_INITIALIZED;
	class->access = ACC_PUBLIC | ACC_FINAL | ACC_ABSTRACT;
	class->name = kjvm_name_of(kjvm_type_name(type));
	class->loader = vm->boot_loader;
	class->package = vm->known[KJVM_Object]->package;
	return publish(thread, class, &vm->primitives[type], &no_mirror);
}

int kjvm_make_primitive_classes(struct kjvm_thread *thread)
{
	struct kjvm_vm *vm = thread->vm;

	for (enum kjvm_type type = KJVM_T_BOOLEAN; type <= KJVM_T_REF; type++) {
		struct kjvm_class *class;

		class = type == KJVM_T_REF ? vm->known[KJVM_Object] : make_primitive(thread, type);
		if (!IS_ERR(class))
			class = kjvm_array_class(thread, class);
		if (IS_ERR(class))
			return PTR_ERR(class);
		vm->arrays[type] = class;
	}
	return PTR_ERR_OR_ZERO(make_primitive(thread, KJVM_T_VOID));
}
