/* SPDX-License-Identifier: GPL-2.0 */
/* The checker of translated code, behind -XX:+VerifyTranslation. */
#ifndef KJVM_EXEC_CODE_CHECK_H
#define KJVM_EXEC_CODE_CHECK_H

#include "runtime/stack/code.h"

/*
 * Checks all of a new translation of @method. Returns 0, or -EINTR after reporting the first
 * fault to kjvm_code_fault(), which ends the VM. May sleep; no GC point.
 */
int kjvm_check_code(struct kjvm_vm *vm, const struct kjvm_method *method,
		    const struct kjvm_code *code);

/* The same for the one instruction at the unit @at, once its site is resolved. Does not sleep. */
int kjvm_check_insn(struct kjvm_vm *vm, const struct kjvm_method *method,
		    const struct kjvm_code *code, u32 at);

#endif
