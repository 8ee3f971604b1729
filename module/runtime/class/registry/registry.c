// SPDX-License-Identifier: GPL-2.0
/* Creating and destroying the registry, and giving classes their ids and mirrors. */

#include "runtime/class/inner.h"
#include "runtime/class/load/draft.h"
#include "runtime/objects/allocate.h"
#include "runtime/sync/bias.h"

#define FIRST_NR_IDS	1024
#define MAX_NR_IDS	(1 << 20)

int kjvm_classes_init(struct kjvm_vm *vm)
{
	struct kjvm_classes *classes = kjvm_alloc(vm->account, KJVM_USE_CLASS, sizeof(*classes));

	if (!classes)
		return -ENOMEM;
	mutex_init(&classes->lock);
	INIT_LIST_HEAD(&classes->permanent);
	INIT_LIST_HEAD(&classes->unloadable);
	INIT_LIST_HEAD(&classes->unloaded);
	init_waitqueue_head(&classes->initialized);
	classes->free_id = 1;
	classes->free_loader_id = 1;
	vm->classes = classes;

	if (kjvm_make_boot_loader(vm) || kjvm_make_java_base(vm)) {
		kjvm_classes_destroy(vm);
		return -ENOMEM;
	}
	return 0;
}

void kjvm_classes_destroy(struct kjvm_vm *vm)
{
	struct kjvm_classes *classes = vm->classes;
	struct kjvm_space *space, *next;

	if (!classes)
		return;
	list_splice_init(&classes->permanent, &classes->unloaded);
	list_splice_init(&classes->unloadable, &classes->unloaded);
	list_for_each_entry_safe(space, next, &classes->unloaded, node)
		kjvm_free_space(vm, space);

	kjvm_free(vm->heap.objects.classes);
	vm->heap.objects.classes = NULL;
	kjvm_free(classes->loaders);
	mutex_destroy(&classes->lock);
	kjvm_free(classes);
	vm->classes = NULL;
}

static bool find_free_id(struct kjvm_vm *vm)
{
	const struct kjvm_objects *objects = &vm->heap.objects;
	struct kjvm_classes *classes = vm->classes;

	while (kjvm_class_with_id(objects, classes->free_id))
		classes->free_id++;
	return classes->free_id <= objects->class_mask;
}

/* Makes the entries from @id on unused. They repeat entry 0, so that any id gives a valid class. */
static void clear_ids_from(struct kjvm_objects *objects, u32 id)
{
	for (; id <= objects->class_mask; id++)
		objects->classes[id] = objects->classes[0];
}

/* Context: No other thread runs. */
static int resize_class_table(struct kjvm_vm *vm, u32 nr_ids)
{
	u32 first_new = vm->heap.objects.class_mask + 1;
	struct kjvm_class **table;

	table = kjvm_realloc(vm->account, KJVM_USE_CLASS, vm->heap.objects.classes,
			     nr_ids * sizeof(*table));
	if (!table)
		return -ENOMEM;
	vm->heap.objects.classes = table;
	vm->heap.objects.class_mask = nr_ids - 1;
	clear_ids_from(&vm->heap.objects, first_new);
	return 0;
}

static int grow_class_table(struct kjvm_thread *thread)
{
	struct kjvm_vm *vm = thread->vm;
	int err = kjvm_pause_begin(&thread->mutator);

	if (err)
		return err;
	/* Another thread may have grown it, or a collection freed some ids. */
	if (!find_free_id(vm))
		err = resize_class_table(vm, 2 * (vm->heap.objects.class_mask + 1));
	kjvm_pause_end(&thread->mutator);
	return err;
}

int kjvm_lock_for_new_class(struct kjvm_thread *thread)
{
	struct kjvm_vm *vm = thread->vm;

	for (;;) {
		int err;

		kjvm_classes_lock(vm);
		if (find_free_id(vm))
			return 0;
		kjvm_classes_unlock(vm);

		if (vm->heap.objects.class_mask + 1 >= MAX_NR_IDS)
			return kjvm_throw(thread, KJVM_OutOfMemoryError,
					  "Metaspace: a VM holds at most %u classes", MAX_NR_IDS);
		err = grow_class_table(thread);
		if (err)
			return err;
	}
}

