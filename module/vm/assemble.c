// SPDX-License-Identifier: GPL-2.0
/* Putting a VM together from its layers, and taking it apart. */
#include "exec/compile/compiler.h"
#include "exec/interp/interp.h"
#include "hooks/hook.h"
#include "hooks/watchdog.h"
#include "natives/direct/direct.h"
#include "natives/io/files.h"
#include "natives/natives.h"
#include "runtime/thread/threads.h"
#include "vm/assemble.h"
#include "vm/boot.h"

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
	vm->client = (struct kjvm_runtime_client){
		.interpreter = kjvm_choose_interpreter(sandbox->options.use_cage),
		.find_native = kjvm_find_native,
		.forget_compiled = kjvm_forget_compiled,
		.release_direct = kjvm_release_direct_memory,
	};
	status = kjvm_runtime_init(vm, sandbox, error);
	if (status) {
		kjvm_free(vm);
		return ERR_PTR(status);
	}
	if (kjvm_direct_memory_init(vm) || kjvm_open_files_init(vm) || kjvm_compiler_init(vm)) {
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
		kjvm_watchdog_destroy(vm->watchdog);
	if (vm->carriers)
		kjvm_carriers_destroy(vm->carriers);
	kjvm_compiler_destroy(vm);
	kjvm_open_files_destroy(vm);
	kjvm_direct_memory_destroy(vm);
	kjvm_runtime_destroy(vm);
	kjvm_free(vm);
}
