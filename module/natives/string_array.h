/* SPDX-License-Identifier: GPL-2.0 */
/* Filling a String[] for a native to return. All of these are GC points, and none is pending. */
#ifndef KJVM_NATIVES_STRING_ARRAY_H
#define KJVM_NATIVES_STRING_ARRAY_H

#include "natives/natives.h"

/* Returns a handle, or an ERR_PTR(). */
const jref *kjvm_string_array(struct kjvm_thread *thread, u32 length);

/* @index is below the length, and @text is UTF-8 outside the heap. */
int kjvm_string_array_set(struct kjvm_thread *thread, const jref *array, u32 index,
			  struct kjvm_name text);

/* Makes a String[] of @list the result of a native. */
int kjvm_return_string_list(struct kjvm_thread *thread, const struct kjvm_strings *list);

#endif
