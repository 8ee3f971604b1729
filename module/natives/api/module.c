// SPDX-License-Identifier: GPL-2.0
/*
 * jdk.internal.loader.ScriptApi, whose static initialiser defines the module. Class initialisation
 * makes sure that this happens once, and that other threads wait for it.
 */
#include "natives/api/module.h"
#include "natives/natives.h"

#define DEFINER "jdk/internal/loader/ScriptApi"

int kjvm_provide_api(struct kjvm_thread *thread, struct kjvm_name class)
{
	struct kjvm_vm *vm = thread->vm;
	struct kjvm_class *definer;

	if (!kjvm_name_starts(class, "kjvm/") || !kjvm_library_find(vm->sandbox->library, class))
		return 0;
	definer = kjvm_load_class(thread, vm->boot_loader, KJVM_NAME(DEFINER));
	return IS_ERR(definer) ? PTR_ERR(definer) : kjvm_initialize(thread, definer);
}

/* The only module-info in the library's index is that of the script API. */
static int module_info(struct kjvm_thread *thread, union kjvm_slot *args)
{
	const struct kjvm_library_class *file =
		kjvm_library_find(thread->vm->sandbox->library, KJVM_NAME("module-info"));

	if (!file)
		return kjvm_throw(thread, KJVM_InternalError, "the script API has no module-info");
	return kjvm_return_new(thread, kjvm_new_bytes(thread, file->bytes, file->length));
}

static const struct kjvm_native methods[] = {
	{ "moduleInfo", "()[B", module_info },
};

KJVM_NATIVES(ScriptApi, DEFINER, methods);
