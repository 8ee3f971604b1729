/* SPDX-License-Identifier: GPL-2.0 */
/* The direct route for the invokedynamic that javac makes of a + between strings. */
#ifndef KJVM_EXEC_TRANSLATE_RECIPE_H
#define KJVM_EXEC_TRANSLATE_RECIPE_H

#include "classfile/classfile.h"
#include "classfile/descriptor.h"

/* Is it StringConcatFactory's, and sure to link? Any other goes through java.lang.invoke. */
bool kjvm_is_plain_concat(const struct kjvm_classfile *file, u32 index);

struct kjvm_class;
struct kjvm_vm;

/* Some text of the recipe's, and the argument after it. The last piece has none: KJVM_T_NONE. */
struct kjvm_piece {
	const char *text;
	u16 length;
	bool beyond_ascii;
	u8 type;
};

/* The address that a SLOW_CONCAT of such a site needs, in @class's memory; or NULL. */
struct kjvm_piece *kjvm_split_recipe(struct kjvm_vm *vm, struct kjvm_class *class, u32 index);

/* A part of this type is turned into a string by a call, before the concatenation. */
static inline bool kjvm_concat_needs_java(struct kjvm_name descriptor)
{
	enum kjvm_type type = kjvm_descriptor_type(descriptor);

	return type == KJVM_T_FLOAT || type == KJVM_T_DOUBLE ||
	       (type == KJVM_T_REF && !kjvm_name_is(descriptor, "Ljava/lang/String;"));
}

#endif
