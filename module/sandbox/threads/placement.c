// SPDX-License-Identifier: GPL-2.0
/*
 * Where a VM's threads run. A module can move a task only into the cgroups of another task, and a
 * VM needs new threads long after its starter has exited. So each VM has an anchor: a thread that
 * copies the starter's cgroups and scheduling policy, moves to the mirror of the starter's cgroup,
 * and then only sleeps. All other threads of the VM copy the anchor.
 */

#include <linux/cgroup.h>
#include <linux/completion.h>
#include <linux/cred.h>
#include <linux/err.h>
#include <linux/kthread.h>
#include <linux/sched/task.h>
#include <uapi/linux/sched/types.h>

#include "sandbox/sandbox.h"
#include "sandbox/threads/cgroup_mirror.h"
#include "sandbox/threads/placement.h"

/*
 * Has a reference to @task. That task sets @err, and on failure @error, and then completes @placed.
 */
struct kjvm_anchor {
	struct task_struct *task;
	struct kjvm_sandbox *sandbox;
	struct kjvm_mirror_member member;
	struct completion placed;
	struct kjvm_error *error;
	int err;
};

static int join_cgroups(struct task_struct *task, struct task_struct *model)
{
	int err = 0;
#ifdef CONFIG_CGROUPS
	const struct cred *callers;

	/*
	 * Skip the move if the cgroups are the same, because it takes a global lock and an RCU
	 * grace period.
	 */
	if (rcu_access_pointer(model->cgroups) == rcu_access_pointer(task->cgroups))
		return 0;
	/*
	 * A cpuset takes a task only from a caller who has all of that task's capabilities. So we
	 * act with the new thread's own credentials, which cannot change before it has run.
	 */
	callers = override_creds(rcu_dereference_protected(task->real_cred, true));
	err = cgroup_attach_task_all(model, task);
	revert_creds(callers);
#endif
	return err;
}

/*
 * Newer kernels list each kernel thread when it first runs. Whenever CPUs are isolated or given
 * back, they allow every listed thread all other CPUs, whatever its cpuset says. A thread that
 * starts with PF_NO_SETAFFINITY is not listed, so it gets that flag until kjvm_settle_thread().
 *
 * A thread in the root cgroup stays listed, because there only the list moves it off isolated CPUs.
 */
static void keep_to_cpuset(struct task_struct *task)
{
#ifdef CONFIG_CPUSETS
	rcu_read_lock();
	if (cgroup_parent(task_dfl_cgroup(task)) || task_css(task, cpuset_cgrp_id)->parent)
		task->flags |= PF_NO_SETAFFINITY;
	rcu_read_unlock();
#endif
}

void kjvm_settle_thread(const struct cpumask *cpus)
{
#ifdef CONFIG_CPUSETS
	current->flags &= ~PF_NO_SETAFFINITY;
#endif
	/* A listed thread has just had its mask reset. */
	set_cpus_allowed_ptr(current, cpus);
}

static int inherit_from(struct task_struct *task, struct task_struct *model)
{
	struct sched_attr attr = { .sched_policy = READ_ONCE(model->policy) };

	/* A real-time policy is not passed on. */
	if ((attr.sched_policy == SCHED_IDLE || attr.sched_policy == SCHED_BATCH) &&
	    sched_setattr_nocheck(task, &attr))
		return -EAGAIN;
	if (join_cgroups(task, model))
		return -EAGAIN;
	keep_to_cpuset(task);
	return 0;
}

int kjvm_place_thread(struct kjvm_sandbox *sandbox, struct task_struct *task,
		      struct cpumask *cpus)
{
	/*
	 * A visitor may be started while kjvm_sandbox_adopt() is running. That function stores the
	 * anchor with a release, so an anchor that is seen here is already in its mirror.
	 */
	struct kjvm_anchor *anchor = smp_load_acquire(&sandbox->placement.anchor);
	struct task_struct *model = anchor ? anchor->task : task;

