// SPDX-License-Identifier: GPL-2.0
/*
 * Stopping and resuming the threads of a heap.
 *
 * A thread stores its state and then reads the request; a pause stores the
 * request and then reads the states. With a full barrier on each side, one
 * sees the other, so a safe region costs no lock and no shared store.
 *
 * A blocked thread does not watch for a kill: the pause's owner does, and ends
 * the pause. So no thread unwinds while a collector reads its frames.
 */
#include "gc/safepoint.h"

#include "base/sandbox.h"
#include "gc/heap.h"
#include "gc/report/history.h"
#include "gc/report/log.h"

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
	/* Pairs with set_state(). */
	return smp_load_acquire(&mutator->state) == KJVM_MUTATOR_RUNNING;
}

static void set_state(struct kjvm_mutator *mutator, enum kjvm_mutator_state state)
{
	/* Hands the heap over, from a thread to a pause or back. */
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

/* A hold is no pause: those who wait it out are safe, so that tools can pause and collect. */
static noinline void wait_out_hold(struct kjvm_safepoint *safepoint, struct kjvm_mutator *self)
{
	struct kjvm_sandbox *sandbox = safepoint->sandbox;

	if (!self->holdable || READ_ONCE(safepoint->owner) == self)
		return;
	while (kjvm_held(sandbox) && !kjvm_killed(sandbox)) {
		kjvm_enter_safe_region(self);
		wait_event_idle(sandbox->script.resumed,
				!kjvm_held(sandbox) || kjvm_killed(sandbox));
		WRITE_ONCE(self->state, KJVM_MUTATOR_RUNNING);
		/* Pairs with the barrier in kjvm_safepoint_all_held(). */
		smp_mb();
		wait_out_pause(safepoint, self);
	}
}

bool kjvm_safepoint_all_held(struct kjvm_safepoint *safepoint)
{
	struct kjvm_mutator *mutator;
	bool held = true;

	/* The hold before the states; pairs with leaving a safe region. */
	smp_mb();
	spin_lock(&safepoint->lock);
	list_for_each_entry(mutator, &safepoint->mutators, node)
		held &= !mutator->holdable || READ_ONCE(mutator->state) == KJVM_MUTATOR_SAFE;
	spin_unlock(&safepoint->lock);
	return held;
}

int kjvm_safepoint_poll(struct kjvm_mutator *self)
{
	struct kjvm_safepoint *safepoint = &self->heap->safepoint;

	/* Pairs with the release in kjvm_pause_end(). */
	if (unlikely(smp_load_acquire(&safepoint->requested)))
		wait_out_pause(safepoint, self);
	if (unlikely(kjvm_held(safepoint->sandbox)))
		wait_out_hold(safepoint, self);
	return unless_killed(safepoint);
}

void kjvm_enter_safe_region(struct kjvm_mutator *self)
{
	struct kjvm_safepoint *safepoint = &self->heap->safepoint;

	set_state(self, KJVM_MUTATOR_SAFE);
	/* Pairs with the barrier in stop_others(). */
	smp_mb();
	if (unlikely(READ_ONCE(safepoint->requested)))
		wake_up(&safepoint->stopped);
}

int kjvm_leave_safe_region(struct kjvm_mutator *self)
{
	WRITE_ONCE(self->state, KJVM_MUTATOR_RUNNING);
	/* Pairs with the barrier in stop_others(). */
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
	wait_out_hold(safepoint, self);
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

	/* While this thread runs there is no pause, so the list may change. */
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
		/* Pairs with kjvm_give_back(). It cannot be borrowed again before the end. */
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
	/* The request before the states; pairs with entering and leaving a safe region. */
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
 * The blocked threads are running from here on, even before they wake. The next
 * pause must wait for their next poll, so a loop of pauses starves nobody.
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
	/* Publishes the pause's work to those that leave a safe region without the lock. */
	smp_store_release(&safepoint->requested, safepoint->turn != safepoint->next_ticket);
	list_for_each_entry_safe(mutator, next, &safepoint->arrivals, node)
		list_move_tail(&mutator->node, list_of(safepoint, mutator));
	unblock(&safepoint->mutators);
	unblock(&safepoint->collectors);
	spin_unlock(&safepoint->lock);
	wake_up_all(&safepoint->resumed);
}
