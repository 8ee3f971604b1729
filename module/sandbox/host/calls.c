// SPDX-License-Identifier: GPL-2.0
/*
 * The frame around each call into a file system: its memory, its descriptors, the starter's
 * identity, and abandoning it. While a call is inside, nothing here touches the sandbox.
 */

#include <linux/cred.h>
#include <linux/file.h>
#include <linux/fs_struct.h>
#include <linux/kthread.h>
#include <linux/module.h>
#include <linux/sched/mm.h>
#include <linux/sched/signal.h>
#include <linux/slab.h>

#include "sandbox/host/internal.h"
#include "sandbox/memory/headroom.h"
#include "sandbox/sandbox.h"
#include "sandbox/sockets/sockets.h"

#define MAX_IDLE_CALLS 4

/* Descriptors are given in turn, so that a stale one seldom names a new file. */
#define DESCRIPTORS XA_LIMIT(KJVM_FIRST_HOST_FD, KJVM_FIRST_SOCKET_FD - 1)

static int charge(struct kjvm_sandbox *sandbox, size_t size)
{
	if (kjvm_charge(&sandbox->account, KJVM_USE_INTERNAL, size))
		return -ENOMEM;
	atomic_long_add(size, &sandbox->host->run_cost);
	return 0;
}

static void uncharge(struct kjvm_sandbox *sandbox, size_t size)
{
	atomic_long_sub(size, &sandbox->host->run_cost);
	kjvm_uncharge(&sandbox->account, KJVM_USE_INTERNAL, size);
}

/* Like kjvm_alloc(), but the memory can outlive the account. */
static void *allocate(struct kjvm_sandbox *sandbox, size_t size, size_t cost)
{
	struct kjvm_claim claim;
	void *memory = NULL;

	if (charge(sandbox, cost))
		return NULL;
	if (kjvm_begin_claim(&claim, sandbox->account.memcg, cost))
		memory = kvzalloc(size, GFP_KERNEL_ACCOUNT | KJVM_GFP_MAY_FAIL | __GFP_NOWARN);
	kjvm_end_claim(&claim);
	if (!memory)
		uncharge(sandbox, cost);
	return memory;
}

static struct kjvm_host_work *work_of(struct kjvm_host_call *call)
{
	return container_of(call, struct kjvm_host_work, call);
}

#define CALL_COST roundup_pow_of_two(sizeof(struct kjvm_host_work))

struct kjvm_host_call *kjvm_host_get_call(struct kjvm_sandbox *sandbox)
{
	struct kjvm_host *host = sandbox->host;
	struct kjvm_host_work *work;

	spin_lock(&host->lock);
	work = list_first_entry_or_null(&host->idle, struct kjvm_host_work, node);
	if (work) {
		list_move(&work->node, &host->busy);
		host->nr_idle--;
	}
	spin_unlock(&host->lock);
	if (work)
		return &work->call;

	work = allocate(sandbox, sizeof(*work), CALL_COST);
	if (!work)
		return NULL;
	work->host = host;
	init_completion(&work->abandoned);
	spin_lock(&host->lock);
	list_add(&work->node, &host->busy);
	spin_unlock(&host->lock);
	return &work->call;
}

void kjvm_host_put_call(struct kjvm_sandbox *sandbox, struct kjvm_host_call *call)
{
	struct kjvm_host_work *work = work_of(call);
	struct kjvm_host *host = sandbox->host;
	bool keep;

	spin_lock(&host->lock);
	list_del(&work->node);
	keep = host->nr_idle < MAX_IDLE_CALLS;
	if (keep) {
		list_add(&work->node, &host->idle);
		host->nr_idle++;
	}
	spin_unlock(&host->lock);
	if (!keep) {
		kvfree(work);
		uncharge(sandbox, CALL_COST);
	}
}

static struct kjvm_host_file *get_file_of(struct kjvm_host *host, int fd)
{
	struct kjvm_host_file *file;

	xa_lock(&host->files);
	file = xa_load(&host->files, (u32)fd);
	if (file)
		kref_get(&file->refs);
	xa_unlock(&host->files);
	return file;
}

/* Takes a file out of the table, and returns the table's reference. */
static struct kjvm_host_file *take_file_of(struct kjvm_sandbox *sandbox, int fd)
{
	struct kjvm_host *host = sandbox->host;
	struct kjvm_host_file *file;

	xa_lock(&host->files);
	/* A descriptor that is only reserved reads as NULL, and must stay. */
	file = xa_load(&host->files, (u32)fd);
	if (file)
		__xa_erase(&host->files, fd);
	xa_unlock(&host->files);
	if (file) {
		atomic_dec(&host->nr_files);
		uncharge(sandbox, atomic_long_xchg(&file->cost, 0));
	}
	return file;
}

