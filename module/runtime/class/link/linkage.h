/* SPDX-License-Identifier: GPL-2.0 */
/* What the parts of linking and resolution share. Private to this folder. */
#ifndef KJVM_RUNTIME_CLASS_LINK_LINKAGE_H
#define KJVM_RUNTIME_CLASS_LINK_LINKAGE_H

#include "classfile/constants.h"
#include "runtime/class/registry/registry.h"
#include "runtime/class/resolve.h"

static inline struct kjvm_method *kjvm_own_method(const struct kjvm_class *class,
						  const struct kjvm_member_key *key)
{
	int i = class->file ? kjvm_classfile_find_method(class->file, key) : -1;

	return i < 0 ? NULL : &class->methods[i];
}

static inline struct kjvm_field *kjvm_own_field(const struct kjvm_class *class,
						const struct kjvm_member_key *key)
{
	int i = class->file ? kjvm_classfile_find_field(class->file, key) : -1;

	return i < 0 ? NULL : &class->fields[i];
}

/* What looking for @key in one class can cost, in the units of kjvm_work(). */
static inline long kjvm_lookup_work(struct kjvm_member_key key)
{
	return 4 + (key.name.length + key.descriptor.length) / 32;
}

/* Can the method override, or be overridden? */
static inline bool kjvm_is_virtual(const struct kjvm_method_info *info)
{
	return !(info->access & (ACC_STATIC | ACC_PRIVATE)) && info->name.bytes[0] != '<';
}

/* Returns the virtual method that @class itself declares under @key, or NULL. */
static inline struct kjvm_method *kjvm_own_virtual(const struct kjvm_class *class,
						   const struct kjvm_member_key *key)
{
	struct kjvm_method *method = kjvm_own_method(class, key);

	return method && kjvm_is_virtual(method->info) ? method : NULL;
}

static inline enum kjvm_class_state kjvm_state_of(const struct kjvm_class *class)
{
	/* The acquire lets the caller rely on all that was done before kjvm_set_state(). */
	return smp_load_acquire(&class->state);
}

static inline void kjvm_set_state(struct kjvm_class *class, enum kjvm_class_state state)
{
	/*
	 * Other threads read the state without the lock, with an acquire. The release makes sure
	 * that one which sees the class as initialised also sees the values of its statics.
	 */
	smp_store_release(&class->state, state);
}

/**
 * struct kjvm_inherited - the maximally-specific superinterface methods (JVMS 5.4.3.3)
 * @method: one that is not abstract if there is any, else an abstract one, or NULL
 * @rival: a second that is not abstract, or NULL
 */
struct kjvm_inherited {
	struct kjvm_method *method, *rival;
};

/* members.c. A GC point, never pending. */
int kjvm_search_interfaces(struct kjvm_thread *thread, const struct kjvm_class *class,
			   const struct kjvm_member_key *key, struct kjvm_inherited *found);

/* link.c. Returns a direct supertype that is not linked yet, or NULL. */
struct kjvm_class *kjvm_unlinked_supertype(const struct kjvm_class *class);

/* load.c. Like kjvm_load_class(). A LinkageError from the loader is recorded for the constant. */
struct kjvm_class *kjvm_load_constant(struct kjvm_thread *thread, struct kjvm_class *from,
				      u32 index);

/* permission.c. Is @name among the classes in @file's @attribute? 1, 0 or -EINTR. May sleep. */
int kjvm_lists_class(struct kjvm_thread *thread, const struct kjvm_classfile *file,
		     enum kjvm_attribute attribute, struct kjvm_name name);

/* GC points that can be pending. @class is the one that the reference names. */
int kjvm_check_field_access(struct kjvm_thread *thread, struct kjvm_class *from,
			    struct kjvm_class *class, struct kjvm_field *field);
int kjvm_check_method_access(struct kjvm_thread *thread, struct kjvm_class *from,
			     struct kjvm_class *class, struct kjvm_method *method);

/* failure.c. Neither is a GC point. */

/*
 * Records the LinkageError that was just thrown, in @class's Metaspace. Returns NULL if the failure
 * is of another kind or is transient, or if there is no memory.
 */
struct kjvm_failure *kjvm_record_failure(struct kjvm_thread *thread, struct kjvm_class *class);
int kjvm_fail_again(struct kjvm_thread *thread, const struct kjvm_failure *failure);

/*
 * Like kjvm_lookup_method(), for a call in the code of @from. An accessor's own calls need no
 * access rights, but its loader must agree on the classes that they name. A method handle that is
 * looked up on behalf of an accessor has no such exemption.
 */
struct kjvm_method *kjvm_lookup_called(struct kjvm_thread *thread, struct kjvm_class *from,
				       struct kjvm_class *class, struct kjvm_name name,
				       struct kjvm_name descriptor);

#endif
