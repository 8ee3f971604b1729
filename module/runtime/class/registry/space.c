// SPDX-License-Identifier: GPL-2.0
/* Spaces: the memory and the roots of classes that are unloaded together. */

#include <linux/minmax.h>
#include <linux/overflow.h>
#include <linux/sched.h>

#include "runtime/class/registry/registry.h"

#define FEWEST_CELLS	4U
#define MOST_CELLS	256U

#define ROOTS_PER_RESCHED 4096

struct kjvm_cells {
	struct kjvm_cells *next;
	u32 count, capacity;
	jref refs[];
};

struct kjvm_space *kjvm_new_space(struct kjvm_vm *vm, bool unloadable)
{
	struct kjvm_space *space = kjvm_alloc(vm->account, KJVM_USE_CLASS, sizeof(*space));

	if (!space)
		return NULL;
	INIT_LIST_HEAD(&space->node);
	kjvm_arena_init(&space->arena, vm->account, KJVM_USE_CLASS);
	space->unloadable = unloadable;
	return space;
}

void kjvm_add_space(struct kjvm_vm *vm, struct kjvm_space *space)
{
	struct kjvm_classes *classes = vm->classes;

	list_add_tail(&space->node, space->unloadable ? &classes->unloadable : &classes->permanent);
}

void kjvm_free_own_file(const struct kjvm_classfile *file)
{
	const u8 *bytes = file->bytes;

	kjvm_classfile_free(file);
	kjvm_free(bytes);
}

static void free_class(struct kjvm_vm *vm, struct kjvm_class *class)
{
	for (u32 i = 0; i < class->nr_methods; i++)
		kjvm_free(class->methods[i].code);
	kjvm_verify_abandon(&class->links->progress);
	if (class->links->owns_file)
		kjvm_free_own_file(class->file);
	vm->heap.objects.classes[class->id] = vm->heap.objects.classes[0];
	vm->classes->free_id = min(vm->classes->free_id, class->id);
}

void kjvm_free_space(struct kjvm_vm *vm, struct kjvm_space *space)
{
	for (struct kjvm_class *class = space->classes; class; class = class->links->next) {
		free_class(vm, class);
		cond_resched();
	}
	if (space->loader)
		kjvm_free_loader(vm, space->loader);
	list_del(&space->node);
	kjvm_arena_free(&space->arena);
	kjvm_free(space);
	cond_resched();
}

void *kjvm_space_alloc(struct kjvm_vm *vm, struct kjvm_space *space, size_t count, size_t size)
{
	void *memory;

	kjvm_classes_lock(vm);
	memory = kjvm_arena_array(&space->arena, count, size);
	kjvm_classes_unlock(vm);
	return memory;
}

void *kjvm_class_alloc(struct kjvm_vm *vm, struct kjvm_class *class, size_t size)
{
	return kjvm_space_alloc(vm, class->links->space, 1, size);
}

struct kjvm_name kjvm_space_name(struct kjvm_space *space, struct kjvm_name name)
{
	char *bytes = kjvm_arena_alloc(&space->arena, name.length);

	if (bytes && name.length)
		memcpy(bytes, name.bytes, name.length);
	return (struct kjvm_name){ bytes, name.length };
}

jref *kjvm_space_cell(struct kjvm_space *space)
{
	struct kjvm_cells *cells = space->cells;

	if (!cells || cells->count == cells->capacity) {
		u32 capacity = cells ? min(2 * cells->capacity, MOST_CELLS) : FEWEST_CELLS;

		cells = kjvm_arena_alloc(&space->arena, struct_size(cells, refs, capacity));
		if (!cells)
			return NULL;
		cells->capacity = capacity;
		cells->next = space->cells;
		space->cells = cells;
	}
	return &cells->refs[cells->count++];
}

jref *kjvm_class_cell(struct kjvm_vm *vm, struct kjvm_class *class)
{
	jref *cell;

	kjvm_classes_lock(vm);
	cell = kjvm_space_cell(class->links->space);
	kjvm_classes_unlock(vm);
	return cell;
}

int kjvm_space_keep(struct kjvm_thread *thread, struct kjvm_space *space,
		    const struct kjvm_class *class)
{
	jref *cell;

	if (class->links->space == space || !(class->flags & KJVM_CLASS_UNLOADABLE))
		return 0;
	cell = kjvm_space_cell(space);
	if (!cell)
		return -ENOMEM;
	kjvm_store_static_ref(&thread->mutator, cell, class->mirror);
	return 0;
}

static void visit_refs(struct kjvm_visitor *visitor, jref *refs, u32 count)
{
	for (u32 i = 0; i < count; i++)
		kjvm_visit(visitor, &refs[i]);
}

void kjvm_visit_cells(struct kjvm_space *space, struct kjvm_visitor *visitor)
{
	for (struct kjvm_cells *cells = space->cells; cells; cells = cells->next) {
		visit_refs(visitor, cells->refs, cells->count);
		cond_resched();
	}
}

void kjvm_visit_space(struct kjvm_space *space, struct kjvm_visitor *visitor)
{
	u32 nr_visited = 0;

	if (space->loader)
		kjvm_visit(visitor, &space->loader->object);
	for (struct kjvm_class *class = space->classes; class; class = class->links->next) {
		kjvm_visit(visitor, &class->mirror);
		visit_refs(visitor, (jref *)class->statics, class->links->nr_static_refs);
		nr_visited += 1 + class->links->nr_static_refs;
		if (nr_visited >= ROOTS_PER_RESCHED) {
			nr_visited = 0;
			cond_resched();
		}
	}
	kjvm_visit_cells(space, visitor);
}
