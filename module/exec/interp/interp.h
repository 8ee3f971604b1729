/* SPDX-License-Identifier: GPL-2.0 */
/* The interpreter, as the VM's launcher sees it. */
#ifndef KJVM_EXEC_INTERP_INTERP_H
#define KJVM_EXEC_INTERP_INTERP_H

#include "runtime/vm.h"

/* The stubs, and the dispatch loop that suits this machine's processor and a VM's cage. */
struct kjvm_interpreter kjvm_choose_interpreter(bool caged);

#endif
