// SPDX-License-Identifier: GPL-2.0
/*
 * A VM's threads cannot stay in the cgroup of its starter. No signal ends a kernel thread, so a
 * service manager would wait in vain for that cgroup to empty; and a cgroup that has a kernel
 * thread anywhere below it never finishes freezing. In the root cgroup they would have no limits.
 *
 * So they run in a mirror: a cgroup of the module's own, to which the original's limits are copied
 * once a second. Each cgroup on the way from the root has a mirror, so VMs share a limit exactly
 * if their starters did. The threads of a VM from /user.slice/a.scope are in
 *
 *	/kjvm:user.slice/kjvm:a.scope/threads
 *
 * A mirror keeps its last limits when the original is removed, as at a logout, and follows the
 * next cgroup of that path. Memory is charged to the original itself for as long as that exists.
 */

#ifdef CONFIG_CGROUPS

#include <linux/cgroup.h>
#include <linux/delay.h>
#include <linux/memcontrol.h>
#include <linux/mutex.h>
#include <linux/slab.h>
#include <linux/workqueue.h>

#include "lib/compat.h"
#include "sandbox/resident/control.h"
#include "sandbox/sandbox.h"
#include "sandbox/threads/cgroup_files.h"
#include "sandbox/threads/cgroup_limits.h"
#include "sandbox/threads/cgroup_mirror.h"
#include "sandbox/threads/cpu_time.h"

/*
 * The prefix keeps a mirror's name from colliding with a cgroup's control file or with LEAF,
 * whatever a user has named the original.
 */
#define PREFIX		"kjvm:"
/* A cgroup that has controllers for its children cannot have threads itself. */
#define LEAF		"threads"
#define MAX_DEPTH	32
#define UPDATE_INTERVAL	HZ
#define EXIT_TRIES	100
#define QUOTA_CHECK_NS	(5 * NSEC_PER_MSEC)
/* A VM that was idle may use the quota of this long at once. */
#define QUOTA_BURST_NS	(100 * NSEC_PER_MSEC)

/**
 * struct kjvm_mirror - the counterpart of one cgroup
 * @node: in the list of all mirrors, where it comes after its parent
 * @parent: NULL at the top
 * @original: the path of the cgroup that it mirrors
 * @path: the path of the mirror itself
 * @users: how many members and child mirrors it has
 * @limits: of the original
 * @memory: the bytes that the VMs in it and below it use
 * @paid_ns: the time by which its CPU quota will have paid for what those VMs have used
 */
struct kjvm_mirror {
	struct list_head node;
	struct kjvm_mirror *parent;
	char *original, *path;
	unsigned int users;
	struct kjvm_cgroup_limits limits;
	atomic64_t memory, paid_ns;
};

/* The lock guards both lists and each mirror's @users and @limits, and all use of cgroup files. */
static DEFINE_MUTEX(mirrors_lock);
static LIST_HEAD(mirrors);
static LIST_HEAD(members);

static void update_all(struct work_struct *work);
static DECLARE_DELAYED_WORK(updater, update_all);

static const char *parent_path(const struct kjvm_mirror *mirror)
{
	return mirror->parent ? mirror->parent->path : "";
}

static void free_mirror(struct kjvm_mirror *mirror)
{
	if (mirror->parent)
		mirror->parent->users--;
	list_del(&mirror->node);
	kfree(mirror->original);
	kfree(mirror->path);
	kfree(mirror);
}

/*
 * A thread stays in its cgroup for a moment after it has been joined. So a removal may fail, and is
 * tried again at the next update.
 */
static void remove_unused(void)
{
	struct kjvm_mirror *mirror, *previous;

	list_for_each_entry_safe_reverse(mirror, previous, &mirrors, node)
		if (!mirror->users && !kjvm_cgroup_remove(mirror->path, LEAF) &&
		    !kjvm_cgroup_remove(parent_path(mirror), kbasename(mirror->path)))
			free_mirror(mirror);
}

static struct kjvm_mirror *find_or_add(struct kjvm_mirror *parent, const char *name)
{
	struct kjvm_mirror *mirror;

	list_for_each_entry(mirror, &mirrors, node)
		if (mirror->parent == parent && !strcmp(kbasename(mirror->original), name))
			return mirror;

	mirror = kzalloc(sizeof(*mirror), GFP_KERNEL);
	if (!mirror)
		return NULL;
	list_add_tail(&mirror->node, &mirrors);
	mirror->parent = parent;
	if (parent)
		parent->users++;
	mirror->original = kasprintf(GFP_KERNEL, "%s/%s", parent ? parent->original : "", name);
	mirror->path = kasprintf(GFP_KERNEL, "%s/" PREFIX "%s", parent_path(mirror), name);
	if (mirror->original && mirror->path)
		return mirror;
	free_mirror(mirror);
	return NULL;
}

static int update(struct kjvm_mirror *mirror)
{
	return kjvm_cgroup_copy_limits(mirror->original, mirror->path, &mirror->limits);
}

/* Makes the mirrors of all cgroups on @path, which is not the root's, and returns the last. */
static struct kjvm_mirror *mirror_path(char *path)
{
	struct kjvm_mirror *mirror = NULL;
	const char *name;
	int err;

