// SPDX-License-Identifier: GPL-2.0
/*
 * Each loader's dictionary of the classes that it has loaded (JVMS 5.3), and the loader constraints
 * that restrict which classes it may load later (5.3.4).
 */

#include <linux/sched.h>

#include "runtime/class/registry/registry.h"

/**
 * struct binding - one name in one loader
 * @entry: in the loader's dictionary
 * @class: the class that the name means, or that a constraint requires; NULL if not yet known
 * @loaded: the loader has @class, and keeps it alive
 * @ring: the bindings in other loaders that must agree; all have the same @class
 */
struct binding {
	struct kjvm_entry entry;
	struct kjvm_class *class;
	bool loaded;
	struct list_head ring;
};

static struct binding *binding_of(struct kjvm_entry *entry)
{
	return entry ? container_of(entry, struct binding, entry) : NULL;
}

struct kjvm_class *kjvm_dictionary_find(struct kjvm_loader *loader, struct kjvm_name name)
{
	struct binding *binding = binding_of(kjvm_table_find(&loader->dictionary, name));

	return binding && binding->loaded ? binding->class : NULL;
}

struct kjvm_class *kjvm_find_loaded(struct kjvm_vm *vm, struct kjvm_loader *loader,
				    struct kjvm_name name)
{
	struct kjvm_class *class;

	kjvm_classes_lock(vm);
	class = kjvm_dictionary_find(loader, name);
	kjvm_classes_unlock(vm);
	return class;
}

/* @name is not copied, so it must last as long as @loader. */
static struct binding *add_binding(struct kjvm_loader *loader, struct kjvm_name name)
{
	struct binding *binding = kjvm_arena_alloc(&loader->space->arena, sizeof(*binding));

	if (!binding || !name.bytes)
		return NULL;
	binding->entry.name = name;
	INIT_LIST_HEAD(&binding->ring);
	return kjvm_table_add(&loader->dictionary, &binding->entry) ? NULL : binding;
}

static void set_ring_class(struct binding *binding, struct kjvm_class *class)
{
	struct binding *other;

	binding->class = class;
	list_for_each_entry(other, &binding->ring, ring)
		other->class = class;
}

int kjvm_throw_duplicate(struct kjvm_thread *thread, const struct kjvm_loader *loader,
			 const struct kjvm_class *old)
{
	const char *what = kjvm_is_interface(old) ? "interface" :
			   old->access & ACC_ABSTRACT ? "abstract class" : "class";

	kjvm_throw(thread, KJVM_LinkageError, "loader ");
	kjvm_say_loader(thread, loader);
	kjvm_say(thread, " attempted duplicate %s definition for ", what);
	kjvm_say_class(thread, old);
	kjvm_say(thread, ". (");
	kjvm_say_origin(thread, kjvm_origin_of(old));
	return kjvm_say(thread, ")");
}

static int throw_violation(struct kjvm_thread *thread, const struct kjvm_loader *loader,
			   const struct kjvm_class *required)
{
	kjvm_throw(thread, KJVM_LinkageError, "loader constraint violation: loader ");
	kjvm_say_loader(thread, loader);
	kjvm_say(thread, " wants to load class ");
	kjvm_say_class(thread, required);
	kjvm_say(thread, ". A different class with the same name was previously loaded by ");
	kjvm_say_loader(thread, required->loader);
	return kjvm_say(thread, ".");
}

int kjvm_dictionary_record(struct kjvm_thread *thread, struct kjvm_loader *loader,
			   struct kjvm_class *class)
{
	struct binding *binding = binding_of(kjvm_table_find(&loader->dictionary, class->name));

	lockdep_assert_held(&thread->vm->classes->lock);
	if (binding && binding->loaded)
		return binding->class == class ? 0 :
		       kjvm_throw_duplicate(thread, loader, binding->class);
	if (binding && binding->class && binding->class != class)
		return throw_violation(thread, loader, binding->class);

	if (kjvm_space_keep(thread, loader->space, class))
		return -ENOMEM;
	binding = binding ?: add_binding(loader, class->name);
	if (!binding)
		return -ENOMEM;
	if (!binding->class)
		set_ring_class(binding, class);
	binding->loaded = true;
	return 0;
}

/* Walks both rings in step, so that the cost is that of the smaller one. */
static bool same_ring(const struct binding *a, const struct binding *b)
{
	const struct list_head *from_a = &a->ring, *from_b = &b->ring;

	do {
		from_a = from_a->next;
		from_b = from_b->next;
		if (from_a == &b->ring || from_b == &a->ring)
			return true;
	} while (from_a != &a->ring && from_b != &b->ring);
	return false;
}

static void join_rings(struct binding *a, struct binding *b)
{
	LIST_HEAD(members);

	/* A ring has no head, and list_splice() needs one, so give b's ring a temporary one. */
	list_add_tail(&members, &b->ring);
	list_splice(&members, &a->ring);
}

static struct binding *binding_for(struct kjvm_loader *loader, struct kjvm_name name)
{
	return binding_of(kjvm_table_find(&loader->dictionary, name)) ?:
	       add_binding(loader, kjvm_space_name(loader->space, name));
}

static int constrain_name(struct kjvm_name name, struct kjvm_loader *one, struct kjvm_loader *other)
{
	struct binding *a = binding_for(one, name), *b = binding_for(other, name);

	if (!a || !b)
		return -ENOMEM;
	if (a->class && b->class && a->class != b->class)
		return -EEXIST;
	if ((a->loaded && b->loaded) || same_ring(a, b))
		return 0;
	if (a->class != b->class)
		set_ring_class(a->class ? b : a, a->class ?: b->class);
	join_rings(a, b);
	return 0;
}

static int constrain_type(struct kjvm_vm *vm, struct kjvm_name type, struct kjvm_loader *a,
			  struct kjvm_loader *b, struct kjvm_name *clash)
{
	int err;

	type = kjvm_name_slice(type, kjvm_descriptor_dimensions(type), type.length);
	/* Each package under java/ has one loader in the whole VM, so all loaders agree. */
	if (type.bytes[0] != 'L' || kjvm_name_starts(type, "Ljava/"))
		return 0;

	*clash = kjvm_descriptor_class_name(type);
	kjvm_classes_lock(vm);
	err = constrain_name(*clash, a, b);
	kjvm_classes_unlock(vm);
	return err;
}

int kjvm_constrain(struct kjvm_vm *vm, struct kjvm_name descriptor, struct kjvm_loader *a,
		   struct kjvm_loader *b, struct kjvm_name *clash)
{
	struct kjvm_name type = descriptor;

	if (a == b)
		return 0;
	if (descriptor.bytes[0] == '(') {
		kjvm_for_each_parameter(type, descriptor) {
			int err = constrain_type(vm, type, a, b, clash);

			if (err)
				return err;
		}
	}
	return constrain_type(vm, type, a, b, clash);
}

void kjvm_dictionary_leave(struct kjvm_loader *loader)
{
	struct kjvm_entry *entry;

	kjvm_table_for_each(entry, &loader->dictionary) {
		list_del_init(&binding_of(entry)->ring);
		cond_resched();
	}
}

void kjvm_dictionary_purge(struct kjvm_loader *loader)
{
	struct kjvm_entry *entry;

	kjvm_table_for_each(entry, &loader->dictionary) {
		struct binding *binding = binding_of(entry);

		if (!binding->loaded && binding->class && binding->class->links->space->dead)
			binding->class = NULL;
		cond_resched();
	}
}
