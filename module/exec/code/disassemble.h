/* SPDX-License-Identifier: GPL-2.0 */
/* The disassembler, behind -XX:+PrintTranslation. */
#ifndef KJVM_EXEC_CODE_DISASSEMBLE_H
#define KJVM_EXEC_CODE_DISASSEMBLE_H

#include "runtime/stack/code.h"

/* Lists @code, a translation of @method, in the VM's log. May sleep; no GC point. */
void kjvm_print_code(struct kjvm_vm *vm, const struct kjvm_method *method,
		     const struct kjvm_code *code);

#endif