void kjvm_register_class(struct kjvm_vm *vm, struct kjvm_class *class)
{
	struct kjvm_space *space = class->links->space;

	lockdep_assert_held(&vm->classes->lock);
	class->id = vm->classes->free_id++;
	if (!kjvm_is_array(class))
		class->prototype_mark = kjvm_first_prototype(vm);
	class->links->next = space->classes;
	space->classes = class;
	/* The first class is Object. */
	if (!vm->heap.objects.classes[0]) {
		vm->heap.objects.classes[0] = class;
		clear_ids_from(&vm->heap.objects, 1);
	}
	vm->heap.objects.classes[class->id] = class;
}

jref *kjvm_new_mirror(struct kjvm_thread *thread)
{
	struct kjvm_vm *vm = thread->vm;
	jref mirror = KJVM_NULL;

	if (vm->heap.filler) {
		mirror = kjvm_new_instance(thread, vm->known[KJVM_Class]);
		if (!mirror)
			return ERR_PTR(-KJVM_THROWN);
	}
	return kjvm_handle(thread, mirror);
}

void kjvm_attach_mirror(struct kjvm_thread *thread, struct kjvm_class *class, jref mirror)
{
	struct kjvm_loader *loader = class->loader;
	jref module = *kjvm_module_of(class)->object;

	if (!mirror)
		return;
	if (kjvm_module_of(class) == &loader->unnamed && loader->object)
		module = kjvm_get_ref(thread, loader->object, ClassLoader_unnamedModule);

	kjvm_set(thread, u32, mirror, Class_classId, class->id);
	kjvm_set_ref(thread, mirror, Class_classLoader, loader->object);
	kjvm_set_ref(thread, mirror, Class_module, module);
	if (class->component)
		kjvm_set_ref(thread, mirror, Class_componentType, class->component->mirror);
	if (class->component && thread->vm->offsets.Class_modifiers)
		kjvm_set(thread, u16, mirror, Class_modifiers,
			 kjvm_array_modifiers(kjvm_get(thread, u16, class->component->mirror,
						       Class_modifiers)));
	class->mirror = mirror;
}

/*
 * Creates the mirrors of the classes that were defined before objects could be made. It goes in the
 * order of their ids, so that a component has its mirror before its array needs it.
 */
static int mirror_first_classes(struct kjvm_thread *thread)
{
	struct kjvm_vm *vm = thread->vm;

	for (u32 id = 1; id < vm->classes->free_id; id++) {
		struct kjvm_class *class = vm->heap.objects.classes[id];
		jref *mirror = kjvm_new_mirror(thread);
		int err = PTR_ERR_OR_ZERO(mirror);

		if (!err && !class->component)
			err = kjvm_record_modifiers(thread, class, mirror);
		if (err)
			return err;
		kjvm_attach_mirror(thread, class, kjvm_release(thread, mirror));
	}
	return 0;
}

int kjvm_classes_bootstrap(struct kjvm_thread *thread)
{
	static const enum kjvm_known_class first[] = {
		KJVM_Object, KJVM_Cloneable, KJVM_Serializable, KJVM_Class, KJVM_String,
	};
	struct kjvm_vm *vm = thread->vm;
	int err = resize_class_table(vm, FIRST_NR_IDS);

	for (u32 i = 0; !err && i < ARRAY_SIZE(first); i++)
		err = PTR_ERR_OR_ZERO(kjvm_known_class(thread, first[i]));
	if (!err)
		err = kjvm_make_primitive_classes(thread);
	if (err)
		return err;

	/* From here on objects can be made, and a class has its mirror from the start. */
	vm->heap.filler = vm->arrays[KJVM_T_INT];
	return mirror_first_classes(thread);
}
