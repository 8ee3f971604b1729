/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Biased locking: a thread that has an object's bias locks it without touching
 * the mark word. A bias counts only while its epoch is that of the class's
 * prototype. Each function here that takes a thread is a GC point.
 */
#ifndef KJVM_RUNTIME_SYNC_BIAS_H
#define KJVM_RUNTIME_SYNC_BIAS_H

#include "object/mark.h"
#include "runtime/thread.h"

/* Once BiasedLockingStartupDelay is over, lets the instances of every class be biased. */
int kjvm_start_biasing(struct kjvm_thread *thread, u64 now_ns);

/* The prototype of a new class. */
static inline u64 kjvm_first_prototype(const struct kjvm_vm *vm)
{
	return vm->biasing ? KJVM_MARK_BIASED : KJVM_MARK_UNLOCKED;
}

/* Might a thread hold the lock by this biased mark? If not, anybody may overwrite it. */
static inline bool kjvm_bias_in_force(const struct kjvm_class *class, u64 mark)
{
	return kjvm_mark_index(mark) &&
	       (mark & ~(KJVM_MARK_INDEX_MASK | KJVM_MARK_AGE_MASK)) == class->prototype_mark;
}

/* The caller wants to lock a biased object: gets it the bias, or takes the bias away. */
int kjvm_take_bias(struct kjvm_thread *thread, const jref *object);

/* Afterwards the object is not biased. */
int kjvm_revoke_bias(struct kjvm_thread *thread, const jref *object);

#endif
