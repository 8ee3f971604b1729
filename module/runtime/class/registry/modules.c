// SPDX-License-Identifier: GPL-2.0
/* Run-time packages and modules (JVMS 5.3.6), and the access to classes that follows from them. */

#include <linux/minmax.h>
#include <linux/sched.h>

#include "runtime/class/modules.h"
#include "runtime/class/registry/registry.h"

static bool set_has(const struct kjvm_module_set *set, const struct kjvm_module *module)
{
	for (u32 i = 0; i < set->count; i++)
		if (set->modules[i] == module)
			return true;
	return false;
}

static int set_add(struct kjvm_vm *vm, struct kjvm_module_set *set, struct kjvm_module *module)
{
	if (set_has(set, module))
		return 0;
	if (set->count == set->capacity) {
		u32 capacity = max(2 * set->capacity, 2U);
		struct kjvm_module **modules;

		modules = kjvm_realloc(vm->account, KJVM_USE_CLASS, set->modules,
				       capacity * sizeof(*modules));
		if (!modules)
			return -ENOMEM;
		set->modules = modules;
		set->capacity = capacity;
	}
	set->modules[set->count++] = module;
	return 0;
}

static struct kjvm_package *find_package(const struct kjvm_loader *loader, struct kjvm_name name)
{
	struct kjvm_entry *entry = kjvm_table_find(&loader->packages, name);

	return entry ? container_of(entry, struct kjvm_package, entry) : NULL;
}

static struct kjvm_module *module_named(const struct kjvm_loader *loader, struct kjvm_name name)
{
	struct kjvm_entry *entry = kjvm_table_find(&loader->modules, name);

	return entry ? container_of(entry, struct kjvm_module, entry) : NULL;
}

static bool modules_are_up(const struct kjvm_vm *vm)
{
	return *vm->classes->java_base->object;
}

/*
 * Only the boot and the platform loader may define packages under java/, and no such package may be
 * in both. Loader constraints rely on that.
 */
static bool is_prohibited(const struct kjvm_vm *vm, const struct kjvm_loader *loader,
			  struct kjvm_name name)
{
	const struct kjvm_loader *platform = vm->classes->platform_loader;

	if (!kjvm_name_is(name, "java") && !kjvm_name_starts(name, "java/"))
		return false;
	if (loader == vm->boot_loader)
		return platform && find_package(platform, name);
	return loader != platform || find_package(vm->boot_loader, name);
}

static struct kjvm_package *add_package(struct kjvm_module *module, struct kjvm_name name)
{
	struct kjvm_loader *loader = module->loader;
	struct kjvm_package *package = kjvm_arena_alloc(&loader->space->arena, sizeof(*package));

	if (!package)
		return NULL;
	package->module = module;
	package->entry.name = kjvm_space_name(loader->space, name);
	if (!package->entry.name.bytes || kjvm_table_add(&loader->packages, &package->entry))
		return NULL;
	return package;
}

static struct kjvm_package *package_for(struct kjvm_thread *thread, struct kjvm_loader *loader,
					struct kjvm_name name)
{
	struct kjvm_package *package = find_package(loader, name);
	struct kjvm_module *module = &loader->unnamed;
	struct kjvm_vm *vm = thread->vm;

	if (package)
		return package;
	if (is_prohibited(vm, loader, name)) {
		kjvm_throw(thread, KJVM_SecurityException, "Class loader (instance of): ");
		kjvm_say_loader(thread, loader);
		kjvm_say(thread, " tried to load prohibited package name: ");
		return ERR_PTR(kjvm_say_name(thread, name));
	}
	if (loader == vm->boot_loader && !modules_are_up(vm))
		module = vm->classes->java_base;
	return add_package(module, name) ?: ERR_PTR(-ENOMEM);
}

struct kjvm_package *kjvm_package_for(struct kjvm_thread *thread, struct kjvm_loader *loader,
				      struct kjvm_name name)
{
	struct kjvm_package *package;

	kjvm_classes_lock(thread->vm);
	package = package_for(thread, loader, name);
	kjvm_classes_unlock(thread->vm);
	return package;
}

bool kjvm_boot_loader_has(struct kjvm_vm *vm, struct kjvm_name module, struct kjvm_name name)
{
	struct kjvm_package *package;
	bool has;

	if (kjvm_name_equal(module, vm->classes->java_base->name))
		return true;
	kjvm_classes_lock(vm);
	package = find_package(vm->boot_loader, name);
	has = package && kjvm_name_equal(package->module->name, module);
	kjvm_classes_unlock(vm);
	return has;
}

static struct kjvm_module *add_module(struct kjvm_loader *loader, struct kjvm_name name)
{
	struct kjvm_module *module = kjvm_arena_alloc(&loader->space->arena, sizeof(*module));

