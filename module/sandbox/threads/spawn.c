// SPDX-License-Identifier: GPL-2.0
/*
 * The kernel threads of a VM: starting them, waking them on a kill, and joining them. No thread is
 * added to a killed sandbox, so once a killed sandbox has no threads, it never has one again.
 */

#include <linux/err.h>
#include <linux/kthread.h>
#include <linux/sched.h>
#include <linux/sched/cputime.h>
#include <linux/sched/mm.h>
#include <linux/sched/signal.h>
#include <linux/sched/task.h>

#include "sandbox/host/host.h"
#include "sandbox/memory/quota.h"
#include "sandbox/resident/control.h"
#include "sandbox/sandbox.h"
#include "sandbox/threads/cpu_time.h"
#include "sandbox/threads/placement.h"
#include "sandbox/threads/spawn.h"
#include "sandbox/threads/stack_depth.h"

/*
 * Has a reference to @task. @node is in the sandbox's list of running threads, and then in its list
 * of finished ones.
 */
struct worker {
	struct list_head node;
	struct kjvm_sandbox *sandbox;
	struct task_struct *task;
	void (*fn)(void *arg);
	void *arg;
	struct kjvm_account *account;
	cpumask_var_t cpus;
};

/* Pays for the visitors of all VMs. */
static struct kjvm_account visitors = { .limit = S64_MAX };

static u32 *count_of(struct worker *worker)
{
	struct kjvm_kthreads *threads = &worker->sandbox->threads;

	return worker->account == &visitors ? &threads->nr_visitors : &threads->count;
}

static struct worker *new_worker(struct kjvm_account *account)
{
	struct worker *worker;

	if (kjvm_charge(account, KJVM_USE_THREAD, KJVM_KTHREAD_SIZE))
		return NULL;
	worker = kjvm_alloc(account, KJVM_USE_THREAD, sizeof(*worker));
	if (worker)
		worker->account = account;
	else
		kjvm_uncharge(account, KJVM_USE_THREAD, KJVM_KTHREAD_SIZE);
	return worker;
}

/*
 * The thread has either returned or never been woken. In the second case, kthread_stop() makes it
 * exit without running.
 */
static void free_worker(struct worker *worker)
{
	if (worker->task) {
		kthread_stop(worker->task);
		put_task_struct(worker->task);
	}
	free_cpumask_var(worker->cpus);
	kjvm_quota_return(worker->account->quota, KJVM_RESOURCE_THREADS, 1);
	kjvm_uncharge(worker->account, KJVM_USE_THREAD, KJVM_KTHREAD_SIZE);
	kjvm_free(worker);
}

static void join_finished(struct kjvm_sandbox *sandbox)
{
	struct worker *worker, *next;
	LIST_HEAD(finished);

	spin_lock(&sandbox->lock);
	list_splice_init(&sandbox->threads.finished, &finished);
	spin_unlock(&sandbox->lock);
	list_for_each_entry_safe(worker, next, &finished, node)
		free_worker(worker);
}

/*
 * A visitor's CPU time does not count as the VM's. Otherwise, inspecting a VM could use up its
 * --cpu-limit.
 */
static u64 cpu_ns_of(struct worker *worker)
{
	u64 user_ns = 0, system_ns = 0;

	if (worker->account != &visitors)
		task_cputime_adjusted(worker->task, &user_ns, &system_ns);
	return user_ns + system_ns;
}

u64 kjvm_threads_cpu_ns(struct kjvm_sandbox *sandbox)
{
	struct worker *worker;
	u64 ns;

	spin_lock(&sandbox->lock);
	ns = sandbox->script.finished_ns;
	list_for_each_entry(worker, &sandbox->threads.running, node)
		ns += cpu_ns_of(worker);
	spin_unlock(&sandbox->lock);
	return ns;
}

u64 kjvm_sandbox_cpu_ns(struct kjvm_sandbox *sandbox)
{
	u64 ns = kjvm_threads_cpu_ns(sandbox);
	int cpu;

	for_each_possible_cpu(cpu)
		ns += READ_ONCE(*per_cpu_ptr(sandbox->script.inline_ns, cpu));
	return ns;
}

/*
 * Lets the thread receive the SIGKILL that end() sends. Some waits in the kernel end early only on
 * a fatal signal, such as those for random bytes, for a module to load, and in a cgroup above its
 * memory.high. Signals from userspace are still ignored.
 */
