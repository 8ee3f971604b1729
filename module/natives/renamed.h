/* SPDX-License-Identifier: GPL-2.0 */
/* The native methods that releases after Java 17 have renamed, or moved to another class. */
#ifndef KJVM_NATIVES_RENAMED_H
#define KJVM_NATIVES_RENAMED_H

#include "object/class.h"

/* The names under which a native method is looked up in the tables. */
struct kjvm_native_key {
	struct kjvm_name class, name, descriptor;
};

/* Changes @key to what the method was called in Java 17. Returns false if it has no older name. */
bool kjvm_to_older_name(struct kjvm_native_key *key);

#endif
