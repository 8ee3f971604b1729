// SPDX-License-Identifier: GPL-2.0
/*
 * Stopping and resuming the threads of a heap.
 *
 * A thread may leave its safe region at the very moment when another requests a pause. The thread
 * stores its state, runs a full memory barrier, and then reads the request. The pause stores the
 * request, runs a full barrier, and then reads the states. So at least one of them sees the other's
 * store: either the thread sees the request and blocks, or the pause sees a running thread and
 * waits for it. Entering and leaving a safe region therefore needs no lock and writes no shared
 * memory.
 *
 * A blocked thread does not check for a kill. The owner of the pause does, and then ends the pause.
 * So no thread unwinds its stack while a collector is reading its frames.
 */
#include "gc/safepoint.h"

#include "gc/heap.h"
#include "gc/report/history.h"
#include "gc/report/log.h"
#include "sandbox/sandbox.h"

void kjvm_safepoint_init(struct kjvm_safepoint *safepoint, struct kjvm_sandbox *sandbox)
{
	safepoint->sandbox = sandbox;
	spin_lock_init(&safepoint->lock);
	INIT_LIST_HEAD(&safepoint->mutators);
	INIT_LIST_HEAD(&safepoint->collectors);
	INIT_LIST_HEAD(&safepoint->arrivals);
	init_waitqueue_head(&safepoint->stopped);
	init_waitqueue_head(&safepoint->resumed);
}

static int unless_killed(const struct kjvm_safepoint *safepoint)
{
	return unlikely(kjvm_killed(safepoint->sandbox)) ? -EINTR : 0;
}

static bool is_running(const struct kjvm_mutator *mutator)
{
	/* Once this sees the new state, it also sees all that was written before set_state(). */
	return smp_load_acquire(&mutator->state) == KJVM_MUTATOR_RUNNING;
}

static void set_state(struct kjvm_mutator *mutator, enum kjvm_mutator_state state)
{
	/*
	 * A change of state passes the use of the heap from a thread to a pause, or back. The
	 * release makes the earlier writes to the heap visible to whoever reads the new state in
	 * is_running().
	 */
	smp_store_release(&mutator->state, state);
}

/* Drops the lock, which the caller holds, and sleeps until the current pause has ended. */
static void block(struct kjvm_safepoint *safepoint, struct kjvm_mutator *self)
	__releases(&safepoint->lock)
{
	set_state(self, KJVM_MUTATOR_BLOCKED);
	spin_unlock(&safepoint->lock);
	wake_up(&safepoint->stopped);
	wait_event_idle(safepoint->resumed, is_running(self));
}

static noinline void wait_out_pause(struct kjvm_safepoint *safepoint, struct kjvm_mutator *self)
{
	spin_lock(&safepoint->lock);
	if (safepoint->requested && safepoint->owner != self)
		block(safepoint, self);
	else
		spin_unlock(&safepoint->lock);
}

/*
 * A suspended VM is not in a pause. Its threads wait in a safe region, so that a tool can still
 * begin a pause and collect.
 */
static noinline void wait_while_suspended(struct kjvm_safepoint *safepoint,
					  struct kjvm_mutator *self)
{
	struct kjvm_sandbox *sandbox = safepoint->sandbox;

	if (!self->suspendable || READ_ONCE(safepoint->owner) == self)
		return;
	while (kjvm_is_suspended(sandbox) && !kjvm_killed(sandbox)) {
		kjvm_enter_safe_region(self);
		wait_event_idle(sandbox->script.resumed,
				!kjvm_is_suspended(sandbox) || kjvm_killed(sandbox));
		WRITE_ONCE(self->state, KJVM_MUTATOR_RUNNING);
		/*
		 * The VM may be suspended again just as this thread wakes. With this barrier and
		 * the one in kjvm_safepoint_all_suspended(), either that function sees this thread
		 * running, or the loop's next test sees the suspension.
		 */
		smp_mb();
		wait_out_pause(safepoint, self);
	}
}

