// SPDX-License-Identifier: GPL-2.0
/*
 * Letting go of files at the end of a VM. Closing a file, or dropping the last reference to a
 * folder, can wait for a file system for ever. The reaper must not, so a thread does it instead.
 */

#include <linux/kthread.h>
#include <linux/module.h>
#include <linux/sched/task.h>
#include <linux/slab.h>

#include "sandbox/host/internal.h"

/* A healthy file system is done long before this, and can then be unmounted at once. */
#define PATIENCE HZ

/*
 * The janitor sets @parted when it has finished, and the waiter when it gives up. The one who finds
 * it set already knows what the other has done: the janitor then frees the job by itself, and the
 * waiter waits after all. The job has a reference to the module, and a place in @quota.
 */
struct job {
	void (*fn)(void *arg);
	void *arg;
	struct kjvm_quota *quota;
	struct completion done;
	atomic_t parted;
};

static void free_job(struct job *job)
{
	kjvm_quota_drop_stray(job->quota);
	kfree(job);
}

static int run_janitor(void *data)
{
	struct job *job = data;

	job->fn(job->arg);
	if (atomic_xchg(&job->parted, true)) {
		free_job(job);
		module_put_and_kthread_exit(0);
	}
	complete(&job->done);
	return 0;
}

void kjvm_tidy_up(struct kjvm_quota *quota, void (*fn)(void *arg), void *arg)
{
	struct job *job = kzalloc(sizeof(*job), GFP_KERNEL | __GFP_NOFAIL);
	struct task_struct *task = kthread_create(run_janitor, job, "kjvm-janitor");

	if (IS_ERR(task)) {
		kfree(job);
		fn(arg);
		return;
	}
	job->fn = fn;
	job->arg = arg;
	job->quota = quota;
	kjvm_quota_add_stray(quota);
	init_completion(&job->done);
	__module_get(THIS_MODULE);
	get_task_struct(task);
	wake_up_process(task);
	if (wait_for_completion_timeout(&job->done, PATIENCE) || atomic_xchg(&job->parted, true)) {
		kthread_stop(task);
		free_job(job);
		module_put(THIS_MODULE);
	}
	put_task_struct(task);
}
