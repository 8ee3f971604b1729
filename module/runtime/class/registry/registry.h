/* SPDX-License-Identifier: GPL-2.0 */
/* Where a VM keeps its classes. Private to this folder. */
#ifndef KJVM_RUNTIME_CLASS_REGISTRY_REGISTRY_H
#define KJVM_RUNTIME_CLASS_REGISTRY_REGISTRY_H

#include <linux/mutex.h>
#include <linux/wait.h>

#include "lib/containers/arena.h"
#include "runtime/class/classes.h"
#include "runtime/class/loader.h"
#include "runtime/objects/access.h"
#include "runtime/stack/exception.h"
#include "verify/verify.h"

struct kjvm_cells;
struct kjvm_failure;

/**
 * struct kjvm_space - classes that are unloaded together, and their Metaspace
 * @node: in one of the lists of struct kjvm_classes
 * @arena: holds the classes, except for their class files and translated code
 * @classes: the newest class; the others follow through links->next
 * @cells: its other GC roots, such as resolved strings
 * @loader: the loader that owns the space; NULL if it holds one hidden class and its arrays
 * @holder: the ClassLoader, or that hidden class's mirror; the space dies with it
 * @unloadable: constant
 * @dead: its classes have been unloaded
 */
struct kjvm_space {
	struct list_head node;
	struct kjvm_arena arena;
	struct kjvm_class *classes;
	struct kjvm_cells *cells;
	struct kjvm_loader *loader;
	jref *holder;
	bool unloadable, dead;
};

/**
 * struct kjvm_class_links - what only loading, linking and resolution need of a class
 * @next: the next class in @space
 * @nr_static_refs: its statics start with this many references
 * @fields_end: where a subclass's fields start
 * @space: where it lives
 * @all_interfaces: those in its itable, each after its own superinterfaces
 * @nr_all_interfaces: how many
 * @nr_virtuals: its vtable's length before the interfaces' parts; of an
 *	interface, the length of its part
 * @has_defaults: it is an interface with default methods, and so is initialised together with
 *	the classes that implement it
 * @has_constant_strings: a static String field has a ConstantValue
 * @owns_file: its class file is not the library's
 * @progress: how far its verification has come
 * @link_failure: why linking it failed, or NULL
 * @initializer: the thread that initialises it
 * @init_failure: a cell with the cause for a NoClassDefFoundError, or NULL
 * @nest_host: its nest host, or NULL if not yet known; set once, and read with an acquire
 * @resolved: pages of resolved constants; each pointer is set once, and read with an acquire
 *
 * From @progress on, changes are made under the registry's lock.
 */
struct kjvm_class_links {
	struct kjvm_class *next;
	u32 nr_static_refs;
	u32 fields_end;
	struct kjvm_space *space;
	struct kjvm_class **all_interfaces;
	u32 nr_all_interfaces;
	u32 nr_virtuals;
	bool has_defaults, has_constant_strings, owns_file;

	struct kjvm_verify_progress progress;
	struct kjvm_failure *link_failure;
	struct kjvm_thread *initializer;
	jref *init_failure;
	struct kjvm_class *nest_host;
	void ***resolved;
};

/**
 * struct kjvm_classes - the registry
 * @lock: Guards all of this, and every space, loader, module and package. It is
 *	never held across a GC point, so a pause finds it free.
 * @permanent: the spaces that last as long as the VM
 * @unloadable: the spaces that can be unloaded
 * @unloaded: spaces that wait to be freed
 * @free_id: no class id below this one is free
 * @loaders: by id; 0 is not used
 * @nr_loader_ids: the length of @loaders
 * @free_loader_id: no loader id below this one is free
 * @platform_loader: or NULL
 * @java_base: constant. Exports are not enforced until Java has created its Module.
 * @nr_hidden: counts hidden classes, to give each a unique name
 * @metaspace_live: Metaspace in use after the last complete collection
 * @initialized: threads wait here for another to initialise a class
 */
