/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Running Java in a context that must not sleep, such as a softirq.
 *
 * While a Java thread's kernel thread sleeps in a safe region, a hook may borrow its struct
 * kjvm_thread and run the dispatch loop on it, with bottom halves off. The loop returns as soon as
 * it meets something that is not known to be safe in that context. The call is then parked: the
 * kernel thread continues it from that point, by passing @thread->borrowing.parked_status to the
 * loop.
 *
 * A borrowed thread may run the loop itself, the slow paths in exec/interp/borrowed.c, and the
 * natives whose flags allow it (runtime/native.h). These call kjvm_may_sleep() before they do
 * anything that might sleep. The functions that allocate and poll make that check themselves.
 *
 * Compiled code borrows its own thread in the same way (exec/compiled/calls.h), though it may be
 * running in a task with bottom halves on. Only @thread->mutator.borrowed means that they are off.
 */
#ifndef KJVM_RUNTIME_BORROW_H
#define KJVM_RUNTIME_BORROW_H

#include "runtime/thread.h"

/*
 * A native returns -KJVM_YIELDED to make the dispatch loop return. Whoever borrows the thread next
 * starts by running that native again.
 */
enum { KJVM_YIELDED = KJVM_DECLINED + 1 };

static __always_inline bool kjvm_is_borrowed(const struct kjvm_thread *thread)
{
	return unlikely(thread->mutator.borrowed | thread->compiled.running);
}

/*
 * Parks the call: the thread's kernel thread will run the current instruction or native again from
 * its start. That happens even if a caller turns the -KJVM_PENDING into another failure.
 */
static inline int kjvm_park(struct kjvm_thread *thread)
{
	thread->borrowing.must_park = true;
	return -KJVM_PENDING;
}

/* Returns 0 if the caller may sleep. On a borrowed thread, parks the call instead. */
static inline int kjvm_may_sleep(struct kjvm_thread *thread)
{
	return kjvm_is_borrowed(thread) ? kjvm_park(thread) : 0;
}

/* Ends the borrowing of @thread, which lets a waiting pause begin. */
static __always_inline void kjvm_give_back(struct kjvm_thread *thread)
{
	/*
	 * A thread that starts a pause waits until it reads this flag as false, in
	 * another_runs(). The release makes sure that the collector then sees all that the
	 * handler wrote to the heap and to the stack.
	 */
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

	/*
	 * If a pause has been requested, do not even set the flag. Otherwise a flood of packets
	 * could keep it set nearly all the time, and so delay the pause.
	 */
	if (unlikely(READ_ONCE(safepoint->requested)))
		return false;
	/*
	 * We set our flag and then read the request. A thread that starts a pause sets the request
	 * and then reads the flags, with a full barrier in between, in stop_others(). So at least
	 * one side sees the other's store. Without both barriers, a handler could run while the
	 * collector moves objects.
	 */
	smp_store_mb(thread->mutator.borrowed, true);
	/*
	 * kjvm_pause_end() clears the request with a release store, so this acquire shows us all
	 * that the last pause wrote. A pause also ends if the VM is killed, perhaps with its work
	 * half done, which is why the check for a kill comes second.
	 */
	if (likely(!smp_load_acquire(&safepoint->requested) && !kjvm_killed(safepoint->sandbox)))
		return true;
	kjvm_give_back(thread);
	return false;
}

#endif
