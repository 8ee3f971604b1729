/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Natives that compiled code can call although they may sleep. Most calls on a non-blocking socket
 * have no GC point, so there is no need to leave compiled code and write out its frames for them.
 */
#ifndef KJVM_NATIVES_IO_BRIEF_H
#define KJVM_NATIVES_IO_BRIEF_H

#include "runtime/borrow.h"
#include "runtime/native.h"

int kjvm_call_brief_native(struct kjvm_thread *thread, const struct kjvm_native *native);

/*
 * Defines @name, a native for the flag KJVM_NATIVE_ATOMIC, which runs @function. That must call
 * kjvm_may_sleep() or kjvm_may_use_sockets() before it has any effect.
 */
#define KJVM_BRIEF_NATIVE(name, function)				\
static const struct kjvm_native name##_inner = { .call = function };	\
									\
static int name(struct kjvm_thread *thread, union kjvm_slot *args)	\
{									\
	return kjvm_call_brief_native(thread, &name##_inner);		\
}

#endif