struct kjvm_classes {
	struct mutex lock;
	struct list_head permanent, unloadable, unloaded;
	u32 free_id;
	struct kjvm_loader **loaders;
	u32 nr_loader_ids, free_loader_id;
	struct kjvm_loader *platform_loader;
	struct kjvm_module *java_base;
	atomic64_t nr_hidden;
	u64 metaspace_live;
	wait_queue_head_t initialized;
};

static inline void kjvm_classes_lock(struct kjvm_vm *vm)
{
	mutex_lock(&vm->classes->lock);
}

static inline void kjvm_classes_unlock(struct kjvm_vm *vm)
{
	mutex_unlock(&vm->classes->lock);
}

/* registry.c */

/*
 * Takes the registry's lock, and makes sure that a class id is free. A GC point. If it fails, the
 * lock is not held.
 */
int kjvm_lock_for_new_class(struct kjvm_thread *thread);

/* Under that lock: gives @class its id and its place among the roots. */
void kjvm_register_class(struct kjvm_vm *vm, struct kjvm_class *class);

/*
 * Returns a handle to a new java.lang.Class that is not yet attached to a class. Early in the
 * bootstrap, when no object can be made, the handle holds null. A GC point.
 */
jref *kjvm_new_mirror(struct kjvm_thread *thread);
void kjvm_attach_mirror(struct kjvm_thread *thread, struct kjvm_class *class, jref mirror);

/* space.c */

/* Returns a space that is in no list yet, or NULL. */
struct kjvm_space *kjvm_new_space(struct kjvm_vm *vm, bool unloadable);
void kjvm_add_space(struct kjvm_vm *vm, struct kjvm_space *space);

/*
 * Frees @space with its classes and its loader. Call it during a pause, or while no other thread
 * can know of @space.
 */
void kjvm_free_space(struct kjvm_vm *vm, struct kjvm_space *space);
void kjvm_free_own_file(const struct kjvm_classfile *file);

/* Returns zeroed memory, or NULL. Takes the lock. */
void *kjvm_space_alloc(struct kjvm_vm *vm, struct kjvm_space *space, size_t count, size_t size);

/*
 * Called with the lock held. The first allocates a cell, and the second copies @name. Without
 * memory, they return NULL and a name with NULL bytes.
 */
jref *kjvm_space_cell(struct kjvm_space *space);
struct kjvm_name kjvm_space_name(struct kjvm_space *space, struct kjvm_name name);

/* Makes @class live at least as long as @space. Needs the lock. Returns 0 or -ENOMEM. */
int kjvm_space_keep(struct kjvm_thread *thread, struct kjvm_space *space,
		    const struct kjvm_class *class);

void kjvm_visit_cells(struct kjvm_space *space, struct kjvm_visitor *visitor);
void kjvm_visit_space(struct kjvm_space *space, struct kjvm_visitor *visitor);

/* metaspace.c: GC points. */

/* Starts a collection if Metaspace has grown enough since the last one. */
int kjvm_watch_metaspace(struct kjvm_thread *thread);

/* Calls @make. While that runs out of memory, frees garbage and tries again: kjvm_with_room(). */
struct kjvm_class *kjvm_make_class(struct kjvm_thread *thread,
				   struct kjvm_class *(*make)(struct kjvm_thread *thread,
							      const void *recipe),
				   const void *recipe);

/* Context: At the end of a complete collection. */
void kjvm_metaspace_collected(struct kjvm_vm *vm);

/* loaders.c */

int kjvm_make_boot_loader(struct kjvm_vm *vm);
void kjvm_free_loader(struct kjvm_vm *vm, struct kjvm_loader *loader);

/* dictionary.c */

/* Under the lock. */
struct kjvm_class *kjvm_dictionary_find(struct kjvm_loader *loader, struct kjvm_name name);