	for (path++; (name = strsep(&path, "/"));) {
		mirror = find_or_add(mirror, name);
		if (!mirror)
			return ERR_PTR(-ENOMEM);
		err = kjvm_cgroup_make(parent_path(mirror), kbasename(mirror->path)) ?:
		      update(mirror);
		if (err)
			return ERR_PTR(err);
	}
	return mirror;
}

/* A request to move the thread @pid from the cgroup at @path to that cgroup's mirror. */
struct entry {
	struct work_struct work;
	struct kjvm_mirror_member *member;
	char *path;
	char pid[12];
	int err;
};

static int enter_locked(struct entry *entry)
{
	struct kjvm_mirror *mirror = mirror_path(entry->path);
	struct kjvm_mirror_member *member = entry->member;
	int err;

	if (IS_ERR(mirror))
		return PTR_ERR(mirror);
	err = kjvm_cgroup_make(mirror->path, LEAF) ?:
	      kjvm_cgroup_write(mirror->path, LEAF "/cgroup.procs", entry->pid);
	if (err)
		return err;
	mirror->users++;
	member->mirror = mirror;
	list_add(&member->node, &members);
	/*
	 * A launcher may be submitting files now, which charges memory. kjvm_mirror_admits() then
	 * reads this pointer with an acquire, and the release ensures that it sees @member
	 * initialised.
	 */
	smp_store_release(&member->sandbox->account.member, member);
	return 0;
}

static void enter(struct work_struct *work)
{
	struct entry *entry = container_of(work, struct entry, work);

	mutex_lock(&mirrors_lock);
	entry->err = enter_locked(entry);
	queue_delayed_work(system_long_wq, &updater, UPDATE_INTERVAL);
	mutex_unlock(&mirrors_lock);
}

/*
 * The calling thread is still in its starter's cgroup, where the starter can have it throttled. If
 * it held the lock then, all other VMs would wait. So a worker does this, while the caller sleeps.
 */
static int move_current(struct kjvm_mirror_member *member, char *path)
{
	struct entry entry = { .member = member, .path = path };

	snprintf(entry.pid, sizeof(entry.pid), "%d", task_pid_nr(current));
	INIT_WORK_ONSTACK(&entry.work, enter);
	queue_work(system_long_wq, &entry.work);
	flush_work(&entry.work);
	destroy_work_on_stack(&entry.work);
	return entry.err;
}

/* Gives the path of the calling task's cgroup, and returns how far below the root that is. */
static int locate_current(char *path)
{
	struct cgroup *cgroup;
	int depth;

	rcu_read_lock();
	cgroup = task_dfl_cgroup(current);
	depth = cgroup->level;
	cgroup_path(cgroup, path, PATH_MAX);
	rcu_read_unlock();
	return depth;
}

int kjvm_mirror_enter(struct kjvm_mirror_member *member, struct kjvm_sandbox *sandbox,
		      struct kjvm_error *error)
{
	char *path = kzalloc(PATH_MAX, GFP_KERNEL);
	int depth, err = 0;

	if (!path)
		return kjvm_fail(error, -ENOMEM, "the machine is out of memory");
	member->sandbox = sandbox;
	depth = locate_current(path);
	if (depth > MAX_DEPTH || strlen(path) > PATH_MAX / 2) {
		err = kjvm_fail(error, -ENAMETOOLONG,
				"the caller's cgroup is over %d levels deep, or its path over %d bytes long",
				MAX_DEPTH, PATH_MAX / 2);
	} else if (depth) {
		err = move_current(member, path);
		if (err)
			kjvm_fail(error, err,
				  "cannot make a cgroup with the caller's limits for the VM: %pe",
				  ERR_PTR(err));
	}
	kfree(path);
	return err;
}

/*
 * Records that the member uses @bytes, and updates the sums of its mirror and of all mirrors above
 * it.
 */
static void count_memory(struct kjvm_mirror_member *member, s64 bytes)
{
	s64 change = bytes - atomic64_xchg(&member->counted, bytes);

	for (struct kjvm_mirror *mirror = member->mirror; mirror; mirror = mirror->parent)
		atomic64_add(change, &mirror->memory);
}

void kjvm_mirror_leave(struct kjvm_mirror_member *member)
{
	if (!member->mirror)
		return;
	mutex_lock(&mirrors_lock);
	member->sandbox->account.member = NULL;
	count_memory(member, 0);
	list_del(&member->node);
	member->mirror->users--;
	mutex_unlock(&mirrors_lock);
}

bool kjvm_mirror_admits(struct kjvm_account *account, size_t size)
{
	/*
	 * enter_locked() stores this with a release, so a member that is seen here has its mirror
	 * set.
	 */
	struct kjvm_mirror_member *member = smp_load_acquire(&account->member);
	s64 total;

	if (!member || !account->memcg || mem_cgroup_online(account->memcg))
		return true;
	total = atomic64_read(&account->total);
	count_memory(member, total);
	for (struct kjvm_mirror *mirror = member->mirror; mirror; mirror = mirror->parent) {
		s64 used = atomic64_read(&mirror->memory);

		if (used > 0 && used > READ_ONCE(mirror->limits.memory_max)) {
			count_memory(member, total - size);
			return false;
		}
	}
	return true;
}

