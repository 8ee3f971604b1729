/* SPDX-License-Identifier: GPL-2.0 */
/* A VM's Java threads: starting and ending them, and how they sleep and wake each other. */
#ifndef KJVM_RUNTIME_THREAD_THREADS_H
#define KJVM_RUNTIME_THREAD_THREADS_H

#include <linux/ktime.h>

#include "runtime/task.h"

/* Thread.threadStatus, as JVMTI defines it. */
enum kjvm_thread_status {
	KJVM_THREAD_TERMINATED		= 0x002,
	KJVM_THREAD_RUNNABLE		= 0x005,
	KJVM_THREAD_SLEEPING		= 0x0e1,
	KJVM_THREAD_WAITING		= 0x191,
	KJVM_THREAD_WAITING_TIMED	= 0x1a1,
	KJVM_THREAD_PARKED		= 0x291,
	KJVM_THREAD_PARKED_TIMED	= 0x2a1,
	KJVM_THREAD_BLOCKED		= 0x401,
};

/**
 * struct kjvm_threads - the threads of a VM
 * @lock: guards the other fields. Only running threads take it, so code in a pause does not
 *	need it.
 * @table: by index; entry 0 is unused, as are those of threads that have ended
 * @size: of @table
 * @first_free: no lower entry is free
 * @nr_keepers: how many things keep the VM alive: the non-daemon threads in @table, plus
 *	@nr_other_keepers
 * @nr_other_keepers: how many of those are not threads, such as attached hooks
 * @ended: the main thread waits here until it is the only keeper
 */
struct kjvm_threads {
	struct mutex lock;
	struct kjvm_thread **table;
	u32 size, first_free;
	u32 nr_keepers, nr_other_keepers;
	wait_queue_head_t ended;
};

int kjvm_threads_init(struct kjvm_vm *vm);
void kjvm_threads_destroy(struct kjvm_vm *vm);

/* Starts the VM's first thread, which runs @task. The task must create the Thread object. */
int kjvm_start_main_thread(struct kjvm_vm *vm, const struct kjvm_task_type *task);

/*
 * Makes the caller, a kernel thread from kjvm_spawn(), a daemon Java thread and runs @task on it.
 * The task must create the Thread object. Does nothing if there is no memory for the thread.
 */
void kjvm_become_daemon(struct kjvm_vm *vm, const struct kjvm_task_type *task);

/* The last step of a thread of a killed VM. The reaper takes it for a thread that it abandons. */
void kjvm_leave_killed_vm(struct kjvm_thread *thread);

/* Thread.start0(). A GC point if memory is short. */
int kjvm_start_thread(struct kjvm_thread *thread, jref object);

/* Like kjvm_start_thread(), for a thread of the VM's own, which runs @life and not Thread.run(). */
int kjvm_start_thread_with(struct kjvm_thread *thread, jref object,
			   const struct kjvm_task_type *life);

/* Makes @object the Thread of @thread, and marks it as alive. */
void kjvm_adopt_thread_object(struct kjvm_thread *thread, jref object);

/*
 * Ends a thread, as the last steps of its first task. @task->number counts them, from 0. It reports
 * the exception in @task->refs[0] if there is one, calls Thread.exit(), and wakes the threads that
 * wait in join(). Returns 0 when all that is done.
 */
int kjvm_end_thread(struct kjvm_thread *thread, struct kjvm_task *task);

/* The @unwind of such a task: keeps the first exception in @task->refs[0], and drops others. */
int kjvm_keep_uncaught(struct kjvm_thread *thread, struct kjvm_task *task);

/* Sleeps until nothing but the caller keeps the VM alive. A GC point. */
int kjvm_await_other_threads(struct kjvm_thread *thread);

/* Adds @change to the number of things other than threads that keep the VM alive. May sleep. */
void kjvm_add_keepers(struct kjvm_vm *vm, int change);

/* The thread that has @index, or NULL. Context: Under the threads' lock, or in a pause. */
struct kjvm_thread *kjvm_thread_at(const struct kjvm_vm *vm, u64 index);

/* The live thread behind a Thread, or NULL. Context: Under the threads' lock, or in a pause. */
struct kjvm_thread *kjvm_thread_of(const struct kjvm_thread *thread, jref object);

/* The thread on which the virtual thread @object is mounted, or NULL. Context: In a pause. */
struct kjvm_thread *kjvm_thread_running(const struct kjvm_thread *thread, jref object);

/* Thread.stop0() of another thread. No GC point. */
int kjvm_stop_thread(struct kjvm_thread *thread, jref object, jref exception);

/* Throws the exception that another thread's Thread.stop() has left, or returns 0. No GC point. */
int kjvm_throw_if_stopped(struct kjvm_thread *thread);

/* sleep.c */

void kjvm_set_thread_status(struct kjvm_thread *thread, enum kjvm_thread_status status);

/**
 * kjvm_sleep() - sleep in a safe region
 * @thread: the caller
 * @wanted: the sleep ends once this is true; whoever sets it wakes @thread->task
 * @deadline: on the monotonic clock, or KTIME_MAX
 * @interruptible: whether an interrupt ends it too; its flag is left set
 *
 * Context: A GC point.
 * Return: 0 for any of those, or -EINTR.
 */
int kjvm_sleep(struct kjvm_thread *thread, const bool *wanted, ktime_t deadline,
	       bool interruptible);

/* Returns the time @amount units from now. On overflow, returns 0 or KTIME_MAX. */
ktime_t kjvm_deadline(s64 amount, u32 unit_ns);

/* Reads and clears the thread's interrupt flag. */
bool kjvm_take_interrupt(struct kjvm_thread *thread);

/* Both do nothing to a Thread that is not alive. Java has already set the interrupt flag. */
void kjvm_unpark(struct kjvm_thread *thread, jref object);
void kjvm_interrupt(struct kjvm_thread *thread, jref object);

#endif
