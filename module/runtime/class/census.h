/* SPDX-License-Identifier: GPL-2.0 */
/* What a tool may ask about classes and their Metaspace. Context: During a pause; may sleep. */
#ifndef KJVM_RUNTIME_CLASS_CENSUS_H
#define KJVM_RUNTIME_CLASS_CENSUS_H

#include "runtime/vm.h"

/*
 * An unloaded class stays in the class table until its dead instances are gone. The references that
 * it holds are stale, and must not be followed.
 */
bool kjvm_is_unloaded(const struct kjvm_class *class);

/*
 * Visits the resolved constants and call sites of all classes that are unloaded together with
 * @class. It does so for only one class of each such group, so that a loop over all classes visits
 * each constant once.
 */
void kjvm_visit_constants(const struct kjvm_class *class, struct kjvm_visitor *visitor);

/* A loader's own classes or, if @hidden, one hidden class with its arrays. Sizes are in bytes. */
struct kjvm_space_census {
	const struct kjvm_loader *loader;
	bool hidden;
	u32 nr_classes;
	u64 committed, used;
};

/* Calls @visit for each space. Stops at the first result other than 0, and returns that. */
int kjvm_count_spaces(struct kjvm_vm *vm,
		      int (*visit)(void *data, const struct kjvm_space_census *census), void *data);

#endif
