/* SPDX-License-Identifier: GPL-2.0 */
/* A VM's kernel threads. sandbox/sandbox.h has the functions that start and end them. */
#ifndef KJVM_SANDBOX_THREADS_SPAWN_H
#define KJVM_SANDBOX_THREADS_SPAWN_H

#include <linux/list.h>

struct kjvm_sandbox;

/**
 * struct kjvm_kthreads - the kernel threads of a VM, under its sandbox's lock
 * @count: how many are @running, visitors apart
 * @nr_visitors: how many of the tools' threads are
 * @running: those that run
 * @finished: those that have returned and are yet to be joined
 */
struct kjvm_kthreads {
	u32 count, nr_visitors;
	struct list_head running, finished;
};

/*
 * Whose is the kernel thread with this function and data? NULL if no VM's.
 * Context: Any, on that thread, before it starts to exit.
 */
const struct kjvm_sandbox *kjvm_sandbox_of_kthread(const void *fn, const void *data);

#endif
