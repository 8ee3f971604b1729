/* SPDX-License-Identifier: GPL-2.0 */
/* An inflated monitor and its queues, which only inflated.c and unmounted.c look into. */
#ifndef KJVM_RUNTIME_SYNC_QUEUES_H
#define KJVM_RUNTIME_SYNC_QUEUES_H

#include <linux/wait.h>

#include "runtime/sync/monitor.h"
#include "runtime/sync/pool.h"

/**
 * struct kjvm_monitor - an inflated lock
 * @pooled: its index stands for the monitor in mark words
 * @lock: guards the other fields. It is also held while a mark word that names this monitor
 *	is deflated.
 * @owner: a thread's index, KJVM_UNMOUNTED_OWNER, or 0
 * @users: threads that are entering or waiting
 * @entering: the sleeping threads that want the lock, oldest first
 * @entering_unmounted: likewise the unmounted virtual threads
 * @waiting: the threads of both kinds that are in Object.wait()
 *
 * A monitor's memory is not freed until the VM ends. So a thread may safely lock a monitor that it
 * found in a stale mark word, and then check that the object still has that monitor.
 */
struct kjvm_monitor {
	struct kjvm_pooled pooled;
	spinlock_t lock;
	u32 owner, users;
	struct list_head entering, entering_unmounted, waiting;
};

/* A thread in a monitor's queue. Guarded by that monitor's lock. */
struct kjvm_waiter {
	struct list_head node;
	struct kjvm_thread *thread;	/* NULL for an unmounted virtual thread */
	bool woken, notified;
};

/**
 * struct kjvm_monitors - the monitors of a VM, and the virtual threads that wait for them
 * @pool: of struct kjvm_monitor
 * @unmounted: the pool of waiters for unmounted virtual threads
 * @lock: guards the two lists, and nests inside a monitor's lock. Only running threads take it, so
 *	code in a pause does not need it.
 * @asleep: the waiters of @unmounted that are in use, except those in @woken
 * @woken: the waiters whose threads the library has yet to be told to schedule, oldest first
 * @unblocker: the library's thread waits here for @woken
 */
struct kjvm_monitors {
	struct kjvm_pool pool, unmounted;
	spinlock_t lock;
	struct list_head asleep, woken;
	wait_queue_head_t unblocker;
};

/* inflated.c */

/* The monitor that the object's mark word names at this moment, or NULL. */
struct kjvm_monitor *kjvm_monitor_of(struct kjvm_thread *thread, jref object);

/* Returns the monitor of an object that the caller owns, inflating it if need be, or NULL. */
struct kjvm_monitor *kjvm_own_monitor(struct kjvm_thread *thread, jref object);

/* Puts @waiter in the wait set, and releases the monitor, which the caller owns. */
void kjvm_join_wait_set(struct kjvm_thread *thread, struct kjvm_monitor *monitor,
			struct kjvm_waiter *waiter);

/* unmounted.c */

void kjvm_unmounted_init(struct kjvm_vm *vm);

/* Context: Both need the lock of the waiter's monitor. */
void kjvm_unmounted_wake(struct kjvm_vm *vm, struct kjvm_waiter *waiter);
void kjvm_unmounted_notify(struct kjvm_thread *thread, struct kjvm_waiter *waiter);

#endif
