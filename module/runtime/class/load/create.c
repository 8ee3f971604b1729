// SPDX-License-Identifier: GPL-2.0
/*
 * Creating a class from its draft. It is built without the lock, complete with
 * layout and tables, and then published in one step.
 */

#include <linux/overflow.h>

#include "classfile/opcodes.h"
#include "object/mark.h"
#include "runtime/class/inner.h"
#include "runtime/class/link/linkage.h"
#include "runtime/class/load/draft.h"
#include "sandbox/tracepoints.h"

struct kjvm_class *kjvm_blank_class(struct kjvm_vm *vm, struct kjvm_space *space, u32 vtable_length)
{
	struct kjvm_class *class;
	size_t size = struct_size(class, vtable, vtable_length);

	class = kjvm_space_alloc(vm, space, 1, size + sizeof(*class->links));
	if (!class)
		return NULL;
	class->links = (void *)class + size;
	class->links->space = space;
	class->prototype_mark = KJVM_MARK_UNLOCKED;
	class->flags = space->unloadable ? KJVM_CLASS_UNLOADABLE : 0;
	return class;
}

static enum kjvm_class_kind kind_of(const struct kjvm_draft *draft)
{
	switch (draft->known) {
	case KJVM_Class:
	case KJVM_ClassLoader:
		return KJVM_KIND_HOLDER;
	case KJVM_SoftReference:
		return KJVM_KIND_SOFT;
	case KJVM_WeakReference:
		return KJVM_KIND_WEAK;
	case KJVM_FinalReference:
		return KJVM_KIND_FINAL;
	case KJVM_PhantomReference:
		return KJVM_KIND_PHANTOM;
	default:
		return draft->super ? draft->super->kind : KJVM_KIND_PLAIN;
	}
}

static bool is_finalizable(const struct kjvm_class *class)
{
	struct kjvm_member_key key = kjvm_member_key(KJVM_NAME("finalize"), KJVM_NAME("()V"));
	const struct kjvm_method *method = kjvm_own_virtual(class, &key);

	if (!method)
		return class->super && (class->super->flags & KJVM_CLASS_FINALIZABLE);
	return method->info->code_length != 1 || method->info->code[0] != BC_return;
}

static void set_traits(const struct kjvm_vm *vm, struct kjvm_class *class)
{
	const struct kjvm_class *cloneable = vm->known[KJVM_Cloneable];

	if (cloneable && kjvm_find_interface(class, cloneable->id))
		class->flags |= KJVM_CLASS_CLONEABLE;
	if (!kjvm_is_interface(class) && is_finalizable(class))
		class->flags |= KJVM_CLASS_FINALIZABLE;
	/* With no code to verify and no second loader to constrain, linking has nothing to do. */
	if ((class->flags & KJVM_CLASS_TRUSTED) && kjvm_is_boot_class(class) &&
	    !kjvm_unlinked_supertype(class))
		class->state = KJVM_CLASS_LINKED;
}

static struct kjvm_class *build(struct kjvm_thread *thread, struct kjvm_draft *draft)
{
	int err = kjvm_plan_interfaces(thread, draft) ?: kjvm_plan_methods(thread, draft);
	struct kjvm_class *class;

	if (err)
		return ERR_PTR(err);
	class = kjvm_blank_class(thread->vm, draft->space, draft->vtable_length);
	if (!class)
		return ERR_PTR(-ENOMEM);
	class->kind = kind_of(draft);
	class->flags |= draft->flags;
	class->access = draft->file->access;
	class->name = draft->name;
	class->file = draft->file;
	class->loader = draft->loader;
	class->package = draft->package;
	class->links->owns_file = draft->owns_file;
	class->links->nest_host = draft->nest_host;

	err = kjvm_set_supertypes(thread, draft, class);
	if (!err)
		err = kjvm_lay_out_fields(thread, draft, class);
	if (!err)
		err = kjvm_fill_tables(thread, draft, class);
	if (!err && draft->known != KJVM_UNKNOWN)
		err = kjvm_record_offsets(thread, draft->known, class);
	if (err)
		return ERR_PTR(err);
	set_traits(thread->vm, class);
	return class;
}

