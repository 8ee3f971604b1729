/* SPDX-License-Identifier: GPL-2.0 */
/*
 * A Java thread, as C code that runs on its behalf sees it.
 *
 * A function that takes a thread returns 0 or a negative status, as an int or
 * an ERR_PTR(). Callers pass any failure on unchanged, up to the interpreter:
 *
 *   -KJVM_THROWN   an exception has been recorded (runtime/stack/exception.h)
 *   -KJVM_PENDING  Java has to run first, and a task for it has been pushed
 *                  (runtime/task.h). The instruction, native or task that was
 *                  at work will be run again from its start, so until its last
 *                  call that can be pending it must do nothing that it would
 *                  mind doing twice.
 *   -ENOMEM        the account is exhausted. The VM frees what it can and runs the
 *                  same work again, as above; if that does not help, this becomes
 *                  an OutOfMemoryError (runtime/thread/shortage.h).
 *   -EINTR         the VM has been killed; touch no object on the way out
 *
 * One that returns a jref gives null for a failure, after which its caller
 * returns -KJVM_THROWN.
 */
#ifndef KJVM_RUNTIME_THREAD_H
#define KJVM_RUNTIME_THREAD_H

#include <linux/err.h>

#include "runtime/frame.h"
#include "runtime/vm.h"

enum {
	KJVM_THROWN = 1000,
	KJVM_PENDING,
	KJVM_RETURNED,		/* see kjvm_task_return() */
	KJVM_DECLINED,		/* see KJVM_NATIVE_INTRINSIC */
};

#define KJVM_NR_HANDLES 32

struct kjvm_carrier;
struct kjvm_lock_record;
struct kjvm_task_type;

/**
 * struct kjvm_thrown - an exception on its way to the interpreter
 * @object: the exception, or null if it has yet to be made from the rest
 * @cause: its cause, or null
 * @class: its class
 * @has_message: whether @message counts
 * @message: in modified UTF-8
 */
struct kjvm_thrown {
	jref object;
	jref cause;
	enum kjvm_known_class class;
	bool has_message;
	struct kjvm_error message;
};

/* How often, and for how long, a thread has been in one kind of wait. */
struct kjvm_waits {
	u64 count;
	u64 ns;
	u64 since_ns;		/* when the one in progress began, if it is being timed */
};

/* A thread of the VM's own must outlive any shortage of memory (runtime/thread/shortage.h). */
enum kjvm_thread_role {
	KJVM_ROLE_PROGRAM,
	KJVM_ROLE_SERVICE,	/* one of the script API's */
	KJVM_ROLE_CLEANER,	/* the Reference Handler, the Finalizer, or a Cleaner's */
};

/* The memory for a thread's frames. It moves when it grows, which only the dispatch loop does. */
struct kjvm_vm_stack {
	union kjvm_slot *base;
	union kjvm_slot *limit;
	u32 slots, max_slots;
};

/* What runtime/thread/shortage.h remembers of a thread. */
struct kjvm_shortage_record {
	u32 transient_errors;		/* counts those that say nothing about the code they hit */
	enum kjvm_limit heap_limit;	/* what kept the heap from growing when it last ran out */
};

/* The monitors that a thread has entered, oldest first (runtime/sync/monitor.h). */
struct kjvm_lock_stack {
	struct kjvm_lock_record *records;
	u32 count, capacity;
};

/* Other threads set these and then wake the task, under the lock of struct kjvm_threads. */
struct kjvm_wakeup {
	bool permit;			/* LockSupport's */
	bool poked;			/* look at the interrupt flag again */
	jref stop;			/* what Thread.stop() wants the thread to throw; a root */
};

/* What thread dumps and ThreadMXBean say about a thread's waits. */
struct kjvm_wait_record {
	const jref *monitor;		/* at which it sleeps, or NULL */
	const struct kjvm_class *class;	/* that another thread is initialising for it, or NULL */
	struct kjvm_waits blocked, waited;
};

/* What the profiler remembers of a thread (runtime/thread/profile.h). */
struct kjvm_sampling {
	u64 accounted_ns;		/* its CPU time, as far as samples account for it */
	u64 seen_ns;			/* when it last looked at a profile */
};

