// SPDX-License-Identifier: GPL-2.0
/* Inflated monitors: their pool, their entry queue and their wait set. */
#include <linux/bitops.h>
#include <linux/sched.h>
#include <linux/spinlock.h>

#include "runtime/stack/exception.h"
#include "runtime/sync/inflated.h"
#include "runtime/thread/threads.h"

/* Chunk n holds the monitors with indexes from 2^n up to 2^(n+1). Growing moves no monitor. */
#define FIRST_CHUNK	4
#define NR_CHUNKS	25

/**
 * struct monitor - an inflated lock
 * @lock: guards the other fields. It is also held while a mark word that names this monitor
 *	is deflated.
 * @owner: a thread's index, or 0
 * @users: threads that are entering or waiting
 * @index: stands for the monitor in mark words; constant
 * @entering: the waiters that want the lock, oldest first
 * @waiting: those in Object.wait()
 * @next_free: guarded by the pool's lock
 *
 * A monitor's memory is not freed until the VM ends. So a thread may safely lock a monitor that it
 * found in a stale mark word, and then check that the object still has that monitor.
 */
struct monitor {
	spinlock_t lock;
	u32 owner, users, index;
	struct list_head entering, waiting;
	struct monitor *next_free;
};

/* On the stack of a sleeping thread. Guarded by its monitor's lock. */
struct waiter {
	struct list_head node;
	struct kjvm_thread *thread;
	bool woken, notified;
};

/* The pool of monitors. @grow_lock serialises the adding of chunks, and @lock guards @free. */
struct kjvm_monitors {
	struct mutex grow_lock;
	spinlock_t lock;
	struct monitor *free;
	u32 next_chunk;
	struct monitor *chunks[NR_CHUNKS];
};

static void put_monitor(struct kjvm_monitors *pool, struct monitor *monitor)
{
	spin_lock(&pool->lock);
	monitor->next_free = pool->free;
	pool->free = monitor;
	spin_unlock(&pool->lock);
}

static struct monitor *take_free(struct kjvm_monitors *pool)
{
	struct monitor *monitor;

	spin_lock(&pool->lock);
	monitor = pool->free;
	if (monitor)
		pool->free = monitor->next_free;
	spin_unlock(&pool->lock);
	return monitor;
}

static int add_chunk(struct kjvm_vm *vm)
{
	struct kjvm_monitors *pool = vm->monitors;
	u32 count = BIT(pool->next_chunk);
	struct monitor *chunk = NULL;

	lockdep_assert_held(&pool->grow_lock);
	if (pool->next_chunk < NR_CHUNKS)
		chunk = kjvm_alloc_array(vm->account, KJVM_USE_INTERNAL, count, sizeof(*chunk));
	if (!chunk)
		return -ENOMEM;
	pool->chunks[pool->next_chunk++] = chunk;
	for (u32 i = 0; i < count; i++) {
		spin_lock_init(&chunk[i].lock);
		INIT_LIST_HEAD(&chunk[i].entering);
		INIT_LIST_HEAD(&chunk[i].waiting);
		chunk[i].index = count + i;
		put_monitor(pool, &chunk[i]);
		cond_resched();
	}
	return 0;
}

static struct monitor *get_monitor(struct kjvm_vm *vm)
{
	struct kjvm_monitors *pool = vm->monitors;
	struct monitor *monitor = take_free(pool);

	if (monitor)
		return monitor;
	/* Try the free list again first, or every thread that waited here would add a chunk. */
	mutex_lock(&pool->grow_lock);
	do {
		monitor = take_free(pool);
	} while (!monitor && !add_chunk(vm));
	mutex_unlock(&pool->grow_lock);
	return monitor;
}

/* The monitor that the object's mark word names at this moment, or NULL. */
static struct monitor *monitor_of(struct kjvm_thread *thread, jref object)
{
	u64 mark = READ_ONCE(*kjvm_mark_of(thread, object));
	u32 index = kjvm_mark_index(mark);

	if ((mark & KJVM_MARK_LOCK_MASK) != KJVM_MARK_INFLATED)
		return NULL;
	return &thread->vm->monitors->chunks[__fls(index)][index - BIT(__fls(index))];
}

/*
 * Gives a lightweight lock a monitor, on behalf of the lock's owner. If the mark word changes
 * meanwhile, this does nothing and still returns 0, so the caller must look at the word again.
 */
