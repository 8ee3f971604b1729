/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Running Java where nothing may sleep. While a thread's own task sleeps in a
 * safe region, a hook may borrow the thread and run the dispatch loop on it,
 * with bottom halves off. The loop then returns at the first thing that is not
 * known to be safe there: the thread is parked, and its own task goes on from
 * that point, by passing @thread->borrowing.parked_status to the loop.
 *
 * Known to be safe are the loop itself, the slow paths in exec/interp/borrowed.c, and
 * the natives that say so in their flags. Those ask kjvm_may_sleep() before they
 * do more. Allocating and polling ask it themselves.
 */
#ifndef KJVM_RUNTIME_BORROW_H
#define KJVM_RUNTIME_BORROW_H

#include "runtime/thread.h"

/* From a native: the loop returns, and whoever borrows the thread next runs that native again. */
enum { KJVM_SUSPENDED = KJVM_DECLINED + 1 };

static __always_inline bool kjvm_is_borrowed(const struct kjvm_thread *thread)
{
	return unlikely(thread->mutator.borrowed);
}

/*
 * Has the thread's own task run the instruction or native again from its start,
 * whichever failure the callers turn this into.
 */
static inline int kjvm_park(struct kjvm_thread *thread)
{
	thread->borrowing.must_park = true;
	return -KJVM_PENDING;
}

/* Returns 0, or parks. */
static inline int kjvm_may_sleep(struct kjvm_thread *thread)
{
	return kjvm_is_borrowed(thread) ? kjvm_park(thread) : 0;
}

/* Hands the heap back to a pause, which spins for that. */
static __always_inline void kjvm_give_back(struct kjvm_thread *thread)
{
	/* Pairs with others_have_stopped(). */
	smp_store_release(&thread->mutator.borrowed, false);
}

/**
 * kjvm_try_borrow() - become a running mutator without sleeping
 * @thread: in a safe region, and nobody else's until kjvm_give_back()
 *
 * Context: Bottom halves off, until kjvm_give_back().
 * Return: false during a pause, and once the VM is killed.
 */
static __always_inline bool kjvm_try_borrow(struct kjvm_thread *thread)
{
	struct kjvm_safepoint *safepoint = &thread->vm->heap.safepoint;

	/* A flood of attempts must not keep a pause waiting. */
	if (unlikely(READ_ONCE(safepoint->requested)))
		return false;
	/* The mark before the request; pairs with the barrier in stop_others(). */
	smp_store_mb(thread->mutator.borrowed, true);
	/* Pairs with kjvm_pause_end(), which a kill may have brought about. */
	if (likely(!smp_load_acquire(&safepoint->requested) && !kjvm_killed(safepoint->sandbox)))
		return true;
	kjvm_give_back(thread);
	return false;
}

#endif
