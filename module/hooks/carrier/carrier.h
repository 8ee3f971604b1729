/* SPDX-License-Identifier: GPL-2.0 */
/* Carriers, as their native methods see them. */
#ifndef KJVM_HOOKS_CARRIER_CARRIER_H
#define KJVM_HOOKS_CARRIER_CARRIER_H

#include <linux/spinlock.h>

#include "hooks/carrier/handler.h"
#include "runtime/borrow.h"
#include "runtime/objects/access.h"

struct kjvm_job;

enum kjvm_carrier_state {
	KJVM_CARRIER_WORKING,	/* its own task is running it */
	KJVM_CARRIER_IDLE,	/* its task sleeps, and a hook may borrow it */
	KJVM_CARRIER_PARKED,	/* its task must finish a call that began inline */
};

/**
 * struct kjvm_carrier - a thread that runs handlers
 * @thread: the Java thread
 * @event: the event of the call in progress; NULL once that event has been released
 * @slot: the slot of the handler, in a call that the carrier's own task runs
 * @verdict: the result of an inline call that has returned
 * @view_at: that of the type of @job's event
 * @serial: identifies the call in progress, or the last one, among those of all carriers
 * @until_timed: counts down to the next inline call that is timed
 * @nr_timed: how many have been timed, up to the number at which sampling begins
 * @entry: Carrier.call(), the Java method that calls a handler
 * @serial_offset: the offset of the field "serial" in the Java objects that represent events
 * @lock: keeps @event from being released while the carrier's task uses it. It nests inside the
 *	pool's lock.
 * @state: who may run the thread. The pool's lock guards changes to this, to the fields from
 *	@has_served to @job, and to both list nodes.
 * @has_served: the carrier has asked for a job once, and is counted in the pool's @nr_carriers
 * @in_call: the carrier's own task is running a call, or logging that call's failure
 * @traits: the traits of that call's event
 * @job: the job that holds @event, or NULL
 * @started_ns: when the carrier's task began or resumed the call
 * @pool: the VM's pool of carriers
 * @task: the carrier's own kernel thread, with a reference
 * @member: node in the pool's list of all carriers
 * @spare: node in the pool's list of spare carriers
 *
 * The fields from @event to @nr_timed belong to whoever is running the thread: a hook that has
 * borrowed it, or its own task.
 */
struct kjvm_carrier {
	struct kjvm_thread *thread;
	void *event;
	u32 slot;
	int verdict;
	u32 view_at;
	u64 serial;
	s32 until_timed;
	u32 nr_timed;
	struct kjvm_method *entry;
	u32 serial_offset;

	spinlock_t lock;
	enum kjvm_carrier_state state;
	bool has_served, in_call;
	struct kjvm_traits traits;
	struct kjvm_job *job;
	u64 started_ns;
	struct kjvm_carriers *pool;
	struct task_struct *task;
	struct list_head member, spare;
};

/*
 * Creates the VM's pool of carriers, if it has none. Callers must not run concurrently. Returns 0
 * or -ENOMEM.
 */
int kjvm_carriers_init(struct kjvm_vm *vm);

/*
 * Sleeps until the pool needs another carrier, and returns 1; or until a handler has notices to
 * log, and returns 0. A GC point; may return -EINTR.
 */
int kjvm_carriers_await(struct kjvm_thread *thread);

/*
 * Makes the calling thread a carrier for the rest of the VM's life. If memory is short, this fails,
 * or the carrier's Java loop throws and calls this again. In both cases the thread sleeps for a
 * while here, so that its retries do not spin. A GC point. Returns 0, -ENOMEM or -EINTR.
 */
int kjvm_carrier_enlist(struct kjvm_thread *thread, struct kjvm_method *entry, u32 serial_offset);

/*
 * The body of the %KJVM_NATIVE_YIELDS native Carrier.next(). It ends the call in progress with
 * @verdict, and waits for the next event. Its frame then becomes that of Carrier.call(), so Java
 * sees it return the verdict on that event.
 *
 * While the task waits, a hook may borrow the thread and park in the middle of a handler. This then
 * returns the status with which the parked frame must continue.
 */
int kjvm_carrier_next(struct kjvm_thread *thread, int verdict);

/*
 * Ends the call in progress as a failure. @exception is null, or is in a stack slot, which keeps
 * its class loaded. A GC point. Returns the handler's slot, or -EINTR.
 */
int kjvm_carrier_fail(struct kjvm_thread *thread, jref exception);

/* Copies an event's numbers to the thread that handles it. Call it again when they have changed. */
static __always_inline void kjvm_show_event(struct kjvm_thread *thread, const void *numbers)
{
	const u64 *words = numbers;

	/* A memcpy() of this size would become a string instruction, which is slow to start. */
	_Pragma("GCC unroll 16")
	for (u32 i = 0; i < KJVM_EVENT_WORDS; i++) {
		thread->event.words[i] = words[i];
		barrier();
	}
}

static __always_inline u64 kjvm_serial_of(struct kjvm_thread *thread, jref event)
{
	return *(u64 *)kjvm_at(thread, event, thread->borrowing.carrier->serial_offset);
}

typedef int kjvm_event_fn(struct kjvm_thread *thread, void *event, union kjvm_slot *args);

int kjvm_with_held_event(struct kjvm_thread *thread, union kjvm_slot *args, kjvm_event_fn *fn);

/*
 * For the native methods of an event's Java object: calls @fn with the event, in atomic context.
 * Returns -ESTALE if the object does not belong to this thread's current call, and -ETIME if the
 * event has been released while the handler was still running.
 */
static __always_inline int kjvm_with_event(struct kjvm_thread *thread, union kjvm_slot *args,
					   kjvm_event_fn *fn)
{
	if (likely(thread->mutator.borrowed &&
		   kjvm_serial_of(thread, args[0].ref) == thread->event.serial))
		return fn(thread, thread->borrowing.carrier->event, args);
	return kjvm_with_held_event(thread, args, fn);
}

#endif
