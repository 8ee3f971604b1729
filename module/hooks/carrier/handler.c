// SPDX-License-Identifier: GPL-2.0
/* Setting a handler up, attaching and detaching it, and recording notices for its log. */
#include <linux/rcupdate.h>

#include "hooks/carrier/pool.h"

static struct kjvm_handler *handler_of(struct kjvm_hook *hook)
{
	return container_of(hook, struct kjvm_handler, hook);
}

bool kjvm_handler_init(struct kjvm_handler *handler, struct kjvm_vm *vm)
{
	handler->pool = vm->carriers;
	INIT_LIST_HEAD(&handler->jobs);
	return handler->slot < KJVM_MAX_HANDLERS &&
	       !test_and_set_bit(handler->slot, handler->pool->slots);
}

void kjvm_handler_destroy(struct kjvm_handler *handler)
{
	WARN_ON_ONCE(handler->nr_held);
	if (handler->pool)
		clear_bit(handler->slot, handler->pool->slots);
	handler->pool = NULL;
}

bool kjvm_slot_is_taken(const struct kjvm_vm *vm, u32 slot)
{
	return slot >= KJVM_MAX_HANDLERS || test_bit(slot, vm->carriers->slots);
}

int kjvm_handler_plug(struct kjvm_thread *thread, struct kjvm_hook *hook)
{
	/*
	 * kjvm_handler_call() reads @open with an acquire, and then updates the hook's counters.
	 * Without this release, it could see the handler open before the counters' pointer is
	 * visible.
	 */
	smp_store_release(&handler_of(hook)->open, true);
	return 0;
}

void kjvm_handler_unplug(struct kjvm_hook *hook)
{
	WRITE_ONCE(handler_of(hook)->open, false);
}

void kjvm_handler_wait(struct kjvm_hook *hook)
{
	struct kjvm_handler *handler = handler_of(hook);
	struct kjvm_carriers *pool = handler->pool;

	synchronize_rcu();
	if (!pool)
		return;
	if (kjvm_killed(pool->sandbox))
		kjvm_handler_dismiss(handler, NULL, NULL, KJVM_NO_VERDICT);

	spin_lock_bh(&pool->lock);
	if (handler->nr_held) {
		kjvm_hook_get(hook);
		list_add(&handler->lingering, &pool->lingering);
	}
	spin_unlock_bh(&pool->lock);
}

bool kjvm_handler_is_plugged(struct kjvm_hook *hook)
{
	return READ_ONCE(handler_of(hook)->open);
}

bool kjvm_handler_is_busy(struct kjvm_hook *hook)
{
	return READ_ONCE(handler_of(hook)->nr_held);
}

void kjvm_handler_report(struct kjvm_handler *handler, enum kjvm_notice notice)
{
	struct kjvm_carriers *pool = handler->pool;

	if (test_bit(notice, &handler->notices) || test_and_set_bit(notice, &handler->notices))
		return;
	spin_lock_bh(&pool->lock);
	pool->has_notices = true;
	if (notice == KJVM_NOTICE_ORPHANED)
		pool->next_notices = jiffies;
	kjvm_start_upkeep(pool);
	spin_unlock_bh(&pool->lock);
}
