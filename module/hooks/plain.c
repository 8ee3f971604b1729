// SPDX-License-Identifier: GPL-2.0
/*
 * The hooks of timers and commands. Java threads run their handlers, so these hooks have nothing
 * to attach. They only carry the counters, and keep the VM alive.
 */
#include "hooks/hook.h"
#include "natives/natives.h"

static void free_hook(struct kjvm_hook *hook)
{
	kjvm_free(hook);
}

static int attach(struct kjvm_thread *thread, jref string, const struct kjvm_hook_type *type)
{
	char name[KJVM_HOOK_NAME_SIZE];
	struct kjvm_hook *hook;
	int id;

	if (!string)
		return kjvm_throw_null(thread);
	kjvm_encode_string(thread, string, name, sizeof(name));
	hook = kjvm_alloc(thread->vm->account, KJVM_USE_INTERNAL, sizeof(*hook));
	if (!hook)
		return -ENOMEM;
	id = kjvm_hook_attach(thread, hook, type, "%s", name);
	return id < 0 ? id : kjvm_return_int(thread, id);
}

static int attach_timer(struct kjvm_thread *thread, union kjvm_slot *args)
{
	static const struct kjvm_hook_type type = { .kind = "timer", .free = free_hook };

	return attach(thread, args[0].ref, &type);
}

static const struct kjvm_native timer_methods[] = {
	{ "attach", "(Ljava/lang/String;)I", attach_timer },
};

KJVM_NATIVES(Timers, "kjvm/Timers", timer_methods);

static int attach_command(struct kjvm_thread *thread, union kjvm_slot *args)
{
	static const struct kjvm_hook_type type = { .kind = "command", .free = free_hook };

	return attach(thread, args[0].ref, &type);
}

static const struct kjvm_native command_methods[] = {
	{ "attach", "(Ljava/lang/String;)I", attach_command },
};

KJVM_NATIVES(Commands, "kjvm/internal/Commands", command_methods);
