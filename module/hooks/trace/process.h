/* SPDX-License-Identifier: GPL-2.0 */
/* Facts about the current process. Context for all of these: Any, with preemption off. */
#ifndef KJVM_HOOKS_TRACE_PROCESS_H
#define KJVM_HOOKS_TRACE_PROCESS_H

#include <linux/kthread.h>
#include <linux/pid_namespace.h>
#include <linux/sched/signal.h>

#include "hooks/trace/hit.h"
#include "sandbox/sandbox.h"

/*
 * For the initial namespace, the numbers come straight from the task. That is faster, and still
 * works after an exiting task has lost its struct pid.
 */
static inline pid_t kjvm_pid_of(struct task_struct *task, struct pid_namespace *pids)
{
	return pids->level ? pid_nr_ns(task_tgid(task), pids) : task_tgid_nr(task);
}

static inline pid_t kjvm_current_tid(struct pid_namespace *pids)
{
	return pids->level ? pid_nr_ns(task_pid(current), pids) : task_pid_nr(current);
}

static inline pid_t kjvm_current_ppid(struct pid_namespace *pids)
{
	if (!pid_alive(current))
		return 0;
	return kjvm_pid_of(rcu_dereference_raw(current->real_parent), pids);
}

/* Whether the current task is a thread of that VM. */
static inline bool kjvm_is_own_thread(const struct kjvm_sandbox *sandbox)
{
	const void *fn;

	if ((current->flags & (PF_KTHREAD | PF_EXITING)) != PF_KTHREAD)
		return false;
	fn = kthread_func(current);
	return fn && kjvm_sandbox_of_kthread(fn, kthread_data(current)) == sandbox;
}

/* These two are about cgroup v2. The second returns the length, or -1. */
u64 kjvm_current_cgroup_id(void);
int kjvm_peek_cgroup_path(char *to, u32 room);

/*
 * Writes the program's arguments, each with its NUL. For an exec that has not succeeded, they are
 * the arguments that it was given. Returns the size, which is @room if there was more, or -1.
 */
int kjvm_peek_argv(char *to, u32 room, const struct kjvm_hit *hit);

/*
 * Writes the process's ID, and then the addresses on its stack, innermost first. It follows frame
 * pointers. Returns the number of words, which is 0 for a kernel thread.
 */
u32 kjvm_peek_user_stack(u64 *to, u32 room, const struct kjvm_hit *hit, struct pid_namespace *pids);

#endif
