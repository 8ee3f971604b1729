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
 * A function that returns a jref returns null when it fails. Its caller then returns -KJVM_THROWN.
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
 * @object: the exception, or null if it has yet to be created from the other fields
 * @cause: its cause, or null
 * @class: its class
 * @has_message: whether @message is valid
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

/*
 * What a thread is for. Only a program's threads may be ended by a shortage of memory; the others
 * wait for memory instead (runtime/thread/shortage.h).
 */
enum kjvm_thread_role {
	KJVM_ROLE_PROGRAM,
	KJVM_ROLE_SERVICE,	/* a thread of the script API, or the library's unblocker */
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
	u32 transient_errors;		/* counts errors of memory or stack, and Thread.stop()s */
	enum kjvm_limit heap_limit;	/* what kept the heap from growing when it last ran out */
};

/* The monitors that a thread has entered, oldest first (runtime/sync/monitor.h). */
struct kjvm_lock_stack {
	struct kjvm_lock_record *records;
	u32 count, capacity;
};

/* The continuation that a thread is in (exec/continuation/continuation.h), or all zeros. */
struct kjvm_continuation {
	u32 entry;		/* the frame of the task that entered: its offset in the VM stack */
	u32 first_lock;		/* the lock records from this one on are the continuation's */
	u32 pins;		/* counts the calls of Continuation.pin() that are in force */
};

/*
 * Other threads set these fields and then wake the thread's kernel thread, while they hold the lock
 * of struct kjvm_threads.
 */
struct kjvm_wakeup {
	bool permit;			/* the permit of LockSupport.park() */
	bool poked;			/* a sleeper must check its interrupt flag again */
	jref stop;			/* what Thread.stop() wants the thread to throw; a root */
};

/* What thread dumps and ThreadMXBean say about a thread's waits. */
struct kjvm_wait_record {
	const jref *monitor;		/* the object at whose monitor it sleeps, or NULL */
	const struct kjvm_class *class;	/* the class whose initialiser it waits for, or NULL */
	struct kjvm_waits blocked, waited;
};

/* What the profiler remembers of a thread (runtime/thread/profile.h). */
struct kjvm_sampling {
	u64 accounted_ns;		/* how much of its CPU time the samples so far cover */
	u64 seen_ns;			/* when it last looked at a profile */
};

#define KJVM_EVENT_WORDS 9

/*
 * The numbers that a handler reads most often from its event, copied to where compiled code can
 * load them (struct kjvm_event_field). The Java object of an event has a long field "serial", and
 * may be used only while that is equal to @serial. Another thread clears @serial if it takes the
 * event away.
 */
struct kjvm_event_view {
	u64 serial;
	u64 words[KJVM_EVENT_WORDS];
};

/* The state of a thread that hooks borrow (runtime/borrow.h). */
struct kjvm_borrowing {
	struct kjvm_carrier *carrier;
	int parked_status;
	bool must_park;
};

/**
 * struct kjvm_compiled_calls - a thread's calls in compiled code (exec/compiled/calls.h)
 * @running: it has some. Its VM stack lacks their frames, so nothing may walk that.
 * @status: for the dispatch loop, once they have all taken their exits
 * @chance: a seed, for -XX:+DeoptimizeALot
 * @stack_floor: no further one may start below this address of the C stack
 * @entered: the frame for which the innermost dispatch loop has entered compiled code
 * @unlinked: the first frame that the last exit wrote, which has yet to be linked to its caller's
 * @landing: a frame with one slot, to which an interpreted callee returns
 */
struct kjvm_compiled_calls {
	bool running;
	int status;
	u32 chance;
	unsigned long stack_floor;
	union kjvm_slot *entered, *unlinked;
	struct {
		struct kjvm_frame frame;
		union kjvm_slot result;
	} landing;
};

/* The call of a handler that a thread is in. hooks/watchdog.c owns the first four fields. */
struct kjvm_watched_call {
	atomic_t ms_left;
	u32 limit_ms;
	s32 ms_to_stall;	/* time until an overdue call counts as stalled */
	bool stalled;		/* the call has stalled, which is yet to be reported */
	bool overdue;		/* out of time: end its waits, and throw at its polls */
	bool exiting;		/* the thread runs the shutdown hooks, and is left to finish */
	u16 grace_polls;	/* counts polls from 1, after the call was told to stop */
};

/*
 * Only the thread itself uses this structure, except during a pause or where a comment says that
 * other threads do.
 */
struct kjvm_thread {
	struct kjvm_mutator mutator;
	struct kjvm_vm *vm;

	/* The interpreter's registers. They are up to date whenever the dispatch loop calls C. */
	union kjvm_slot *fp;
	struct kjvm_insn *pc;
	union kjvm_slot result;		/* of a native */
	struct kjvm_vm_stack stack;
	struct kjvm_compiled_calls compiled;

	/* Compiled code can reach the members from here to @object, so none may be a pointer. */
	long budget;			/* the countdown to the next poll */
	long period;			/* the value from which @budget counts down */
	u64 last_poll;			/* ktime_get_ns() */
	bool fpu_open;
	struct kjvm_chunk chunk;
	struct kjvm_event_view event;

	/* The thread's identity and life cycle (runtime/thread/threads.h). */
	u32 index;			/* stands for the thread in mark words */
	jref object;			/* its java.lang.Thread */
	jref current_object;		/* the virtual thread that is mounted, or else @object */
	struct task_struct *task;	/* changes under the lock of struct kjvm_threads */
	const struct kjvm_task_type *life;	/* its first task */
	u64 start_ns;			/* ktime_get_ns() */
	u32 hash_seed;
	enum kjvm_thread_role role;
	bool daemon;
	bool counted;			/* the statistics count it as a live thread */
	bool ending;			/* run() has ended, so Thread.stop() is ignored */
	bool reads_input;		/* it has read from stdin */

	struct kjvm_reserve_pass reserve;	/* a cleaner has this open while it runs */
	struct kjvm_shortage_record shortage;
	struct kjvm_wakeup wakeup;
	struct kjvm_lock_stack locks;
	struct kjvm_continuation continuation;
	struct kjvm_wait_record waits;
	struct kjvm_sampling sampling;
	struct kjvm_borrowing borrowing;
	struct kjvm_watched_call call;

	u32 nr_handles;
	jref handles[KJVM_NR_HANDLES];

	struct kjvm_thrown thrown;
};

/* The frames above this one are those of the thread's continuation, or all if it is in none. */
static inline union kjvm_slot *kjvm_continuation_entry(const struct kjvm_thread *thread)
{
	return thread->stack.base + thread->continuation.entry;
}

/*
 * Makes a handle: a place that holds @ref, and that the collector updates when the object moves.
 * Handles are released at the end of the native, task step or slow path that made them. There are
 * only KJVM_NR_HANDLES, so a loop must release the ones that it makes.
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

/* Releases @handle and all newer handles, and returns the reference that was in @handle. */
static inline jref kjvm_release(struct kjvm_thread *thread, jref *handle)
{
	thread->nr_handles = handle - thread->handles;
	return *handle;
}

/*
 * Stops for a pause if one is requested, lets the scheduler run, and checks for a kill. A GC point;
 * may sleep. Returns 0 or -EINTR.
 */
int kjvm_poll(struct kjvm_thread *thread);

/*
 * After an overdue handler has been told to stop, its finally blocks may run for this many polls
 * before it is told again. That is about 100 ms.
 */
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

/* Lets the scheduler run and checks for a kill. For code that must not have a GC point. */
int kjvm_reschedule(struct kjvm_thread *thread);

#endif
