/* SPDX-License-Identifier: GPL-2.0 */
/* What a tool may ask about classes and their Metaspace. Context: During a pause; may sleep. */
#ifndef KJVM_RUNTIME_CLASS_CENSUS_H
#define KJVM_RUNTIME_CLASS_CENSUS_H

#include "runtime/vm.h"

/* Such a class stays until its dead instances are gone, and its references are stale. */
bool kjvm_is_unloaded(const struct kjvm_class *class);

/*
 * Shows the resolved constants and call sites of the classes that are unloaded together
 * with @class. Only one of those classes shows them.
 */
void kjvm_visit_constants(const struct kjvm_class *class, struct kjvm_visitor *visitor);

/* A loader's own classes or, if @hidden, one hidden class with its arrays. Sizes are in bytes. */
struct kjvm_space_census {
	const struct kjvm_loader *loader;
	bool hidden;
	u32 nr_classes;
	u64 held, used;
};

/* Returns 0, or the first result of @visit that is not. */
int kjvm_count_spaces(struct kjvm_vm *vm,
		      int (*visit)(void *data, const struct kjvm_space_census *census), void *data);

#endif
