// SPDX-License-Identifier: GPL-2.0
/* Setting up the runtime's parts, and the callbacks through which the heap finds its roots. */
#include <linux/random.h>

#include "runtime/class/classes.h"
#include "runtime/objects/strings.h"
#include "runtime/stack/stack.h"
#include "runtime/sync/monitor.h"
#include "runtime/sync/unmounted.h"
#include "runtime/thread/threads.h"

static void visit_own_roots(struct kjvm_vm *vm, struct kjvm_visitor *visitor)
{
	for (u32 i = 0; i < KJVM_NR_VM_ROOTS; i++)
		kjvm_visit(visitor, &vm->roots[i]);
	/*
	 * These are not left to visit_thread(), because a new thread has its Thread object before
	 * it attaches to the heap as a mutator.
	 */
	for (u32 i = 0; i < vm->threads->size; i++) {
		if (!vm->threads->table[i])
			continue;
		kjvm_visit(visitor, &vm->threads->table[i]->object);
		kjvm_visit(visitor, &vm->threads->table[i]->wakeup.stop);
		kjvm_visit(visitor, &vm->threads->table[i]->current_object);
	}
	kjvm_unmounted_visit(vm, visitor);
}

static void visit_roots(struct kjvm_heap *heap, enum kjvm_roots part, struct kjvm_visitor *visitor)
{
	struct kjvm_vm *vm = kjvm_vm_of(heap);

	if (part == KJVM_ROOTS_VM)
		visit_own_roots(vm, visitor);
	else
		kjvm_classes_visit(vm, part == KJVM_ROOTS_UNLOADABLE_CLASSES, visitor);
}

static void visit_thread(struct kjvm_mutator *mutator, struct kjvm_visitor *visitor, bool unloading)
{
	struct kjvm_thread *thread = container_of(mutator, struct kjvm_thread, mutator);

	kjvm_visit(visitor, &thread->thrown.object);
	kjvm_visit(visitor, &thread->thrown.cause);
	for (u32 i = 0; i < thread->nr_handles; i++)
		kjvm_visit(visitor, &thread->handles[i]);
	for (u32 i = 0; i < thread->locks.count; i++)
		kjvm_visit(visitor, &thread->locks.records[i].object);
	kjvm_visit_frames(thread, visitor, unloading);
}

static int check_thread(struct kjvm_mutator *mutator)
{
	return kjvm_check_frames(container_of(mutator, struct kjvm_thread, mutator));
}

static void sweep_weak_roots(struct kjvm_heap *heap, struct kjvm_liveness *liveness)
{
	kjvm_interned_sweep(kjvm_vm_of(heap), liveness);
}

static void references_pending(struct kjvm_heap *heap)
{
	wake_up(&kjvm_vm_of(heap)->references_pending);
}

static const struct kjvm_heap_client client = {
	.visit_roots = visit_roots,
	.visit_mutator = visit_thread,
	.check_mutator = check_thread,
	.visit_holder = kjvm_classes_visit_holder,
	.sweep_weak_roots = sweep_weak_roots,
	.unload_classes = kjvm_classes_unload,
	.free_unloaded_classes = kjvm_classes_free_unloaded,
	.references_pending = references_pending,
	.visit_live_classes = kjvm_classes_visit_live,
};

int kjvm_runtime_init(struct kjvm_vm *vm, struct kjvm_sandbox *sandbox, struct kjvm_error *error)
{
	const struct kjvm_options *options = &sandbox->options;
	int status;

	vm->sandbox = sandbox;
	vm->account = &sandbox->account;
	vm->options = options;
	vm->java = sandbox->library->java;
	vm->bias_start_ns = !options->use_biased_locking ? U64_MAX :
			    ktime_get_ns() + options->biased_locking_startup_delay * NSEC_PER_MSEC;
	get_random_bytes(&vm->frames_key, sizeof(vm->frames_key));
	mutex_init(&vm->code_lock);
	spin_lock_init(&vm->profile_lock);
	init_waitqueue_head(&vm->references_pending);

	status = kjvm_heap_init(&vm->heap, sandbox, &client, error);
	if (status)
		return status;
	status = kjvm_threads_init(vm) ?: kjvm_monitors_init(vm) ?: kjvm_interned_init(vm) ?:
		 kjvm_classes_init(vm);
	if (status) {
		kjvm_runtime_destroy(vm);
		kjvm_fail(error, status, "not enough memory to start a VM: %s",
			  kjvm_why_no_memory(vm->account));
	}
	return status;
}

void kjvm_runtime_destroy(struct kjvm_vm *vm)
{
	kjvm_heap_destroy(&vm->heap);
	kjvm_classes_destroy(vm);
	kjvm_interned_destroy(vm);
	kjvm_monitors_destroy(vm);
	kjvm_threads_destroy(vm);
}