/* Returns whether the mirror has now used more than its quota has paid for. */
static bool charge_quota(struct kjvm_mirror *mirror, u64 cpu_ns, s64 now)
{
	u64 quota_ppm = READ_ONCE(mirror->limits.quota_ppm);
	s64 old = atomic64_read(&mirror->paid_ns), paid = 0;

	if (!quota_ppm && !old)
		return false;
	/* A quota that has been lifted leaves no debt. */
	do {
		if (quota_ppm)
			paid = max_t(s64, old, now - QUOTA_BURST_NS) +
			       mul_u64_u64_div_u64(cpu_ns, 1000000, quota_ppm);
	} while (!atomic64_try_cmpxchg(&mirror->paid_ns, &old, paid));
	return paid > now;
}

static bool has_quota(const struct kjvm_mirror *mirror)
{
	while (mirror && !READ_ONCE(mirror->limits.quota_ppm))
		mirror = mirror->parent;
	return mirror;
}

/* The time of the collector's threads is charged too, though only Java threads wait for it. */
static bool charge_quotas(struct kjvm_mirror_member *member, u64 now)
{
	u64 total = has_quota(member->mirror) ? kjvm_threads_cpu_ns(member->sandbox) : 0;
	u64 charged = atomic64_xchg(&member->charged_ns, total);
	u64 used = charged && total > charged ? total - charged : 0;
	bool is_over = false;

	for (struct kjvm_mirror *mirror = member->mirror; mirror; mirror = mirror->parent)
		is_over |= charge_quota(mirror, used, now);
	return is_over;
}

bool kjvm_mirror_is_over_quota(struct kjvm_sandbox *sandbox, u64 now)
{
	/* As in kjvm_mirror_admits(), a member that is seen here has its mirror set. */
	struct kjvm_mirror_member *member = smp_load_acquire(&sandbox->account.member);
	s64 next;

	if (KJVM_KTHREADS_ARE_THROTTLED || !member)
		return false;
	next = atomic64_read(&member->next_check_ns);
	if (now >= next &&
	    atomic64_try_cmpxchg(&member->next_check_ns, &next, now + QUOTA_CHECK_NS))
		WRITE_ONCE(member->is_over_quota, charge_quotas(member, now));
	return READ_ONCE(member->is_over_quota);
}

static bool is_frozen(const struct kjvm_mirror *mirror)
{
	while (mirror && !mirror->limits.is_frozen)
		mirror = mirror->parent;
	return mirror;
}

/*
 * Suspends a VM while its starter's cgroup is frozen, and suspends it again if its user resumes it
 * meanwhile. A VM that was already suspended before the freeze stays suspended after it. A VM with
 * a grant is exempt: it works for the whole host, and suspending it would block other users'
 * packets and reads.
 */
static void follow_freezer(struct kjvm_mirror_member *member)
{
	struct kjvm_sandbox *sandbox = member->sandbox;
	/* Anybody may have sockets, so that grant must not be a way to escape the freezer. */
	bool freeze = !(sandbox->options.grants & ~BIT(KJVM_GRANT_SOCKET)) &&
		      is_frozen(member->mirror);

	if (freeze ? kjvm_is_suspended(sandbox) : !member->is_frozen)
		return;
	member->is_frozen = freeze;
	kjvm_set_frozen(sandbox, freeze);
}

static void update_all(struct work_struct *work)
{
	struct kjvm_mirror_member *member;
	struct kjvm_mirror *mirror;

	mutex_lock(&mirrors_lock);
	remove_unused();
	list_for_each_entry(mirror, &mirrors, node) {
		/* After a failure the mirror keeps the limits that it has, until the next time. */
		update(mirror);
		cond_resched();
	}
	list_for_each_entry(member, &members, node) {
		count_memory(member, atomic64_read(&member->sandbox->account.total));
		follow_freezer(member);
	}
	if (!list_empty(&mirrors))
		queue_delayed_work(system_long_wq, &updater, UPDATE_INTERVAL);
	mutex_unlock(&mirrors_lock);
}

static void remove_all(struct work_struct *work)
{
	mutex_lock(&mirrors_lock);
	remove_unused();
	for (int tries = 0; tries < EXIT_TRIES && !list_empty(&mirrors); tries++) {
		msleep(20);
		remove_unused();
	}
	/* Somebody has put a process or a cgroup into what is left, so those cgroups stay. */
	while (!list_empty(&mirrors))
		free_mirror(list_last_entry(&mirrors, struct kjvm_mirror, node));
	mutex_unlock(&mirrors_lock);
}

void kjvm_mirrors_exit(void)
{
	static DECLARE_WORK(remover, remove_all);

	cancel_delayed_work_sync(&updater);
	/*
	 * Use a workqueue, because the process that unloads the module may lack the right to remove
	 * cgroups.
	 */
	queue_work(system_long_wq, &remover);
	flush_work(&remover);
	kjvm_cgroup_files_exit();
}

#endif
