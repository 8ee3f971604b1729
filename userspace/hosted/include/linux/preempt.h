/* SPDX-License-Identifier: GPL-2.0 */
/* Atomic sections. A process cannot keep its CPU, so they are only counted. */
#ifndef HOSTED_LINUX_PREEMPT_H
#define HOSTED_LINUX_PREEMPT_H

#include <linux/kernel.h>

static inline void preempt_disable(void)
{
	if (HOSTED_CHECKS)
		hosted_atomic_depth++;
	barrier();
}

static inline void preempt_enable(void)
{
	barrier();
	WARN_ON(HOSTED_CHECKS && --hosted_atomic_depth < 0);
}

#define in_task() true

#endif
