// SPDX-License-Identifier: GPL-2.0
/* java.lang.Shutdown. */
#include "natives/natives.h"
#include "sandbox/resident/handover.h"

/* Despite its name, exit() calls this before it runs the shutdown hooks. */
static int before_halt(struct kjvm_thread *thread, union kjvm_slot *args)
{
	thread->call.exiting = true;
	return 0;
}

static int halt_vm(struct kjvm_thread *thread, union kjvm_slot *args)
{
	struct kjvm_sandbox *sandbox = thread->vm->sandbox;
	int status = args[0].i;

	kjvm_enter_safe_region(&thread->mutator);
	kjvm_handover_send_last(sandbox);
	if (kjvm_leave_safe_region(&thread->mutator))
		return -EINTR;
	kjvm_heap_report_exit(&thread->mutator);
	kjvm_sandbox_exit(sandbox, status);
	return -EINTR;
}

static const struct kjvm_native methods[] = {
	{ "beforeHalt", "()V", before_halt },
	{ "halt0", "(I)V", halt_vm },
};

KJVM_NATIVES(Shutdown, "java/lang/Shutdown", methods);
