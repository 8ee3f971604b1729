/* SPDX-License-Identifier: GPL-2.0 */
/* Tasks are threads, and a task's state is the futex that it sleeps on. */
#ifndef HOSTED_LINUX_SCHED_H
#define HOSTED_LINUX_SCHED_H

#include <linux/cpumask.h>
#include <linux/ktime.h>
#include <linux/refcount.h>
#include <linux/spinlock.h>

#define TASK_RUNNING		0
#define TASK_INTERRUPTIBLE	1
#define TASK_UNINTERRUPTIBLE	2
#define TASK_KILLABLE		TASK_UNINTERRUPTIBLE
#define TASK_IDLE		TASK_UNINTERRUPTIBLE
#define TASK_FREEZABLE		0

#define TASK_COMM_LEN		16
#define THREAD_SIZE		16384UL
#define MAX_SCHEDULE_TIMEOUT	LONG_MAX
#define MIN_NICE		(-20)
#define MAX_NICE		19

struct mm_struct;

struct task_struct {
	int state;
	bool signalled;		/* a signal handler has interrupted its sleep */
	unsigned int policy;	/* stays 0: a thread inherits the real one */
	pid_t pid;
	refcount_t usage;
	char comm[TASK_COMM_LEN];
	const struct cpumask *cpus_ptr;
	struct mm_struct *mm;
	const struct nsproxy *nsproxy;
	u64 timer_slack_ns;
	u64 start_time;
};

/* A thread that the core did not start gets its task when it first asks. */
extern __thread struct task_struct *hosted_current;
struct task_struct *hosted_adopt_thread(void);
#define current (hosted_current ?: hosted_adopt_thread())

#define __set_current_state(value)	WRITE_ONCE(current->state, value)
#define set_current_state(value)	smp_store_mb(current->state, value)

enum hrtimer_mode { HRTIMER_MODE_ABS, HRTIMER_MODE_REL };

void schedule(void);
long schedule_timeout(long timeout);
int schedule_hrtimeout(ktime_t *expires, enum hrtimer_mode mode);
int wake_up_process(struct task_struct *task);
void yield(void);

#define schedule_hrtimeout_range(expires, slack, mode)	schedule_hrtimeout(expires, mode)
#define schedule_timeout_idle(timeout) \
	({ __set_current_state(TASK_IDLE); schedule_timeout(timeout); })

/* The host's scheduler preempts threads by itself, so they never need to yield. */
static inline bool need_resched(void) { return false; }
#define cond_resched() \
	({ might_sleep(); if (HOSTED_CHECKS && hosted_on_resched) hosted_on_resched(); 0; })

/* With HOSTED_CHECKS, a test may set this to be called at every cond_resched(). */
extern void (*hosted_on_resched)(void);

/* A fatal signal ends the process, so none is ever pending. */
#define signal_pending(task)		((task)->signalled)
#define fatal_signal_pending(task)	false

#define task_pid_nr(task)		((task)->pid)
int task_nice(const struct task_struct *task);
void set_user_nice(struct task_struct *task, long nice);

/* A thread inherits its CPU mask. */
static inline int set_cpus_allowed_ptr(struct task_struct *task, const struct cpumask *mask)
{
	return 0;
}

static inline struct task_struct *get_task_struct(struct task_struct *task)
{
	refcount_inc(&task->usage);
	return task;
}

void put_task_struct(struct task_struct *task);

register unsigned long current_stack_pointer asm("rsp");

#endif
