// SPDX-License-Identifier: GPL-2.0
/*
 * The limits for each user and for the machine. Lowering a limit only refuses new requests, and
 * takes nothing away from running VMs.
 */

#include <linux/err.h>
#include <linux/kernel.h>
#include <linux/list.h>
#include <linux/mm.h>
#include <linux/moduleparam.h>
#include <linux/mutex.h>
#include <linux/printk.h>
#include <linux/sizes.h>
#include <linux/slab.h>

#include "sandbox/memory/quota.h"
#include "sandbox/sandbox.h"

#define PART_OF_RAM UINT_MAX

#define LIMIT(name, initial, description)	\
	static unsigned int name = initial;	\
	module_param(name, uint, 0644);		\
	MODULE_PARM_DESC(name, description "; 0 for no limit")

LIMIT(max_vms, 1024, "Most VMs at once");
LIMIT(max_threads, 65536, "Most threads in all VMs");
LIMIT(max_memory_mb, PART_OF_RAM, "Most MiB for all VMs, by default three quarters of RAM");
LIMIT(max_user_vms, 64, "Most VMs of one user other than root");
LIMIT(max_user_threads, 4096, "Most threads in that user's VMs");
LIMIT(max_user_memory_mb, PART_OF_RAM, "Most MiB for that user's VMs, by default half of RAM");

struct limit {
	const char *name;
	const unsigned int *value;
	u32 unit;
};

#define ROW(name, unit) { #name, &(name), unit }

static const struct limit machine_limits[] = {
	[KJVM_RESOURCE_VMS] = ROW(max_vms, 1),
	[KJVM_RESOURCE_THREADS] = ROW(max_threads, 1),
	[KJVM_RESOURCE_MEMORY] = ROW(max_memory_mb, SZ_1M),
};

static const struct limit user_limits[] = {
	[KJVM_RESOURCE_VMS] = ROW(max_user_vms, 1),
	[KJVM_RESOURCE_THREADS] = ROW(max_user_threads, 1),
	[KJVM_RESOURCE_MEMORY] = ROW(max_user_memory_mb, SZ_1M),
};

/*
 * A user's quota is in the list while that user has a VM. The count of VMs changes under
 * users_lock.
 */
struct kjvm_quota {
	struct list_head node;
	kuid_t user;
	atomic64_t used[KJVM_NR_RESOURCES];
};

static DEFINE_MUTEX(users_lock);
static LIST_HEAD(users);

/* The totals of all users. Root's VMs count only against this. */
static struct kjvm_quota machine;

void kjvm_quota_init(void)
{
	u64 ram_mb = totalram_pages() / (SZ_1M / PAGE_SIZE);

	if (max_memory_mb == PART_OF_RAM)
		max_memory_mb = ram_mb * 3 / 4;
	if (max_user_memory_mb == PART_OF_RAM)
		max_user_memory_mb = ram_mb / 2;
}

static s64 most_of(const struct limit *limit)
{
	return (s64)READ_ONCE(*limit->value) * limit->unit ?: S64_MAX;
}

static bool add_within(atomic64_t *used, u64 amount, const struct limit *limit)
{
	return kjvm_add_below(used, amount, most_of(limit)) >= 0;
}

/* Returns the limit that refuses, or NULL on success. */
static const struct limit *take(struct kjvm_quota *quota, enum kjvm_resource resource, u64 amount)
{
	if (quota != &machine &&
	    !add_within(&quota->used[resource], amount, &user_limits[resource]))
		return &user_limits[resource];
	if (add_within(&machine.used[resource], amount, &machine_limits[resource]))
		return NULL;
	if (quota != &machine)
		atomic64_sub(amount, &quota->used[resource]);
	return &machine_limits[resource];
}

static const struct limit *take_or_warn(struct kjvm_quota *quota, enum kjvm_resource resource,
					u64 amount)
{
	const struct limit *limit = quota ? take(quota, resource, amount) : NULL;

	if (limit)
		pr_warn_ratelimited("kjvm: a VM has reached the module's limit %s=%u\n", limit->name,
				    READ_ONCE(*limit->value));
	return limit;
}

