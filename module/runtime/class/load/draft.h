/* SPDX-License-Identifier: GPL-2.0 */
/* The steps from a parsed class file to a class (JVMS 5.3.5). Private to this folder. */
#ifndef KJVM_RUNTIME_CLASS_LOAD_DRAFT_H
#define KJVM_RUNTIME_CLASS_LOAD_DRAFT_H

#include <linux/sizes.h>

#include "runtime/class/registry/registry.h"

/* Past each of these, a class is refused with a LinkageError that names the limit. */
#define KJVM_MAX_SUPERCLASSES	1024
#define KJVM_MAX_INTERFACES	4096		/* direct or not */
#define KJVM_MAX_VTABLE_LENGTH	(1 << 20)
#define KJVM_MAX_INSTANCE_SIZE	SZ_4M

#define KJVM_UNKNOWN KJVM_NR_KNOWN_CLASSES

/**
 * struct kjvm_draft - a class in the making, which only its thread knows of
 * @file: its class file
 * @owns_file: which is not the library's
 * @name: its name, which must last as long as @space
 * @source: where it came from, for the log; its bytes may be NULL
 * @flags: KJVM_CLASS_*
 * @known: which known class it is, or KJVM_UNKNOWN
 * @loader: its defining loader, which has recorded all of its direct supertypes
 * @package: its package
 * @space: @loader's, or a new one of its own
 * @nest_host: whose nest a hidden class joins, or NULL
 * @protection_domain: a handle, or NULL
 * @class_data: likewise
 * @super: its superclass
 * @interfaces: its direct superinterfaces, in scratch memory
 * @nr_all_interfaces: as in struct kjvm_class_links
 * @nr_virtuals: likewise
 * @vtable_length: as in struct kjvm_class
 * @methods: likewise
 *
 * The members from @super on are kjvm_create_class()'s own.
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
 * create.c. Leaves a handle that keeps the class alive. If another thread has
 * defined the same class of the library meanwhile, returns that one.
 */
struct kjvm_class *kjvm_create_class(struct kjvm_thread *thread, struct kjvm_draft *draft);

/* What a class with or without a file starts as, or NULL. */
struct kjvm_class *kjvm_blank_class(struct kjvm_vm *vm, struct kjvm_space *space,
				    u32 vtable_length);

/* supertypes.c. The first sets @super and @interfaces, and the second counts. */
int kjvm_find_supertypes(struct kjvm_thread *thread, struct kjvm_draft *draft);
int kjvm_plan_interfaces(struct kjvm_thread *thread, struct kjvm_draft *draft);
int kjvm_set_supertypes(struct kjvm_thread *thread, const struct kjvm_draft *draft,
			struct kjvm_class *class);
int kjvm_throw_over_limit(struct kjvm_thread *thread, const struct kjvm_draft *draft, u32 limit,
			  const char *what);

/* layout.c */
int kjvm_lay_out_fields(struct kjvm_thread *thread, const struct kjvm_draft *draft,
			struct kjvm_class *class);

/* vtable.c. Planning makes @methods, and settles the vtable's length. */
int kjvm_plan_methods(struct kjvm_thread *thread, struct kjvm_draft *draft);
int kjvm_fill_tables(struct kjvm_thread *thread, const struct kjvm_draft *draft,
		     struct kjvm_class *class);

/* An empty itable with room for @count interfaces. */
int kjvm_make_itable(struct kjvm_vm *vm, struct kjvm_class *class, u32 count);
void kjvm_add_to_itable(struct kjvm_class *class, u32 interface_id, u32 start);

/* known.c. None is a GC point. */
enum kjvm_known_class kjvm_known_id(struct kjvm_name name);
u32 kjvm_count_injected(enum kjvm_known_class id);
void kjvm_inject_fields(enum kjvm_known_class id, struct kjvm_field *fields);
int kjvm_record_offsets(struct kjvm_thread *thread, enum kjvm_known_class id,
			const struct kjvm_class *class);
void kjvm_publish_known(struct kjvm_vm *vm, enum kjvm_known_class id, struct kjvm_class *class);

/* array.c: the classes that have no class file. */
int kjvm_make_primitive_classes(struct kjvm_thread *thread);

/* define.c. Throws what kjvm_classfile_parse() refuses. */
const struct kjvm_classfile *kjvm_parse_class(struct kjvm_thread *thread,
					      struct kjvm_account *account, const u8 *bytes,
					      u32 size, unsigned int flags);

/* At the VM's end: frees what killed threads left in @loader->waiting. */
void kjvm_drop_waiting(struct kjvm_loader *loader);

/* load.c. What @loader has under @name, if that can be had without running Java; or NULL. */
struct kjvm_class *kjvm_load_at_once(struct kjvm_thread *thread, struct kjvm_loader *loader,
				     struct kjvm_name name);

#endif
