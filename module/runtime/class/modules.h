/* SPDX-License-Identifier: GPL-2.0 */
/* How Java tells the VM about modules. Nothing here is a GC point; all of it may sleep. */
#ifndef KJVM_RUNTIME_CLASS_MODULES_H
#define KJVM_RUNTIME_CLASS_MODULES_H

#include "runtime/class/loader.h"

/* A module to define. Its names are copied. Package names have slashes, as in "java/lang". */
struct kjvm_module_spec {
	jref object;
	struct kjvm_loader *loader;
	struct kjvm_name name, version, location;
	bool open;
	const struct kjvm_name *packages;
	u32 nr_packages;
};

int kjvm_define_module(struct kjvm_thread *thread, const struct kjvm_module_spec *spec);

/* Returns NULL if @loader has no module of that name. */
struct kjvm_module *kjvm_find_module(struct kjvm_vm *vm, struct kjvm_loader *loader,
				     struct kjvm_name name);

/* A NULL @to stands for every unnamed module. */
int kjvm_add_reads(struct kjvm_vm *vm, struct kjvm_module *from, struct kjvm_module *to);

enum kjvm_export_scope {
	KJVM_EXPORT_TO_ONE,
	KJVM_EXPORT_TO_UNNAMED,
	KJVM_EXPORT_TO_ALL,
};

/* @to is used only with KJVM_EXPORT_TO_ONE. */
int kjvm_add_exports(struct kjvm_thread *thread, struct kjvm_module *from, struct kjvm_name package,
		     enum kjvm_export_scope scope, struct kjvm_module *to);

/*
 * Returns an array of the boot loader's packages from which library classes have been loaded, or
 * NULL if there is no memory. The caller frees it with kjvm_free().
 */
struct kjvm_package **kjvm_boot_packages(struct kjvm_vm *vm, u32 *count);

/* Returns the boot loader's package @name if a class has been loaded from it, or NULL. */
struct kjvm_package *kjvm_boot_package(struct kjvm_vm *vm, struct kjvm_name name);

#endif
