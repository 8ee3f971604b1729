/* SPDX-License-Identifier: GPL-2.0 */
/* What the natives of java.lang.Class share. */
#ifndef KJVM_NATIVES_CLASS_CLASS_H
#define KJVM_NATIVES_CLASS_CLASS_H

#include "natives/natives.h"

/* What Class.getName() gives. A GC point; null if it threw. */
jref kjvm_class_name(struct kjvm_thread *thread, const struct kjvm_class *class);

/* The class behind an argument that may be null, in which case this throws. */
static inline struct kjvm_class *kjvm_class_argument(struct kjvm_thread *thread, jref mirror)
{
	return mirror ? kjvm_mirrored(thread, mirror) : ERR_PTR(kjvm_throw_null(thread));
}

/* A native's result: the mirror of @class, null for NULL, or the failure of an ERR_PTR(). */
static inline int kjvm_return_class(struct kjvm_thread *thread, const struct kjvm_class *class)
{
	if (IS_ERR(class))
		return PTR_ERR(class);
	return kjvm_return_ref(thread, class ? class->mirror : KJVM_NULL);
}

/*
 * Makes a Class[] the result of a native. @list is called twice: with a NULL @array to count the
 * classes, and then with an array to fill. It returns the count or a failure, and must find the
 * same classes both times.
 */
int kjvm_return_classes(struct kjvm_thread *thread, struct kjvm_class *class,
			int (*list)(struct kjvm_thread *thread, struct kjvm_class *class,
				    const jref *array));

#endif
