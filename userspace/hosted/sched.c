// SPDX-License-Identifier: GPL-2.0
/* Putting tasks to sleep and waking them, and the clocks. */

#include <sched.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <time.h>
#include <unistd.h>

#include <linux/sched.h>
#include <linux/sched/cputime.h>
#include <linux/sched/loadavg.h>
#include <net/net_namespace.h>

#include "futex.h"

__thread struct task_struct *hosted_current;
void (*hosted_on_resched)(void);
const struct net init_net = { .net_cookie = 1 };

struct task_struct *hosted_adopt_thread(void)
{
	static __thread struct task_struct task;
	static const struct nsproxy namespaces = { &init_net };

	task.pid = gettid();
	task.cpus_ptr = &hosted_cpus;
	task.nsproxy = &namespaces;
	refcount_set(&task.usage, 1);
	hosted_current = &task;
	return &task;
}

static u64 read_clock(clockid_t clock)
{
	struct timespec now;

	clock_gettime(clock, &now);
	return now.tv_sec * NSEC_PER_SEC + now.tv_nsec;
}

u64 ktime_get_ns(void)
{
	return read_clock(CLOCK_MONOTONIC);
}

u64 ktime_get_real_ns(void)
{
	return read_clock(CLOCK_REALTIME);
}

void ktime_get_real_ts64(struct timespec64 *time)
{
	u64 now = ktime_get_real_ns();

	*time = (struct timespec64){ now / NSEC_PER_SEC, now % NSEC_PER_SEC };
}

/* Returns whether the deadline passed. */
static bool sleep_until(ktime_t deadline)
{
	struct task_struct *task = current;
	int state, err = 0;

	might_sleep();
	while (err != -ETIMEDOUT && (state = smp_load_acquire(&task->state)) != TASK_RUNNING) {
		err = hosted_futex_wait(&task->state, state, deadline);
		if (err == -EINTR && state == TASK_INTERRUPTIBLE) {
			task->signalled = true;
			break;
		}
	}
	set_current_state(TASK_RUNNING);
	return err == -ETIMEDOUT;
}

void schedule(void)
{
	sleep_until(KTIME_MAX);
}

long schedule_timeout(long timeout)
{
	ktime_t deadline;

	if (timeout == MAX_SCHEDULE_TIMEOUT) {
		schedule();
		return timeout;
	}
	deadline =
		ktime_add_safe(ktime_get(), min(timeout, LONG_MAX / NSEC_PER_MSEC) * NSEC_PER_MSEC);
	sleep_until(deadline);
	return max(0LL, DIV_ROUND_UP(deadline - ktime_get(), NSEC_PER_MSEC));
}

int schedule_hrtimeout(ktime_t *expires, enum hrtimer_mode mode)
{
	ktime_t deadline = expires ? max(*expires, 0LL) : KTIME_MAX;

	if (mode == HRTIMER_MODE_REL)
		deadline = ktime_add_safe(deadline, ktime_get());
	return sleep_until(deadline) ? 0 : -EINTR;
}

int wake_up_process(struct task_struct *task)
{
	if (xchg(&task->state, TASK_RUNNING) == TASK_RUNNING)
		return 0;
	hosted_futex_wake(&task->state);
	return 1;
}

void yield(void)
{
	might_sleep();
	sched_yield();
}

int task_nice(const struct task_struct *task)
{
	return getpriority(PRIO_PROCESS, task->pid);
}

/* A thread that has not run yet has no ID, and keeps the value that it inherited. */
void set_user_nice(struct task_struct *task, long nice)
{
	if (task->pid)
		setpriority(PRIO_PROCESS, task->pid, nice);
}

void task_cputime_adjusted(struct task_struct *task, u64 *user_ns, u64 *system_ns)
{
	/* This is Linux's clock ID for one thread's CPU time. A thread has none until it starts. */
	clockid_t clock = ~(unsigned int)READ_ONCE(task->pid) << 3 | 6;
	struct timespec time = {};
	struct rusage usage;

	/* This also brings getrusage() up to date, which would be as old as the last tick. */
	if (READ_ONCE(task->pid))
		clock_gettime(clock, &time);
	if (task != current) {
		*user_ns = time.tv_sec * NSEC_PER_SEC + time.tv_nsec;
		*system_ns = 0;
		return;
	}
	WARN_ON(getrusage(RUSAGE_THREAD, &usage));
	*user_ns = usage.ru_utime.tv_sec * NSEC_PER_SEC + usage.ru_utime.tv_usec * NSEC_PER_USEC;
	*system_ns = usage.ru_stime.tv_sec * NSEC_PER_SEC + usage.ru_stime.tv_usec * NSEC_PER_USEC;
}

const unsigned long *hosted_load_averages(void)
{
	static __thread unsigned long fixed[3];
	double loads[3];

	for (int i = getloadavg(loads, 3) - 1; i >= 0; i--)
		fixed[i] = loads[i] * (1 << FSHIFT);
	return fixed;
}
