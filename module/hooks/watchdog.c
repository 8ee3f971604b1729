// SPDX-License-Identifier: GPL-2.0
/* The watchdog, which counts down the time that is left for each handler's call in a VM. */
#include <linux/jiffies.h>
#include <linux/sched.h>
#include <linux/spinlock.h>
#include <linux/wait.h>
#include <linux/workqueue.h>

#include "hooks/watchdog.h"
#include "lib/compat.h"
#include "runtime/thread/threads.h"

#define LONGEST_LIMIT_MS (S32_MAX / 2)

/*
 * Special values of a thread's call.ms_left. A positive value is the time that the call has left.
 */
enum { OVERDUE = -1, NO_CALL = 0 };

/**
 * struct kjvm_watchdog - a VM's watchdog
 * @vm: the VM that it watches
 * @lock: Guards the fields below, and each call's overdue and stalled flags. It is taken with
 *	bottom halves off, and nests inside all other locks.
 * @ticking: @work is queued, or will be again; also read without the lock
 * @has_stalled_call: some thread's call.stalled may be set
 * @tick_ms: the time between two ticks
 * @last_tick: in jiffies
 * @work: runs a tick
 * @stalls: kjvm_await_stalled_call() waits here
 */
struct kjvm_watchdog {
	struct kjvm_vm *vm;
	spinlock_t lock;
	bool ticking, has_stalled_call;
	u32 tick_ms;
	unsigned long last_tick;
	struct delayed_work work;
	wait_queue_head_t stalls;
};

static void schedule_tick(struct kjvm_watchdog *watchdog)
{
	lockdep_assert_held(&watchdog->lock);
	WRITE_ONCE(watchdog->ticking, true);
	watchdog->last_tick = jiffies;
	mod_delayed_work(system_dfl_wq, &watchdog->work, msecs_to_jiffies(watchdog->tick_ms));
}

void kjvm_watch_call(struct kjvm_thread *thread, u32 limit_ms)
{
	struct kjvm_watchdog *watchdog = thread->vm->watchdog;

	/*
	 * The call gets two extra ticks below, because the first tick may charge it for that much
	 * time from before it began.
	 */
	limit_ms = clamp_t(u32, limit_ms, 1, LONGEST_LIMIT_MS);
	WRITE_ONCE(thread->call.limit_ms, limit_ms);
	/*
	 * This stores the time and then reads @ticking. A tick clears @ticking and then reads the
	 * times. With a full barrier on each side, at least one of them schedules the next tick.
	 */
	atomic_xchg(&thread->call.ms_left, limit_ms + 2 * READ_ONCE(watchdog->tick_ms));
	if (likely(READ_ONCE(watchdog->ticking)))
		return;
	spin_lock_bh(&watchdog->lock);
	if (!watchdog->ticking)
		schedule_tick(watchdog);
	spin_unlock_bh(&watchdog->lock);
}

bool kjvm_unwatch_call(struct kjvm_thread *thread)
{
	struct kjvm_watchdog *watchdog = thread->vm->watchdog;

	if (likely(atomic_xchg(&thread->call.ms_left, NO_CALL) != OVERDUE))
		return false;
	/*
	 * The tick that made the call overdue may not have set the flags yet. It holds the lock
	 * until it has, so taking the lock keeps it from setting them after we clear them.
	 */
	spin_lock_bh(&watchdog->lock);
	WRITE_ONCE(thread->call.overdue, false);
	thread->call.stalled = false;
	spin_unlock_bh(&watchdog->lock);
	return true;
}

static void stop(struct kjvm_thread *thread)
{
	WRITE_ONCE(thread->call.overdue, true);
	/*
	 * kjvm_sleep() tests the flag above after it has seen @poked. Without this release, it
	 * could see @poked alone and go back to sleep.
	 */
	smp_store_release(&thread->wakeup.poked, true);
	if (READ_ONCE(thread->task))
		wake_up_process(thread->task);
}

/* Returns whether the call needs further ticks. */
static bool charge(struct kjvm_watchdog *watchdog, struct kjvm_thread *thread, int ms)
{
	struct kjvm_watched_call *call = &thread->call;
	int left = atomic_read(&call->ms_left);

	lockdep_assert_held(&watchdog->lock);
	if (left == NO_CALL)
		return false;
	if (left != OVERDUE) {
		/* This fails if the call has just ended. */
		if (atomic_try_cmpxchg(&call->ms_left, &left, left > ms ? left - ms : OVERDUE) &&
		    left <= ms) {
			call->ms_to_stall = READ_ONCE(call->limit_ms);
			stop(thread);
		}
		return true;
	}
	if (call->ms_to_stall <= 0)
		return false;
	call->ms_to_stall -= ms;
	if (call->ms_to_stall <= 0) {
		call->stalled = true;
		WRITE_ONCE(watchdog->has_stalled_call, true);
		wake_up(&watchdog->stalls);
	}
	return true;
}

