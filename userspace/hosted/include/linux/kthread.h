/* SPDX-License-Identifier: GPL-2.0 */
/* Kernel threads. */
#ifndef HOSTED_LINUX_KTHREAD_H
#define HOSTED_LINUX_KTHREAD_H

#include <linux/sched.h>

/* The thread waits for its first wake_up_process(), and must be ended by kthread_stop(). */
__printf(3, 4)
struct task_struct *kthread_create(int (*fn)(void *data), void *data, const char *format, ...);
int kthread_stop(struct task_struct *task);
bool kthread_should_stop(void);

#endif