static void accept_kill(struct kjvm_sandbox *sandbox)
{
	allow_kernel_signal(SIGKILL);
	spin_lock(&sandbox->lock);
	if (sandbox->killed)
		send_sig(SIGKILL, current, true);
	spin_unlock(&sandbox->lock);
}

/* A thread that has just started is near the end of the list. */
static struct worker *find_worker(struct kjvm_sandbox *sandbox, const struct task_struct *task)
{
	struct worker *worker;

	spin_lock(&sandbox->lock);
	list_for_each_entry_reverse(worker, &sandbox->threads.running, node)
		if (worker->task == task)
			break;
	spin_unlock(&sandbox->lock);
	return worker;
}

static void leave_running(struct worker *worker)
{
	lockdep_assert_held(&worker->sandbox->lock);
	worker->sandbox->script.finished_ns += cpu_ns_of(worker);
	list_del(&worker->node);
	--*count_of(worker);
}

void kjvm_disown_thread(struct kjvm_sandbox *sandbox, struct task_struct *task)
{
	struct worker *worker = find_worker(sandbox, task);

	spin_lock(&sandbox->lock);
	leave_running(worker);
	spin_unlock(&sandbox->lock);
	put_task_struct(task);
	worker->task = NULL;
	free_worker(worker);
}

/* Probes read a thread's data, so that is not its worker, which a disowned thread outlives. */
static int run_worker(void *data)
{
	struct kjvm_sandbox *sandbox = data;
	struct worker *worker = find_worker(sandbox, current);

	accept_kill(sandbox);
	kjvm_settle_thread(worker->cpus);
	/* For what the kernel allocates on the thread's behalf, such as page tables. */
	set_active_memcg(sandbox->account.memcg);
	worker->fn(worker->arg);
	set_active_memcg(NULL);
	kjvm_note_stack_depth();

	spin_lock(&sandbox->lock);
	leave_running(worker);
	list_add_tail(&worker->node, &sandbox->threads.finished);
	spin_unlock(&sandbox->lock);
	wake_up(&sandbox->reaper);
	return 0;
}

const struct kjvm_sandbox *kjvm_sandbox_of_kthread(const void *fn, const void *data)
{
	return fn == run_worker ? data : NULL;
}

static int create_task(struct worker *worker, const char *name)
{
	char comm[TASK_COMM_LEN];
	struct task_struct *task;

	if (!zalloc_cpumask_var(&worker->cpus, GFP_KERNEL))
		return -ENOMEM;
	strscpy(comm, name, sizeof(comm));
	kjvm_make_printable(comm);
	task = kthread_create(run_worker, worker->sandbox, "%s", comm);
	if (IS_ERR(task) && kjvm_killed(worker->sandbox))
		return -EINTR;
	if (IS_ERR(task))
		return PTR_ERR(task) == -ENOMEM ? -ENOMEM : -EAGAIN;
	worker->task = get_task_struct(task);
	return kjvm_place_thread(worker->sandbox, task, worker->cpus);
}

static int start_worker(struct worker *worker, u32 limit)
{
	struct kjvm_sandbox *sandbox = worker->sandbox;
	int err = 0;

	spin_lock(&sandbox->lock);
	if (sandbox->killed) {
		err = -EINTR;
	} else if (*count_of(worker) >= limit) {
		err = -EAGAIN;
	} else {
		list_add_tail(&worker->node, &sandbox->threads.running);
		++*count_of(worker);
		/*
		 * Wake the thread before dropping the lock. Otherwise a kill could wake it first,
		 * and the reaper could join and free it before this line runs.
		 */
		wake_up_process(worker->task);
	}
	spin_unlock(&sandbox->lock);
	return err;
}

static int spawn(struct kjvm_sandbox *sandbox, struct kjvm_account *account, u32 limit,
		 void (*fn)(void *arg), void *arg, const char *name)
{
	struct worker *worker;
	int err;

	if (!kjvm_quota_take(account->quota, KJVM_RESOURCE_THREADS, 1))
		return -EAGAIN;
	worker = new_worker(account);
	if (!worker) {
		kjvm_quota_return(account->quota, KJVM_RESOURCE_THREADS, 1);
		return -ENOMEM;
	}
	worker->sandbox = sandbox;
	worker->fn = fn;
	worker->arg = arg;
	err = create_task(worker, name) ?: start_worker(worker, limit);
	if (err)
		free_worker(worker);
	return err;
}