/*
 * Returns the milliseconds to charge to each call. A late tick charges at most two ticks: if the
 * machine was too busy to run the tick, the calls may not have run either.
 */
static u32 begin_tick(struct kjvm_watchdog *watchdog)
{
	struct kjvm_vm *vm = watchdog->vm;
	u32 ms;

	spin_lock_bh(&watchdog->lock);
	ms = min(jiffies_to_msecs(jiffies - watchdog->last_tick), 2 * watchdog->tick_ms);
	/* kjvm_watch_call() explains why this needs a full barrier. */
	smp_store_mb(watchdog->ticking, false);
	spin_unlock_bh(&watchdog->lock);
	return READ_ONCE(vm->heap.safepoint.requested) || kjvm_is_suspended(vm->sandbox) ? 0 : ms;
}

static void tick(struct work_struct *work)
{
	struct kjvm_watchdog *watchdog = container_of(work, struct kjvm_watchdog, work.work);
	struct kjvm_threads *threads = watchdog->vm->threads;
	u32 ms = begin_tick(watchdog);

	mutex_lock(&threads->lock);
	for (u32 i = 0; i < threads->size && !kjvm_killed(watchdog->vm->sandbox); i++) {
		struct kjvm_thread *thread = threads->table[i];

		if (!thread || atomic_read(&thread->call.ms_left) == NO_CALL)
			continue;
		spin_lock_bh(&watchdog->lock);
		if (charge(watchdog, thread, ms) && !watchdog->ticking)
			schedule_tick(watchdog);
		spin_unlock_bh(&watchdog->lock);
	}
	mutex_unlock(&threads->lock);
}

static jref take_stalled_call(struct kjvm_watchdog *watchdog)
{
	struct kjvm_threads *threads = watchdog->vm->threads;
	jref found = KJVM_NULL;

	mutex_lock(&threads->lock);
	spin_lock_bh(&watchdog->lock);
	for (u32 i = 0; i < threads->size && !found; i++) {
		if (threads->table[i] && threads->table[i]->call.stalled) {
			threads->table[i]->call.stalled = false;
			found = threads->table[i]->object;
		}
	}
	WRITE_ONCE(watchdog->has_stalled_call, !!found);
	spin_unlock_bh(&watchdog->lock);
	mutex_unlock(&threads->lock);
	return found;
}

int kjvm_await_stalled_call(struct kjvm_thread *thread, jref *stalled)
{
	struct kjvm_watchdog *watchdog = thread->vm->watchdog;
	int status = 0;

	while (!status && !(*stalled = take_stalled_call(watchdog))) {
		kjvm_enter_safe_region(&thread->mutator);
		wait_event_idle(watchdog->stalls, READ_ONCE(watchdog->has_stalled_call) ||
						  kjvm_killed(thread->vm->sandbox));
		status = kjvm_leave_safe_region(&thread->mutator);
	}
	return status;
}

void kjvm_watchdog_destroy(struct kjvm_watchdog *watchdog)
{
	cancel_delayed_work_sync(&watchdog->work);
	kjvm_free(watchdog);
}

static int create(struct kjvm_vm *vm)
{
	struct kjvm_watchdog *watchdog;

	watchdog = kjvm_alloc(vm->account, KJVM_USE_INTERNAL, sizeof(*watchdog));
	if (!watchdog)
		return -ENOMEM;
	watchdog->vm = vm;
	watchdog->tick_ms = KJVM_LONGEST_TICK_MS;
	spin_lock_init(&watchdog->lock);
	init_waitqueue_head(&watchdog->stalls);
	INIT_DELAYED_WORK(&watchdog->work, tick);
	if (cmpxchg(&vm->watchdog, NULL, watchdog))
		kjvm_watchdog_destroy(watchdog);
	return 0;
}

int kjvm_watchdog_init(struct kjvm_vm *vm, u32 tick_ms)
{
	struct kjvm_watchdog *watchdog;

	if (!READ_ONCE(vm->watchdog) && create(vm))
		return -ENOMEM;
	watchdog = READ_ONCE(vm->watchdog);
	spin_lock_bh(&watchdog->lock);
	WRITE_ONCE(watchdog->tick_ms, clamp_t(u32, tick_ms, KJVM_TICK_MS, watchdog->tick_ms));
	if (watchdog->ticking)
		schedule_tick(watchdog);
	spin_unlock_bh(&watchdog->lock);
	return 0;
}