	if (!module)
		return NULL;
	module->loader = loader;
	module->name = kjvm_space_name(loader->space, name);
	module->entry.name = module->name;
	module->object = kjvm_space_cell(loader->space);
	if (!module->name.bytes || !module->object ||
	    kjvm_table_add(&loader->modules, &module->entry))
		return NULL;
	return module;
}

int kjvm_make_java_base(struct kjvm_vm *vm)
{
	vm->classes->java_base = add_module(vm->boot_loader, KJVM_NAME("java.base"));
	return vm->classes->java_base ? 0 : -ENOMEM;
}

struct kjvm_module *kjvm_find_module(struct kjvm_vm *vm, struct kjvm_loader *loader,
				     struct kjvm_name name)
{
	struct kjvm_module *module;

	kjvm_classes_lock(vm);
	module = module_named(loader, name);
	kjvm_classes_unlock(vm);
	return module;
}

/* @own is the module's structure if it has one already, as java.base does. */
static int check_package(struct kjvm_thread *thread, const struct kjvm_module_spec *spec,
			 const struct kjvm_module *own, struct kjvm_name name)
{
	struct kjvm_package *package = find_package(spec->loader, name);

	if (is_prohibited(thread->vm, spec->loader, name)) {
		kjvm_throw(thread, KJVM_IllegalArgumentException, "Class loader ");
		kjvm_say_loader(thread, spec->loader);
		kjvm_say(thread, " tried to define prohibited package name: ");
		return kjvm_say_name(thread, name);
	}
	if (!package || package->module == own)
		return 0;

	kjvm_throw(thread, KJVM_IllegalStateException, "Package ");
	kjvm_say_name(thread, name);
	kjvm_say(thread, " for module %.*s is already in ", KJVM_NAME_ARG(spec->name));
	if (package->module->name.bytes)
		kjvm_say(thread, "another module, %.*s,", KJVM_NAME_ARG(package->module->name));
	else
		kjvm_say(thread, "the unnamed module");
	return kjvm_say(thread, " defined to the class loader");
}

static bool copy_name(struct kjvm_space *space, struct kjvm_name *copy, struct kjvm_name name)
{
	if (name.bytes)
		*copy = kjvm_space_name(space, name);
	return !name.bytes || copy->bytes;
}

/* Sets Class.module in the classes that were loaded before java.base had its Module. */
static void patch_mirrors(struct kjvm_thread *thread, const struct kjvm_module *module)
{
	struct kjvm_vm *vm = thread->vm;

	for (u32 id = 1; id <= vm->heap.objects.class_mask; id++) {
		struct kjvm_class *class = kjvm_class_with_id(&vm->heap.objects, id);

		if (class && kjvm_module_of(class) == module)
			kjvm_set_ref(thread, class->mirror, Class_module, *module->object);
	}
}

static int define_module(struct kjvm_thread *thread, const struct kjvm_module_spec *spec)
{
	struct kjvm_module *module = module_named(spec->loader, spec->name);
	struct kjvm_space *space = spec->loader->space;

	if (module && *module->object)
		return kjvm_throw(thread, KJVM_IllegalStateException,
				  "Module %.*s is already defined", KJVM_NAME_ARG(spec->name));
	for (u32 i = 0; i < spec->nr_packages; i++) {
		int err = check_package(thread, spec, module, spec->packages[i]);

		if (err)
			return err;
		cond_resched();
	}

	module = module ?: add_module(spec->loader, spec->name);
	if (!module || !copy_name(space, &module->version, spec->version) ||
	    !copy_name(space, &module->location, spec->location))
		return -ENOMEM;
	for (u32 i = 0; i < spec->nr_packages; i++) {
		if (!find_package(spec->loader, spec->packages[i]) &&
		    !add_package(module, spec->packages[i]))
			return -ENOMEM;
		cond_resched();
	}
	module->open = spec->open;
	kjvm_store_static_ref(&thread->mutator, module->object, spec->object);
	if (module == thread->vm->classes->java_base)
		patch_mirrors(thread, module);
	return 0;
}

int kjvm_define_module(struct kjvm_thread *thread, const struct kjvm_module_spec *spec)
{
	int err;

	kjvm_classes_lock(thread->vm);
	err = define_module(thread, spec);
	kjvm_classes_unlock(thread->vm);
	return err;
}

int kjvm_add_reads(struct kjvm_vm *vm, struct kjvm_module *from, struct kjvm_module *to)
{
	int err = 0;

	if (!from->name.bytes)
		return 0;
	kjvm_classes_lock(vm);
	if (to)
		err = set_add(vm, &from->reads, to);
	else
		from->reads_unnamed = true;
	kjvm_classes_unlock(vm);
	return err;
}

int kjvm_add_exports(struct kjvm_thread *thread, struct kjvm_module *from, struct kjvm_name name,
		     enum kjvm_export_scope scope, struct kjvm_module *to)
{
	struct kjvm_package *package;
	int err = 0;

