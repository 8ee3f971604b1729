// SPDX-License-Identifier: GPL-2.0
/* Putting a VM together from its layers, and taking it apart. */
#include "exec/interp/interp.h"
#include "natives/boot.h"
#include "natives/io/files.h"
#include "natives/launch.h"
#include "natives/misc/direct.h"
#include "natives/natives.h"
#include "runtime/threads.h"

static void *out_of_memory(struct kjvm_sandbox *sandbox, struct kjvm_error *error)
{
	return ERR_PTR(kjvm_fail(error, -ENOMEM, "not enough memory to start a VM: %s",
				 kjvm_why_no_memory(&sandbox->account)));
}

struct kjvm_vm *kjvm_vm_create(struct kjvm_sandbox *sandbox, struct kjvm_error *error)
{
	struct kjvm_vm *vm = kjvm_alloc(&sandbox->account, KJVM_USE_INTERNAL, sizeof(*vm));
	int status;

	if (!vm)
		return out_of_memory(sandbox, error);
	kjvm_interpreter_init(&vm->engine);
	vm->engine.find_native = kjvm_find_native;
	status = kjvm_runtime_init(vm, sandbox, error);
	if (status) {
		kjvm_free(vm);
		return ERR_PTR(status);
	}
	if (kjvm_direct_memory_init(vm) || kjvm_open_files_init(vm)) {
		kjvm_vm_destroy(vm);
		return out_of_memory(sandbox, error);
	}
	return vm;
}

int kjvm_vm_start(struct kjvm_vm *vm)
{
	return kjvm_start_main_thread(vm, &kjvm_main_task);
}

void kjvm_vm_destroy(struct kjvm_vm *vm)
{
	if (vm->watchdog)
		vm->engine.destroy_watchdog(vm->watchdog);
	if (vm->carriers)
		vm->engine.destroy_carriers(vm->carriers);
	kjvm_open_files_destroy(vm);
	kjvm_direct_memory_destroy(vm);
	kjvm_runtime_destroy(vm);
	kjvm_free(vm);
}
