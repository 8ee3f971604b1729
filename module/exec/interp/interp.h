/* SPDX-License-Identifier: GPL-2.0 */
/* The interpreter, as the VM's launcher sees it. */
#ifndef KJVM_EXEC_INTERP_INTERP_H
#define KJVM_EXEC_INTERP_INTERP_H

#include "runtime/vm.h"

/* Fills in all of @engine but its @find_native. */
void kjvm_interpreter_init(struct kjvm_engine *engine);

#endif
