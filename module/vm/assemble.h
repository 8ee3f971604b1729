/* SPDX-License-Identifier: GPL-2.0 */
/* Creating, starting and destroying a VM, for the device. All of these may sleep. */
#ifndef KJVM_VM_ASSEMBLE_H
#define KJVM_VM_ASSEMBLE_H

struct kjvm_error;
struct kjvm_sandbox;
struct kjvm_vm;

/* Returns an ERR_PTR(), with the reason in @error, if it fails. */
struct kjvm_vm *kjvm_vm_create(struct kjvm_sandbox *sandbox, struct kjvm_error *error);

/* Starts the main thread. The VM ends by calling kjvm_sandbox_exit(). */
int kjvm_vm_start(struct kjvm_vm *vm);

/* Context: After every thread of the sandbox has been joined. */
void kjvm_vm_destroy(struct kjvm_vm *vm);

#endif
