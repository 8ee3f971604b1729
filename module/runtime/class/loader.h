/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Class loaders, run-time packages and modules. They live in Metaspace for as long as their
 * ClassLoader does. Code outside runtime/class/ may read only the references, and the members that
 * are described as constant.
 */
#ifndef KJVM_RUNTIME_CLASS_LOADER_H
#define KJVM_RUNTIME_CLASS_LOADER_H

#include "lib/containers/table.h"
#include "runtime/thread.h"

struct kjvm_space;

/* An unordered set of modules. It does not keep them alive. */
struct kjvm_module_set {
	struct kjvm_module **modules;
	u32 count, capacity;
};

/**
 * struct kjvm_module - a module, named or not
 * @entry: in its loader's @modules
 * @name: constant; its bytes are NULL for an unnamed module
 * @version: its bytes are NULL if it has none. Constant once @object is set.
 * @location: a URI such as "jrt:/java.base", or NULL bytes. Constant once @object is set.
 * @loader: constant
 * @object: a root with its java.lang.Module; null until Java has made that
 * @open: exports every package to everybody
 * @reads_unnamed: reads every unnamed module
 * @reads: the modules that it reads, apart from itself and java.base
 */
struct kjvm_module {
	struct kjvm_entry entry;
	struct kjvm_name name, version, location;
	struct kjvm_loader *loader;
	jref *object;
	bool open, reads_unnamed;
	struct kjvm_module_set reads;
};

/**
 * struct kjvm_package - a run-time package
 * @entry: in its loader's @packages. Its name, as "java/lang", is constant.
 * @module: constant
 * @exported: to everybody
 * @exported_to_unnamed: to every unnamed module
 * @has_classes: a class has been defined in it
 * @friends: the modules to which it has qualified exports
 *
 * An array is in its element's package, and a primitive in java.lang.
 */
struct kjvm_package {
	struct kjvm_entry entry;
	struct kjvm_module *module;
	bool exported, exported_to_unnamed, has_classes;
	struct kjvm_module_set friends;
};

enum kjvm_loader_kind {
	KJVM_LOADER_BOOT,
	KJVM_LOADER_PLATFORM,
	KJVM_LOADER_APPLICATION,
	KJVM_LOADER_REFLECTION,		/* made to hold one generated accessor */
	KJVM_LOADER_USER,
};

/**
 * struct kjvm_loader - a class loader
 * @object: a root with its ClassLoader; null for the boot loader
 * @id: constant; the ClassLoader's injected field loaderId has the same number
 * @kind: constant
 * @space: constant; the Metaspace of its classes
 * @unnamed: its unnamed module
 * @dictionary: for each class name, the class that it has loaded, or that a loader constraint
 *	requires it to load
 * @packages: its run-time packages
 * @modules: its named modules
 * @waiting: the definitions that wait for their supertypes, by name
 *
 * The lock of struct kjvm_classes guards the tables, and what can change in
 * modules and packages.
 */
struct kjvm_loader {
	jref object;
	u32 id;
	enum kjvm_loader_kind kind;
	struct kjvm_space *space;
	struct kjvm_module unnamed;
	struct kjvm_table dictionary, packages, modules;
	struct kjvm_table waiting;
};

static inline bool kjvm_same_package(const struct kjvm_class *a, const struct kjvm_class *b)
{
	return a->package == b->package;
}

static inline struct kjvm_module *kjvm_module_of(const struct kjvm_class *class)
{
	return class->package->module;
}

static inline bool kjvm_is_boot_class(const struct kjvm_class *class)
{
	return class->loader->kind == KJVM_LOADER_BOOT;
}

/*
 * Converts one character of a class's internal name to its form in Class.getName(). Slashes become
 * dots, and dots become slashes. Only a hidden class has a dot in its internal name:
 * "pkg/Foo.0x0000000000000123" becomes "pkg.Foo/0x0000000000000123".
 */
static inline char kjvm_external_char(char c)
{
	return c == '/' ? '.' : c == '.' ? '/' : c;
}

/* What Class.desiredAssertionStatus0() answers. */
static inline bool kjvm_assertions_enabled(const struct kjvm_vm *vm, const struct kjvm_class *class)
{
	return kjvm_options_assertions(vm->options, class->name, kjvm_is_boot_class(class));
}

/* Returns the class that @loader has already loaded under @name, or NULL. No GC point. */
struct kjvm_class *kjvm_find_loaded(struct kjvm_vm *vm, struct kjvm_loader *loader,
				    struct kjvm_name name);

/* The library's class, or NULL if the boot loader has none. A GC point, never pending. */
struct kjvm_class *kjvm_find_boot_class(struct kjvm_thread *thread, struct kjvm_name name);

/* Appends Class.getName() to the message being built. */
int kjvm_say_class(struct kjvm_thread *thread, const struct kjvm_class *class);

/* Appends "'app'", or whatever else the loader calls itself. */
int kjvm_say_loader(struct kjvm_thread *thread, const struct kjvm_loader *loader);

#endif
