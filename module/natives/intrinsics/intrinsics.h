/* SPDX-License-Identifier: GPL-2.0 */
/*
 * An intrinsic does in C what a method of the library does in bytecode. It declines any call that
 * would throw, so that the bytecode produces the usual stack trace. It also declines any call that
 * would run too long without a poll.
 */
#ifndef KJVM_NATIVES_INTRINSICS_INTRINSICS_H
#define KJVM_NATIVES_INTRINSICS_INTRINSICS_H

#include <linux/sizes.h>

#include "natives/natives.h"

#define INTRINSIC	(KJVM_NATIVE_LEAF | KJVM_NATIVE_INTRINSIC)
#define ALLOCATING	(KJVM_NATIVE_ATOMIC | KJVM_NATIVE_INTRINSIC)
#define MAX_ELEMENTS	SZ_256K

/*
 * Returns the address of element @offset of @array, whose elements have @size bytes. Returns NULL
 * if @array is null, or if @count elements from there are out of bounds or too many.
 *
 * The processor may run a loop over the result a few steps too far, into the cage's guard. A loop
 * that counts down therefore needs a 64-bit counter: a u32 would wrap, and point far outside.
 */
static inline void *range(struct kjvm_thread *thread, jref array, u32 offset, u32 count, u32 size)
{
	void *first = kjvm_element_range(thread, array, offset, count, size);

	if (!array || count > MAX_ELEMENTS || !first)
		return NULL;
	thread->budget -= count / 4;
	return first;
}

static inline s32 length_of(const struct kjvm_thread *thread, jref array)
{
	return array ? kjvm_length(thread, array) : 0;
}

#endif
