// SPDX-License-Identifier: GPL-2.0
/* The VM stack's memory, and the frames that C pushes on it. */
#include <linux/minmax.h>
#include <linux/string.h>

#include "runtime/borrow.h"
#include "runtime/stack/code.h"
#include "runtime/stack/exception.h"
#include "runtime/stack/stack.h"
#include "runtime/task.h"
#include "runtime/thread/shortage.h"

/* Room for a task that starts at the end of KJVM_TASK_ZONE, and for its largest call. */
#define RED_ZONE (KJVM_TASK_ZONE + KJVM_TASK_SLOTS + KJVM_FRAME_SLOTS + KJVM_MAX_ARG_SLOTS + 8)

/* With the allocator's header, a stack of this many slots takes just under 16 KiB. */
#define FIRST_SLOTS 2040

static void use_stack(struct kjvm_thread *thread, union kjvm_slot *stack, u32 slots)
{
	thread->stack.base = stack;
	thread->stack.slots = slots;
	thread->stack.limit = stack + slots - RED_ZONE;
}

static union kjvm_slot *alloc_stack(struct kjvm_thread *thread, u32 slots)
{
	return kjvm_alloc_array(thread->vm->account, KJVM_USE_THREAD, slots,
				sizeof(union kjvm_slot));
}

int kjvm_stack_init(struct kjvm_thread *thread, u64 max_size)
{
	union kjvm_slot *stack = alloc_stack(thread, FIRST_SLOTS);

	if (!stack)
		return -ENOMEM;
	thread->stack.max_slots = max_t(u64, max_size / sizeof(*stack), FIRST_SLOTS);
	use_stack(thread, stack, FIRST_SLOTS);
	return 0;
}

void kjvm_stack_destroy(struct kjvm_thread *thread)
{
	kjvm_free(thread->stack.base);
}

static int move_stack(struct kjvm_thread *thread, u32 slots)
{
	union kjvm_slot *old = thread->stack.base, *new = alloc_stack(thread, slots);
	struct kjvm_frame *frame;

	if (!new)
		return -ENOMEM;
	memcpy(new, old, thread->stack.slots * sizeof(*old));
	thread->fp = new + (thread->fp - old);
	for (frame = kjvm_frame_of(thread->fp); frame->caller_fp;
	     frame = kjvm_frame_of(frame->caller_fp))
		frame->caller_fp = new + (frame->caller_fp - old);
	use_stack(thread, new, slots);
	kjvm_free(old);
	return 0;
}

void kjvm_stack_try_grow(struct kjvm_thread *thread)
{
	if (thread->stack.slots < thread->stack.max_slots)
		move_stack(thread, min(2 * thread->stack.slots, thread->stack.max_slots));
}

int kjvm_stack_reserve(struct kjvm_thread *thread, u32 slots)
{
	u32 needed = thread->fp - thread->stack.base + slots + RED_ZONE;
	u32 ample = min(max(needed, 2 * thread->stack.slots), thread->stack.max_slots);
	u32 spare = kjvm_in_task(thread) ? KJVM_TASK_ZONE : 0;
	int status;

	if (needed <= thread->stack.slots + spare)
		return 0;
	if (kjvm_is_borrowed(thread))
		return kjvm_park(thread);
	if (needed > thread->stack.max_slots + spare)
		status = kjvm_throw_bare(thread, KJVM_StackOverflowError);
	else
		status = kjvm_with_room(thread, move_stack(thread, ample));
	if (status)
		kjvm_pop_frame(thread);
	return status;
}

int kjvm_stack_reserve_for_thaw(struct kjvm_thread *thread, u32 slots)
{
	u64 needed = thread->fp - thread->stack.base + (u64)slots + RED_ZONE;
	u32 doubled = min(2 * thread->stack.slots, thread->stack.max_slots);

	if (kjvm_stack_has_room(thread, slots))
		return 0;
	/*
	 * The frames may have filled the stack of a thread that had fewer frames below them. They
	 * must still be able to run, so here a stack may grow past its limit.
	 */
	if (needed > 2ULL * thread->stack.max_slots)
		return kjvm_throw_bare(thread, KJVM_StackOverflowError);
	return move_stack(thread, max_t(u32, needed, doubled));
}

/* The first slot that the top frame does not use. */
static union kjvm_slot *top_of_stack(const struct kjvm_thread *thread)
{
	const struct kjvm_method *method;

	if (!thread->fp)
		return thread->stack.base;
	method = kjvm_frame_of(thread->fp)->method;
	if (!method)
		return thread->fp + KJVM_TASK_SLOTS;
	if (kjvm_position_of(method, thread->pc))
		return thread->fp + method->code->frame_slots;
	return thread->fp + method->arg_slots;
}

static union kjvm_slot *push_frame(struct kjvm_thread *thread, struct kjvm_method *method,
				   struct kjvm_insn *pc)
{
	union kjvm_slot *fp = top_of_stack(thread) + KJVM_FRAME_SLOTS;

	*kjvm_frame_of(fp) = (struct kjvm_frame){ thread->fp, thread->pc, method };
	thread->fp = fp;
	thread->pc = pc;
	return fp;
}

struct kjvm_task *kjvm_push_task(struct kjvm_thread *thread, const struct kjvm_task_type *type)
{
	struct kjvm_insn *start = thread->vm->client.interpreter.task_start;
	struct kjvm_task *task = (void *)push_frame(thread, NULL, start);

	*task = (struct kjvm_task){
		.type = type,
		.transient_errors = thread->shortage.transient_errors,
	};
	return task;
}

union kjvm_slot *kjvm_push_call(struct kjvm_thread *thread, struct kjvm_method *method)
{
	struct kjvm_task *task = (void *)thread->fp;
	struct kjvm_name returns = kjvm_return_descriptor(method->info->descriptor);
	union kjvm_slot *args;

	task->result.bits = 0;
	task->result_is_ref = kjvm_descriptor_type(returns) == KJVM_T_REF;
	thread->pc = thread->vm->client.interpreter.task_call;
	/*
	 * Another thread may have just translated the method, and set its entry with a release
	 * store. Without this acquire, we could run instructions that we do not yet see in full.
	 */
	args = push_frame(thread, method, smp_load_acquire(&method->entry));
	memset(args, 0, method->arg_slots * sizeof(*args));
	return args;
}
