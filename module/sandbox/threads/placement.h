/* SPDX-License-Identifier: GPL-2.0 */
/* Giving a VM's threads the limits of the task that started it. */
#ifndef KJVM_SANDBOX_THREADS_PLACEMENT_H
#define KJVM_SANDBOX_THREADS_PLACEMENT_H

#include <linux/cpumask.h>

struct kjvm_sandbox;
struct task_struct;

/**
 * struct kjvm_placement - where a VM's threads run; constant once it has been started
 * @nice: their nice value
 * @nr_cpus: how many CPUs they may run on
 * @cpus: which
 * @anchor: the thread whose cgroups they join, or NULL; see placement.c
 */
struct kjvm_placement {
	int nice;
	u32 nr_cpus;
	cpumask_var_t cpus;
	struct kjvm_anchor *anchor;
};

/**
 * kjvm_place_thread() - give a new thread the cgroups, priority and CPUs of its VM
 * @sandbox: the VM's sandbox. Before kjvm_sandbox_adopt(), the thread stays in the root cgroup.
 * @task: a kernel thread that has not yet run
 * @cpus: gets the mask that @task was given
 *
 * Context: Any task. May sleep.
 * Return: 0 or -EAGAIN.
 */
int kjvm_place_thread(struct kjvm_sandbox *sandbox, struct task_struct *task,
		      struct cpumask *cpus);

/* A thread that has been placed calls this first of all, with the mask that it was given. */
void kjvm_settle_thread(const struct cpumask *cpus);

/* Records the calling task's nice value and CPU mask as the VM's. */
void kjvm_placement_note_caller(struct kjvm_sandbox *sandbox);

/* Undoes kjvm_sandbox_adopt(), if that was called. The VM has no threads. May sleep. */
void kjvm_placement_destroy(struct kjvm_sandbox *sandbox);

#endif
