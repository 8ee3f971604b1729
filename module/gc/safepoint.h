/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Stop-the-world pauses. A thread that uses the heap is called a mutator. It is either running, and
 * then it polls often to see whether a pause has been requested, or it is in a safe region. There
 * it touches no object, so a pause need not wait for it.
 *
 * A mutex that running threads take must never be held across a GC point. Its owner could stop for
 * a pause there, and the pause would wait for ever for a thread that is blocked on the mutex.
 */
#ifndef KJVM_GC_SAFEPOINT_H
#define KJVM_GC_SAFEPOINT_H

#include <linux/list.h>
#include <linux/mutex.h>
#include <linux/spinlock.h>
#include <linux/wait.h>

struct kjvm_chunk;
struct kjvm_heap;
struct kjvm_sandbox;

enum kjvm_mutator_state {
	KJVM_MUTATOR_DETACHED,
	KJVM_MUTATOR_RUNNING,
	KJVM_MUTATOR_SAFE,
	KJVM_MUTATOR_BLOCKED,	/* stopped for a pause, whose end makes it running again */
};

struct kjvm_mutator {
	struct kjvm_heap *heap;
	struct list_head node;
	bool rootless;		/* a collector's own thread; set before it attaches */
	enum kjvm_mutator_state state;
	bool borrowed;		/* a hook briefly uses the heap, though the state is safe */
	bool suspendable;		/* it runs Java, so it stops while the VM is suspended */
	struct kjvm_chunk *kept_chunk;	/* one that it may still have at a GC point, or NULL */
};

/**
 * struct kjvm_safepoint - the threads of one heap, and their pauses
 * @requested: a pause has been asked for and has not ended; read without the lock
 * @sandbox: the VM's
 * @lock: guards @requested, the tickets, changes to the lists, and the blocked state
 * @mutators: the attached threads; stable during a pause
 * @collectors: the same for those that are rootless
 * @arrivals: threads that attach when this pause ends
 * @next_ticket: pauses run in the order in which they were asked for
 * @turn: the ticket of the pause that runs, or runs next
 * @owner: the thread that has stopped the others
 * @stopped: where @owner waits for the other threads to stop
 * @resumed: where the other threads wait for the pause to end
 * @begin_ns: when @owner began to wait for them
 * @stopped_ns: when all had stopped
 */
struct kjvm_safepoint {
	bool requested;
	struct kjvm_sandbox *sandbox;
	spinlock_t lock;
	struct list_head mutators, collectors, arrivals;
	u32 next_ticket, turn;
	struct kjvm_mutator *owner;
	wait_queue_head_t stopped, resumed;
	u64 begin_ns, stopped_ns;
};

void kjvm_safepoint_init(struct kjvm_safepoint *safepoint, struct kjvm_sandbox *sandbox);

/*
 * All of these are GC points and may sleep. Those that return an int give 0, or
 * -EINTR once the VM is killed: the heap may then be in any state, and the
 * caller must unwind without touching an object. No pause runs after that, so
 * it may free its frames and handles.
 */

/* A thread is running once it has attached. It may detach in any state. */
int kjvm_mutator_attach(struct kjvm_heap *heap, struct kjvm_mutator *self);
void kjvm_mutator_detach(struct kjvm_mutator *self);

void kjvm_enter_safe_region(struct kjvm_mutator *self);
int __must_check kjvm_leave_safe_region(struct kjvm_mutator *self);

/*
 * Waits for the end of any pause that has been requested, and for as long as the VM is suspended.
 */
int __must_check kjvm_safepoint_poll(struct kjvm_mutator *self);

/*
 * Stops all other threads, after any pause that was requested earlier. Call kjvm_pause_end() only
 * if this succeeds.
 */
int __must_check kjvm_pause_begin(struct kjvm_mutator *self);
void kjvm_pause_end(struct kjvm_mutator *self);

/* Like kjvm_pause_begin(), but if another pause came first, waits it out and gives -EAGAIN. */
int __must_check kjvm_pause_try_begin(struct kjvm_mutator *self);

/*
 * Whether every thread that runs Java is in a safe region. If the VM is suspended, they stay there
 * until it is resumed. Any task may call this.
 */
bool kjvm_safepoint_all_suspended(struct kjvm_safepoint *safepoint);

#endif
