/* SPDX-License-Identifier: GPL-2.0 */
/* What a class's InnerClasses attribute says about the class itself. */
#ifndef KJVM_RUNTIME_CLASS_INNER_H
#define KJVM_RUNTIME_CLASS_INNER_H

#include "classfile/classfile.h"
#include "runtime/thread.h"

/* The rows of the attribute. An array or a primitive type has none. */
struct kjvm_rows kjvm_inner_classes(const struct kjvm_class *class);

/* Whether constant @index of @from, which may be 0, has the name of @class. */
bool kjvm_constant_names(const struct kjvm_class *from, u16 index, const struct kjvm_class *class);

/* Finds the row in which @class describes itself; all zeros if there is none. A GC point. */
int kjvm_find_own_row(struct kjvm_thread *thread, const struct kjvm_class *class,
		      struct kjvm_inner_class *row);

/* Class.getModifiers() of a class that is no array, or a status. A GC point. */
int kjvm_class_modifiers(struct kjvm_thread *thread, const struct kjvm_class *class);

/* The same for an array whose component has @modifiers. */
static inline int kjvm_array_modifiers(int modifiers)
{
	return (modifiers & (ACC_PUBLIC | ACC_PRIVATE | ACC_PROTECTED)) | ACC_ABSTRACT | ACC_FINAL;
}

/*
 * From Java 25 on, a mirror holds its class's modifiers in a field. This fills that in for a class
 * that is no array. A GC point.
 */
int kjvm_record_modifiers(struct kjvm_thread *thread, const struct kjvm_class *class,
			  const jref *mirror);

#endif
