/* SPDX-License-Identifier: GPL-2.0 */
/* The cgroups that VMs' threads run in, each with the limits of a starter's cgroup. */
#ifndef KJVM_SANDBOX_THREADS_CGROUP_MIRROR_H
#define KJVM_SANDBOX_THREADS_CGROUP_MIRROR_H

#include <linux/atomic.h>
#include <linux/list.h>

#include "lib/error.h"

struct kjvm_account;
struct kjvm_sandbox;

/**
 * struct kjvm_mirror_member - a VM in a mirror; it starts out zeroed
 * @node: in the list of all members
 * @mirror: NULL if the starter was in the root cgroup
 * @sandbox: the VM
 * @counted: how much of its memory is in the sums of @mirror and of those above it
 * @is_frozen: the VM has been suspended because the starter's cgroup is frozen
 * @next_check_ns: when its CPU time is next charged to the quotas. The thread that moves this
 *	forward does that.
 * @charged_ns: the CPU time that has been charged, or 0 if there was no quota at the last check
 * @is_over_quota: what the last check found
 *
 * The mirrors' lock guards @node and @is_frozen.
 */
struct kjvm_mirror_member {
	struct list_head node;
	struct kjvm_mirror *mirror;
	struct kjvm_sandbox *sandbox;
	atomic64_t counted;
	bool is_frozen;
	atomic64_t next_check_ns, charged_ns;
	bool is_over_quota;
};

#ifdef CONFIG_CGROUPS

/* Moves the calling kernel thread from its cgroup to that cgroup's mirror. May sleep. */
int kjvm_mirror_enter(struct kjvm_mirror_member *member, struct kjvm_sandbox *sandbox,
		      struct kjvm_error *error);

/*
 * Call this when all of the VM's threads have ended. It is harmless if the VM never entered a
 * mirror. May sleep.
 */
void kjvm_mirror_leave(struct kjvm_mirror_member *member);

/*
 * The kernel stops enforcing a memory cgroup's limit once the cgroup is removed. For such a VM,
 * this returns whether it is still within the cgroup's last limits, now that its total has grown by
 * @size. If not, the caller must undo that charge. Any context.
 */
bool kjvm_mirror_admits(struct kjvm_account *account, size_t size);

/*
 * Whether the VM's threads must wait, because they have used up a CPU quota that this kernel does
 * not enforce on them. @now is ktime_get_ns(). It is cheap enough for every poll. Context: A thread
 * of the VM.
 */
bool kjvm_mirror_is_over_quota(struct kjvm_sandbox *sandbox, u64 now);

void kjvm_mirrors_exit(void);

#else

static inline int kjvm_mirror_enter(struct kjvm_mirror_member *member,
				    struct kjvm_sandbox *sandbox, struct kjvm_error *error)
{
	return 0;
}

static inline void kjvm_mirror_leave(struct kjvm_mirror_member *member) { }
static inline bool kjvm_mirror_admits(struct kjvm_account *account, size_t size) { return true; }

static inline bool kjvm_mirror_is_over_quota(struct kjvm_sandbox *sandbox, u64 now)
{
	return false;
}

static inline void kjvm_mirrors_exit(void) { }

#endif

#endif
