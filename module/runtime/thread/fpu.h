/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Kernel code may use floating-point registers only inside an FPU section, in which it must not
 * sleep. A thread opens one at its first floating-point operation, and closes it on its next slow
 * path or poll.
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

/* Fails on a borrowed thread whose softirq has interrupted another FPU section. */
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
