/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Loading, linking and initialising classes (JVMS 5.3 to 5.5). Unless its comment says otherwise,
 * each function here that takes a thread is a GC point, may sleep and can be pending, which means
 * that it may return -KJVM_PENDING (runtime/thread.h).
 */
#ifndef KJVM_RUNTIME_CLASS_CLASSES_H
#define KJVM_RUNTIME_CLASS_CLASSES_H

#include "runtime/thread.h"

int kjvm_classes_init(struct kjvm_vm *vm);
void kjvm_classes_destroy(struct kjvm_vm *vm);

/*
 * The first thing that a VM does. Defines Object, Class, String, the primitive classes and their
 * arrays, and tells the heap the class with which to fill gaps. Never pending.
 */
int kjvm_classes_bootstrap(struct kjvm_thread *thread);

/* Returns the class, loaded but perhaps not linked. Never pending. */
struct kjvm_class *kjvm_known_class(struct kjvm_thread *thread, enum kjvm_known_class id);

/* The array class whose component is @component. Never pending. */
struct kjvm_class *kjvm_array_class(struct kjvm_thread *thread, struct kjvm_class *component);

/* The loader behind a ClassLoader, or the boot loader for null. No GC point, never pending. */
struct kjvm_loader *kjvm_loader_of(struct kjvm_thread *thread, jref object);

/*
 * @name is a class name with slashes or an array's descriptor, and need not
 * outlast the call. A class that is not there is a NoClassDefFoundError. With
 * the boot loader this is never pending.
 */
struct kjvm_class *kjvm_load_class(struct kjvm_thread *thread, struct kjvm_loader *loader,
				   struct kjvm_name name);

/* Like kjvm_load_class(), for a field descriptor or "V". */
struct kjvm_class *kjvm_load_type(struct kjvm_thread *thread, struct kjvm_loader *loader,
				  struct kjvm_name descriptor);

/*
 * Loads as Class.forName() does: a missing class is a ClassNotFoundException, and the loader's own
 * exceptions are passed on unchanged.
 */
struct kjvm_class *kjvm_class_for_name(struct kjvm_thread *thread, struct kjvm_loader *loader,
				       struct kjvm_name name);

#define KJVM_DEFINE_HIDDEN	BIT(0)
#define KJVM_DEFINE_NESTMATE	BIT(1)	/* joins @host's nest */
#define KJVM_DEFINE_STRONG	BIT(2)	/* a hidden class that lives as long as its loader */
#define KJVM_DEFINE_TRUSTED	BIT(3)	/* the library generated it: believe its annotations */

struct kjvm_definition {
	struct kjvm_loader *loader;
	struct kjvm_name name;		/* the expected name; NULL bytes accept any */
	const u8 *bytes;		/* outside the heap; copied */
	u32 size;
	unsigned int flags;		/* KJVM_DEFINE_* */
	struct kjvm_class *host;	/* the lookup class, or NULL */
	const jref *protection_domain;	/* handles, or NULL */
	const jref *class_data;
	struct kjvm_name source;	/* for -verbose:class; its bytes may be NULL */
};

/* If the new class can be unloaded, this leaves a handle to its mirror, which keeps it alive. */
struct kjvm_class *kjvm_define_class(struct kjvm_thread *thread,
				     const struct kjvm_definition *definition);

/* Verifies and prepares @class and its supertypes. */
int kjvm_link_class(struct kjvm_thread *thread, struct kjvm_class *class);

int kjvm_initialize_slow(struct kjvm_thread *thread, struct kjvm_class *class);

/* Returns 0 once @class is initialised, or is being initialised by this very thread. */
static inline int kjvm_initialize(struct kjvm_thread *thread, struct kjvm_class *class)
{
	return likely(kjvm_is_initialized(class)) ? 0 : kjvm_initialize_slow(thread, class);
}

/* These return the member that @class itself declares, or NULL. */
struct kjvm_method *kjvm_declared_method(const struct kjvm_class *class, struct kjvm_name name,
					 struct kjvm_name descriptor);
struct kjvm_field *kjvm_declared_field(const struct kjvm_class *class, struct kjvm_name name,
				       struct kjvm_name descriptor);

/*
 * Finds a method for a task to call, and initialises its class. Throws a NoSuchMethodError if there
 * is no such method.
 */
struct kjvm_method *kjvm_known_method(struct kjvm_thread *thread, enum kjvm_known_class id,
				      const char *name, const char *descriptor);

/*
 * These load the classes that a member's descriptor names, through the loader of the member's
 * class, and cache the result.
 */
struct kjvm_class *kjvm_field_type(struct kjvm_thread *thread, struct kjvm_field *field);
struct kjvm_class **kjvm_method_signature(struct kjvm_thread *thread, struct kjvm_method *method);

/* Zeroed Metaspace that lasts as long as @class, or NULL. No GC point. */
void *kjvm_class_alloc(struct kjvm_vm *vm, struct kjvm_class *class, size_t size);

/*
 * Allocates a cell: a GC root outside the heap, which starts as null and lasts as long as @class.
 * Returns NULL if there is no memory. No GC point.
 */
jref *kjvm_class_cell(struct kjvm_vm *vm, struct kjvm_class *class);

/* The heap's client: see struct kjvm_heap_client. */
void kjvm_classes_visit(struct kjvm_vm *vm, bool unloadable, struct kjvm_visitor *visitor);
void kjvm_classes_visit_holder(struct kjvm_heap *heap, jref holder, struct kjvm_visitor *visitor);
void kjvm_classes_visit_live(struct kjvm_heap *heap, struct kjvm_liveness *liveness,
			     struct kjvm_visitor *visitor);
void kjvm_classes_unload(struct kjvm_heap *heap, struct kjvm_liveness *liveness);
void kjvm_classes_free_unloaded(struct kjvm_heap *heap);

#endif
