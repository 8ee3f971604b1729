/* SPDX-License-Identifier: GPL-2.0 */
/* Shutting a VM down from outside, as SIGTERM does to java. */
#ifndef KJVM_VM_SHUTDOWN_H
#define KJVM_VM_SHUTDOWN_H

struct kjvm_vm;

/*
 * Starts a thread that runs the shutdown hooks and then ends the VM. If there can
 * be no such thread, the VM ends without them. For a VM that has come to
 * KJVM_PHASE_MAIN, after kjvm_begin_stop(). May sleep.
 */
void kjvm_vm_shut_down(struct kjvm_vm *vm);

#endif
