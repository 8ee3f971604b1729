/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Accounted memory. Every byte that a VM makes the kernel allocate passes
 * through here: it is counted against the VM's limit, charged to the starter's
 * memory cgroup, and refused without waking the OOM killer.
 */
#ifndef KJVM_SANDBOX_MEMORY_ACCOUNT_H
#define KJVM_SANDBOX_MEMORY_ACCOUNT_H

#include <linux/atomic.h>
#include <linux/list.h>
#include <linux/spinlock.h>
#include <linux/types.h>

#include "lib/alloc.h"

struct kjvm_quota;
struct mem_cgroup;
struct page;
struct task_struct;

/* What can refuse memory. */
enum kjvm_limit {
	KJVM_LIMIT_NONE,
	KJVM_LIMIT_VM,		/* --memory-limit */
	KJVM_LIMIT_USER,	/* max_user_memory_mb */
	KJVM_LIMIT_ALL_VMS,	/* max_memory_mb */
	KJVM_LIMIT_CGROUP,
	KJVM_LIMIT_MACHINE,
	KJVM_LIMIT_METASPACE,
	KJVM_NR_LIMITS
};

/**
 * struct kjvm_account - the memory of one VM, or of the shared class library
 * @limit: cap on @total, in bytes
 * @class_limit: cap on @used[KJVM_USE_CLASS], in bytes
 * @memcg: the cgroup that pays, or NULL
 * @quota: the user's share of the machine that it counts against, or NULL
 * @member: its place among the cgroups' mirrors, or NULL; see sandbox/threads/cgroup_mirror.h
 * @total: sum of @used
 * @peak: the highest that @total has been
 * @used: bytes in use, for each enum kjvm_use
 * @refusals: how many allocations have failed
 * @refused_by: the limit that refused the latest of them
 * @reserve_used: bytes in use beyond the limits; see kjvm_open_reserve()
 * @reserve_lock: guards @reserve_passes; no other lock is taken under it
 * @reserve_passes: the tasks that may draw on the reserve
 *
 * The counters are atomic; @limit to @quota are constant once the VM runs.
 */
struct kjvm_account {
	u64 limit;
	u64 class_limit;
	struct mem_cgroup *memcg;
	struct kjvm_quota *quota;
	struct kjvm_mirror_member *member;
	atomic64_t total;
	atomic64_t peak;
	atomic64_t used[KJVM_NR_USES];
	atomic_t refusals;
	enum kjvm_limit refused_by;
	atomic64_t reserve_used;
	spinlock_t reserve_lock;
	struct list_head reserve_passes;
};

struct kjvm_reserve_pass {
	struct list_head node;
	struct task_struct *task;
	u64 size;
};

/*
 * Freeing memory can itself need memory: the heap needs a new list of its pages to shrink, and a
 * cleaner needs its code translated. So until kjvm_close_reserve(), allocations that kjvm_alloc()
 * would refuse to the calling task come from a reserve. The reserve counts against no limit and no
 * cgroup. The account may have at most @size bytes from it at a time.
 */
void kjvm_open_reserve(struct kjvm_account *account, struct kjvm_reserve_pass *pass, u64 size);
void kjvm_close_reserve(struct kjvm_account *account, struct kjvm_reserve_pass *pass);

/* Each limit, with the text that tells a user that it has been reached. */
#define KJVM_LIMIT_REASONS(X)							\
	X(KJVM_LIMIT_VM, "--memory-limit is reached")				\
	X(KJVM_LIMIT_USER, "the module's max_user_memory_mb is reached")	\
	X(KJVM_LIMIT_ALL_VMS, "the module's max_memory_mb is reached")		\
	X(KJVM_LIMIT_CGROUP, "the cgroup's memory.max is reached")		\
	X(KJVM_LIMIT_MACHINE, "the machine has no memory to spare")

/*
 * Returns the reason for the account's latest refusal, as text to follow "out of memory: ". Any
 * context.
 */
const char *kjvm_why_no_memory(const struct kjvm_account *account);

/* Opens an account that the calling task's memory cgroup pays for. */
void kjvm_account_init(struct kjvm_account *account, u64 limit);

/* Opens an account for memory that all VMs share. It has no limit, and no cgroup pays. */
void kjvm_account_init_shared(struct kjvm_account *account);

/* Warns if anything is still charged: that would be a leak. */
void kjvm_account_destroy(struct kjvm_account *account);

/* Counts memory that is allocated by other means. Returns 0 or -ENOMEM. */
int kjvm_charge(struct kjvm_account *account, enum kjvm_use use, size_t size);
void kjvm_uncharge(struct kjvm_account *account, enum kjvm_use use, size_t size);

/* Whether every limit, and the cgroup, would allow @size more bytes at present. May sleep. */
bool kjvm_has_room(struct kjvm_account *account, enum kjvm_use use, size_t size);

/* One zeroed page, for callers that map their own ranges. May sleep. */
struct page *kjvm_alloc_page(struct kjvm_account *account, enum kjvm_use use);
void kjvm_free_page(struct kjvm_account *account, enum kjvm_use use, struct page *page);

#endif
