// SPDX-License-Identifier: GPL-2.0
/* The way into a brief native. */
#include "natives/io/brief.h"

#include "exec/interp/slow.h"

/*
 * The interpreter and compiled code call an atomic native directly. A brief one goes on into the
 * kernel, so it needs the same barriers against speculation as a native without flags.
 */
int kjvm_call_brief_native(struct kjvm_thread *thread, const struct kjvm_native *native)
{
	return thread->mutator.borrowed ? kjvm_park(thread) : kjvm_call_slow_native(thread, native);
}
