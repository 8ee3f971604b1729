// SPDX-License-Identifier: GPL-2.0
/* When the growth of Metaspace calls for a collection, and what happens at its limit. */

#include <linux/minmax.h>
#include <linux/sizes.h>

#include "runtime/class/registry/registry.h"
#include "runtime/thread/shortage.h"

/* Less growth than this never causes a collection. */
#define SMALLEST_GROWTH		SZ_64K

/* After a collection, the threshold is set to leave this much free, like MinMetaspaceFreeRatio. */
#define FREE_PERCENT		40

static u64 metaspace_used(const struct kjvm_account *account)
{
	return atomic64_read(&account->used[KJVM_USE_CLASS]);
}

static u64 room_below(u64 limit, u64 used)
{
	return limit > used ? limit - used : 0;
}

static u64 room_in_metaspace(const struct kjvm_vm *vm)
{
	return room_below(vm->options->max_metaspace_size ?: U64_MAX, metaspace_used(vm->account));
}

static u64 room_in_account(const struct kjvm_vm *vm)
{
	return room_below(vm->account->limit, atomic64_read(&vm->account->total));
}

void kjvm_metaspace_collected(struct kjvm_vm *vm)
{
	WRITE_ONCE(vm->classes->metaspace_live, metaspace_used(vm->account));
}

/*
 * The collection that runs when a limit is reached also clears soft references. That would be a
 * waste if Metaspace is just full of dead classes. So an ordinary collection is due earlier,
 * whenever half of the room below a limit has been used up.
 */
static bool collection_is_due(const struct kjvm_vm *vm)
{
	u64 live = READ_ONCE(vm->classes->metaspace_live), used = metaspace_used(vm->account);
	u64 threshold = max(vm->options->metaspace_size, live * 100 / (100 - FREE_PERCENT));

	if (!vm->options->class_unloading || used < live + SMALLEST_GROWTH)
		return false;
	return used > threshold || used - live > min(room_in_metaspace(vm), room_in_account(vm));
}

int kjvm_watch_metaspace(struct kjvm_thread *thread)
{
	if (!collection_is_due(thread->vm))
		return 0;
	/* Reset the threshold now, so that other threads do not ask for the same collection. */
	kjvm_metaspace_collected(thread->vm);
	return kjvm_heap_collect(&thread->mutator, KJVM_GC_METASPACE);
}

struct kjvm_class *kjvm_make_class(struct kjvm_thread *thread,
				   struct kjvm_class *(*make)(struct kjvm_thread *thread,
							      const void *recipe),
				   const void *recipe)
{
	struct kjvm_class *class;
	int err = kjvm_with_room(thread, PTR_ERR_OR_ZERO(class = make(thread, recipe)));

	return err ? ERR_PTR(err) : class;
}