int kjvm_spawn(struct kjvm_sandbox *sandbox, void (*fn)(void *arg), void *arg, const char *name)
{
	return spawn(sandbox, &sandbox->account, sandbox->options.thread_limit, fn, arg, name);
}

int kjvm_spawn_visitor(struct kjvm_sandbox *sandbox, void (*fn)(void *arg), void *arg,
		       const char *name)
{
	return spawn(sandbox, &visitors, KJVM_MAX_VISITORS, fn, arg, name);
}

u32 kjvm_sandbox_get_tasks(struct kjvm_sandbox *sandbox, struct task_struct **tasks, u32 most)
{
	struct worker *worker;
	u32 count = 0;

	spin_lock(&sandbox->lock);
	list_for_each_entry(worker, &sandbox->threads.running, node)
		if (count < most)
			tasks[count++] = get_task_struct(worker->task);
	spin_unlock(&sandbox->lock);
	return count;
}

static void end(struct kjvm_sandbox *sandbox, bool exited, int status, const char *cause)
{
	struct kjvm_script *script = &sandbox->script;
	struct worker *worker;

	spin_lock(&sandbox->lock);
	if (!sandbox->killed) {
		sandbox->exit.by_itself = exited && (!script->kill_ns || script->stop_status);
		sandbox->exit.status = status;
		strscpy(sandbox->exit.cause, cause, sizeof(sandbox->exit.cause));
		WRITE_ONCE(script->crashed,
			   script->fails_closed && !script->kill_ns && (!exited || status));
		/*
		 * kjvm_has_crashed() reads this with an acquire. Without the release, a filter
		 * could see the kill before @crashed, and would let a packet pass instead of giving
		 * its failure verdict.
		 */
		smp_store_release(&sandbox->killed, true);
		list_for_each_entry(worker, &sandbox->threads.running, node) {
			send_sig(SIGKILL, worker->task, true);
			wake_up_process(worker->task);
		}
	}
	spin_unlock(&sandbox->lock);
	wake_up(&sandbox->reaper);
}

void kjvm_sandbox_exit(struct kjvm_sandbox *sandbox, int status)
{
	end(sandbox, true, status, "");
}

void kjvm_sandbox_kill_for(struct kjvm_sandbox *sandbox, const char *cause)
{
	end(sandbox, false, 0, cause);
}

void kjvm_sandbox_kill(struct kjvm_sandbox *sandbox)
{
	kjvm_sandbox_kill_for(sandbox, "");
}

/*
 * Returns whether there are threads to join or the VM has ended. Sets *@last if the VM is killed
 * and no thread is still running.
 */
static bool reaper_has_work(struct kjvm_sandbox *sandbox, bool *last)
{
	bool any_finished;

	spin_lock(&sandbox->lock);
	any_finished = !list_empty(&sandbox->threads.finished);
	*last = sandbox->killed && list_empty(&sandbox->threads.running);
	spin_unlock(&sandbox->lock);
	return any_finished || *last;
}

static bool has_reached(const struct kjvm_sandbox *sandbox, u32 phase)
{
	return READ_ONCE(sandbox->script.phase) >= phase && !kjvm_killed(sandbox);
}

/* How long a killed VM waits for threads that are in a file system, once no other thread ends. */
#define STUCK_MS 500

bool kjvm_sandbox_join(struct kjvm_sandbox *sandbox, u32 phase)
{
	struct kjvm_watch watch = {};
	bool last;

	do {
		long timeout = kjvm_enforce_deadlines(sandbox, &watch);
		bool killed = kjvm_killed(sandbox);

		if (killed)
			timeout = msecs_to_jiffies(STUCK_MS);
		timeout = wait_event_idle_timeout(sandbox->reaper,
				reaper_has_work(sandbox, &last) || kjvm_killed(sandbox) != killed ||
				READ_ONCE(sandbox->script.kill_ns) != watch.kill_ns ||
				has_reached(sandbox, phase), timeout);
		if (killed && !timeout)
			kjvm_host_abandon_calls(sandbox);
		join_finished(sandbox);
	} while (!last && !has_reached(sandbox, phase));
	return last;
}
