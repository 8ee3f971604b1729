/* SPDX-License-Identifier: GPL-2.0 */
/*
 * C never calls Java directly, because nested calls could overflow the kernel's stack. Instead it
 * pushes a task, and returns -KJVM_PENDING to the dispatch loop. A task is a frame on the VM stack
 * with a C function, which the loop calls once for each step; a step may push a call of a Java
 * method. It has nothing to do with the kernel's struct task_struct.
 *
 * A kill can drop a task between any two steps, so a task must not own memory or hold a mutex from
 * one step to the next.
 */
#ifndef KJVM_RUNTIME_TASK_H
#define KJVM_RUNTIME_TASK_H

#include "runtime/thread.h"

struct kjvm_task;

/**
 * struct kjvm_task_type - what a task does
 * @run: Called once the task is on top, and again each time that a call or a
 *	task which it pushed has ended. If it returns 0, the task is popped and
 *	whatever pushed it is run again. If it throws, @unwind sees that too.
 * @unwind: Optional. An exception, which kjvm_caught() gives, is passing
 *	through. Return -KJVM_THROWN to pop the task and let that exception or a
 *	new one go on, or 0 to swallow it and have @run called again.
 * @visit: Optional. Visits the references that the task keeps outside struct kjvm_task.
 */
struct kjvm_task_type {
	int (*run)(struct kjvm_thread *thread, struct kjvm_task *task);
	int (*unwind)(struct kjvm_thread *thread, struct kjvm_task *task);
	void (*visit)(struct kjvm_task *task, struct kjvm_visitor *visitor);
};

#define KJVM_TASK_REFS 5

/* A task's state, which starts zeroed. It moves with the VM stack, but only between steps. */
struct kjvm_task {
	union kjvm_slot result;		/* of its last call; a root if that is a reference */
	const struct kjvm_task_type *type;
	bool result_is_ref;
	u16 step;			/* the fields from here to @refs are for @type's own use */
	u32 number;
	void *subject;
	void *detail;
	jref refs[KJVM_TASK_REFS];	/* roots */
	u32 transient_errors;			/* the thread's count when the task was pushed */
};

#define KJVM_TASK_SLOTS (sizeof(struct kjvm_task) / sizeof(union kjvm_slot))

/* Never fails, and is no GC point. Fill the task in, then return -KJVM_PENDING. */
struct kjvm_task *kjvm_push_task(struct kjvm_thread *thread, const struct kjvm_task_type *type);

/*
 * Pushes a call of @method, without virtual dispatch. Only a task's @run may do this. The method's
 * class must be linked, and initialised too if the method is static. Never fails, and is no GC
 * point. Fill in the argument slots that this returns, then return -KJVM_PENDING.
 */
union kjvm_slot *kjvm_push_call(struct kjvm_thread *thread, struct kjvm_method *method);

/* From @run: pops the task, and makes the native that pushed it return @value. */
static inline int kjvm_task_return(struct kjvm_thread *thread, union kjvm_slot value)
{
	thread->result = value;
	return -KJVM_RETURNED;
}

#endif
