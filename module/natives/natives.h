/* SPDX-License-Identifier: GPL-2.0 */
/*
 * What a file of native methods needs. It has one table for each Java class,
 * named by KJVM_NATIVES() and listed in natives/list.h.
 */
#ifndef KJVM_NATIVES_NATIVES_H
#define KJVM_NATIVES_NATIVES_H

#include <linux/kernel.h>

#include "natives/list.h"
#include "runtime/class/classes.h"
#include "runtime/class/loader.h"
#include "runtime/native.h"
#include "runtime/objects/access.h"
#include "runtime/objects/allocate.h"
#include "runtime/objects/instances.h"
#include "runtime/objects/strings.h"
#include "runtime/stack/exception.h"
#include "runtime/task.h"

struct kjvm_natives {
	struct kjvm_name class;
	const struct kjvm_native *methods;
	u32 count;
};

#define KJVM_NATIVES(id, class_name, table) \
	const struct kjvm_natives kjvm_natives_##id = { \
		KJVM_NAME_INIT(class_name), table, ARRAY_SIZE(table) \
	}

#define KJVM_DECLARE_NATIVES(id) extern const struct kjvm_natives kjvm_natives_##id;
KJVM_NATIVE_CLASSES(KJVM_DECLARE_NATIVES)

/* A native that does nothing. Every registerNatives() and initIDs() gets it automatically. */
int kjvm_native_nothing(struct kjvm_thread *thread, union kjvm_slot *args);

/* A native that returns 0, false or null. */
int kjvm_native_zero(struct kjvm_thread *thread, union kjvm_slot *args);

/* Returns the C implementation of @method, or NULL. Only the library's classes can have one. */
const struct kjvm_native *kjvm_find_native(const struct kjvm_method *method);

/* Runs a native of @table, for a newer one that only adapts its arguments or its result. */
int kjvm_forward_native(struct kjvm_thread *thread, const struct kjvm_natives *table,
			const char *name, const char *descriptor, union kjvm_slot *args);

#endif
