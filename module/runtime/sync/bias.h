/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Biased locking. A thread to which an object is biased locks it without writing the mark word. A
 * bias is valid only while its epoch equals that of the class's prototype mark word. Each function
 * here that takes a thread is a GC point, unless it says otherwise.
 */
#ifndef KJVM_RUNTIME_SYNC_BIAS_H
#define KJVM_RUNTIME_SYNC_BIAS_H

#include "object/mark.h"
#include "runtime/thread.h"

/* Once BiasedLockingStartupDelay is over, lets the instances of every class be biased. */
int kjvm_start_biasing(struct kjvm_thread *thread, u64 now_ns);

/* Returns the mark word with which the instances of a new class start. */
static inline u64 kjvm_first_prototype(const struct kjvm_vm *vm)
{
	return vm->biasing ? KJVM_MARK_BIASED : KJVM_MARK_UNLOCKED;
}

/*
 * Might a thread hold the lock through this biased mark word? Not if it names no thread, or has an
 * old epoch. Any thread may then overwrite it.
 */
static inline bool kjvm_bias_in_force(const struct kjvm_class *class, u64 mark)
{
	return kjvm_mark_index(mark) &&
	       (mark & ~(KJVM_MARK_INDEX_MASK | KJVM_MARK_AGE_MASK)) == class->prototype_mark;
}

/* For a caller that wants to lock a biased object: biases it to the caller, or revokes the bias. */
int kjvm_take_bias(struct kjvm_thread *thread, const jref *object);

/* Afterwards the object is not biased. */
int kjvm_revoke_bias(struct kjvm_thread *thread, const jref *object);

/* Revokes the biases of the locks from @first on in the caller's lock stack. No GC point. */
void kjvm_unbias_locks(struct kjvm_thread *thread, u32 first);

#endif