/* Called with the lock held, after the last step that can fail. */
static void install(struct kjvm_thread *thread, const struct kjvm_draft *draft,
		    struct kjvm_class *class, jref mirror)
{
	struct kjvm_vm *vm = thread->vm;

	kjvm_register_class(vm, class);
	if (kjvm_is_interface(class))
		kjvm_add_to_itable(class, class->id, 0);
	kjvm_attach_mirror(thread, class, mirror);
	if (draft->protection_domain)
		kjvm_set_ref(thread, mirror, Class_protectionDomain, *draft->protection_domain);
	if (draft->class_data)
		kjvm_set_ref(thread, mirror, Class_classData, *draft->class_data);
	if (!draft->space->loader) {
		draft->space->holder = &class->mirror;
		kjvm_add_space(vm, draft->space);
	}
	class->package->has_classes = true;
	if (draft->known != KJVM_UNKNOWN)
		kjvm_publish_known(vm, draft->known, class);
}

static struct kjvm_class *publish(struct kjvm_thread *thread, const struct kjvm_draft *draft,
				  struct kjvm_class *class, const jref *mirror)
{
	int err = kjvm_lock_for_new_class(thread);
	struct kjvm_class *rival = NULL;

	if (err)
		return ERR_PTR(err);
	if (!draft->owns_file)
		rival = kjvm_dictionary_find(draft->loader, draft->name);
	/*
	 * The cells of a hidden class's new space become roots only in install(). So there must be
	 * no GC point between here and there.
	 */
	if (draft->nest_host)
		err = kjvm_space_keep(thread, draft->space, draft->nest_host);
	else if (!rival && !(class->flags & KJVM_CLASS_HIDDEN))
		err = kjvm_dictionary_record(thread, draft->loader, class);
	if (!rival && !err)
		install(thread, draft, class, *mirror);
	kjvm_classes_unlock(thread->vm);
	return err ? ERR_PTR(err) : rival ?: class;
}

static void announce(struct kjvm_vm *vm, const struct kjvm_draft *draft,
		     const struct kjvm_class *class)
{
	kjvm_stat_add(&vm->sandbox->stats, KJVM_STAT_CLASSES_LOADED, 1);
	kjvm_stat_add(&vm->sandbox->stats, KJVM_STAT_CLASS_BYTES_LOADED, class->file->size);
	trace_kjvm_class_load(vm->sandbox->id, class->name.bytes, class->name.length,
			      class->file->size);
	if (vm->options->trace_class_loading)
		kjvm_log_loaded(vm, class, draft->source);
}

static struct kjvm_class *create(struct kjvm_thread *thread, struct kjvm_draft *draft,
				 const jref *mirror)
{
	int err = kjvm_find_supertypes(thread, draft);
	struct kjvm_class *class, *published;

	if (err)
		return ERR_PTR(err);
	class = build(thread, draft);
	if (IS_ERR(class))
		return class;
	err = kjvm_record_modifiers(thread, class, mirror);
	if (err)
		return ERR_PTR(err);
	published = publish(thread, draft, class, mirror);
	if (published == class)
		announce(thread->vm, draft, class);
	return published;
}

struct kjvm_class *kjvm_create_class(struct kjvm_thread *thread, struct kjvm_draft *draft)
{
	jref *mirror = kjvm_new_mirror(thread);
	struct kjvm_class *class;

	if (IS_ERR(mirror))
		return ERR_CAST(mirror);
	class = create(thread, draft, mirror);
	kjvm_free(draft->interfaces);
	/* Only a class that can be unloaded needs the handle. */
	if (IS_ERR(class) || !(class->flags & KJVM_CLASS_UNLOADABLE))
		kjvm_release(thread, mirror);
	return class;
}
