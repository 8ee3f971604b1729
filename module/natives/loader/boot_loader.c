// SPDX-License-Identifier: GPL-2.0
/* jdk.internal.loader.BootLoader */

#include "natives/loader/names.h"
#include "runtime/class/modules.h"
#include "runtime/objects/instances.h"

static int get_package_names(struct kjvm_thread *thread, union kjvm_slot *args)
{
	u32 count;
	struct kjvm_package **packages = kjvm_boot_packages(thread->vm, &count);
	jref *names;
	int err;

	if (!packages)
		return -ENOMEM;
	names = kjvm_handle(thread, kjvm_new_known_array(thread, KJVM_String, count));
	err = *names ? 0 : -KJVM_THROWN;
	for (u32 i = 0; !err && i < count; i++)
		err = kjvm_set_new_element(thread, names, i,
					   kjvm_new_string(thread, packages[i]->entry.name));
	kjvm_free(packages);
	return err ?: kjvm_return_ref(thread, *names);
}

static int get_package_location(struct kjvm_thread *thread, union kjvm_slot *args)
{
	struct kjvm_package *package;
	struct kjvm_name name;
	int err = kjvm_take_text(thread, args[0].ref, &name);

	if (err)
		return err;
	package = name.bytes ? kjvm_boot_package(thread->vm, name) : NULL;
	kjvm_free(name.bytes);
	if (!package || !package->module->location.bytes)
		return kjvm_return_ref(thread, KJVM_NULL);
	return kjvm_return_new(thread, kjvm_new_string(thread, package->module->location));
}

static int set_unnamed_module(struct kjvm_thread *thread, union kjvm_slot *args)
{
	if (!args[0].ref)
		return kjvm_throw_null(thread);
	kjvm_store_static_ref(&thread->mutator, thread->vm->boot_loader->unnamed.object,
			      args[0].ref);
	return 0;
}

static const struct kjvm_native methods[] = {
	{ "getSystemPackageLocation", "(Ljava/lang/String;)Ljava/lang/String;",
	  get_package_location },
	{ "getSystemPackageNames", "()[Ljava/lang/String;", get_package_names },
	{ "setBootLoaderUnnamedModule0", "(Ljava/lang/Module;)V", set_unnamed_module },
};

KJVM_NATIVES(BootLoader, "jdk/internal/loader/BootLoader", methods);
