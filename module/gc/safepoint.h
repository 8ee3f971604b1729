/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Pauses. A thread that uses the heap is either running, and then polls often,
 * or in a safe region, where it touches no object and a pause does not wait
 * for it. A mutex that running threads take is never held across a GC point.
 */
#ifndef KJVM_GC_SAFEPOINT_H
#define KJVM_GC_SAFEPOINT_H

#include <linux/list.h>
#include <linux/mutex.h>
#include <linux/wait.h>

struct kjvm_heap;

struct kjvm_mutator {
	struct kjvm_heap *heap;
	struct list_head node;
	bool running;
};

struct kjvm_safepoint {
	bool requested;
	struct list_head mutators;	/* stable during a pause */
};

/*
 * All of these are GC points and may sleep. Those that return an int give 0, or
 * -EINTR once the VM is killed: the heap may then be in any state, and the
 * caller must unwind without touching an object.
 */

/* Attaching leaves the calling thread running; detaching takes it in either state. */
int kjvm_mutator_attach(struct kjvm_heap *heap, struct kjvm_mutator *self);
void kjvm_mutator_detach(struct kjvm_mutator *self);

void kjvm_enter_safe_region(struct kjvm_mutator *self);
int __must_check kjvm_leave_safe_region(struct kjvm_mutator *self);

/* Waits out a pause, if one has been asked for. */
int __must_check kjvm_safepoint_poll(struct kjvm_mutator *self);

/* Stops all other threads, after any pause that came first. End it only if it began. */
int __must_check kjvm_pause_begin(struct kjvm_mutator *self);
void kjvm_pause_end(struct kjvm_mutator *self);

#endif
