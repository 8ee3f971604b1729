// SPDX-License-Identifier: GPL-2.0
/*
 * Linking (JVMS 5.4.1 and 5.4.2): verification, and the loader constraints that overriding imposes.
 * Several threads may link one class at the same time; they all reach the same result.
 */

#include "runtime/class/link/linkage.h"

struct verification {
	struct kjvm_thread *thread;
	struct kjvm_class *class;
	struct kjvm_verify_progress progress;
	struct kjvm_error error;
};

static int load_for_verifier(void *context, struct kjvm_name name, const void **result)
{
	struct verification *verification = context;

	*result = kjvm_load_class(verification->thread, verification->class->loader, name);
	return PTR_ERR_OR_ZERO(*result);
}

static const struct kjvm_classfile *file_of(const void *class)
{
	return ((const struct kjvm_class *)class)->file;
}

static const void *super_of(const void *class)
{
	return ((const struct kjvm_class *)class)->super;
}

static bool same_package(const void *a, const void *b)
{
	return kjvm_same_package(a, b);
}

static int tick(void *context)
{
	return kjvm_poll(((struct verification *)context)->thread);
}

static const struct kjvm_verify_ops verify_ops = {
	.load = load_for_verifier,
	.classfile = file_of,
	.super = super_of,
	.same_package = same_package,
	.tick = tick,
};

static int run_verifier(struct verification *verification)
{
	struct kjvm_thread *thread = verification->thread;
	struct kjvm_class *class = verification->class;
	const struct kjvm_verify_request request = {
		.ops = &verify_ops,
		.context = verification,
		.class = class,
		.hidden = class->flags & KJVM_CLASS_HIDDEN,
		.account = thread->vm->account,
		.progress = &verification->progress,
		.error = &verification->error,
	};
	int err = kjvm_verify(&request);

	if (err == -KJVM_EVERIFY)
		return kjvm_throw(thread, KJVM_VerifyError, "%s", verification->error.text);
	if (err == -KJVM_EFORMAT)
		return kjvm_throw(thread, KJVM_ClassFormatError, "%s", verification->error.text);
	return err;
}

static int verify(struct kjvm_thread *thread, struct kjvm_class *class)
{
	struct kjvm_vm *vm = thread->vm;
	struct verification *verification;
	int err;

	if (class->flags & KJVM_CLASS_TRUSTED)
		return 0;
	verification = kjvm_alloc(vm->account, KJVM_USE_SCRATCH, sizeof(*verification));
	if (!verification)
		return -ENOMEM;
	verification->thread = thread;
	verification->class = class;

	/*
	 * Threads may verify a class at the same time, so each works on a copy of the progress. A
	 * slower thread may overwrite a faster one's copy, which only causes work to be repeated.
	 * A suspended verifier cannot be copied, so it goes to the thread that comes first.
	 */
	kjvm_classes_lock(vm);
	verification->progress = class->links->progress;
	class->links->progress.suspended = NULL;
	kjvm_classes_unlock(vm);
	err = run_verifier(verification);
	if (err == -KJVM_PENDING) {
		kjvm_classes_lock(vm);
		swap(class->links->progress, verification->progress);
		kjvm_classes_unlock(vm);
	}
	kjvm_verify_abandon(&verification->progress);
	kjvm_free(verification);
	return err;
}

/*
 * Calls of @declared will run @selected, so the loaders of both must agree on the classes that the
 * descriptor names.
 */
static int constrain(struct kjvm_thread *thread, const struct kjvm_class *class,
		     const struct kjvm_method *declared, const struct kjvm_method *selected)
{
	struct kjvm_name descriptor = declared->info->descriptor, clash;
	int err = kjvm_constrain(thread->vm, descriptor, declared->class->loader,
				 selected->class->loader, &clash);

	if (err != -EEXIST)
		return err ?: kjvm_work(thread, descriptor.length);

	kjvm_throw(thread, KJVM_LinkageError, "loader constraint violation for class ");
	kjvm_say_class(thread, class);
	kjvm_say(thread, ": when selecting ");
	kjvm_say_quoted_method(thread, selected);
	kjvm_say(thread, " for the method of ");
	kjvm_say_class(thread, declared->class);
	kjvm_say(thread, ", their class loaders have different Class objects for the type ");
	kjvm_say_name(thread, clash);
	kjvm_say(thread, " used in the signature ");
	return kjvm_say_origins(thread, selected->class, declared->class);
}

