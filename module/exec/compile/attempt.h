/* SPDX-License-Identifier: GPL-2.0 */
/* Compiling one unit. */
#ifndef KJVM_EXEC_COMPILE_ATTEMPT_H
#define KJVM_EXEC_COMPILE_ATTEMPT_H

#include "exec/code/gate.h"
#include "runtime/vm.h"

struct kjvm_hot_gate {
	struct kjvm_method *method;
	struct kjvm_gate *gate;
};

/*
 * Compiles the code behind a gate, and installs it. Returns 0, or one of these:
 *
 *   -ESTALE	classes or code were freed meanwhile, perhaps the request's own
 *   -EINTR	the VM has been killed
 *   -EAGAIN	it may work later, when there is memory or room in the code cache
 *   -E2BIG	it never will, or would gain nothing
 *
 * Context: A running mutator. A GC point. May sleep.
 */
int kjvm_compile(struct kjvm_mutator *self, struct kjvm_hot_gate request);

#endif
