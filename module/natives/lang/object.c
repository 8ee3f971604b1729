// SPDX-License-Identifier: GPL-2.0
/* java.lang.Object, less its monitor and its hash code. */
#include "natives/lang/arraycopy.h"
#include "natives/natives.h"

static int get_class(struct kjvm_thread *thread, union kjvm_slot *args)
{
	return kjvm_return_ref(thread, kjvm_class(thread, args[0].ref)->mirror);
}

/* Copies with whole-word reads, so that a concurrent write cannot tear a field. */
static void copy_fields(struct kjvm_thread *thread, const struct kjvm_class *class, jref to,
			jref from)
{
	u32 *first = kjvm_at(thread, to, KJVM_FIELDS_OFFSET);

	*first = READ_ONCE(*(u32 *)kjvm_at(thread, from, KJVM_FIELDS_OFFSET));
	for (u32 at = KJVM_MIN_OBJECT_SIZE; at < class->instance_size; at += sizeof(u64))
		*(u64 *)kjvm_at(thread, to, at) = READ_ONCE(*(u64 *)kjvm_at(thread, from, at));

	/* Copy the references again, this time through the collector's write barrier. */
	for (u32 i = 0; i < class->nr_ref_runs; i++) {
		const struct kjvm_ref_run *run = &class->ref_runs[i];

		kjvm_copy_refs(&thread->mutator, to, run->offset, from, run->offset, run->count);
	}
}

static int register_clone(struct kjvm_thread *thread, struct kjvm_task *task)
{
	int status;

	if (task->step)
		return kjvm_task_return(thread, kjvm_ref_slot(task->refs[0]));
	status = kjvm_initialize_known(thread, KJVM_Finalizer);
	if (status)
		return status;
	task->step = 1;
	return kjvm_call_register_finalizer(thread, &task->refs[0]);
}

static const struct kjvm_task_type clone_registration = { .run = register_clone };

static int clone_object(struct kjvm_thread *thread, union kjvm_slot *args)
{
	const struct kjvm_class *class = kjvm_class(thread, args[0].ref);
	jref *copy;
	int status;

	if (kjvm_is_array(class))
		return kjvm_return_new(thread, kjvm_clone_array(thread, &args[0].ref));

	/* References and ClassLoaders cannot be cloned, since the VM keeps state for each one. */
	if (!(class->flags & KJVM_CLASS_CLONEABLE) || class->kind != KJVM_KIND_PLAIN) {
		kjvm_throw(thread, KJVM_CloneNotSupportedException, "%s", "");
		return kjvm_say_class(thread, class);
	}
	copy = kjvm_handle(thread, kjvm_new_instance(thread, class));
	if (!*copy)
		return -KJVM_THROWN;
	copy_fields(thread, class, *copy, args[0].ref);
	/*
	 * Order the fields before any later store that publishes the copy. Otherwise another thread
	 * could see a final field that is still zero.
	 */
	smp_wmb();

	status = kjvm_work(thread, class->instance_size / 32);
	if (status)
		return status;
	if (!(class->flags & KJVM_CLASS_FINALIZABLE))
		return kjvm_return_ref(thread, *copy);
	kjvm_push_task(thread, &clone_registration)->refs[0] = *copy;
	return -KJVM_PENDING;
}

static const struct kjvm_native methods[] = {
	{ "getClass", "()Ljava/lang/Class;", get_class, KJVM_NATIVE_LEAF },
	{ "clone", "()Ljava/lang/Object;", clone_object, KJVM_NATIVE_ATOMIC },
};

KJVM_NATIVES(Object, "java/lang/Object", methods);
