// SPDX-License-Identifier: GPL-2.0
/* The helper threads, from the first collection that wants them until the VM ends. */
#include "gc/workers/gang.h"

#include <linux/kernel.h>
#include <linux/sched/cputime.h>

#include "gc/heap/collector.h"
#include "gc/report/log.h"

/* Copying this much takes several times as long as waking a helper. */
#define BYTES_PER_WORKER SZ_256K

struct helper {
	struct kjvm_grey_set grey;
	struct kjvm_worker worker;
};

static void init_worker(struct kjvm_worker *worker, struct kjvm_collector *gc,
			struct kjvm_grey_set *grey)
{
	worker->gc = gc;
	worker->grey = grey;
	worker->index = gc->gang->size;
	spin_lock_init(&worker->queue.lock);
}

int kjvm_gang_init(struct kjvm_collector *gc, u32 wanted)
{
	struct kjvm_account *account = &gc->sandbox->account;
	struct kjvm_gang *gang = kjvm_alloc(account, KJVM_USE_GC, sizeof(*gang));
	struct kjvm_worker *leader;

	if (!gang)
		return -ENOMEM;
	gc->gang = gang;
	gang->wanted = wanted;
	init_waitqueue_head(&gang->called);
	init_waitqueue_head(&gang->progress);
	spin_lock_init(&gang->lock);
	gang->workers = kjvm_alloc_array(account, KJVM_USE_GC, wanted, sizeof(*gang->workers));
	leader = gang->workers ? kjvm_alloc(account, KJVM_USE_GC, sizeof(*leader)) : NULL;
	if (!leader)
		return -ENOMEM;
	init_worker(leader, gc, &gc->grey);
	gang->workers[gang->size++] = leader;
	return 0;
}

static void free_helper(struct helper *helper)
{
	kjvm_grey_destroy(&helper->grey);
	kjvm_free(helper);
}

void kjvm_gang_destroy(struct kjvm_collector *gc)
{
	struct kjvm_gang *gang = gc->gang;

	if (!gang)
		return;
	for (u32 i = 1; i < gang->size; i++)
		free_helper(container_of(gang->workers[i], struct helper, worker));
	if (gang->size)
		kjvm_free(gang->workers[0]);
	kjvm_free(gang->workers);
	kjvm_free(gang);
}

/*
 * Joins the current job, or returns NULL if it is already over. Either way *@seen is updated, so
 * that the helper then waits for the next job.
 */
static struct kjvm_job *join(struct kjvm_gang *gang, u64 *seen)
{
	struct kjvm_job *job = NULL;

	spin_lock(&gang->lock);
	*seen = gang->jobs;
	if (gang->job && atomic_inc_not_zero(&gang->busy)) {
		job = gang->job;
		gang->present++;
	}
	spin_unlock(&gang->lock);
	return job;
}

static void help(struct kjvm_worker *worker, struct kjvm_job *job)
{
	struct kjvm_gang *gang = worker->gc->gang;
	u64 user_ns[2] = {}, system_ns[2] = {};
	bool timed = worker->gc->options->print_gc_details;

	/* Each helper wakes two more, so most of a large gang stays asleep during a short job. */
	wake_up(&gang->called);
	wake_up(&gang->called);

	if (timed)
		task_cputime_adjusted(current, &user_ns[0], &system_ns[0]);
	worker->grey->marks = worker->gc->grey.marks;
	job->run(job, worker);
	if (timed)
		task_cputime_adjusted(current, &user_ns[1], &system_ns[1]);

	spin_lock(&gang->lock);
	worker->gc->log->helper_user_ns += user_ns[1] - user_ns[0];
	worker->gc->log->helper_system_ns += system_ns[1] - system_ns[0];
	/*
	 * The leader reads this count without the lock, and goes on when it is 0. The release makes
	 * sure that the leader then also sees everything that this helper wrote during the job.
	 */
	smp_store_release(&gang->present, gang->present - 1);
	spin_unlock(&gang->lock);
	kjvm_gang_notify(gang);
}

static void run_helper(void *arg)
{
	struct kjvm_worker *worker = arg;
	struct kjvm_sandbox *sandbox = worker->gc->sandbox;
	struct kjvm_gang *gang = worker->gc->gang;
	u64 seen = 0;

	while (!kjvm_killed(sandbox)) {
		struct kjvm_job *job = join(gang, &seen);

		if (job)
			help(worker, job);
		cond_resched();
		wait_event_idle_exclusive(gang->called,
					  READ_ONCE(gang->jobs) != seen || kjvm_killed(sandbox));
	}
}

static int add_helper(struct kjvm_collector *gc)
{
	struct helper *helper = kjvm_alloc(&gc->sandbox->account, KJVM_USE_GC, sizeof(*helper));
	struct kjvm_gang *gang = gc->gang;
	char name[TASK_COMM_LEN + 8];
	int err;

	if (!helper)
		return -ENOMEM;
	init_worker(&helper->worker, gc, &helper->grey);
	snprintf(name, sizeof(name), "GC Thread#%u", gang->size);
	err = kjvm_grey_init(gc, &helper->grey, gang->wanted) ?:
	      kjvm_spawn(gc->sandbox, run_helper, &helper->worker, name);
	if (err)
		free_helper(helper);
	else
		gang->workers[gang->size++] = &helper->worker;
	return err;
}

static bool start_helpers(struct kjvm_collector *gc, u32 count)
{
	struct kjvm_gang *gang = gc->gang;

	while (gang->size < count && !add_helper(gc))
		cond_resched();
	return count > 1 && gang->size > 1;
}

bool kjvm_start_helpers(struct kjvm_collector *gc)
{
	return start_helpers(gc, gc->gang->wanted);
}

bool kjvm_start_helpers_for(struct kjvm_collector *gc, u32 bytes)
{
	if (gc->options->parallel_gc_threads)
		return kjvm_start_helpers(gc);
	return start_helpers(gc, min_t(u32, gc->gang->wanted, bytes / BYTES_PER_WORKER));
}

static void post(struct kjvm_gang *gang, struct kjvm_job *job)
{
	spin_lock(&gang->lock);
	gang->job = job;
	WRITE_ONCE(gang->jobs, gang->jobs + !!job);
	spin_unlock(&gang->lock);
}

static bool all_have_left(const struct kjvm_gang *gang)
{
	/* The acquire makes the helpers' writes visible to the leader; see help(). */
	return !smp_load_acquire(&gang->present);
}

int kjvm_gang_run(struct kjvm_collector *gc, struct kjvm_job *job, bool with_helpers)
{
	struct kjvm_gang *gang = gc->gang;

	atomic_set(&gang->busy, 1);
	if (with_helpers) {
		post(gang, job);
		wake_up(&gang->called);
	}
	job->run(job, gang->workers[0]);
	if (with_helpers) {
		post(gang, NULL);
		/*
		 * This wait does not end on a kill, because the job lies on the caller's stack and
		 * must outlive its users. The helpers see the kill too, and leave promptly.
		 */
		kjvm_gang_wait(gang, all_have_left(gang));
	}
	return kjvm_gc_resched(gc);
}