static int inflate(struct kjvm_thread *thread, jref object)
{
	u64 *word = kjvm_mark_of(thread, object), mark = READ_ONCE(*word);
	struct monitor *monitor;
	u64 inflated;

	if ((mark & KJVM_MARK_LOCK_MASK) != KJVM_MARK_LIGHTWEIGHT)
		return 0;
	monitor = get_monitor(thread->vm);
	if (!monitor)
		return -ENOMEM;
	monitor->owner = kjvm_mark_index(mark);
	inflated = (u64)monitor->index << KJVM_MARK_INDEX_SHIFT | KJVM_MARK_INFLATED;
	if (!try_cmpxchg(word, &mark, kjvm_mark_in_state(mark, inflated)))
		put_monitor(thread->vm->monitors, monitor);
	return 0;
}

static void release(struct monitor *monitor)
{
	struct waiter *next = list_first_entry_or_null(&monitor->entering, struct waiter, node);

	lockdep_assert_held(&monitor->lock);
	monitor->owner = 0;
	if (next && !next->woken) {
		WRITE_ONCE(next->woken, true);
		wake_up_process(next->thread->task);
	}
}

/*
 * Waits until the caller owns @monitor. On entry, @monitor->lock is held and @monitor->users counts
 * @waiter. This drops both.
 */
static int acquire(struct kjvm_thread *thread, struct monitor *monitor, struct waiter *waiter,
		   int status)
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

int kjvm_inflated_enter(struct kjvm_thread *thread, const jref *object)
{
	struct waiter waiter = { LIST_HEAD_INIT(waiter.node), thread };
	int status = inflate(thread, *object);
	struct monitor *monitor;

	if (status)
		return status;
	monitor = monitor_of(thread, *object);
	if (!monitor)
		return -EAGAIN;

	/*
	 * The owner may have deflated the monitor since we read the mark word, and another object
	 * may be using it now. Deflating needs the lock, so check again while we hold it.
	 */
	spin_lock(&monitor->lock);
	if (monitor_of(thread, *object) != monitor)
		status = -EAGAIN;
	else if (monitor->owner == thread->index)
		status = -EALREADY;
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
	struct monitor *monitor = monitor_of(thread, object);
	u64 *word = kjvm_mark_of(thread, object), mark = READ_ONCE(*word);
	bool idle;

	if (!monitor)
		return false;
	spin_lock(&monitor->lock);
	release(monitor);
	idle = !monitor->users;
	/* Deflate. The exchange fails only if another thread has just stored an identity hash. */
	while (idle && !try_cmpxchg(word, &mark, kjvm_mark_in_state(mark, KJVM_MARK_UNLOCKED)))
		;
	spin_unlock(&monitor->lock);
	if (idle)
		put_monitor(thread->vm->monitors, monitor);
	return true;
}

int kjvm_inflated_wait(struct kjvm_thread *thread, const jref *object, ktime_t deadline)
{
	struct waiter waiter = { .thread = thread };
	struct monitor *monitor;
	int status = 0;

	while (!status && !(monitor = monitor_of(thread, *object)))
		status = inflate(thread, *object);
	if (status)
		return status;

	kjvm_set_thread_status(thread, deadline == KTIME_MAX ? KJVM_THREAD_WAITING :
							       KJVM_THREAD_WAITING_TIMED);
	spin_lock(&monitor->lock);
	list_add_tail(&waiter.node, &monitor->waiting);
	monitor->users++;
	thread->waits.monitor = object;
	release(monitor);
	spin_unlock(&monitor->lock);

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

/* This wakes nobody. It moves waiters to the entry queue, where they sleep until their turn. */
void kjvm_inflated_notify(struct kjvm_thread *thread, jref object, bool all)
{
	struct monitor *monitor = monitor_of(thread, object);
	struct waiter *waiter, *next;

	if (!monitor)
		return;
	spin_lock(&monitor->lock);
	list_for_each_entry_safe(waiter, next, &monitor->waiting, node) {
		list_move_tail(&waiter->node, &monitor->entering);
		waiter->notified = true;
		kjvm_set_thread_status(waiter->thread, KJVM_THREAD_BLOCKED);
		if (!all)
			break;
	}
	spin_unlock(&monitor->lock);
}

u32 kjvm_inflated_owner(struct kjvm_thread *thread, jref object)
{
	const struct monitor *monitor = monitor_of(thread, object);

	return monitor ? monitor->owner : 0;
}

int kjvm_monitors_init(struct kjvm_vm *vm)
{
	vm->monitors = kjvm_alloc(vm->account, KJVM_USE_INTERNAL, sizeof(*vm->monitors));
	if (!vm->monitors)
		return -ENOMEM;
	mutex_init(&vm->monitors->grow_lock);
	spin_lock_init(&vm->monitors->lock);
	vm->monitors->next_chunk = FIRST_CHUNK;
	return 0;
}

void kjvm_monitors_destroy(struct kjvm_vm *vm)
{
	for (u32 i = 0; vm->monitors && i < NR_CHUNKS; i++)
		kjvm_free(vm->monitors->chunks[i]);
	kjvm_free(vm->monitors);
}
