// SPDX-License-Identifier: GPL-2.0
/*
 * Classes as GC roots, and unloading them. A space lives as long as its holder object does. If it
 * points to a class in another space, it keeps that class alive through a cell. The exceptions are
 * loader constraints and sets of modules: those are weak, and dead entries are removed here.
 */

#include <linux/sched.h>

#include "runtime/class/registry/registry.h"
#include "sandbox/tracepoints.h"

void kjvm_classes_visit(struct kjvm_vm *vm, bool unloadable, struct kjvm_visitor *visitor)
{
	struct list_head *spaces = unloadable ? &vm->classes->unloadable : &vm->classes->permanent;
	struct kjvm_space *space;

	list_for_each_entry(space, spaces, node) {
		kjvm_visit_space(space, visitor);
		cond_resched();
	}
}

static u32 read_id(const struct kjvm_heap *heap, jref object, u32 offset)
{
	return READ_ONCE(*(u32 *)kjvm_field_address(&heap->objects, object, offset));
}

/* The space that @holder keeps alive by itself, or NULL. */
static struct kjvm_space *space_held_by(struct kjvm_vm *vm, jref holder)
{
	const struct kjvm_known_offsets *offsets = &vm->offsets;
	struct kjvm_heap *heap = &vm->heap;
	struct kjvm_loader *loader;
	struct kjvm_class *class;

	if (kjvm_class_of(&heap->objects, holder) != vm->known[KJVM_Class]) {
		/* The id of a cloned ClassLoader is its original's, and may now be unused. */
		loader = vm->classes->loaders[read_id(heap, holder, offsets->ClassLoader_loaderId)];
		return loader ? loader->space : NULL;
	}
	/*
	 * Only a hidden class with its own space matters here. The mirror of any other class keeps
	 * its space alive through its classLoader field.
	 */
	class = kjvm_class_with_id(&heap->objects, read_id(heap, holder, offsets->Class_classId));
	return class && !class->links->space->loader ? class->links->space : NULL;
}

void kjvm_classes_visit_holder(struct kjvm_heap *heap, jref holder, struct kjvm_visitor *visitor)
{
	struct kjvm_vm *vm = kjvm_vm_of(heap);
	struct kjvm_space *space;

	kjvm_classes_lock(vm);
	space = space_held_by(vm, holder);
	if (space && space->unloadable)
		kjvm_visit_space(space, visitor);
	kjvm_classes_unlock(vm);
}

void kjvm_classes_visit_live(struct kjvm_heap *heap, struct kjvm_liveness *liveness,
			     struct kjvm_visitor *visitor)
{
	struct kjvm_space *space;

	list_for_each_entry(space, &kjvm_vm_of(heap)->classes->unloadable, node) {
		if (liveness->survives(liveness, space->holder))
			kjvm_visit_space(space, visitor);
		cond_resched();
	}
}

static void unload_space(struct kjvm_vm *vm, struct kjvm_space *space)
{
	struct kjvm_stats *stats = &vm->sandbox->stats;

	space->dead = true;
	list_move_tail(&space->node, &vm->classes->unloaded);
	if (space->loader)
		kjvm_dictionary_leave(space->loader);

	for (struct kjvm_class *class = space->classes; class; class = class->links->next) {
		cond_resched();
		if (!class->file)
			continue;
		kjvm_stat_add(stats, KJVM_STAT_CLASSES_UNLOADED, 1);
		kjvm_stat_add(stats, KJVM_STAT_CLASS_BYTES_UNLOADED, class->file->size);
		trace_kjvm_class_unload(vm->sandbox->id, class->name.bytes, class->name.length,
					class->file->size);
		if (vm->options->trace_class_unloading)
			kjvm_log_unloaded(vm, class);
	}
}

static void forget_dead_loaders(struct kjvm_classes *classes)
{
	for (u32 id = 1; id < classes->nr_loader_ids; id++) {
		struct kjvm_loader *loader = classes->loaders[id];

		if (!loader || loader->space->dead)
			continue;
		kjvm_dictionary_purge(loader);
		kjvm_modules_purge(loader);
		cond_resched();
	}
}

void kjvm_classes_unload(struct kjvm_heap *heap, struct kjvm_liveness *liveness)
{
	struct kjvm_vm *vm = kjvm_vm_of(heap);
	struct kjvm_space *space, *next;
	bool any_died = false, loaders_died = false;

	list_for_each_entry_safe(space, next, &vm->classes->unloadable, node) {
		/*
		 * Ask about a copy: the collector updates the real root when it visits the space.
		 */
		jref holder = *space->holder;

		cond_resched();
		if (liveness->survives(liveness, &holder))
			continue;
		unload_space(vm, space);
		any_died = true;
		if (space->loader)
			loaders_died = true;
	}
	if (any_died)
		vm->client.forget_compiled(vm, false);
	if (loaders_died)
		forget_dead_loaders(vm->classes);
}

void kjvm_classes_free_unloaded(struct kjvm_heap *heap)
{
	struct kjvm_vm *vm = kjvm_vm_of(heap);
	struct kjvm_space *space, *next;

	list_for_each_entry_safe(space, next, &vm->classes->unloaded, node)
		kjvm_free_space(vm, space);
	kjvm_metaspace_collected(vm);
}
