/* SPDX-License-Identifier: GPL-2.0 */
/*
 * javac compiles "a" + b to an invokedynamic of StringConcatFactory, with a recipe: the
 * constant text, with a marker for each argument. kjvm follows that recipe in C, which
 * spares a program the time to start java.lang.invoke.
 */
#ifndef KJVM_EXEC_TRANSLATE_RECIPE_H
#define KJVM_EXEC_TRANSLATE_RECIPE_H

#include "classfile/classfile.h"
#include "classfile/descriptor.h"

/*
 * Is the call site such a concatenation, and one that the JDK would link without an error?
 * Any other site is linked by java.lang.invoke.
 */
bool kjvm_is_plain_concat(const struct kjvm_classfile *file, u32 index);

struct kjvm_class;
struct kjvm_vm;

/*
 * A stretch of constant text, and the type of the argument after it. In the last piece of a
 * recipe, the type is KJVM_T_NONE.
 */
struct kjvm_piece {
	const char *text;
	u16 length;
	bool beyond_ascii;
	u8 type;
};

/* The pieces that OP_CONCAT needs for such a site, in the memory of @class; or NULL. */
struct kjvm_piece *kjvm_split_recipe(struct kjvm_vm *vm, struct kjvm_class *class, u32 index);

/* A part of this type is turned into a string by a call, before the concatenation. */
static inline bool kjvm_concat_needs_java(struct kjvm_name descriptor)
{
	enum kjvm_type type = kjvm_descriptor_type(descriptor);

	return type == KJVM_T_FLOAT || type == KJVM_T_DOUBLE ||
	       (type == KJVM_T_REF && !kjvm_name_is(descriptor, "Ljava/lang/String;"));
}

#endif