bool kjvm_safepoint_all_suspended(struct kjvm_safepoint *safepoint)
{
	struct kjvm_mutator *mutator;
	bool suspended = true;

	/*
	 * The caller has just suspended the VM. A thread that leaves a safe region now must either
	 * see that, or be seen running below. This barrier and the one in kjvm_leave_safe_region()
	 * make sure of it.
	 */
	smp_mb();
	spin_lock(&safepoint->lock);
	list_for_each_entry(mutator, &safepoint->mutators, node)
		suspended &= !mutator->suspendable ||
			     READ_ONCE(mutator->state) == KJVM_MUTATOR_SAFE;
	spin_unlock(&safepoint->lock);
	return suspended;
}

int kjvm_safepoint_poll(struct kjvm_mutator *self)
{
	struct kjvm_safepoint *safepoint = &self->heap->safepoint;

	/*
	 * A whole pause may have run while this thread was in a safe region. If the request reads
	 * as cleared, the acquire makes everything that the pause wrote visible, such as moved
	 * objects.
	 */
	if (unlikely(smp_load_acquire(&safepoint->requested)))
		wait_out_pause(safepoint, self);
	if (unlikely(kjvm_is_suspended(safepoint->sandbox)))
		wait_while_suspended(safepoint, self);
	return unless_killed(safepoint);
}

void kjvm_enter_safe_region(struct kjvm_mutator *self)
{
	struct kjvm_safepoint *safepoint = &self->heap->safepoint;

	set_state(self, KJVM_MUTATOR_SAFE);
	/* Either a pause sees the safe state, or this thread sees the request and wakes it. */
	smp_mb();
	if (unlikely(READ_ONCE(safepoint->requested)))
		wake_up(&safepoint->stopped);
}

int kjvm_leave_safe_region(struct kjvm_mutator *self)
{
	WRITE_ONCE(self->state, KJVM_MUTATOR_RUNNING);
	/* Either a pause sees this thread running, or the poll sees its request. */
	smp_mb();
	return kjvm_safepoint_poll(self);
}

static struct list_head *list_of(struct kjvm_safepoint *safepoint, struct kjvm_mutator *mutator)
{
	return mutator->rootless ? &safepoint->collectors : &safepoint->mutators;
}

int kjvm_mutator_attach(struct kjvm_heap *heap, struct kjvm_mutator *self)
{
	struct kjvm_safepoint *safepoint = &heap->safepoint;

	self->heap = heap;
	spin_lock(&safepoint->lock);
	if (safepoint->requested) {
		list_add_tail(&self->node, &safepoint->arrivals);
		block(safepoint, self);
	} else {
		list_add_tail(&self->node, list_of(safepoint, self));
		set_state(self, KJVM_MUTATOR_RUNNING);
		spin_unlock(&safepoint->lock);
	}
	wait_while_suspended(safepoint, self);
	if (!kjvm_killed(safepoint->sandbox))
		return 0;
	kjvm_mutator_detach(self);
	return -EINTR;
}

void kjvm_mutator_detach(struct kjvm_mutator *self)
{
	struct kjvm_safepoint *safepoint;

	if (self->state == KJVM_MUTATOR_DETACHED)
		return;
	safepoint = &self->heap->safepoint;

	/*
	 * A pause may be walking the list. None can be while this thread is running, so become that
	 * first.
	 */
	if (self->state == KJVM_MUTATOR_SAFE) {
		WRITE_ONCE(self->state, KJVM_MUTATOR_RUNNING);
		wait_out_pause(safepoint, self);
	}
	spin_lock(&safepoint->lock);
	list_del(&self->node);
	self->state = KJVM_MUTATOR_DETACHED;
	spin_unlock(&safepoint->lock);
	wake_up(&safepoint->stopped);
}

