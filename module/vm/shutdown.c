// SPDX-License-Identifier: GPL-2.0
/* The thread that runs the shutdown hooks when a VM is stopped. It is created only then. */
#include "natives/natives.h"
#include "runtime/stack/stack.h"
#include "runtime/thread/threads.h"
#include "vm/boot.h"
#include "vm/shutdown.h"

#define THREAD_NAME "SIGTERM handler"

static int skip_hooks(struct kjvm_sandbox *sandbox)
{
	kjvm_sandbox_exit(sandbox, sandbox->script.stop_status);
	return -EINTR;
}

static int run_hooks(struct kjvm_thread *thread, struct kjvm_task *task)
{
	const jref *group = &thread->vm->roots[KJVM_ROOT_SYSTEM_GROUP];
	struct kjvm_method *method;

	if (task->step)
		return skip_hooks(thread->vm->sandbox);
	if (!thread->object)
		return kjvm_construct(thread, KJVM_Thread, kjvm_handle(thread, KJVM_NULL), group,
				      THREAD_NAME);
	method = kjvm_known_method(thread, KJVM_Shutdown, "exit", "(I)V");
	if (IS_ERR(method))
		return PTR_ERR(method);
	task->step = 1;
	kjvm_set_thread_status(thread, KJVM_THREAD_RUNNABLE);
	kjvm_push_call(thread, method)[0].i = thread->vm->sandbox->script.stop_status;
	return -KJVM_PENDING;
}

static int give_up(struct kjvm_thread *thread, struct kjvm_task *task)
{
	return skip_hooks(thread->vm->sandbox);
}

static const struct kjvm_task_type stop_task = { run_hooks, give_up };

static void run_stop_thread(void *argument)
{
	struct kjvm_vm *vm = argument;

	kjvm_become_daemon(vm, &stop_task);
	skip_hooks(vm->sandbox);
}

void kjvm_vm_shut_down(struct kjvm_vm *vm)
{
	if (kjvm_spawn(vm->sandbox, run_stop_thread, vm, THREAD_NAME))
		skip_hooks(vm->sandbox);
}
