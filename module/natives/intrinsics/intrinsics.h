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
 */
static inline void *range(struct kjvm_thread *thread, jref array, s32 offset, s32 count, u32 size)
{
	if (!array || (u32)count > MAX_ELEMENTS || !kjvm_in_bounds(thread, array, offset, count))
		return NULL;
	thread->budget -= count / 4;
	return kjvm_elements(thread, array) + (size_t)offset * size;
}

static inline s32 length_of(const struct kjvm_thread *thread, jref array)
{
	return array ? kjvm_length(thread, array) : 0;
}

#endif
