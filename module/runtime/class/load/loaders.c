// SPDX-License-Identifier: GPL-2.0
/* The VM's structure for a class loader, created when the VM first uses that ClassLoader. */

#include <linux/minmax.h>

#include "runtime/class/load/draft.h"

#define FIRST_NR_LOADER_IDS 16U

static int find_free_id(struct kjvm_vm *vm)
{
	struct kjvm_classes *classes = vm->classes;
	u32 count = classes->nr_loader_ids;
	struct kjvm_loader **table;

	while (classes->free_loader_id < count && classes->loaders[classes->free_loader_id])
		classes->free_loader_id++;
	if (classes->free_loader_id < count)
		return 0;

	count = max(2 * count, FIRST_NR_LOADER_IDS);
	table = kjvm_realloc(vm->account, KJVM_USE_CLASS, classes->loaders, count * sizeof(*table));
	if (!table)
		return -ENOMEM;
	classes->loaders = table;
	classes->nr_loader_ids = count;
	return 0;
}

static struct kjvm_loader *add_loader(struct kjvm_vm *vm, enum kjvm_loader_kind kind, jref object)
{
	bool built_in = kind != KJVM_LOADER_REFLECTION && kind != KJVM_LOADER_USER;
	struct kjvm_loader *loader;
	struct kjvm_space *space;
	jref *unnamed;

	if (find_free_id(vm))
		return NULL;
	space = kjvm_new_space(vm, !built_in && vm->options->class_unloading);
	if (!space)
		return NULL;
	loader = kjvm_arena_alloc(&space->arena, sizeof(*loader));
	unnamed = kjvm_space_cell(space);
	if (!loader || !unnamed) {
		kjvm_free_space(vm, space);
		return NULL;
	}

	loader->object = object;
	loader->id = vm->classes->free_loader_id++;
	loader->kind = kind;
	loader->space = space;
	loader->unnamed.loader = loader;
	loader->unnamed.object = unnamed;
	kjvm_table_init(&loader->dictionary, vm->account, KJVM_USE_CLASS);
	kjvm_table_init(&loader->packages, vm->account, KJVM_USE_CLASS);
	kjvm_table_init(&loader->modules, vm->account, KJVM_USE_CLASS);
	kjvm_table_init(&loader->waiting, vm->account, KJVM_USE_CLASS);

	space->loader = loader;
	space->holder = &loader->object;
	kjvm_add_space(vm, space);
	vm->classes->loaders[loader->id] = loader;
	if (kind == KJVM_LOADER_PLATFORM)
		vm->classes->platform_loader = loader;
	return loader;
}

int kjvm_make_boot_loader(struct kjvm_vm *vm)
{
	vm->boot_loader = add_loader(vm, KJVM_LOADER_BOOT, KJVM_NULL);
	return vm->boot_loader ? 0 : -ENOMEM;
}

/*
 * The names can be trusted: only the library can define such classes in the boot loader, or create
 * instances of them.
 */
static enum kjvm_loader_kind kind_of(const struct kjvm_vm *vm, const struct kjvm_class *class)
{
	if (!kjvm_is_boot_class(class))
		return KJVM_LOADER_USER;
	if (kjvm_name_is(class->name, "jdk/internal/loader/ClassLoaders$PlatformClassLoader") &&
	    !vm->classes->platform_loader)
		return KJVM_LOADER_PLATFORM;
	if (kjvm_name_is(class->name, "jdk/internal/loader/ClassLoaders$AppClassLoader"))
		return KJVM_LOADER_APPLICATION;
	if (kjvm_name_is(class->name, "jdk/internal/reflect/DelegatingClassLoader"))
		return KJVM_LOADER_REFLECTION;
	return KJVM_LOADER_USER;
}

struct kjvm_loader *kjvm_loader_of(struct kjvm_thread *thread, jref object)
{
	struct kjvm_vm *vm = thread->vm;
	struct kjvm_loader *loader;
	u32 id;

	if (!object)
		return vm->boot_loader;

	kjvm_classes_lock(vm);
	id = kjvm_get(thread, u32, object, ClassLoader_loaderId);
	loader = id ? vm->classes->loaders[id] : NULL;
	/*
	 * Check that the id is really this object's. A cloned ClassLoader would carry its
	 * original's id, which may even have been reused since.
	 */
	if (!loader || loader->object != object) {
		loader = add_loader(vm, kind_of(vm, kjvm_class(thread, object)), object);
		if (loader)
			kjvm_set(thread, u32, object, ClassLoader_loaderId, loader->id);
	}
	kjvm_classes_unlock(vm);
	return loader ?: ERR_PTR(-ENOMEM);
}

void kjvm_free_loader(struct kjvm_vm *vm, struct kjvm_loader *loader)
{
	struct kjvm_classes *classes = vm->classes;

	kjvm_drop_waiting(loader);
	kjvm_modules_free(loader);
	kjvm_table_free(&loader->dictionary);
	classes->loaders[loader->id] = NULL;
	classes->free_loader_id = min(classes->free_loader_id, loader->id);
}
