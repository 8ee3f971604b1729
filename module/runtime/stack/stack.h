/* SPDX-License-Identifier: GPL-2.0 */
/*
 * A thread's VM stack starts small and doubles up to -Xss. A frame is pushed first, and the limit
 * is checked afterwards. That is safe because there is a red zone past the limit.
 */
#ifndef KJVM_RUNTIME_STACK_STACK_H
#define KJVM_RUNTIME_STACK_STACK_H

#include "runtime/thread.h"

/* The red zone covers frames of up to this many slots. A larger method reserves its own room. */
#define KJVM_SMALL_FRAME	128

/* Tasks may start this far past the limit, so that a full stack can still resolve a site. */
#define KJVM_TASK_ZONE		384

/* Returns 0 or -ENOMEM. */
int kjvm_stack_init(struct kjvm_thread *thread, u64 max_size);
void kjvm_stack_destroy(struct kjvm_thread *thread);

/*
 * Makes sure that there are @slots slots above the top frame's base, which may move the stack. If
 * the stack cannot grow that far, pops that frame and throws. May sleep.
 */
int kjvm_stack_reserve(struct kjvm_thread *thread, u32 slots);

/* Doubles the stack, which moves it, if -Xss and the memory allow. May sleep; no GC point. */
void kjvm_stack_try_grow(struct kjvm_thread *thread);

/* Are there @slots slots above the top frame's base, besides the red zone? */
static inline bool kjvm_stack_has_room(const struct kjvm_thread *thread, u32 slots)
{
	return thread->stack.limit - thread->fp >= (s64)slots;
}

/*
 * Like kjvm_stack_reserve(), for the frames of a continuation. It pops no frame, and returns
 * -ENOMEM if memory is short. No GC point.
 */
int kjvm_stack_reserve_for_thaw(struct kjvm_thread *thread, u32 slots);

static inline bool kjvm_in_task(const struct kjvm_thread *thread)
{
	return !kjvm_frame_of(thread->fp)->method;
}

/* Pops the top frame. The caller's frame is then at the instruction that made the call. */
static inline void kjvm_pop_frame(struct kjvm_thread *thread)
{
	const struct kjvm_frame *frame = kjvm_frame_of(thread->fp);

	thread->pc = frame->caller_pc;
	thread->fp = frame->caller_fp;
}

/* For the heap's visit_mutator(). Context: During a pause. */
void kjvm_visit_frames(struct kjvm_thread *thread, struct kjvm_visitor *visitor, bool unloading);

/* Returns 0 if kjvm_visit_frames() will know every frame's pc, or ends the VM and gives -EINTR. */
int kjvm_check_frames(struct kjvm_thread *thread);

#endif
