/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The optimising compiler, as the rest of the VM sees it. Documentation/internals/compiler.md
 * explains the design.
 */
#ifndef KJVM_EXEC_COMPILE_COMPILER_H
#define KJVM_EXEC_COMPILE_COMPILER_H

#include "runtime/thread.h"

/* Does nothing if the VM only interprets. Returns 0 or -ENOMEM. */
int kjvm_compiler_init(struct kjvm_vm *vm);

/* Context: After every thread of the VM has been joined. */
void kjvm_compiler_destroy(struct kjvm_vm *vm);

/*
 * Starts the compiler's thread, unless it is running. The first hot method does this too, but a
 * handler cannot. If it fails, methods are interpreted and it is tried again later. May sleep.
 */
void kjvm_start_compiler(struct kjvm_vm *vm);

/* The slow path of a gate whose countdown has run out. A borrowed thread may take it. */
int kjvm_slow_gate(struct kjvm_thread *thread);

/* For struct kjvm_runtime_client. */
void kjvm_forget_compiled(struct kjvm_vm *vm, bool all);

#endif