/* Of a thread that hooks borrow (runtime/borrow.h). */
struct kjvm_borrowing {
	struct kjvm_carrier *carrier;
	jref event;			/* what its handler was called with; a root */
	int parked_status;
	bool must_park;
};

/* The call of a handler that a thread is in. hooks/watchdog.c owns the first four fields. */
struct kjvm_watched_call {
	atomic_t ms_left;
	u32 limit_ms;
	s32 ms_to_stall;	/* once it is overdue */
	bool stalled;		/* and that is yet to be reported */
	bool overdue;		/* set by others: end the thread's waits, and throw at its polls */
	bool exiting;		/* the thread runs the shutdown hooks, and is left to finish */
	u16 grace_polls;	/* from 1 up, since that last ended a wait or threw */
};

/* Only the thread itself touches this, and others during a pause, unless a part says otherwise. */
struct kjvm_thread {
	struct kjvm_mutator mutator;
	struct kjvm_vm *vm;

	/* The interpreter's registers, whenever C other than the dispatch loop runs. */
	union kjvm_slot *fp;
	struct kjvm_insn *pc;
	union kjvm_slot result;		/* of a native */
	struct kjvm_vm_stack stack;
	long budget;			/* the countdown to the next poll */
	long period;			/* what it starts from */
	u64 last_poll;			/* ktime_get_ns() */
	bool fpu_open;

	/* Who it is, and how far its life has come (runtime/thread/threads.h). */
	u32 index;			/* its name in mark words */
	jref object;			/* its java.lang.Thread */
	struct task_struct *task;	/* changes under the lock of struct kjvm_threads */
	const struct kjvm_task_type *life;	/* its first task */
	u64 start_ns;			/* ktime_get_ns() */
	u32 hash_seed;
	enum kjvm_thread_role role;
	bool daemon;
	bool counted;			/* in the statistics, from its start until it can be joined */
	bool ending;			/* its run() is over, and nothing stops it any more */
	bool reads_input;

	struct kjvm_shortage_record shortage;
	struct kjvm_wakeup wakeup;
	struct kjvm_lock_stack locks;
	struct kjvm_wait_record waits;
	struct kjvm_sampling sampling;
	struct kjvm_borrowing borrowing;
	struct kjvm_watched_call call;

	u32 nr_handles;
	jref handles[KJVM_NR_HANDLES];

	struct kjvm_thrown thrown;
};

/*
 * A place that follows @ref when it moves. Handles end with the native, task
 * step or slow path that made them; a loop releases its own.
 */
static inline jref *kjvm_handle(struct kjvm_thread *thread, jref ref)
{
	jref *handle;

	if (WARN_ON_ONCE(thread->nr_handles == KJVM_NR_HANDLES))
		thread->nr_handles--;
	handle = &thread->handles[thread->nr_handles++];
	*handle = ref;
	return handle;
}

/* Ends @handle and all later ones, and returns what it held. */
static inline jref kjvm_release(struct kjvm_thread *thread, jref *handle)
{
	thread->nr_handles = handle - thread->handles;
	return *handle;
}

/* Sees to pauses, rescheduling and kills. A GC point; may sleep. Returns 0 or -EINTR. */
int kjvm_poll(struct kjvm_thread *thread);

/* What a handler that has been stopped has for its finally blocks: about 100 ms. */
#define KJVM_GRACE_POLLS 1000

static inline bool kjvm_is_overdue(const struct kjvm_thread *thread)
{
	return READ_ONCE(thread->call.overdue) && !thread->call.exiting;
}

static inline bool kjvm_must_be_stopped(const struct kjvm_thread *thread)
{
	return kjvm_is_overdue(thread) &&
	       (!thread->call.grace_polls || thread->call.grace_polls == KJVM_GRACE_POLLS);
}

/*
 * Accounts for work in a loop that input can lengthen, and polls when that is
 * due. A unit is a few nanoseconds: one turn of a loop, or 32 bytes copied.
 */
static inline int kjvm_work(struct kjvm_thread *thread, long units)
{
	thread->budget -= units;
	return unlikely(thread->budget < 0) ? kjvm_poll(thread) : 0;
}

/* Reschedules and notices a kill, where a GC point cannot be had. */
int kjvm_reschedule(struct kjvm_thread *thread);

#endif
