/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The frames of a continuation that has yielded. They are frozen: copied to two ordinary arrays of
 * its StackChunk, one with their references and one with everything else. The collectors therefore
 * need not know about continuations, and a forgotten one is garbage like any other object.
 */
#ifndef KJVM_EXEC_CONTINUATION_FROZEN_H
#define KJVM_EXEC_CONTINUATION_FROZEN_H

#include "runtime/thread.h"

/*
 * Copies the frames and the lock records of the caller's continuation to *@chunk, and leaves the
 * stack as it is. None of those frames may be a task's, and none of the locks may be biased. The
 * top frame must be a native's, whose arguments are dropped, or be at a LOCK. A GC point.
 */
int kjvm_freeze(struct kjvm_thread *thread, const jref *chunk);

/* Empties @chunk. It keeps its arrays for the next time. */
void kjvm_forget_frozen(struct kjvm_thread *thread, jref chunk);

/* How many slots above the entry's frame, and how many lock records, a thaw needs. */
struct kjvm_frozen_size {
	u32 slots, locks;
};

/* Throws if @chunk has no frames. No GC point. */
int kjvm_frozen_size(struct kjvm_thread *thread, jref chunk, struct kjvm_frozen_size *size);

/*
 * Moves the frames and the lock records from @chunk to the caller's stacks, which must have room
 * for them. The top frame must be the task that enters the continuation. No GC point.
 */
int kjvm_thaw(struct kjvm_thread *thread, jref chunk);

/*
 * Reads the frozen frames one by one, from the top. *@cursor starts as 0. Sets the method and the
 * pc of @walk, and returns false after the last frame. @chunk may be null. No GC point.
 */
bool kjvm_next_frozen_frame(struct kjvm_thread *thread, jref chunk, u32 *cursor,
			    struct kjvm_walk *walk);

#endif
