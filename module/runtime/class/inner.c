// SPDX-License-Identifier: GPL-2.0
/* What a class's InnerClasses attribute says about the class itself. */
#include "classfile/constants.h"
#include "runtime/class/inner.h"
#include "runtime/objects/access.h"

#define CLASS_MODIFIERS (0x7fff & ~ACC_SUPER)

struct kjvm_rows kjvm_inner_classes(const struct kjvm_class *class)
{
	if (!class->file)
		return (struct kjvm_rows){};
	return kjvm_attribute_rows(class->file, class->file->attributes, KJVM_ATTR_INNER_CLASSES);
}

bool kjvm_constant_names(const struct kjvm_class *from, u16 index, const struct kjvm_class *class)
{
	if (!index || !class->file)
		return false;
	if (class->flags & KJVM_CLASS_HIDDEN)
		return from == class && index == class->file->this_class;
	return kjvm_name_equal(kjvm_constant_class_name(from->file, index), class->file->name);
}

int kjvm_find_own_row(struct kjvm_thread *thread, const struct kjvm_class *class,
		      struct kjvm_inner_class *row)
{
	struct kjvm_rows table = kjvm_inner_classes(class);
	int status = 0;

	for (u32 i = 0; i < table.count && !status; i++) {
		*row = kjvm_row_inner_class(table, i);
		if (kjvm_constant_names(class, row->inner, class))
			return 0;
		status = kjvm_work(thread, 1 + class->name.length / 32);
	}
	*row = (struct kjvm_inner_class){};
	return status;
}

int kjvm_class_modifiers(struct kjvm_thread *thread, const struct kjvm_class *class)
{
	struct kjvm_inner_class row;

	if (!class->file)
		return ACC_PUBLIC | ACC_ABSTRACT | ACC_FINAL;
	return kjvm_find_own_row(thread, class, &row) ?:
	       (row.inner ? row.access : class->file->access) & CLASS_MODIFIERS;
}

int kjvm_record_modifiers(struct kjvm_thread *thread, const struct kjvm_class *class,
			  const jref *mirror)
{
	int modifiers;

	if (!*mirror || !thread->vm->offsets.Class_modifiers)
		return 0;
	modifiers = kjvm_class_modifiers(thread, class);
	if (modifiers < 0)
		return modifiers;
	kjvm_set(thread, u16, *mirror, Class_modifiers, modifiers);
	kjvm_set(thread, u8, *mirror, Class_primitive, kjvm_is_primitive(class));
	return 0;
}