static bool another_runs(struct list_head *threads, struct kjvm_mutator *self)
{
	struct kjvm_mutator *mutator;

	list_for_each_entry(mutator, threads, node) {
		if (mutator != self && is_running(mutator))
			return true;
		/*
		 * A hook may be using the heap on this mutator, with bottom halves off, so it will
		 * finish soon. The acquire makes its writes visible. No hook can borrow the mutator
		 * again until the pause ends, because kjvm_try_borrow() will see the request.
		 */
		while (smp_load_acquire(&mutator->borrowed))
			cpu_relax();
	}
	return false;
}

static bool others_have_stopped(struct kjvm_safepoint *safepoint, struct kjvm_mutator *self)
{
	bool stopped;

	spin_lock(&safepoint->lock);
	stopped = !another_runs(&safepoint->mutators, self) &&
		  !another_runs(&safepoint->collectors, self);
	spin_unlock(&safepoint->lock);
	return stopped;
}

static int stop_others(struct kjvm_safepoint *safepoint, struct kjvm_mutator *self)
{
	safepoint->begin_ns = ktime_get_ns();
	/* The request must be visible before the states are read; see the top of this file. */
	smp_mb();
	wait_event_idle(safepoint->stopped,
			others_have_stopped(safepoint, self) || kjvm_killed(safepoint->sandbox));
	safepoint->stopped_ns = ktime_get_ns();
	kjvm_history_stopped(safepoint);
	if (!kjvm_killed(safepoint->sandbox))
		return 0;
	kjvm_pause_end(self);
	return -EINTR;
}

static int begin_pause(struct kjvm_mutator *self, bool queue)
{
	struct kjvm_safepoint *safepoint = &self->heap->safepoint;
	u32 ticket;

	spin_lock(&safepoint->lock);
	if (safepoint->requested && !queue) {
		block(safepoint, self);
		return unless_killed(safepoint) ?: -EAGAIN;
	}
	ticket = safepoint->next_ticket++;
	WRITE_ONCE(safepoint->requested, true);
	while (safepoint->turn != ticket) {
		block(safepoint, self);
		spin_lock(&safepoint->lock);
	}
	safepoint->owner = self;
	spin_unlock(&safepoint->lock);
	return stop_others(safepoint, self);
}

int kjvm_pause_begin(struct kjvm_mutator *self)
{
	return begin_pause(self, true);
}

int kjvm_pause_try_begin(struct kjvm_mutator *self)
{
	return begin_pause(self, false);
}

static void unblock(struct list_head *threads)
{
	struct kjvm_mutator *mutator;

	list_for_each_entry(mutator, threads, node) {
		if (READ_ONCE(mutator->state) == KJVM_MUTATOR_BLOCKED)
			set_state(mutator, KJVM_MUTATOR_RUNNING);
	}
}

/*
 * The blocked threads count as running from here on, even before they wake up. The next pause must
 * therefore wait until each of them has reached its next poll, so a series of pauses cannot starve
 * any thread.
 */
void kjvm_pause_end(struct kjvm_mutator *self)
{
	struct kjvm_safepoint *safepoint = &self->heap->safepoint;
	struct kjvm_mutator *mutator, *next;

	kjvm_gc_log_pause(self->heap->collector, safepoint->begin_ns, safepoint->stopped_ns);
	kjvm_history_resumed(safepoint);

	spin_lock(&safepoint->lock);
	safepoint->owner = NULL;
	safepoint->turn++;
	/*
	 * A thread that leaves a safe region reads this without the lock. The release makes sure
	 * that it then sees all that the pause has written.
	 */
	smp_store_release(&safepoint->requested, safepoint->turn != safepoint->next_ticket);
	list_for_each_entry_safe(mutator, next, &safepoint->arrivals, node)
		list_move_tail(&mutator->node, list_of(safepoint, mutator));
	unblock(&safepoint->mutators);
	unblock(&safepoint->collectors);
	spin_unlock(&safepoint->lock);
	wake_up_all(&safepoint->resumed);
}
