// SPDX-License-Identifier: GPL-2.0
/* java.lang.Shutdown. */
#include "natives/natives.h"

/* Despite its name, exit() calls this before it runs the shutdown hooks. */
static int before_halt(struct kjvm_thread *thread, union kjvm_slot *args)
{
	thread->exiting = true;
	return 0;
}

static int halt_vm(struct kjvm_thread *thread, union kjvm_slot *args)
{
	kjvm_heap_report_exit(&thread->mutator);
	kjvm_sandbox_exit(thread->vm->sandbox, args[0].i);
	return -EINTR;
}

static const struct kjvm_native methods[] = {
	{ "beforeHalt", "()V", before_halt },
	{ "halt0", "(I)V", halt_vm },
};

KJVM_NATIVES(Shutdown, "java/lang/Shutdown", methods);
