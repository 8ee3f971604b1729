// SPDX-License-Identifier: GPL-2.0
/*
 * A VM's pool of carriers, and how it grows. Each carrier has a kernel thread of its own, so a
 * blocked carrier delays no other. When the last spare carrier is taken, the pool asks the steward,
 * a Java thread, to start another.
 */
#include <linux/sched/task.h>

#include "exec/compile/compiler.h"
#include "hooks/carrier/pool.h"

/* How long a thread that is short of memory waits before it tries again. */
#define RETRY_JIFFIES	(HZ / 10)

static size_t on_cpu_size(void)
{
	return nr_cpu_ids * sizeof(struct kjvm_carrier *);
}

void kjvm_carriers_destroy(struct kjvm_carriers *pool)
{
	struct kjvm_carrier *carrier, *next;

	kjvm_upkeep_destroy(pool);
	list_for_each_entry_safe(carrier, next, &pool->carriers, member) {
		put_task_struct(carrier->task);
		kjvm_free(carrier);
	}
	free_percpu(pool->on_cpu);
	kjvm_uncharge(&pool->sandbox->account, KJVM_USE_INTERNAL, on_cpu_size());
	kjvm_free(pool);
}

int kjvm_carriers_init(struct kjvm_vm *vm)
{
	struct kjvm_carriers *pool;

	if (vm->carriers)
		return 0;
	if (kjvm_watchdog_init(vm, KJVM_TICK_MS))
		return -ENOMEM;
	pool = kjvm_alloc(vm->account, KJVM_USE_INTERNAL, sizeof(*pool));
	if (!pool || kjvm_charge(vm->account, KJVM_USE_INTERNAL, on_cpu_size()))
		goto free_pool;
	pool->on_cpu = alloc_percpu_gfp(struct kjvm_carrier *,
					GFP_KERNEL_ACCOUNT | __GFP_NORETRY | __GFP_NOWARN);
	if (!pool->on_cpu)
		goto uncharge;

	pool->sandbox = vm->sandbox;
	pool->safepoint = &vm->heap.safepoint;
	spin_lock_init(&pool->lock);
	INIT_LIST_HEAD(&pool->carriers);
	INIT_LIST_HEAD(&pool->spares);
	INIT_LIST_HEAD(&pool->jobs);
	INIT_LIST_HEAD(&pool->ready);
	INIT_LIST_HEAD(&pool->deferred);
	INIT_LIST_HEAD(&pool->lingering);
	init_waitqueue_head(&pool->steward);
	init_waitqueue_head(&pool->released);
	kjvm_upkeep_init(pool);
	vm->carriers = pool;
	kjvm_start_compiler(vm);
	return 0;

uncharge:
	kjvm_uncharge(vm->account, KJVM_USE_INTERNAL, on_cpu_size());
free_pool:
	kjvm_free(pool);
	return -ENOMEM;
}

static int back_off(struct kjvm_thread *thread)
{
	kjvm_enter_safe_region(&thread->mutator);
	schedule_timeout_idle(RETRY_JIFFIES);
	return kjvm_leave_safe_region(&thread->mutator);
}

int kjvm_carrier_enlist(struct kjvm_thread *thread, struct kjvm_method *entry, u32 serial_offset)
{
	struct kjvm_carriers *pool = thread->vm->carriers;
	struct kjvm_carrier *carrier;

	/*
	 * The carrier's Java loop has run out of memory, perhaps before it could give up its event.
	 */
	if (thread->borrowing.carrier)
		return kjvm_carrier_fail(thread, KJVM_NULL) < 0 ? -EINTR : back_off(thread);
	carrier = kjvm_alloc(thread->vm->account, KJVM_USE_THREAD, sizeof(*carrier));
	if (!carrier)
		return back_off(thread) ?: -ENOMEM;
	carrier->thread = thread;
	carrier->entry = entry;
	carrier->serial_offset = serial_offset;
	carrier->pool = pool;
	carrier->task = get_task_struct(current);
	spin_lock_init(&carrier->lock);
	thread->borrowing.carrier = carrier;
	thread->mutator.kept_chunk = &thread->chunk;

	spin_lock_bh(&pool->lock);
	list_add_tail(&carrier->member, &pool->carriers);
	carrier->serial = ++pool->nr_enlisted;
	pool->nr_working++;
	spin_unlock_bh(&pool->lock);
	return 0;
}

struct kjvm_carrier *kjvm_take_spare(struct kjvm_carriers *pool)
{
	struct kjvm_carrier *carrier;

	lockdep_assert_held(&pool->lock);
	carrier = list_first_entry_or_null(&pool->spares, struct kjvm_carrier, spare);
	if (!carrier)
		return NULL;
	list_del(&carrier->spare);
	WRITE_ONCE(pool->nr_spares, pool->nr_spares - 1);
	if (!pool->nr_spares)
		wake_up(&pool->steward);
	return carrier;
}

void kjvm_wake_carrier(struct kjvm_carrier *carrier, enum kjvm_carrier_state state)
{
	lockdep_assert_held(&carrier->pool->lock);
	carrier->pool->nr_working++;
	/*
	 * This hands the Java thread back to its own task. sleep_while_idle() reads the state with
	 * an acquire, so the task sees everything that a hook wrote while it had borrowed the
	 * thread.
	 */
	smp_store_release(&carrier->state, state);
	wake_up_process(carrier->task);
}

void kjvm_call_worker(struct kjvm_carriers *pool, u32 enough)
{
	struct kjvm_carrier *carrier;

	if (!kjvm_has_ready_jobs(pool) || pool->nr_working >= enough)
		return;
	carrier = kjvm_take_spare(pool);
	if (carrier)
		kjvm_wake_carrier(carrier, KJVM_CARRIER_WORKING);
}

static bool wants_carrier(const struct kjvm_carriers *pool)
{
	return !pool->nr_spares && pool->nr_carriers < num_online_cpus() + 2 * KJVM_CALL_LIMIT;
}

/*
 * Decides what the steward does next. Returns 1 to start a carrier, 0 to log notices, or -EAGAIN to
 * sleep for *@timeout. A requested carrier may fail to start for lack of memory, so the request is
 * repeated after a while.
 */
static int steward_task(struct kjvm_carriers *pool, long *timeout)
{
	int task = -EAGAIN;

	*timeout = MAX_SCHEDULE_TIMEOUT;
	spin_lock_bh(&pool->lock);
	if (pool->notices_are_due) {
		pool->notices_are_due = false;
		task = 0;
	} else if (wants_carrier(pool)) {
		*timeout = RETRY_JIFFIES;
		if (!pool->expects_carrier || jiffies - pool->asked_at >= RETRY_JIFFIES) {
			pool->expects_carrier = true;
			pool->asked_at = jiffies;
			task = 1;
		}
	}
	spin_unlock_bh(&pool->lock);
	return task;
}

int kjvm_carriers_await(struct kjvm_thread *thread)
{
	struct kjvm_carriers *pool = thread->vm->carriers;
	DEFINE_WAIT(wait);
	long timeout;
	int task;

	kjvm_enter_safe_region(&thread->mutator);
	for (;;) {
		prepare_to_wait(&pool->steward, &wait, TASK_IDLE);
		task = steward_task(pool, &timeout);
		if (task >= 0 || kjvm_killed(pool->sandbox))
			break;
		schedule_timeout(timeout);
	}
	finish_wait(&pool->steward, &wait);
	return kjvm_leave_safe_region(&thread->mutator) ?: task;
}
