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
	KJVM_CARRIER_WORKING,	/* its own task runs it */
	KJVM_CARRIER_IDLE,	/* a spare, or a CPU's; its task sleeps and leaves it alone */
	KJVM_CARRIER_PARKED,	/* its task is to finish the call that a hook began */
};

/**
 * struct kjvm_carrier - a thread that runs handlers
 * @thread: which
 * @event: that of the call in progress; NULL once it has been released
 * @starting: the handler is yet to be given @event
 * @slot: the handler's
 * @verdict: of an inline call that has returned
 * @calls: inline ones, of which some are timed
 * @event_class: of the objects that stand for events
 * @slot_offset: of their field for @slot
 * @lock: keeps @event from being released while the carrier's task uses it;
 *	nests inside the pool's
 * @state: changes under the pool's lock, as do @has_served to @job, and the nodes
 * @has_served: it counts among the pool's carriers
 * @in_call: its task runs a call, or logs that call's failure
 * @traits: of that call's event
 * @job: that holds @event
 * @started_ns: when its task took that on
 * @pool: its VM's
 * @task: its own, with a reference
 * @member: in the pool
 * @spare: in the pool's spares, if it is one
 *
 * @event to @calls belong to whoever runs the thread.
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

/* Gives the VM its pool, if it has none. The callers take turns. Returns 0 or -ENOMEM. */
int kjvm_carriers_init(struct kjvm_vm *vm);

/*
 * Sleeps until the pool wants another carrier (1) or a handler has notices (0).
 * A GC point; may return -EINTR.
 */
int kjvm_carriers_await(struct kjvm_thread *thread);

/*
 * Makes the caller a carrier, for the rest of the VM's life. A thread that cannot become one, or
 * that comes here again, is short of memory, and is made to sleep a while so that it cannot spin.
 * A GC point. Returns 0, -ENOMEM or -EINTR.
 */
int kjvm_carrier_enlist(struct kjvm_thread *thread, const struct kjvm_class *event_class,
			u32 slot_offset);

/*
 * The whole of a %KJVM_NATIVE_ATOMIC native: ends the call in progress with
 * @verdict, and returns the next event's object. In between, the thread may have
 * been borrowed, so it may also return a status for quite another frame.
 */
int kjvm_carrier_next(struct kjvm_thread *thread, int verdict);

/* Ends the call in progress as a failure. A GC point. Returns the slot, or -EINTR. */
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
 * For a native method of an event's object: calls @fn, in atomic context, with
 * the event. Returns -ESTALE if the object is not that of this thread's call,
 * and -ETIME if the event has been released in the middle of that.
 */
static __always_inline int kjvm_with_event(struct kjvm_thread *thread, union kjvm_slot *args,
					   kjvm_event_fn *fn)
{
	if (likely(thread->mutator.borrowed && args[0].ref == thread->borrowing.event))
		return fn(thread, thread->borrowing.carrier->event, args);
	return kjvm_with_held_event(thread, args, fn);
}

#endif
