/* SPDX-License-Identifier: GPL-2.0 */
/* Carriers, as their native methods see them. */
#ifndef KJVM_HOOKS_CARRIER_CARRIER_H
#define KJVM_HOOKS_CARRIER_CARRIER_H

#include <linux/spinlock.h>

#include "hooks/carrier/handler.h"
#include "runtime/borrow.h"
#include "runtime/objects/allocate.h"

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
 * @starting: the handler has not been given @event yet
 * @slot: the slot of the handler that is being called
 * @verdict: the result of an inline call that has returned
 * @calls: counts the inline calls, so that a sample of them can be timed
 * @event_class: the class of the Java objects that represent events
 * @slot_offset: the offset of the field in those objects that receives @slot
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
 * The fields from @event to @calls belong to whoever is running the thread: a hook that has
 * borrowed it, or its own task.
 */
struct kjvm_carrier {
	struct kjvm_thread *thread;
	void *event;
	bool starting;
	u32 slot;
	int verdict;
	u64 calls;
	const struct kjvm_class *event_class;
	u32 slot_offset;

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
int kjvm_carrier_enlist(struct kjvm_thread *thread, const struct kjvm_class *event_class,
			u32 slot_offset);

/*
 * The body of the %KJVM_NATIVE_YIELDS native Carrier.next(). It ends the call in progress with
 * @verdict, waits for the next event, and returns that event's object to Java.
 *
 * While the task waits, a hook may borrow the thread and park in the middle of a handler. This then
 * returns the status with which the parked frame must continue, and no object.
 */
int kjvm_carrier_next(struct kjvm_thread *thread, int verdict);

/* Ends the call in progress as a failure. A GC point. Returns the handler's slot, or -EINTR. */
int kjvm_carrier_fail(struct kjvm_thread *thread);

/* kjvm_new_instance(), with the common case in line. */
static __always_inline jref kjvm_new_instance_quickly(struct kjvm_thread *thread,
						      const struct kjvm_class *class)
{
	struct kjvm_heap *heap = &thread->vm->heap;
	jref object = kjvm_heap_bump(heap->buffer, class->instance_size);

	if (unlikely(!object))
		return kjvm_new_instance(thread, class);
	kjvm_set_header(kjvm_object(&heap->objects, object), class);
	return object;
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
	if (likely(thread->mutator.borrowed && args[0].ref == thread->borrowing.event))
		return fn(thread, thread->borrowing.carrier->event, args);
	return kjvm_with_held_event(thread, args, fn);
}

#endif