/* All that could fail is done ahead, so that a file is never created and then not given out. */
static int reserve_descriptor(struct kjvm_sandbox *sandbox, struct kjvm_host_work *work,
			      size_t cost)
{
	struct kjvm_host *host = sandbox->host;
	struct kjvm_host_file *file;
	int err = -EMFILE;
	u32 fd;

	if (atomic_inc_return(&host->nr_files) + kjvm_sockets_count(sandbox) > host->max_files)
		goto uncount;
	err = -ENOMEM;
	file = allocate(sandbox, sizeof(*file), cost);
	if (!file)
		goto uncount;
	if (xa_alloc_cyclic(&host->files, &fd, NULL, DESCRIPTORS, &host->next_fd, GFP_KERNEL) < 0)
		goto free;
	kref_init(&file->refs);
	atomic_long_set(&file->cost, cost);
	work->created = file;
	return fd;

free:
	kvfree(file);
	uncharge(sandbox, cost);
uncount:
	atomic_dec(&host->nr_files);
	return err;
}

static int settle_descriptor(struct kjvm_sandbox *sandbox, struct kjvm_host_work *work, int fd,
			     int err)
{
	struct kjvm_host_file *file = work->created;
	struct kjvm_host *host = sandbox->host;

	work->created = NULL;
	if (!err) {
		xa_store(&host->files, fd, file, GFP_KERNEL);
		return fd;
	}
	xa_release(&host->files, fd);
	atomic_dec(&host->nr_files);
	uncharge(sandbox, atomic_long_read(&file->cost));
	kvfree(file);
	return err;
}

static s64 dispatch(struct kjvm_host_work *work)
{
	enum kjvm_file_op op = work->call.request.op;
	s64 result = 0;
	int err;

	if (op <= KJVM_FILE_WATCH)
		result = kjvm_host_on_path(work);
	else if (op == KJVM_QUEUE_CREATE)
		result = kjvm_queue_create(work->created);
	else if (!work->file)
		result = -EBADF;
	else if (op != KJVM_FD_CLOSE)
		result = work->file->queue ? kjvm_host_on_queue(work) : kjvm_host_on_file(work);

	if (work->call.socket)
		fput(work->call.socket);
	work->call.socket = NULL;
	kjvm_host_put_file(work->other_file);
	err = kjvm_host_put_file(work->file);
	work->file = NULL;
	work->other_file = NULL;
	return op == KJVM_FD_CLOSE && err ? err : result;
}

/* The reaper has given us references to the module and to the host, and a place in the quota. */
static void __noreturn exit_abandoned(struct kjvm_host_work *work)
{
	/* The sandbox's cgroup may be gone. */
	set_active_memcg(NULL);
	wait_for_completion(&work->abandoned);
	kjvm_host_put_file(work->created);
	kjvm_host_put(work->host);
	kjvm_quota_drop_stray(work->quota);
	kvfree(work);
	module_put_and_kthread_exit(0);
}

static s64 call_as_starter(struct kjvm_host_work *work)
{
	struct kjvm_host *host = work->host;
	struct mem_cgroup *own_memcg = set_active_memcg(host->memcg);
	const struct cred *own_cred = override_creds(host->cred);
	s64 result;

	/* A kernel thread has its limits to itself, and ignores SIGXFSZ as java does. */
	WRITE_ONCE(current->signal->rlim[RLIMIT_FSIZE].rlim_cur, host->largest_file);
	work->task = current;
	/* The reaper reads the task and the callback once it has changed this state. */
	atomic_set_release(&work->state, KJVM_CALL_INSIDE);
	result = dispatch(work);
	revert_creds(own_cred);
	if (atomic_cmpxchg(&work->state, KJVM_CALL_INSIDE, KJVM_CALL_OUTSIDE) != KJVM_CALL_INSIDE)
		exit_abandoned(work);
	set_active_memcg(own_memcg);
	return result == -ENOMEM ? -ENOBUFS : result;
}

static s64 call_for_descriptor(struct kjvm_sandbox *sandbox, struct kjvm_host_work *work,
			       size_t cost)
{
	int fd = reserve_descriptor(sandbox, work, cost);

	return fd < 0 ? fd : settle_descriptor(sandbox, work, fd, call_as_starter(work));
}

/* A queue pays for the most watches that it has ever had, until it is closed. */
static s64 call_for_watch(struct kjvm_sandbox *sandbox, struct kjvm_host_work *work)
{
	struct kjvm_host *host = sandbox->host;
	int fd = work->call.request.fd;
	struct kjvm_host_file *file;
	s64 result;

	if (charge(sandbox, KJVM_WATCH_COST))
		return -ENOMEM;
	work->is_new_watch = false;
	work->file = get_file_of(host, fd);
	result = call_as_starter(work);

	xa_lock(&host->files);
	file = work->is_new_watch ? xa_load(&host->files, (u32)fd) : NULL;
	if (file)
		atomic_long_add(KJVM_WATCH_COST, &file->cost);
	xa_unlock(&host->files);
	if (!file)
		uncharge(sandbox, KJVM_WATCH_COST);
	return result;
}

