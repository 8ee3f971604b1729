// SPDX-License-Identifier: GPL-2.0
/*
 * Calling a handler from a hook. A call that starts and ends inline writes only
 * to what its CPU owns, and has one full barrier.
 */
#include <linux/bottom_half.h>
#include <linux/sched/clock.h>

#include "exec/compiled/enter.h"
#include "exec/interp/slow.h"
#include "hooks/carrier/pool.h"
#include "runtime/thread/fpu.h"
#include "runtime/thread/profile.h"

/*
 * The backward branches, calls and returns that an inline call may make before it is parked. That
 * takes about 0.2 ms.
 */
#define INLINE_BUDGET	16384

/* Reading the clock costs as much as a small handler, so a busy carrier times only a sample. */
#define TIME_ALL_UP_TO	1024
#define TIME_ONE_IN	61

DEFINE_PER_CPU(const struct kjvm_sandbox *, kjvm_resuming);

/*
 * Gives this CPU a spare carrier for its inline calls. The last carrier that belongs to no CPU is
 * never given away, because held events need it.
 */
static noinline struct kjvm_carrier *give_cpu_a_carrier(struct kjvm_carriers *pool)
{
	struct kjvm_carrier *carrier = NULL;

	if (!READ_ONCE(pool->nr_spares))
		return NULL;
	spin_lock(&pool->lock);
	if (pool->nr_spares + pool->nr_working > 1)
		carrier = kjvm_take_spare(pool);
	spin_unlock(&pool->lock);
	__this_cpu_write(*pool->on_cpu, carrier);
	return carrier;
}

static noinline bool may_call(struct kjvm_handler *handler, const void *event)
{
	struct kjvm_traits traits;

	handler->type->traits(event, &traits);
	return kjvm_may_call(handler->pool, &traits);
}

static noinline int queue(struct kjvm_handler *handler, const void *event)
{
	struct kjvm_carriers *pool = handler->pool;
	struct kjvm_job *job = NULL;

	if (kjvm_queue_has_room(handler, event))
		job = kjvm_new_job(handler, event);
	if (!job) {
		kjvm_tell_failure_here(KJVM_FAILURE_QUEUE_FULL);
		kjvm_hook_count(&handler->hook, KJVM_HOOK_LOST, 1);
		kjvm_handler_report(handler, KJVM_NOTICE_OVERFLOW);
		return handler->fallback;
	}
	job->is_excused = kjvm_may_excuse(handler);
	spin_lock(&pool->lock);
	kjvm_add_job(job, NULL);
	kjvm_call_worker(pool, pool->sandbox->placement.nr_cpus);
	spin_unlock(&pool->lock);
	return KJVM_EVENT_HELD;
}

/*
 * The handler may hold Java locks, so its call must continue even if the event cannot be held. In
 * that case the event gets the failure verdict now.
 */
static noinline int park(struct kjvm_carrier *carrier, struct kjvm_handler *handler)
{
	struct kjvm_job *job = kjvm_new_job(handler, carrier->event);
	struct kjvm_carriers *pool = handler->pool;
	struct kjvm_traits traits;

	handler->type->traits(carrier->event, &traits);
	__this_cpu_write(*pool->on_cpu, NULL);
	carrier->event = NULL;
	carrier->slot = handler->slot;
	if (!job)
		carrier->thread->event.serial = 0;
	spin_lock(&pool->lock);
	if (job)
		kjvm_add_job(job, carrier);
	kjvm_begin_call(carrier, handler, &traits);
	kjvm_wake_carrier(carrier, KJVM_CARRIER_PARKED);
	spin_unlock(&pool->lock);
	if (job)
		return KJVM_EVENT_HELD;

	kjvm_hook_count(&handler->hook, KJVM_HOOK_FAILURES, 1);
	kjvm_handler_report(handler, KJVM_NOTICE_OVERFLOW);
	return handler->fallback;
}

/* Returns the verdict, or KJVM_NO_VERDICT if the call must be parked. */
static noinline int interpret(struct kjvm_carrier *carrier, int status)
{
	struct kjvm_thread *thread = carrier->thread;

	carrier->verdict = KJVM_NO_VERDICT;
	kjvm_close_fpu(thread);
	if (kjvm_handle_borrowed_status(thread, status))
		thread->vm->client.interpreter.run(thread);
	return carrier->verdict;
}

/*
 * Returns as interpret() does. Once Carrier.call() is compiled, this enters that code directly. If
 * the code returns, the interpreter has not run at all, so the thread is simply put back to where
 * it was waiting.
 */
