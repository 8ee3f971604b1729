/* SPDX-License-Identifier: GPL-2.0 */
/* A VM's kernel threads. sandbox/sandbox.h has the functions that start and end them. */
#ifndef KJVM_SANDBOX_THREADS_SPAWN_H
#define KJVM_SANDBOX_THREADS_SPAWN_H

#include <linux/list.h>

struct kjvm_sandbox;

/**
 * struct kjvm_kthreads - the kernel threads of a VM, under its sandbox's lock
 * @count: how many threads are running, not counting visitors
 * @nr_visitors: how many visitors are running
 * @running: the running threads, including visitors
 * @finished: the threads that have returned and have yet to be joined
 */
struct kjvm_kthreads {
	u32 count, nr_visitors;
	struct list_head running, finished;
};

/*
 * Returns the sandbox of the kernel thread that has this function and data, or NULL if the thread
 * belongs to no VM. Context: Any, on that thread, before it starts to exit.
 */
const struct kjvm_sandbox *kjvm_sandbox_of_kthread(const void *fn, const void *data);

#endif
