/* SPDX-License-Identifier: GPL-2.0 */
/* Signals to kernel threads. The hosted build needs none, since its waits end without them. */
#ifndef HOSTED_LINUX_SCHED_SIGNAL_H
#define HOSTED_LINUX_SCHED_SIGNAL_H

#include <linux/sched.h>

#define allow_kernel_signal(number)		((void)0)
#define send_sig(number, task, privileged)	((void)(task))

#endif
