/* SPDX-License-Identifier: GPL-2.0 */
/* The names that Java hands to these natives, as C wants them. Neither function is a GC point. */
#ifndef KJVM_NATIVES_LOADER_NAMES_H
#define KJVM_NATIVES_LOADER_NAMES_H

#include "natives/natives.h"

/* As kjvm_copy_string(), but null gives NULL bytes, and a string that is too long throws. */
static inline int kjvm_take_text(struct kjvm_thread *thread, jref string, struct kjvm_name *copy)
{
	int err = string ? kjvm_copy_string(thread, string, copy) : 0;

	if (err || !string)
		*copy = (struct kjvm_name){};
	if (err == -ENAMETOOLONG)
		return kjvm_throw(thread, KJVM_IllegalArgumentException,
				  "a name has at most 65535 bytes");
	return err;
}

/* The same for the name of a class or a package, whose dots become slashes. */
static inline int kjvm_take_name(struct kjvm_thread *thread, jref string, struct kjvm_name *copy)
{
	int err = kjvm_take_text(thread, string, copy);

	for (u32 i = 0; i < copy->length; i++)
		if (copy->bytes[i] == '.')
			((char *)copy->bytes)[i] = '/';
	return err;
}

#endif
