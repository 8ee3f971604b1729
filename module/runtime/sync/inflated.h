/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Inflated monitors. A monitor is in use only while it has an owner or waiters, and the last thread
 * to leave deflates it. Each of those threads holds a reference to the object, so the collectors
 * need not know about monitors.
 */
#ifndef KJVM_RUNTIME_SYNC_INFLATED_H
#define KJVM_RUNTIME_SYNC_INFLATED_H

#include "runtime/sync/monitor.h"

/*
 * Takes a lock that is lightweight or inflated, inflating it and sleeping if
 * need be. A GC point. Returns -EAGAIN if the mark word is in another state,
 * -EALREADY if the caller is the owner, and -EBUSY in place of sleeping unless @may_sleep.
 */
int kjvm_inflated_enter(struct kjvm_thread *thread, const jref *object, bool may_sleep);

/* The caller owns the object. Returns false if its lock is not inflated. */
bool kjvm_inflated_exit(struct kjvm_thread *thread, jref object);

/* The caller owns the object, whose lock is not biased. A GC point. */
int kjvm_inflated_wait(struct kjvm_thread *thread, const jref *object, ktime_t deadline);

/* The caller owns the object. */
void kjvm_inflated_notify(struct kjvm_thread *thread, jref object, bool all);

/*
 * The index of the thread that has the monitor. 0 if there is none, or if that is an unmounted
 * virtual thread. Context: During a pause.
 */
u32 kjvm_inflated_owner(struct kjvm_thread *thread, jref object);

#endif
