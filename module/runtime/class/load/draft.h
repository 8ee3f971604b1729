/* SPDX-License-Identifier: GPL-2.0 */
/* The steps from a parsed class file to a class (JVMS 5.3.5). Private to this folder. */
#ifndef KJVM_RUNTIME_CLASS_LOAD_DRAFT_H
#define KJVM_RUNTIME_CLASS_LOAD_DRAFT_H

#include <linux/sizes.h>

#include "runtime/class/registry/registry.h"

/* A class that exceeds one of these limits is refused with a LinkageError that names it. */
#define KJVM_MAX_SUPERCLASSES	1024
#define KJVM_MAX_INTERFACES	4096		/* direct or not */
#define KJVM_MAX_VTABLE_LENGTH	(1 << 20)
#define KJVM_MAX_INSTANCE_SIZE	SZ_4M

#define KJVM_UNKNOWN KJVM_NR_KNOWN_CLASSES

/**
 * struct kjvm_draft - a class under construction, which no other thread can see yet
 * @file: its class file
 * @owns_file: the class will own @file; false for a class of the shared library
 * @name: its name, which must last as long as @space
 * @source: where it came from, for the log; its bytes may be NULL
 * @flags: KJVM_CLASS_*
 * @known: which known class it is, or KJVM_UNKNOWN
 * @loader: its defining loader, which has recorded all of its direct supertypes
 * @package: its package
 * @space: @loader's, or a new one of its own
 * @nest_host: whose nest a hidden class joins, or NULL
 * @protection_domain: a handle, or NULL
 * @class_data: a handle, or NULL
 * @super: its superclass
 * @interfaces: its direct superinterfaces, in scratch memory
 * @nr_all_interfaces: as in struct kjvm_class_links
 * @nr_virtuals: as in struct kjvm_class_links
 * @vtable_length: as in struct kjvm_class
 * @methods: as in struct kjvm_class
 *
 * kjvm_create_class() fills in the members from @super on.
 */
struct kjvm_draft {
	const struct kjvm_classfile *file;
	bool owns_file;
	struct kjvm_name name, source;
	u16 flags;
	enum kjvm_known_class known;
	struct kjvm_loader *loader;
	struct kjvm_package *package;
	struct kjvm_space *space;
	struct kjvm_class *nest_host;
	const jref *protection_domain, *class_data;

	struct kjvm_class *super;
	struct kjvm_class **interfaces;
	u32 nr_all_interfaces, nr_virtuals, vtable_length;
	struct kjvm_method *methods;
};

static inline bool kjvm_draft_is_interface(const struct kjvm_draft *draft)
{
	return draft->file->access & ACC_INTERFACE;
}

/* The direct supertypes in the order of their loading: the interfaces, then the superclass. */
static inline u32 kjvm_nr_supertypes(const struct kjvm_classfile *file)
{
	return file->nr_interfaces + !!file->super_class;
}

static inline struct kjvm_name kjvm_supertype_name(const struct kjvm_classfile *file, u32 i)
{
	return i < file->nr_interfaces ? kjvm_classfile_interface(file, i) : file->super_name;
}

/* All of these that take a thread are GC points, and none is ever pending. */

/*
 * create.c. If the class can be unloaded, this leaves a handle that keeps it alive. If another
 * thread has defined the same class of the library meanwhile, returns that class.
 */
struct kjvm_class *kjvm_create_class(struct kjvm_thread *thread, struct kjvm_draft *draft);

/* Allocates a class with the fields that all kinds of class start with. May return NULL. */
struct kjvm_class *kjvm_blank_class(struct kjvm_vm *vm, struct kjvm_space *space,
				    u32 vtable_length);

/*
 * supertypes.c. The first sets @draft->super and @draft->interfaces. The second counts all
 * interfaces, direct or not, and the vtable entries that they need.
 */
int kjvm_find_supertypes(struct kjvm_thread *thread, struct kjvm_draft *draft);
int kjvm_plan_interfaces(struct kjvm_thread *thread, struct kjvm_draft *draft);
int kjvm_set_supertypes(struct kjvm_thread *thread, const struct kjvm_draft *draft,
			struct kjvm_class *class);
int kjvm_throw_over_limit(struct kjvm_thread *thread, const struct kjvm_draft *draft, u32 limit,
			  const char *what);

/* layout.c */
int kjvm_lay_out_fields(struct kjvm_thread *thread, const struct kjvm_draft *draft,
			struct kjvm_class *class);

/* vtable.c. Planning allocates @draft->methods, and works out the vtable's length. */
int kjvm_plan_methods(struct kjvm_thread *thread, struct kjvm_draft *draft);
int kjvm_fill_tables(struct kjvm_thread *thread, const struct kjvm_draft *draft,
		     struct kjvm_class *class);

/* An empty itable with room for @count interfaces. */
int kjvm_make_itable(struct kjvm_vm *vm, struct kjvm_class *class, u32 count);
void kjvm_add_to_itable(struct kjvm_class *class, u32 interface_id, u32 start);

/* known.c. None is a GC point. */
enum kjvm_known_class kjvm_known_id(struct kjvm_name name);
u32 kjvm_count_injected(const struct kjvm_vm *vm, enum kjvm_known_class id);
void kjvm_inject_fields(const struct kjvm_vm *vm, enum kjvm_known_class id,
			struct kjvm_field *fields);
int kjvm_record_offsets(struct kjvm_thread *thread, enum kjvm_known_class id,
			const struct kjvm_class *class);
void kjvm_publish_known(struct kjvm_vm *vm, enum kjvm_known_class id, struct kjvm_class *class);

/* array.c: the classes that have no class file. */
int kjvm_make_primitive_classes(struct kjvm_thread *thread);

/* define.c. Calls kjvm_classfile_parse(), and turns its errors into exceptions. */
const struct kjvm_classfile *kjvm_parse_class(struct kjvm_thread *thread,
					      struct kjvm_account *account, const u8 *bytes,
					      u32 size, unsigned int flags);

/* Called when the VM ends. Frees the definitions that killed threads left in @loader->waiting. */
void kjvm_drop_waiting(struct kjvm_loader *loader);

/* load.c. Loads @name through @loader if that needs no Java code. Returns NULL if it does. */
struct kjvm_class *kjvm_load_at_once(struct kjvm_thread *thread, struct kjvm_loader *loader,
				     struct kjvm_name name);

#endif