	if (!from->name.bytes)
		return 0;
	kjvm_classes_lock(thread->vm);
	package = find_package(from->loader, name);
	if (!package || package->module != from)
		err = kjvm_throw(thread, KJVM_IllegalArgumentException,
				 "Package %.*s not found in module %.*s", KJVM_NAME_ARG(name),
				 KJVM_NAME_ARG(from->name));
	else if (scope == KJVM_EXPORT_TO_ALL)
		package->exported = true;
	else if (scope == KJVM_EXPORT_TO_UNNAMED)
		package->exported_to_unnamed = true;
	else if (!package->exported)
		err = set_add(thread->vm, &package->friends, to);
	kjvm_classes_unlock(thread->vm);
	return err;
}

static bool reads(const struct kjvm_vm *vm, const struct kjvm_module *from,
		  const struct kjvm_module *to)
{
	return !from->name.bytes || to == vm->classes->java_base ||
	       (from->reads_unnamed && !to->name.bytes) || set_has(&from->reads, to);
}

static bool is_exported(const struct kjvm_package *package, const struct kjvm_module *to)
{
	return package->exported || !package->module->name.bytes || package->module->open ||
	       (package->exported_to_unnamed && !to->name.bytes) || set_has(&package->friends, to);
}

enum kjvm_class_access kjvm_class_access(struct kjvm_vm *vm, const struct kjvm_package *from,
					 const struct kjvm_class *class)
{
	enum kjvm_class_access access = KJVM_ACCESSIBLE;

	/* An array class has the package of its element type, and is public if that is. */
	if (class->package == from)
		return KJVM_ACCESSIBLE;
	if (!(class->access & ACC_PUBLIC))
		return KJVM_NOT_PUBLIC;
	if (kjvm_module_of(class) == from->module)
		return KJVM_ACCESSIBLE;

	kjvm_classes_lock(vm);
	if (!reads(vm, from->module, kjvm_module_of(class)))
		access = KJVM_NOT_READ;
	else if (modules_are_up(vm) && !is_exported(class->package, from->module))
		access = KJVM_NOT_EXPORTED;
	kjvm_classes_unlock(vm);
	return access;
}

/*
 * Leaves out the packages of proxies, which are in modules that were generated for them. Java has
 * no Package objects for those.
 */
static bool is_of_library(const struct kjvm_vm *vm, const struct kjvm_package *package)
{
	return kjvm_library_find_module(vm->sandbox->library, package->module->name) >= 0;
}

struct kjvm_package **kjvm_boot_packages(struct kjvm_vm *vm, u32 *count)
{
	const struct kjvm_table *table = &vm->boot_loader->packages;
	struct kjvm_package **packages;
	struct kjvm_entry *entry;

	*count = 0;
	kjvm_classes_lock(vm);
	packages = kjvm_alloc_array(vm->account, KJVM_USE_SCRATCH, table->count, sizeof(*packages));
	kjvm_table_for_each(entry, table) {
		struct kjvm_package *package = container_of(entry, struct kjvm_package, entry);

		if (packages && package->has_classes && is_of_library(vm, package))
			packages[(*count)++] = package;
	}
	kjvm_classes_unlock(vm);
	return packages;
}

struct kjvm_package *kjvm_boot_package(struct kjvm_vm *vm, struct kjvm_name name)
{
	struct kjvm_package *package;

	kjvm_classes_lock(vm);
	package = find_package(vm->boot_loader, name);
	if (package && !package->has_classes)
		package = NULL;
	kjvm_classes_unlock(vm);
	return package;
}

static void visit_sets(struct kjvm_loader *loader, void (*action)(struct kjvm_module_set *set))
{
	struct kjvm_entry *entry;

	kjvm_table_for_each(entry, &loader->modules) {
		action(&container_of(entry, struct kjvm_module, entry)->reads);
		cond_resched();
	}
	kjvm_table_for_each(entry, &loader->packages) {
		action(&container_of(entry, struct kjvm_package, entry)->friends);
		cond_resched();
	}
}

static void purge_set(struct kjvm_module_set *set)
{
	u32 kept = 0;

	for (u32 i = 0; i < set->count; i++)
		if (!set->modules[i]->loader->space->dead)
			set->modules[kept++] = set->modules[i];
	set->count = kept;
}

void kjvm_modules_purge(struct kjvm_loader *loader)
{
	visit_sets(loader, purge_set);
}

static void free_set(struct kjvm_module_set *set)
{
	kjvm_free(set->modules);
}

void kjvm_modules_free(struct kjvm_loader *loader)
{
	visit_sets(loader, free_set);
	kjvm_table_free(&loader->modules);
	kjvm_table_free(&loader->packages);
}
