// SPDX-License-Identifier: GPL-2.0
/* java.lang.ref.Reference: the referent, and the list that collections leave for its thread. */
#include "natives/natives.h"

static int take_pending(struct kjvm_thread *thread, union kjvm_slot *args)
{
	return kjvm_return_ref(thread, xchg(&thread->vm->heap.pending_references, KJVM_NULL));
}

static int has_pending(struct kjvm_thread *thread, union kjvm_slot *args)
{
	return kjvm_return_int(thread, !!READ_ONCE(thread->vm->heap.pending_references));
}

static bool has_work(const struct kjvm_vm *vm)
{
	return READ_ONCE(vm->heap.pending_references) || kjvm_killed(vm->sandbox);
}

/*
 * Every VM has a Reference Handler, and it mostly sleeps here. So it also has the job of shrinking
 * the heap when the VM is idle.
 */
static int await_pending(struct kjvm_thread *thread, union kjvm_slot *args)
{
	struct kjvm_vm *vm = thread->vm;
	int status;

	/*
	 * cleaners_are_busy() reads this flag with an acquire. The release makes sure that it then
	 * sees the new status of the cleaners that we have notified. Otherwise a thread that is
	 * short of memory could stop waiting for them too early.
	 */
	smp_store_release(&vm->handles_references, false);
	do {
		long delay = kjvm_heap_idle_delay(&vm->heap), left;

		kjvm_enter_safe_region(&thread->mutator);
		left = wait_event_idle_timeout(vm->references_pending, has_work(vm) ||
					       kjvm_heap_idle_delay(&vm->heap) != delay, delay);
		status = kjvm_leave_safe_region(&thread->mutator);
		if (!status && !left)
			status = kjvm_heap_shrink_if_idle(&thread->mutator);
	} while (!status && !has_work(vm));
	WRITE_ONCE(vm->handles_references, true);
	return status;
}

static int get(struct kjvm_thread *thread, union kjvm_slot *args)
{
	jref referent = kjvm_get_ref(thread, args[0].ref, Reference_referent);

	return kjvm_return_ref(thread, kjvm_keep_alive(&thread->mutator, referent));
}

static int refers_to(struct kjvm_thread *thread, union kjvm_slot *args)
{
	jref referent = kjvm_get_ref(thread, args[0].ref, Reference_referent);

	return kjvm_return_int(thread, referent == args[1].ref);
}

static int clear(struct kjvm_thread *thread, union kjvm_slot *args)
{
	kjvm_set_ref(thread, args[0].ref, Reference_referent, KJVM_NULL);
	return 0;
}

static const struct kjvm_native reference_methods[] = {
	{ "clear0", "()V", clear, KJVM_NATIVE_LEAF },
	{ "get", "()Ljava/lang/Object;", get, KJVM_NATIVE_LEAF | KJVM_NATIVE_INTRINSIC },
	{ "getAndClearReferencePendingList", "()Ljava/lang/ref/Reference;", take_pending },
	{ "hasReferencePendingList", "()Z", has_pending },
	{ "refersTo0", "(Ljava/lang/Object;)Z", refers_to, KJVM_NATIVE_LEAF },
	{ "waitForReferencePendingList", "()V", await_pending },
};

KJVM_NATIVES(Reference, "java/lang/ref/Reference", reference_methods);

static const struct kjvm_native phantom_methods[] = {
	{ "refersTo0", "(Ljava/lang/Object;)Z", refers_to, KJVM_NATIVE_LEAF },
};

KJVM_NATIVES(PhantomReference, "java/lang/ref/PhantomReference", phantom_methods);

static int is_finalization_enabled(struct kjvm_thread *thread, union kjvm_slot *args)
{
	return kjvm_return_int(thread, true);
}

static const struct kjvm_native finalizer_methods[] = {
	{ "isFinalizationEnabled", "()Z", is_finalization_enabled },
	{ "reportComplete", "(Ljava/lang/Object;)V", kjvm_native_nothing, KJVM_NATIVE_LEAF },
};

KJVM_NATIVES(Finalizer, "java/lang/ref/Finalizer", finalizer_methods);
