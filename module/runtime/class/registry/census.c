// SPDX-License-Identifier: GPL-2.0
/* Counting classes and their Metaspace, for tools. */
#include "runtime/class/census.h"

#include "runtime/class/registry/registry.h"

bool kjvm_is_unloaded(const struct kjvm_class *class)
{
	return class->links->space->dead;
}

void kjvm_visit_constants(const struct kjvm_class *class, struct kjvm_visitor *visitor)
{
	if (class->links->space->classes == class)
		kjvm_visit_cells(class->links->space, visitor);
}

static struct kjvm_space_census count_space(const struct kjvm_space *space)
{
	struct kjvm_space_census census = {
		.loader = space->loader,
		.hidden = !space->loader,
		.committed = space->arena.size,
	};

	for (const struct kjvm_class *class = space->classes; class; class = class->links->next) {
		census.loader = class->loader;
		census.nr_classes++;
		if (class->links->owns_file)
			census.committed += class->file->size;
		cond_resched();
	}
	census.used = census.committed - (space->arena.end - space->arena.next);
	return census;
}

int kjvm_count_spaces(struct kjvm_vm *vm,
		      int (*visit)(void *data, const struct kjvm_space_census *census), void *data)
{
	const struct list_head *lists[] = { &vm->classes->permanent, &vm->classes->unloadable };
	const struct kjvm_space *space;

	for (u32 i = 0; i < ARRAY_SIZE(lists); i++) {
		list_for_each_entry(space, lists[i], node) {
			struct kjvm_space_census census = count_space(space);
			int err = census.loader ? visit(data, &census) : 0;

			if (err)
				return err;
		}
	}
	return 0;
}
