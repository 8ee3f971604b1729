// SPDX-License-Identifier: GPL-2.0
/* The locks that unmounted virtual threads own, and their places in the queues of monitors. */
#include "runtime/sync/unmounted.h"

#include <linux/sched.h>

#include "runtime/stack/exception.h"
#include "runtime/sync/queues.h"

/* The values of VirtualThread.state that the VM reads or sets. */
enum {
	STATE_RUNNING		= 2,
	STATE_BLOCKING		= 12,
	STATE_BLOCKED		= 13,
	STATE_WAITING		= 15,
	STATE_WAIT		= 16,
	STATE_TIMED_WAITING	= 17,
	STATE_TIMED_WAIT	= 18,
};

/**
 * struct unmounted - an unmounted virtual thread at a monitor
 * @pooled: its index is kept with the thread's frames
 * @waiter: its place in the monitor's queues
 * @node: in one of the lists of struct kjvm_monitors
 * @monitor: counts it among its users, and so stays inflated
 * @object: the VirtualThread, and a root; null while this structure is free
 * @in_wait: the thread is in Object.wait()
 */
struct unmounted {
	struct kjvm_pooled pooled;
	struct kjvm_waiter waiter;
	struct list_head node;
	struct kjvm_monitor *monitor;
	jref object;
	bool in_wait;
};

bool kjvm_library_allows_unmount(const struct kjvm_thread *thread)
{
	jref self = thread->current_object;

	return self != thread->object && thread->vm->offsets.VirtualThread_state &&
	       kjvm_is_instance(thread, self, KJVM_VirtualThread) &&
	       kjvm_get(thread, s32, self, VirtualThread_state) == STATE_RUNNING;
}

/* Does nothing if @from is not the owner. That is so for the monitor of a thread in wait(). */
static void change_owner(struct kjvm_thread *thread, jref object, u64 from, u64 to)
{
	u64 *word = kjvm_mark_of(thread, object), mark = READ_ONCE(*word);
	struct kjvm_monitor *monitor;

	/* The exchange fails if another thread has just inflated the lock, or stored a hash. */
	while ((mark & KJVM_MARK_LOCK_MASK) == KJVM_MARK_LIGHTWEIGHT)
		if (kjvm_mark_index(mark) != from ||
		    try_cmpxchg(word, &mark, kjvm_mark_in_state(mark, to << KJVM_MARK_INDEX_SHIFT)))
			return;
	monitor = kjvm_monitor_of(thread, object);
	if (!monitor)
		return;
	spin_lock(&monitor->lock);
	if (monitor->owner == from)
		monitor->owner = to;
	spin_unlock(&monitor->lock);
}

static void change_owners(struct kjvm_thread *thread, u32 first, u32 from, u32 to)
{
	for (u32 i = first; i < thread->locks.count; i++) {
		if (thread->locks.records[i].releases)
			change_owner(thread, thread->locks.records[i].object, from, to);
		cond_resched();
	}
}

void kjvm_detach_locks(struct kjvm_thread *thread, u32 first)
{
	change_owners(thread, first, thread->index, KJVM_UNMOUNTED_OWNER);
}

void kjvm_attach_locks(struct kjvm_thread *thread, u32 first)
{
	change_owners(thread, first, KJVM_UNMOUNTED_OWNER, thread->index);
}

static struct unmounted *get_unmounted(struct kjvm_thread *thread, struct kjvm_monitor *monitor,
				       bool in_wait)
{
	struct kjvm_monitors *monitors = thread->vm->monitors;
	struct unmounted *unmounted = kjvm_pool_get(&monitors->unmounted);

	if (!unmounted)
		return NULL;
	unmounted->waiter.woken = false;
	unmounted->waiter.notified = false;
	unmounted->monitor = monitor;
	unmounted->in_wait = in_wait;
	WRITE_ONCE(unmounted->object, thread->current_object);
	spin_lock(&monitors->lock);
	list_add_tail(&unmounted->node, &monitors->asleep);
	spin_unlock(&monitors->lock);
	return unmounted;
}

static void put_unmounted(struct kjvm_monitors *monitors, struct unmounted *unmounted)
{
	spin_lock(&monitors->lock);
	list_del(&unmounted->node);
	spin_unlock(&monitors->lock);
	WRITE_ONCE(unmounted->object, KJVM_NULL);
	kjvm_pool_put(&monitors->unmounted, &unmounted->pooled);
}

static void set_state(struct kjvm_thread *thread, s32 state)
{
	kjvm_set(thread, s32, thread->current_object, VirtualThread_state, state);
}

int kjvm_unmounted_enter(struct kjvm_thread *thread, jref object)
{
	struct kjvm_monitor *monitor = kjvm_monitor_of(thread, object);
	struct unmounted *unmounted;
	bool is_held;

	if (!monitor)
		return 0;
	unmounted = get_unmounted(thread, monitor, false);
	if (!unmounted)
		return -ENOMEM;
	/* The monitor may have been deflated meanwhile, and may even serve another object now. */
	spin_lock(&monitor->lock);
	is_held = kjvm_monitor_of(thread, object) == monitor && monitor->owner;
	if (is_held) {
		list_add_tail(&unmounted->waiter.node, &monitor->entering_unmounted);
		monitor->users++;
	}
	spin_unlock(&monitor->lock);
	if (!is_held) {
		put_unmounted(thread->vm->monitors, unmounted);
		return 0;
	}
	set_state(thread, STATE_BLOCKING);
	return unmounted->pooled.index;
}

