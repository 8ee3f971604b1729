// SPDX-License-Identifier: GPL-2.0
/* Inflated monitors: their entry queue and their wait set. */
#include <linux/sched.h>

#include "runtime/stack/exception.h"
#include "runtime/sync/inflated.h"
#include "runtime/sync/queues.h"
#include "runtime/thread/threads.h"

/* notifyAll() lets the scheduler run after this many waiters. */
#define NOTIFY_BATCH 256

struct kjvm_monitor *kjvm_monitor_of(struct kjvm_thread *thread, jref object)
{
	u64 mark = READ_ONCE(*kjvm_mark_of(thread, object));

	if ((mark & KJVM_MARK_LOCK_MASK) != KJVM_MARK_INFLATED)
		return NULL;
	return kjvm_pool_find(&thread->vm->monitors->pool, kjvm_mark_index(mark));
}

/*
 * Gives a lightweight lock a monitor, on behalf of the lock's owner. If the mark word changes
 * meanwhile, this does nothing and still returns 0, so the caller must look at the word again.
 */
static int inflate(struct kjvm_thread *thread, jref object)
{
	u64 *word = kjvm_mark_of(thread, object), mark = READ_ONCE(*word);
	struct kjvm_monitor *monitor;
	u64 inflated;

	if ((mark & KJVM_MARK_LOCK_MASK) != KJVM_MARK_LIGHTWEIGHT)
		return 0;
	monitor = kjvm_pool_get(&thread->vm->monitors->pool);
	if (!monitor)
		return -ENOMEM;
	monitor->owner = kjvm_mark_index(mark);
	inflated = (u64)monitor->pooled.index << KJVM_MARK_INDEX_SHIFT | KJVM_MARK_INFLATED;
	if (!try_cmpxchg(word, &mark, kjvm_mark_in_state(mark, inflated)))
		kjvm_pool_put(&thread->vm->monitors->pool, &monitor->pooled);
	return 0;
}

/* Returns the first waiter of @queue, unless there is none or it has been woken already. */
static struct kjvm_waiter *next_to_wake(struct list_head *queue)
{
	struct kjvm_waiter *next = list_first_entry_or_null(queue, struct kjvm_waiter, node);

	if (!next || next->woken)
		return NULL;
	WRITE_ONCE(next->woken, true);
	return next;
}

/*
 * Wakes one waiter of each kind. Waking only a virtual thread could be a deadlock: every thread on
 * which it can be mounted may itself be asleep at this monitor.
 */
static void release(struct kjvm_vm *vm, struct kjvm_monitor *monitor)
{
	struct kjvm_waiter *next;

	lockdep_assert_held(&monitor->lock);
	monitor->owner = 0;
	next = next_to_wake(&monitor->entering);
	if (next)
		wake_up_process(next->thread->task);
	next = next_to_wake(&monitor->entering_unmounted);
	if (next)
		kjvm_unmounted_wake(vm, next);
}

/*
 * Waits until the caller owns @monitor. On entry, @monitor->lock is held and @monitor->users counts
 * @waiter. This drops both.
 */
static int acquire(struct kjvm_thread *thread, struct kjvm_monitor *monitor,
		   struct kjvm_waiter *waiter, int status)
	__releases(&monitor->lock)
{
	/*
	 * The lock is not fair: a running thread may take it before a woken waiter does. That is
	 * faster than leaving it free until the waiter has been scheduled.
	 */
	while (!status && monitor->owner) {
		if (list_empty(&waiter->node))
			list_add_tail(&waiter->node, &monitor->entering);
		waiter->woken = false;
		spin_unlock(&monitor->lock);
		kjvm_set_thread_status(thread, KJVM_THREAD_BLOCKED);
		status = kjvm_sleep(thread, &waiter->woken, KTIME_MAX, false);
		spin_lock(&monitor->lock);
	}
	list_del(&waiter->node);
	monitor->users--;
	thread->waits.monitor = NULL;
	if (!status)
		monitor->owner = thread->index;
	spin_unlock(&monitor->lock);
	if (!status)
		kjvm_set_thread_status(thread, KJVM_THREAD_RUNNABLE);
	return status;
}

int kjvm_inflated_enter(struct kjvm_thread *thread, const jref *object, bool may_sleep)
{
	struct kjvm_waiter waiter = { LIST_HEAD_INIT(waiter.node), thread };
	int status = inflate(thread, *object);
	struct kjvm_monitor *monitor;

	if (status)
		return status;
	monitor = kjvm_monitor_of(thread, *object);
	if (!monitor)
		return -EAGAIN;

	/*
	 * The owner may have deflated the monitor since we read the mark word, and another object
	 * may be using it now. Deflating needs the lock, so check again while we hold it.
	 */
	spin_lock(&monitor->lock);
	if (kjvm_monitor_of(thread, *object) != monitor)
		status = -EAGAIN;
	else if (monitor->owner == thread->index)
		status = -EALREADY;
	else if (monitor->owner && !may_sleep)
		status = -EBUSY;
	if (status) {
		spin_unlock(&monitor->lock);
		return status;
	}
	monitor->users++;
	thread->waits.monitor = object;
	return acquire(thread, monitor, &waiter, 0);
}