static int constrain_interface(struct kjvm_thread *thread, const struct kjvm_class *class,
			       const struct kjvm_class *interface)
{
	int err = 0;

	for (u32 i = 0; !err && i < interface->nr_methods; i++) {
		struct kjvm_method *method = &interface->methods[i];
		const struct kjvm_method *selected = kjvm_select_method(class, method);

		/*
		 * No constraint is needed for an entry that only throws, since it never uses its
		 * arguments. An inherited entry was constrained when the superclass was linked.
		 */
		if ((selected->info->access & ACC_ABSTRACT) ||
		    (selected->flags & (KJVM_METHOD_CONFLICT | KJVM_METHOD_NOT_PUBLIC)) ||
		    selected == kjvm_select_method(class->super, method))
			err = kjvm_work(thread, 4);
		else
			err = constrain(thread, class, method, selected);
	}
	return err;
}

static int constrain_tables(struct kjvm_thread *thread, const struct kjvm_class *class)
{
	const struct kjvm_class *super = class->super;
	int err = 0;

	if (kjvm_is_interface(class) || kjvm_is_boot_class(class))
		return 0;
	for (u32 slot = 0; !err && slot < super->links->nr_virtuals; slot++)
		if (class->vtable[slot] != super->vtable[slot])
			err = constrain(thread, class, super->vtable[slot], class->vtable[slot]);
	for (u32 i = 0; !err && i < class->links->nr_all_interfaces; i++)
		err = constrain_interface(thread, class, class->links->all_interfaces[i]);
	return err;
}

/* Links @class, whose supertypes are already linked. */
static int link_alone(struct kjvm_thread *thread, struct kjvm_class *class)
{
	/* The acquire makes the record's contents visible; see the release below. */
	struct kjvm_failure *failure = smp_load_acquire(&class->links->link_failure);
	int err;

	if (failure)
		return kjvm_fail_again(thread, failure);
	err = verify(thread, class) ?: constrain_tables(thread, class);
	if (err == -KJVM_THROWN)
		failure = kjvm_record_failure(thread, class);

	kjvm_classes_lock(thread->vm);
	if (failure) {
		/*
		 * Other threads read this pointer without the lock. The release keeps them from
		 * seeing it before the record has been filled in.
		 */
		smp_store_release(&class->links->link_failure, failure);
	}
	if (!err && class->state == KJVM_CLASS_LOADED)
		kjvm_set_state(class, KJVM_CLASS_LINKED);
	kjvm_classes_unlock(thread->vm);
	return err;
}

static bool is_linked(const struct kjvm_class *class)
{
	return kjvm_state_of(class) != KJVM_CLASS_LOADED;
}

struct kjvm_class *kjvm_unlinked_supertype(const struct kjvm_class *class)
{
	if (class->super && !is_linked(class->super))
		return class->super;
	for (u32 i = 0; i < class->nr_interfaces; i++)
		if (!is_linked(class->interfaces[i]))
			return class->interfaces[i];
	return NULL;
}

int kjvm_link_class(struct kjvm_thread *thread, struct kjvm_class *class)
{
	int err = 0;

	while (!err && !is_linked(class)) {
		struct kjvm_class *top = class, *above;
		long work = 0;

		while ((above = kjvm_unlinked_supertype(top))) {
			work += 1 + top->nr_interfaces;
			/* All superclasses below an unlinked one are unlinked too. */
			top = top->skip && !is_linked(top->skip) ? top->skip : above;
		}
		err = kjvm_work(thread, work) ?: link_alone(thread, top);
	}
	return err;
}