static __always_inline int run(struct kjvm_carrier *carrier, struct kjvm_thread *thread, u32 slot)
{
	/* The entry is set by a release store, after the code that it points into is complete. */
	struct kjvm_insn *entry = smp_load_acquire(&carrier->entry->entry), *waiting = thread->pc;
	const struct kjvm_gate *gate = kjvm_if_gate(entry);
	const struct kjvm_unit *unit = likely(gate) ? kjvm_unit_at(gate) : NULL;
	union kjvm_slot *fp = thread->fp;
	struct kjvm_method *next = kjvm_frame_of(fp)->method;
	int status = 0;

	thread->event.serial = kjvm_push_call(carrier, thread, slot);
	thread->pc = entry;
	thread->budget = INLINE_BUDGET;
	if (likely(unit && kjvm_unit_fits(thread, fp, unit)))
		status = kjvm_enter_first_unit(thread, unit, KJVM_HANDLER_STACK);
	if (unlikely(status != -KJVM_RETURNED))
		return interpret(carrier, status);
	kjvm_close_fpu(thread);
	kjvm_frame_of(fp)->method = next;
	thread->fp = fp;
	thread->pc = waiting;
	return fp[0].i;
}

static noinline int run_timed(struct kjvm_carrier *carrier, struct kjvm_handler *handler)
{
	u32 weight = carrier->nr_timed < TIME_ALL_UP_TO ? 1 : TIME_ONE_IN;
	struct kjvm_thread *thread = carrier->thread;
	bool profiled = READ_ONCE(thread->vm->profile);
	int verdict;
	u64 ns;

	carrier->nr_timed += weight == 1;
	carrier->until_timed = weight - 1;
	if (profiled)
		kjvm_profile_before_handler(thread);
	ns = local_clock();
	verdict = run(carrier, thread, handler->slot);
	ns = (local_clock() - ns) * weight;
	if (profiled)
		kjvm_profile_after_handler(thread, INLINE_BUDGET, ns);
	kjvm_hook_count(&handler->hook, KJVM_HOOK_TIME, ns);
	kjvm_charge_cpu(handler->hook.sandbox, ns);
	return verdict;
}

static __always_inline int run_inline(struct kjvm_carrier *carrier, struct kjvm_thread *thread,
				      struct kjvm_handler *handler, void *event)
{
	u32 view_at = handler->type->view_at;
	int verdict;

	kjvm_hook_count(&handler->hook, KJVM_HOOK_CALLS, 1);
	carrier->event = event;
	if (likely(view_at))
		kjvm_show_event(thread, event + view_at);
	if (likely(--carrier->until_timed >= 0))
		verdict = run(carrier, thread, handler->slot);
	else
		verdict = run_timed(carrier, handler);
	kjvm_give_back(thread);
	return likely(verdict >= 0) ? verdict : park(carrier, handler);
}

static __always_inline bool may_start(struct kjvm_handler *handler, const void *event)
{
	if (kjvm_is_suspended(handler->hook.sandbox) || kjvm_is_taking_over(handler->hook.sandbox))
		return false;
	if (unlikely(kjvm_carriers_are_scarce(handler->pool)) && !may_call(handler, event))
		return false;
	/*
	 * remove_job() lowers the count with a release, after the event has been passed on. So if
	 * this acquire reads 0, the new event cannot overtake an earlier one of its flow.
	 */
	return !smp_load_acquire(&handler->nr_held) || !kjvm_flow_is_held(handler, event);
}

/*
 * After a crash, it takes a moment for the reaper to make the handler a guard. The handler must
 * give its failure verdict during that time too.
 */
static noinline int decide_without_vm(struct kjvm_handler *handler)
{
	if (!READ_ONCE(handler->hook.is_guard) && !kjvm_has_crashed(handler->hook.sandbox))
		return KJVM_EVENT_IGNORED;
	kjvm_tell_failure_here(KJVM_FAILURE_DOWN);
	kjvm_hook_count(&handler->hook, KJVM_HOOK_LOST, 1);
	return handler->fallback;
}

/* Context: Bottom halves off. */
static __always_inline int call(struct kjvm_handler *handler, void *event)
{
	struct kjvm_carriers *pool = handler->pool;
	struct kjvm_carrier *carrier;
	struct kjvm_thread *thread;

	if (unlikely(!may_start(handler, event)))
		return queue(handler, event);
	carrier = __this_cpu_read(*pool->on_cpu) ?: give_cpu_a_carrier(pool);
	if (unlikely(!carrier))
		return queue(handler, event);
	thread = carrier->thread;
	if (unlikely(!kjvm_try_borrow(thread)))
		return queue(handler, event);
	return run_inline(carrier, thread, handler, event);
}

static noinline int call_from_task(struct kjvm_handler *handler, void *event)
{
	int verdict;

	local_bh_disable();
	verdict = call(handler, event);
	local_bh_enable();
	return verdict;
}

int kjvm_handler_call(struct kjvm_handler *handler, void *event)
{
	/*
	 * kjvm_handler_plug() sets @open with a release. Without this acquire, we could see the
	 * handler open and still read a stale pointer to its counters.
	 */
	if (unlikely(!smp_load_acquire(&handler->open)))
		return KJVM_EVENT_IGNORED;
	if (unlikely(!READ_ONCE(handler->hook.on_duty)) &&
	    this_cpu_read(kjvm_resuming) != handler->hook.sandbox)
		return KJVM_EVENT_IGNORED;
	if (unlikely(READ_ONCE(handler->hook.is_guard) || kjvm_killed(handler->hook.sandbox)))
		return decide_without_vm(handler);
	return likely(softirq_count()) ? call(handler, event) : call_from_task(handler, event);
}