bool kjvm_inflated_exit(struct kjvm_thread *thread, jref object)
{
	struct kjvm_monitor *monitor = kjvm_monitor_of(thread, object);
	u64 *word = kjvm_mark_of(thread, object), mark = READ_ONCE(*word);
	bool idle;

	if (!monitor)
		return false;
	spin_lock(&monitor->lock);
	release(thread->vm, monitor);
	idle = !monitor->users;
	/* Deflate. The exchange fails only if another thread has just stored an identity hash. */
	while (idle && !try_cmpxchg(word, &mark, kjvm_mark_in_state(mark, KJVM_MARK_UNLOCKED)))
		;
	spin_unlock(&monitor->lock);
	if (idle)
		kjvm_pool_put(&thread->vm->monitors->pool, &monitor->pooled);
	return true;
}

struct kjvm_monitor *kjvm_own_monitor(struct kjvm_thread *thread, jref object)
{
	struct kjvm_monitor *monitor;

	do {
		monitor = kjvm_monitor_of(thread, object);
	} while (!monitor && !inflate(thread, object));
	return monitor;
}

void kjvm_join_wait_set(struct kjvm_thread *thread, struct kjvm_monitor *monitor,
			struct kjvm_waiter *waiter)
{
	spin_lock(&monitor->lock);
	list_add_tail(&waiter->node, &monitor->waiting);
	monitor->users++;
	release(thread->vm, monitor);
	spin_unlock(&monitor->lock);
}

int kjvm_inflated_wait(struct kjvm_thread *thread, const jref *object, ktime_t deadline)
{
	struct kjvm_monitor *monitor = kjvm_own_monitor(thread, *object);
	struct kjvm_waiter waiter = { .thread = thread };
	int status;

	if (!monitor)
		return -ENOMEM;
	kjvm_set_thread_status(thread, deadline == KTIME_MAX ? KJVM_THREAD_WAITING :
							       KJVM_THREAD_WAITING_TIMED);
	thread->waits.monitor = object;
	kjvm_join_wait_set(thread, monitor, &waiter);

	status = kjvm_sleep(thread, &waiter.woken, deadline, true);

	spin_lock(&monitor->lock);
	if (!waiter.notified)
		list_del_init(&waiter.node);
	status = acquire(thread, monitor, &waiter, status);
	/* A notification must not be lost, so it wins over an interrupt. */
	if (!status && !waiter.notified && kjvm_take_interrupt(thread))
		return kjvm_throw_bare(thread, KJVM_InterruptedException);
	return status;
}

/*
 * Notifies up to @count waiters, and returns whether any are left. This wakes nobody. It moves
 * waiters to an entry queue, where they sleep until their turn.
 */
static bool notify_some(struct kjvm_thread *thread, struct kjvm_monitor *monitor, u32 count)
{
	struct kjvm_waiter *waiter;
	bool more;

	spin_lock(&monitor->lock);
	while ((more = !list_empty(&monitor->waiting)) && count--) {
		waiter = list_first_entry(&monitor->waiting, struct kjvm_waiter, node);
		waiter->notified = true;
		if (waiter->thread) {
			list_move_tail(&waiter->node, &monitor->entering);
			kjvm_set_thread_status(waiter->thread, KJVM_THREAD_BLOCKED);
		} else {
			list_move_tail(&waiter->node, &monitor->entering_unmounted);
			kjvm_unmounted_notify(thread, waiter);
		}
	}
	spin_unlock(&monitor->lock);
	return more;
}

void kjvm_inflated_notify(struct kjvm_thread *thread, jref object, bool all)
{
	struct kjvm_monitor *monitor = kjvm_monitor_of(thread, object);

	/* The caller owns the monitor, so no thread can join the wait set between two batches. */
	while (monitor && notify_some(thread, monitor, all ? NOTIFY_BATCH : 1) && all)
		cond_resched();
}

u32 kjvm_inflated_owner(struct kjvm_thread *thread, jref object)
{
	const struct kjvm_monitor *monitor = kjvm_monitor_of(thread, object);

	return monitor && monitor->owner != KJVM_UNMOUNTED_OWNER ? monitor->owner : 0;
}

static void init_monitor(void *structure)
{
	struct kjvm_monitor *monitor = structure;

	spin_lock_init(&monitor->lock);
	INIT_LIST_HEAD(&monitor->entering);
	INIT_LIST_HEAD(&monitor->entering_unmounted);
	INIT_LIST_HEAD(&monitor->waiting);
}

int kjvm_monitors_init(struct kjvm_vm *vm)
{
	vm->monitors = kjvm_alloc(vm->account, KJVM_USE_INTERNAL, sizeof(*vm->monitors));
	if (!vm->monitors)
		return -ENOMEM;
	kjvm_pool_init(&vm->monitors->pool, vm->account, sizeof(struct kjvm_monitor), init_monitor);
	kjvm_unmounted_init(vm);
	return 0;
}

void kjvm_monitors_destroy(struct kjvm_vm *vm)
{
	if (!vm->monitors)
		return;
	kjvm_pool_destroy(&vm->monitors->pool);
	kjvm_pool_destroy(&vm->monitors->unmounted);
	kjvm_free(vm->monitors);
}
