/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Monitors and virtual threads that are not mounted. From Java 25 on, such a thread can own
 * monitors, wait to enter one, and be in Object.wait(). The functions here set the thread's state
 * as java.lang.VirtualThread expects, and the library then does the scheduling. Their caller is the
 * mounted virtual thread, which exec/continuation/ is about to freeze or to thaw.
 */
#ifndef KJVM_RUNTIME_SYNC_UNMOUNTED_H
#define KJVM_RUNTIME_SYNC_UNMOUNTED_H

#include "runtime/sync/monitor.h"

/* Is the caller a virtual thread that the library lets us unmount at a monitor? */
bool kjvm_library_allows_unmount(const struct kjvm_thread *thread);

/*
 * These change the owner of the locks from @first on in the caller's lock stack, to
 * KJVM_UNMOUNTED_OWNER and back. None of those locks may be biased. No GC points.
 */
void kjvm_detach_locks(struct kjvm_thread *thread, u32 first);
void kjvm_attach_locks(struct kjvm_thread *thread, u32 first);

/*
 * These queue the caller at @object's monitor, and it must then unmount. Each returns a positive
 * number for kjvm_unmounted_acquire(), or -ENOMEM. The first returns 0 instead if the lock has
 * become free. The second releases the lock, which the caller owns. No GC points.
 */
int kjvm_unmounted_enter(struct kjvm_thread *thread, jref object);
int kjvm_unmounted_wait(struct kjvm_thread *thread, jref object, s64 millis);

/**
 * kjvm_unmounted_acquire() - take the monitor at which a virtual thread has been queued
 * @thread: the caller, on which the library has mounted that thread again
 * @number: what the function that queued it returned
 * @interruptible: set to whether it was in Object.wait(), and has not been notified
 *
 * Context: No GC point.
 * Return: 0, -KJVM_THROWN, or -EBUSY if the thread is still queued and must unmount again.
 */
int kjvm_unmounted_acquire(struct kjvm_thread *thread, u32 number, bool *interruptible);

/* Sleeps until a queued virtual thread should run again, and returns it. A GC point. */
int kjvm_await_unblocked(struct kjvm_thread *thread, jref *unblocked);

/* The queued virtual threads are roots. Context: During a pause. */
void kjvm_unmounted_visit(struct kjvm_vm *vm, struct kjvm_visitor *visitor);

#endif