int kjvm_unmounted_wait(struct kjvm_thread *thread, jref object, s64 millis)
{
	struct kjvm_monitor *monitor = kjvm_own_monitor(thread, object);
	struct unmounted *unmounted = monitor ? get_unmounted(thread, monitor, true) : NULL;

	if (!unmounted)
		return -ENOMEM;
	kjvm_set(thread, u8, thread->current_object, VirtualThread_notified, false);
	kjvm_set(thread, s64, thread->current_object, VirtualThread_timeout, millis);
	set_state(thread, millis ? STATE_TIMED_WAITING : STATE_WAITING);
	kjvm_join_wait_set(thread, monitor, &unmounted->waiter);
	return unmounted->pooled.index;
}

int kjvm_unmounted_acquire(struct kjvm_thread *thread, u32 number, bool *interruptible)
{
	struct unmounted *unmounted = kjvm_pool_find(&thread->vm->monitors->unmounted, number);
	struct kjvm_monitor *monitor;
	bool is_held;

	if (!unmounted || !thread->current_object ||
	    READ_ONCE(unmounted->object) != thread->current_object)
		return kjvm_throw(thread, KJVM_InternalError, "the thread waits for no monitor");
	monitor = unmounted->monitor;
	spin_lock(&monitor->lock);
	is_held = monitor->owner;
	if (is_held) {
		/* After a time-out or an interrupt, this also takes it out of the wait set. */
		list_move_tail(&unmounted->waiter.node, &monitor->entering_unmounted);
		unmounted->waiter.woken = false;
	} else {
		list_del(&unmounted->waiter.node);
		monitor->users--;
		monitor->owner = thread->index;
	}
	spin_unlock(&monitor->lock);
	if (is_held) {
		set_state(thread, STATE_BLOCKING);
		return -EBUSY;
	}
	*interruptible = unmounted->in_wait && !unmounted->waiter.notified;
	put_unmounted(thread->vm->monitors, unmounted);
	return 0;
}

void kjvm_unmounted_wake(struct kjvm_vm *vm, struct kjvm_waiter *waiter)
{
	struct kjvm_monitors *monitors = vm->monitors;

	spin_lock(&monitors->lock);
	list_move_tail(&container_of(waiter, struct unmounted, waiter)->node, &monitors->woken);
	spin_unlock(&monitors->lock);
	wake_up(&monitors->unblocker);
}

void kjvm_unmounted_notify(struct kjvm_thread *thread, struct kjvm_waiter *waiter)
{
	jref object = container_of(waiter, struct unmounted, waiter)->object;
	s32 *state = kjvm_at(thread, object, thread->vm->offsets.VirtualThread_state), seen;

	/*
	 * The thread may still be unmounting. The library then sets its state and reads this flag,
	 * and we do the reverse, with a full barrier in between. So at least one side sees the
	 * other's store, and changes the state to BLOCKED.
	 */
	kjvm_set(thread, u8, object, VirtualThread_notified, true);
	smp_mb(); /* The flag is stored before the state is read, as explained above. */
	seen = READ_ONCE(*state);
	if (seen == STATE_WAIT || seen == STATE_TIMED_WAIT)
		cmpxchg(state, seen, STATE_BLOCKED);
}

static jref take_woken(struct kjvm_monitors *monitors)
{
	struct unmounted *unmounted;
	jref object = KJVM_NULL;

	spin_lock(&monitors->lock);
	unmounted = list_first_entry_or_null(&monitors->woken, struct unmounted, node);
	if (unmounted) {
		list_move_tail(&unmounted->node, &monitors->asleep);
		object = unmounted->object;
	}
	spin_unlock(&monitors->lock);
	return object;
}

int kjvm_await_unblocked(struct kjvm_thread *thread, jref *unblocked)
{
	struct kjvm_monitors *monitors = thread->vm->monitors;

	while (!(*unblocked = take_woken(monitors))) {
		int status;

		kjvm_enter_safe_region(&thread->mutator);
		wait_event_idle(monitors->unblocker,
				!list_empty(&monitors->woken) || kjvm_killed(thread->vm->sandbox));
		status = kjvm_leave_safe_region(&thread->mutator);
		if (status)
			return status;
	}
	kjvm_set(thread, u8, *unblocked, VirtualThread_onWaitingList, true);
	return 0;
}

static void visit_list(struct list_head *list, struct kjvm_visitor *visitor)
{
	struct unmounted *unmounted;

	list_for_each_entry(unmounted, list, node) {
		kjvm_visit(visitor, &unmounted->object);
		cond_resched();
	}
}

void kjvm_unmounted_visit(struct kjvm_vm *vm, struct kjvm_visitor *visitor)
{
	visit_list(&vm->monitors->asleep, visitor);
	visit_list(&vm->monitors->woken, visitor);
}

void kjvm_unmounted_init(struct kjvm_vm *vm)
{
	struct kjvm_monitors *monitors = vm->monitors;

	kjvm_pool_init(&monitors->unmounted, vm->account, sizeof(struct unmounted), NULL);
	spin_lock_init(&monitors->lock);
	INIT_LIST_HEAD(&monitors->asleep);
	INIT_LIST_HEAD(&monitors->woken);
	init_waitqueue_head(&monitors->unblocker);
}
