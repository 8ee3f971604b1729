// SPDX-License-Identifier: GPL-2.0
/* The type checks that the display and the interface table cannot answer at once. */
#include "object/class.h"

bool kjvm_is_subtype_slow(const struct kjvm_class *class, const struct kjvm_class *target)
{
	while (kjvm_is_array(target)) {
		if (!kjvm_is_array(class))
			return false;
		class = class->component;
		target = target->component;
	}
	if (kjvm_is_primitive(class) || kjvm_is_primitive(target))
		return class == target;
	if (kjvm_is_interface(target))
		return kjvm_find_interface(class, target->id);
	while (class->depth > target->depth)
		class = class->super;
	return class == target;
}