/*
 * Kernel threads share their umask, root and working folder, on some kernels even with init. Calls
 * change all three, so a thread gets its own before its first call.
 */
static int take_own_fs(const struct kjvm_host *host)
{
	if (READ_ONCE(current->fs->users) > 1 && unshare_fs_struct())
		return -ENOMEM;
	current->fs->umask = host->umask;
	return 0;
}

s64 kjvm_host_perform(struct kjvm_sandbox *sandbox, struct kjvm_host_call *call,
		      void (*abandon)(void *arg), void *arg)
{
	struct kjvm_file_request *request = &call->request;
	struct kjvm_host_work *work = work_of(call);
	struct kjvm_host *host = sandbox->host;

	call->refusal = KJVM_NOT_REFUSED;
	work->abandon = abandon;
	work->arg = arg;
	if (take_own_fs(host))
		return -ENOMEM;

	switch (request->op) {
	case KJVM_FILE_OPEN:
		return call_for_descriptor(sandbox, work, KJVM_FILE_COST);
	case KJVM_QUEUE_CREATE:
		return call_for_descriptor(sandbox, work, KJVM_QUEUE_COST);
	case KJVM_FILE_WATCH:
		return call_for_watch(sandbox, work);
	case KJVM_FD_CLOSE:
		work->file = take_file_of(sandbox, request->fd);
		break;
	case KJVM_QUEUE_WAIT:
		work->other_file = get_file_of(host, request->other_fd);
		fallthrough;
	default:
		if (request->op > KJVM_FILE_WATCH)
			work->file = get_file_of(host, request->fd);
	}
	return call_as_starter(work);
}

u32 kjvm_host_count_files(const struct kjvm_sandbox *sandbox)
{
	return sandbox->host ? atomic_read(&sandbox->host->nr_files) : 0;
}

/* The thread of a call that we have claimed does nothing more until we complete @abandoned. */
static struct kjvm_host_work *claim_stuck_call(struct kjvm_host *host)
{
	struct kjvm_host_work *work, *claimed = NULL;

	spin_lock(&host->lock);
	list_for_each_entry(work, &host->busy, node) {
		if (atomic_cmpxchg(&work->state, KJVM_CALL_INSIDE, KJVM_CALL_ABANDONED) ==
		    KJVM_CALL_INSIDE) {
			list_del(&work->node);
			claimed = work;
			break;
		}
	}
	spin_unlock(&host->lock);
	return claimed;
}

void kjvm_host_abandon_calls(struct kjvm_sandbox *sandbox)
{
	struct kjvm_host *host = sandbox->host;
	struct kjvm_host_work *work;

	while (host && (work = claim_stuck_call(host))) {
		pr_warn_ratelimited("kjvm: VM %u ends without thread %d, which waits for a file system\n",
				    sandbox->id, task_pid_nr(work->task));
		__module_get(THIS_MODULE);
		kref_get(&host->refs);
		work->quota = sandbox->account.quota;
		kjvm_quota_add_stray(work->quota);
		work->abandon(work->arg);
		kjvm_disown_thread(sandbox, work->task);
		complete(&work->abandoned);
	}
}

/* @first is in a ring of files that has no head. */
static void close_files(void *first)
{
	struct kjvm_host_file *file, *next;
	LIST_HEAD(files);

	list_add_tail(&files, &((struct kjvm_host_file *)first)->node);
	list_for_each_entry_safe(file, next, &files, node) {
		kjvm_host_put_file(file);
		cond_resched();
	}
}

void kjvm_host_end_run(struct kjvm_sandbox *sandbox)
{
	struct kjvm_host *host = sandbox->host;
	struct kjvm_host_work *work, *next;
	struct kjvm_host_file *file;
	unsigned long fd;
	LIST_HEAD(files);

	if (!host)
		return;
	WARN_ON(!list_empty(&host->busy));
	list_for_each_entry_safe(work, next, &host->idle, node)
		kvfree(work);
	INIT_LIST_HEAD(&host->idle);
	host->nr_idle = 0;

	xa_for_each(&host->files, fd, file)
		list_add_tail(&file->node, &files);
	xa_destroy(&host->files);
	atomic_set(&host->nr_files, 0);
	uncharge(sandbox, atomic_long_read(&host->run_cost));

	file = list_first_entry_or_null(&files, struct kjvm_host_file, node);
	list_del(&files);
	if (file)
		kjvm_tidy_up(sandbox->account.quota, close_files, file);
}
