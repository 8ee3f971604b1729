// SPDX-License-Identifier: GPL-2.0
/*
 * The threaded loop for a VM without the cage. Its handlers do not check that they are the right
 * ones, which is most of what the cage costs the interpreter.
 */
#define CHECKED_PC(op)	(r->pc)
#define THREADED_LOOP	kjvm_dispatch_uncaged

#include "exec/interp/dispatch.c"
