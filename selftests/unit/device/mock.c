// SPDX-License-Identifier: GPL-2.0
/* vm/assemble.h, for a VM that is only a block of memory and a thread. */

#include <linux/err.h>

#include "mock.h"
#include "vm/assemble.h"

struct kjvm_vm {
	struct kjvm_sandbox *sandbox;
	int (*main)(struct kjvm_sandbox *sandbox);
	u8 heap[MOCK_HEAP_SIZE];
};

int (*mock_main)(struct kjvm_sandbox *sandbox);

static void refresh(void *data)
{
	struct kjvm_vm *vm = data;

	kjvm_stat_add(&vm->sandbox->stats, KJVM_STAT_EDEN_USED, 1);
}

struct kjvm_vm *kjvm_vm_create(struct kjvm_sandbox *sandbox, struct kjvm_error *error)
{
	struct kjvm_vm *vm = kjvm_alloc(&sandbox->account, KJVM_USE_HEAP, sizeof(*vm));

	if (!vm)
		return ERR_PTR(kjvm_fail(error, -ENOMEM, "out of memory for the heap"));
	vm->sandbox = sandbox;
	vm->main = mock_main;
	kjvm_stats_set_refresh(&sandbox->stats, refresh, vm);
	return vm;
}

static void run_main(void *data)
{
	struct kjvm_vm *vm = data;

	kjvm_sandbox_exit(vm->sandbox, vm->main(vm->sandbox));
}

int kjvm_vm_start(struct kjvm_vm *vm)
{
	return kjvm_spawn(vm->sandbox, run_main, vm, "main");
}

void kjvm_vm_destroy(struct kjvm_vm *vm)
{
	kjvm_free(vm);
}
