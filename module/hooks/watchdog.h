/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The time limit of a handler's call, for every kind of hook. A thread says when a call begins and
 * ends. If the limit passes in between, the thread becomes overdue: its waits end, and an Error is
 * thrown in it (runtime/thread.h). A call that is still running at twice its limit has stalled.
 * Time in collection pauses, and time for which the VM is suspended, is not counted.
 *
 * The watchdog runs on a workqueue, so it works even if all of the VM's threads are stuck. It ticks
 * only while there are calls.
 */
#ifndef KJVM_HOOKS_WATCHDOG_H
#define KJVM_HOOKS_WATCHDOG_H

#include "runtime/thread.h"

/* The shortest and the longest tick. A call may get two ticks more than its limit. */
#define KJVM_TICK_MS		10
#define KJVM_LONGEST_TICK_MS	500

/* Gives the VM a watchdog that ticks at least every @tick_ms. May sleep. Returns 0 or -ENOMEM. */
int kjvm_watchdog_init(struct kjvm_vm *vm, u32 tick_ms);

/*
 * Context: These two need kjvm_watchdog_init() first. They never sleep, and must not be called in a
 * hard interrupt.
 */

void kjvm_watch_call(struct kjvm_thread *thread, u32 limit_ms);

/*
 * Ends the watch, and clears the thread's overdue state. Returns whether the call was overdue.
 * Harmless if no call is being watched.
 */
bool kjvm_unwatch_call(struct kjvm_thread *thread);

/*
 * Sleeps until a call has stalled, and gives the java.lang.Thread that runs it. Each such call is
 * given once. A GC point. Returns 0 or -EINTR.
 */
int kjvm_await_stalled_call(struct kjvm_thread *thread, jref *stalled);

/* Context: The VM has no thread left. May sleep. */
void kjvm_watchdog_destroy(struct kjvm_watchdog *watchdog);

#endif
