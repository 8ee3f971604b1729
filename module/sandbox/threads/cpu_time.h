/* SPDX-License-Identifier: GPL-2.0 */
/* The CPU time of a VM's threads, which spawn.c keeps. */
#ifndef KJVM_SANDBOX_THREADS_CPU_TIME_H
#define KJVM_SANDBOX_THREADS_CPU_TIME_H

#include <linux/types.h>

struct kjvm_sandbox;

/* Like kjvm_sandbox_cpu_ns(), but without the handlers that ran where their event happened. */
u64 kjvm_threads_cpu_ns(struct kjvm_sandbox *sandbox);

#endif