bool kjvm_quota_take(struct kjvm_quota *quota, enum kjvm_resource resource, u64 amount)
{
	return !take_or_warn(quota, resource, amount);
}

enum kjvm_limit kjvm_quota_take_memory(struct kjvm_quota *quota, u64 bytes)
{
	const struct limit *limit = take_or_warn(quota, KJVM_RESOURCE_MEMORY, bytes);

	if (!limit)
		return KJVM_LIMIT_NONE;
	return limit == &user_limits[KJVM_RESOURCE_MEMORY] ? KJVM_LIMIT_USER : KJVM_LIMIT_ALL_VMS;
}

static bool has_all_threads(const struct kjvm_quota *quota, const struct limit *limits)
{
	return atomic64_read(&quota->used[KJVM_RESOURCE_THREADS]) >=
	       most_of(&limits[KJVM_RESOURCE_THREADS]);
}

const char *kjvm_why_no_thread(const struct kjvm_sandbox *sandbox, int err)
{
	const struct kjvm_quota *quota = sandbox->account.quota;

	if (err == -ENOMEM)
		return kjvm_why_no_memory(&sandbox->account);
	if (READ_ONCE(sandbox->threads.count) >= sandbox->options.thread_limit)
		return "-XX:ThreadLimit is reached";
	if (quota && quota != &machine && has_all_threads(quota, user_limits))
		return "the module's max_user_threads is reached";
	if (has_all_threads(&machine, machine_limits))
		return "the module's max_threads is reached";
	return "the kernel has refused it; see kernel.threads-max and kernel.pid_max";
}

void kjvm_quota_return(struct kjvm_quota *quota, enum kjvm_resource resource, u64 amount)
{
	if (!quota)
		return;
	atomic64_sub(amount, &machine.used[resource]);
	if (quota != &machine)
		atomic64_sub(amount, &quota->used[resource]);
}

static struct kjvm_quota *quota_of(kuid_t user)
{
	struct kjvm_quota *quota;

	lockdep_assert_held(&users_lock);
	list_for_each_entry(quota, &users, node)
		if (uid_eq(quota->user, user))
			return quota;
	quota = kzalloc(sizeof(*quota), GFP_KERNEL);
	if (quota) {
		quota->user = user;
		list_add(&quota->node, &users);
	}
	return quota;
}

static void forget_if_unused(struct kjvm_quota *quota)
{
	lockdep_assert_held(&users_lock);
	if (quota == &machine || atomic64_read(&quota->used[KJVM_RESOURCE_VMS]) ||
	    atomic64_read(&quota->used[KJVM_RESOURCE_THREADS]))
		return;
	list_del(&quota->node);
	kfree(quota);
}

struct kjvm_quota *kjvm_quota_join(kuid_t user, bool is_root, struct kjvm_error *error)
{
	const struct limit *limit = NULL;
	struct kjvm_quota *quota;

	mutex_lock(&users_lock);
	quota = is_root ? &machine : quota_of(user);
	if (quota) {
		limit = take(quota, KJVM_RESOURCE_VMS, 1);
		forget_if_unused(quota);
	}
	mutex_unlock(&users_lock);
	if (limit)
		return ERR_PTR(kjvm_fail(error, -EAGAIN,
					 "too many VMs: the module's %s is %u, and a resident VM that has ended counts until it is stopped",
					 limit->name, READ_ONCE(*limit->value)));
	return quota ?: ERR_PTR(-ENOMEM);
}

void kjvm_quota_leave(struct kjvm_quota *quota)
{
	mutex_lock(&users_lock);
	kjvm_quota_return(quota, KJVM_RESOURCE_VMS, 1);
	forget_if_unused(quota);
	mutex_unlock(&users_lock);
}

void kjvm_quota_add_stray(struct kjvm_quota *quota)
{
	atomic64_inc(&machine.used[KJVM_RESOURCE_THREADS]);
	if (quota != &machine)
		atomic64_inc(&quota->used[KJVM_RESOURCE_THREADS]);
}

void kjvm_quota_drop_stray(struct kjvm_quota *quota)
{
	mutex_lock(&users_lock);
	kjvm_quota_return(quota, KJVM_RESOURCE_THREADS, 1);
	forget_if_unused(quota);
	mutex_unlock(&users_lock);
}
