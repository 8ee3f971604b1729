// SPDX-License-Identifier: GPL-2.0
/* java.lang.Module */

#include <linux/sched.h>

#include "natives/loader/names.h"
#include "runtime/class/modules.h"

static struct kjvm_module *module_behind(struct kjvm_thread *thread, jref object)
{
	struct kjvm_loader *loader;
	struct kjvm_module *module;
	struct kjvm_name name;
	int err;

	if (!object)
		return ERR_PTR(kjvm_throw_null(thread));
	loader = kjvm_loader_of(thread, kjvm_get_ref(thread, object, Module_loader));
	err = PTR_ERR_OR_ZERO(loader) ?:
	      kjvm_take_text(thread, kjvm_get_ref(thread, object, Module_name), &name);
	if (err)
		return ERR_PTR(err);
	if (!name.bytes)
		return &loader->unnamed;

	module = kjvm_find_module(thread->vm, loader, name);
	if (!module || *module->object != object)
		module = ERR_PTR(kjvm_throw(thread, KJVM_IllegalArgumentException,
					    "module %.*s is not defined", KJVM_NAME_ARG(name)));
	kjvm_free(name.bytes);
	return module;
}

static int take_packages(struct kjvm_thread *thread, jref array, struct kjvm_name *names, u32 count)
{
	int err = 0;

	for (u32 i = 0; !err && i < count; i++) {
		jref name = kjvm_get_element(thread, array, i);

		if (!kjvm_is_instance(thread, name, KJVM_String))
			return kjvm_throw(thread, KJVM_IllegalArgumentException,
					  "Bad package name");
		err = kjvm_take_name(thread, name, &names[i]) ?: kjvm_reschedule(thread);
	}
	return err;
}

static int take_and_define(struct kjvm_thread *thread, const union kjvm_slot *args,
			   struct kjvm_module_spec *spec, struct kjvm_name *packages)
{
	jref name = kjvm_get_ref(thread, spec->object, Module_name);

	if (!name)
		return kjvm_throw(thread, KJVM_IllegalArgumentException,
				  "Module name cannot be null");
	spec->loader = kjvm_loader_of(thread, kjvm_get_ref(thread, spec->object, Module_loader));
	return PTR_ERR_OR_ZERO(spec->loader) ?:
	       kjvm_take_text(thread, name, &spec->name) ?:
	       kjvm_take_text(thread, args[2].ref, &spec->version) ?:
	       kjvm_take_text(thread, args[3].ref, &spec->location) ?:
	       take_packages(thread, args[4].ref, packages, spec->nr_packages) ?:
	       kjvm_define_module(thread, spec);
}

/* module, open, version, location, packages */
static int define_module(struct kjvm_thread *thread, union kjvm_slot *args)
{
	struct kjvm_module_spec spec = {
		.object = args[0].ref,
		.open = args[1].i,
		.nr_packages = args[4].ref ? kjvm_length(thread, args[4].ref) : 0,
	};
	struct kjvm_name *packages;
	int err;

	if (!spec.object)
		return kjvm_throw_null(thread);
	packages = kjvm_alloc_array(thread->vm->account, KJVM_USE_SCRATCH, spec.nr_packages,
				    sizeof(*packages));
	if (!packages)
		return -ENOMEM;
	spec.packages = packages;
	err = take_and_define(thread, args, &spec, packages);

	for (u32 i = 0; i < spec.nr_packages; i++) {
		kjvm_free(packages[i].bytes);
		cond_resched();
	}
	kjvm_free(packages);
	kjvm_free(spec.location.bytes);
	kjvm_free(spec.version.bytes);
	kjvm_free(spec.name.bytes);
	return err;
}

static int add_reads(struct kjvm_thread *thread, union kjvm_slot *args)
{
	struct kjvm_module *from = module_behind(thread, args[0].ref), *to;

	if (IS_ERR(from))
		return PTR_ERR(from);
	to = args[1].ref ? module_behind(thread, args[1].ref) : NULL;
	return PTR_ERR_OR_ZERO(to) ?: kjvm_add_reads(thread->vm, from, to);
}

/* @args are the module and the package. */
static int export_package(struct kjvm_thread *thread, const union kjvm_slot *args,
			  enum kjvm_export_scope scope, struct kjvm_module *to)
{
	struct kjvm_module *from = module_behind(thread, args[0].ref);
	struct kjvm_name package;
	int err;

	if (IS_ERR(from))
		return PTR_ERR(from);
	err = args[1].ref ? kjvm_take_name(thread, args[1].ref, &package) : kjvm_throw_null(thread);
	if (err)
		return err;
	err = kjvm_add_exports(thread, from, package, scope, to);
	kjvm_free(package.bytes);
	return err;
}

static int add_exports(struct kjvm_thread *thread, union kjvm_slot *args)
{
	struct kjvm_module *to = module_behind(thread, args[2].ref);

	return PTR_ERR_OR_ZERO(to) ?: export_package(thread, args, KJVM_EXPORT_TO_ONE, to);
}

static int add_exports_to_all(struct kjvm_thread *thread, union kjvm_slot *args)
{
	return export_package(thread, args, KJVM_EXPORT_TO_ALL, NULL);
}

static int add_exports_to_unnamed(struct kjvm_thread *thread, union kjvm_slot *args)
{
	return export_package(thread, args, KJVM_EXPORT_TO_UNNAMED, NULL);
}

#define MODULE_TYPE	"Ljava/lang/Module;"
#define STRING		"Ljava/lang/String;"

static const struct kjvm_native methods[] = {
	{ "addExports0", "(" MODULE_TYPE STRING MODULE_TYPE ")V", add_exports },
	{ "addExportsToAll0", "(" MODULE_TYPE STRING ")V", add_exports_to_all },
	{ "addExportsToAllUnnamed0", "(" MODULE_TYPE STRING ")V", add_exports_to_unnamed },
	{ "addReads0", "(" MODULE_TYPE MODULE_TYPE ")V", add_reads },
	{ "defineModule0", "(" MODULE_TYPE "Z" STRING STRING "[Ljava/lang/Object;)V",
	  define_module },
};

KJVM_NATIVES(Module, "java/lang/Module", methods);
