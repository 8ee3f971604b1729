// SPDX-License-Identifier: GPL-2.0
/* The type checks that the display and the interface table cannot answer at once. */
#include "object/class.h"

/*
 * Each class has a skip pointer to one of its superclasses, as in a skew-binary random-access list.
 * If the skip from @super and the skip after that have the same length, the new class skips over
 * both; otherwise it points to @super. The lengths are therefore 1, 3, 7, 15 and so on, and any
 * superclass can be reached in a logarithmic number of steps.
 */
struct kjvm_class *kjvm_skip_pointer(struct kjvm_class *super)
{
	const struct kjvm_class *first = super->skip;

	if (first && first->skip &&
	    super->depth - first->depth == first->depth - first->skip->depth)
		return first->skip;
	return super;
}

bool kjvm_is_subtype_slow(const struct kjvm_class *class, const struct kjvm_class *target)
{
	if (kjvm_is_array(target)) {
		if (class->dimensions < target->dimensions)
			return false;
		/*
		 * Compare the element types. If @class has more dimensions, as when int[][] is
		 * tested against Object[], what remains of it is an array. All arrays have the same
		 * supertypes, so @class itself can stand for that array.
		 */
		if (class->dimensions == target->dimensions)
			class = class->element;
		target = target->element;
	}
	if (kjvm_is_primitive(class) || kjvm_is_primitive(target))
		return class == target;
	if (kjvm_is_interface(target))
		return kjvm_find_interface(class, target->id);
	while (class->depth > target->depth)
		class = class->skip->depth >= target->depth ? class->skip : class->super;
	return class == target;
}
