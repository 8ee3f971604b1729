/* SPDX-License-Identifier: GPL-2.0 */
/*
 * A thread's FPU section opens at its first floating-point operation and closes
 * on its next slow path, the poll's included. Nothing may sleep inside it.
 */
#ifndef KJVM_RUNTIME_THREAD_FPU_H
#define KJVM_RUNTIME_THREAD_FPU_H

#include "lib/arch.h"
#include "runtime/borrow.h"

static inline void kjvm_open_fpu(struct kjvm_thread *thread)
{
	if (!thread->fpu_open) {
		kjvm_fpu_begin();
		thread->fpu_open = true;
	}
}

/* A borrowed thread may run on top of another's section. */
static inline bool kjvm_try_open_fpu(struct kjvm_thread *thread)
{
	if (!thread->fpu_open && kjvm_is_borrowed(thread) && !kjvm_fpu_usable())
		return false;
	kjvm_open_fpu(thread);
	return true;
}

static inline void kjvm_close_fpu(struct kjvm_thread *thread)
{
	if (thread->fpu_open) {
		thread->fpu_open = false;
		kjvm_fpu_end();
	}
}

#endif