/* Records that @loader has loaded @class, or throws a LinkageError. Needs the lock. */
int kjvm_dictionary_record(struct kjvm_thread *thread, struct kjvm_loader *loader,
			   struct kjvm_class *class);

/* The LinkageError for a second class under the name of @old. */
int kjvm_throw_duplicate(struct kjvm_thread *thread, const struct kjvm_loader *loader,
			 const struct kjvm_class *old);

/*
 * Adds loader constraints: @a and @b must agree on each class that @descriptor names. Returns 0,
 * -ENOMEM, or -EEXIST if they already disagree, with the class's name in @clash.
 */
int kjvm_constrain(struct kjvm_vm *vm, struct kjvm_name descriptor, struct kjvm_loader *a,
		   struct kjvm_loader *b, struct kjvm_name *clash);

/*
 * Called during a pause. The first takes a dead loader out of all loader constraints. The second
 * makes a live loader forget constraints that require a dead class.
 */
void kjvm_dictionary_leave(struct kjvm_loader *loader);
void kjvm_dictionary_purge(struct kjvm_loader *loader);

/* modules.c */

int kjvm_make_java_base(struct kjvm_vm *vm);

/*
 * Finds or creates a package. Throws a SecurityException if @loader may not define it. Takes the
 * lock.
 */
struct kjvm_package *kjvm_package_for(struct kjvm_thread *thread, struct kjvm_loader *loader,
				      struct kjvm_name name);

/* Does this VM's boot loader have the library's @package, in @module? Takes the lock. */
bool kjvm_boot_loader_has(struct kjvm_vm *vm, struct kjvm_name module, struct kjvm_name package);

enum kjvm_class_access {
	KJVM_ACCESSIBLE,
	KJVM_NOT_PUBLIC,
	KJVM_NOT_READ,
	KJVM_NOT_EXPORTED,
};

/* May code in @from use @class (JVMS 5.4.4)? Takes the lock. */
enum kjvm_class_access kjvm_class_access(struct kjvm_vm *vm, const struct kjvm_package *from,
					 const struct kjvm_class *class);

/* Context: During a pause, or at the VM's end. */
void kjvm_modules_purge(struct kjvm_loader *loader);
void kjvm_modules_free(struct kjvm_loader *loader);

/* describe.c: none is a GC point or takes the lock. */

/* The parts of a class that error messages need. They are known before the class is created. */
struct kjvm_origin {
	struct kjvm_name name;
	const struct kjvm_package *package;
};

static inline struct kjvm_origin kjvm_origin_of(const struct kjvm_class *class)
{
	return (struct kjvm_origin){ class->name, class->package };
}

/* Appends @name in the form of Class.getName(). It may be the name of a hidden class. */
int kjvm_say_class_name(struct kjvm_thread *thread, struct kjvm_name name);

/* Appends a java.lang.String, cut short if it is long. */
int kjvm_say_string(struct kjvm_thread *thread, jref string);

/* "A is in unnamed module of loader 'app'" */
int kjvm_say_origin(struct kjvm_thread *thread, struct kjvm_origin origin);

/* As kjvm_say_origins(). */
int kjvm_say_two_origins(struct kjvm_thread *thread, struct kjvm_origin a, struct kjvm_origin b);

/* Appends why @from may not use @class, for KJVM_NOT_READ and KJVM_NOT_EXPORTED. */
int kjvm_say_encapsulated(struct kjvm_thread *thread, struct kjvm_origin from,
			  const struct kjvm_class *class, enum kjvm_class_access access);

/* As in "'void pkg.Foo.bar(int)'". */
int kjvm_say_quoted_method(struct kjvm_thread *thread, const struct kjvm_method *method);

/* The lines of -verbose:class. These may sleep. */
void kjvm_log_loaded(struct kjvm_vm *vm, const struct kjvm_class *class, struct kjvm_name source);
void kjvm_log_unloaded(struct kjvm_vm *vm, const struct kjvm_class *class);

#endif