	if (inherit_from(task, model))
		return -EAGAIN;
	set_user_nice(task, sandbox->placement.nice);
	/*
	 * Setting a mask would override the cpuset, which may have changed since the VM started. So
	 * use only the CPUs that the anchor still has.
	 */
	if (!cpumask_and(cpus, sandbox->placement.cpus, model->cpus_ptr))
		cpumask_copy(cpus, model->cpus_ptr);
	set_cpus_allowed_ptr(task, cpus);
	return 0;
}

static int run_anchor(void *data)
{
	struct kjvm_anchor *anchor = data;

	kjvm_settle_thread(anchor->sandbox->placement.cpus);
	anchor->err = kjvm_mirror_enter(&anchor->member, anchor->sandbox, anchor->error);
	/* Entering a cpuset replaces the mask. */
	set_cpus_allowed_ptr(current, anchor->sandbox->placement.cpus);
	complete(&anchor->placed);
	for (;;) {
		set_current_state(TASK_IDLE);
		if (kthread_should_stop())
			break;
		schedule();
	}
	__set_current_state(TASK_RUNNING);
	return 0;
}

static void free_anchor(struct kjvm_anchor *anchor)
{
	if (anchor->task) {
		kthread_stop(anchor->task);
		put_task_struct(anchor->task);
	}
	kjvm_mirror_leave(&anchor->member);
	kjvm_uncharge(&anchor->sandbox->account, KJVM_USE_INTERNAL, KJVM_KTHREAD_SIZE);
	kjvm_free(anchor);
}

static struct kjvm_anchor *new_anchor(struct kjvm_sandbox *sandbox)
{
	struct kjvm_account *account = &sandbox->account;
	struct kjvm_anchor *anchor = kjvm_alloc(account, KJVM_USE_INTERNAL, sizeof(*anchor));

	if (!anchor || kjvm_charge(account, KJVM_USE_INTERNAL, KJVM_KTHREAD_SIZE)) {
		kjvm_free(anchor);
		return NULL;
	}
	anchor->sandbox = sandbox;
	init_completion(&anchor->placed);
	return anchor;
}

static int start_anchor(struct kjvm_anchor *anchor, struct kjvm_error *error)
{
	struct task_struct *task = kthread_create(run_anchor, anchor, "kjvm-anchor");

	if (IS_ERR(task))
		return kjvm_fail(error, PTR_ERR(task), "the kernel has no thread to give");
	anchor->task = get_task_struct(task);
	if (inherit_from(task, current))
		return kjvm_fail(error, -EAGAIN, "cannot give a thread the caller's cgroups");
	anchor->error = error;
	wake_up_process(task);
	wait_for_completion(&anchor->placed);
	return anchor->err;
}

void kjvm_placement_note_caller(struct kjvm_sandbox *sandbox)
{
	sandbox->placement.nice = task_nice(current);
	cpumask_and(sandbox->placement.cpus, current->cpus_ptr, cpu_online_mask);
	sandbox->placement.nr_cpus = cpumask_weight(sandbox->placement.cpus) ?: 1;
}

int kjvm_sandbox_adopt(struct kjvm_sandbox *sandbox, struct kjvm_error *error)
{
	struct kjvm_anchor *anchor = new_anchor(sandbox);
	int err;

	if (!anchor)
		return kjvm_fail(error, -ENOMEM, "out of memory for the VM's first thread: %s",
				 kjvm_why_no_memory(&sandbox->account));
	kjvm_placement_note_caller(sandbox);
	err = start_anchor(anchor, error);
	if (err) {
		free_anchor(anchor);
		return err;
	}
	/*
	 * kjvm_place_thread() reads this with an acquire. Without the release, it could copy the
	 * anchor's old cgroups, and leave a thread in the starter's cgroup.
	 */
	smp_store_release(&sandbox->placement.anchor, anchor);
	return 0;
}

void kjvm_placement_destroy(struct kjvm_sandbox *sandbox)
{
	if (sandbox->placement.anchor)
		free_anchor(sandbox->placement.anchor);
}
