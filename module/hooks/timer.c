// SPDX-License-Identifier: GPL-2.0
/*
 * The native methods of kjvm.Timers. A Java thread runs the timers, so a timer's hook has nothing
 * to attach, and only carries the counters.
 */
#include "hooks/hook.h"
#include "natives/natives.h"

static void free_timer(struct kjvm_hook *hook)
{
	kjvm_free(hook);
}

static const struct kjvm_hook_type timer_type = { .kind = "timer", .free = free_timer };

static int attach(struct kjvm_thread *thread, union kjvm_slot *args)
{
	char name[KJVM_HOOK_NAME_SIZE];
	struct kjvm_hook *hook;
	int id;

	if (!args[0].ref)
		return kjvm_throw_null(thread);
	kjvm_encode_string(thread, args[0].ref, name, sizeof(name));
	hook = kjvm_alloc(thread->vm->account, KJVM_USE_INTERNAL, sizeof(*hook));
	if (!hook)
		return -ENOMEM;
	id = kjvm_hook_attach(thread, hook, &timer_type, "%s", name);
	return id < 0 ? id : kjvm_return_int(thread, id);
}

static const struct kjvm_native methods[] = {
	{ "attach", "(Ljava/lang/String;)I", attach },
};

KJVM_NATIVES(Timers, "kjvm/Timers", methods);
