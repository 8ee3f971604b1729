/* SPDX-License-Identifier: GPL-2.0 */
/* What all VMs of one user, and all VMs together, may use. Module parameters set the limits. */
#ifndef KJVM_SANDBOX_MEMORY_QUOTA_H
#define KJVM_SANDBOX_MEMORY_QUOTA_H

#include <linux/atomic.h>
#include <linux/cred.h>

#include "lib/error.h"
#include "sandbox/memory/account.h"

enum kjvm_resource {
	KJVM_RESOURCE_VMS,
	KJVM_RESOURCE_THREADS,
	KJVM_RESOURCE_MEMORY,		/* in bytes */
	KJVM_NR_RESOURCES
};

struct kjvm_quota;

/* Works out the defaults that depend on the machine. */
void kjvm_quota_init(void);

/**
 * kjvm_quota_join() - count one more VM
 * @user: the VM's owner
 * @is_root: only the limits on all VMs together apply
 * @error: on failure, says which limit has been reached
 *
 * Context: May sleep, as may kjvm_quota_leave().
 * Return: The user's quota, or an ERR_PTR(): -EAGAIN or -ENOMEM.
 */
struct kjvm_quota *kjvm_quota_join(kuid_t user, bool is_root, struct kjvm_error *error);
void kjvm_quota_leave(struct kjvm_quota *quota);

/*
 * A stray is a thread that may outlive its VM. It is counted even beyond the limit, so a user whose
 * strays have piled up can start no more threads. It keeps @quota alive. Dropping it may sleep.
 */
void kjvm_quota_add_stray(struct kjvm_quota *quota);
void kjvm_quota_drop_stray(struct kjvm_quota *quota);

/* Any context. A NULL @quota has no limits. A refusal is noted in the kernel's log. */
bool kjvm_quota_take(struct kjvm_quota *quota, enum kjvm_resource resource, u64 amount);
void kjvm_quota_return(struct kjvm_quota *quota, enum kjvm_resource resource, u64 amount);

/* Like kjvm_quota_take() for memory, but returns the limit that refuses, or KJVM_LIMIT_NONE. */
enum kjvm_limit kjvm_quota_take_memory(struct kjvm_quota *quota, u64 bytes);

struct kjvm_sandbox;

/* After kjvm_spawn() has failed with @err: the reason, for a person to read. Any context. */
const char *kjvm_why_no_thread(const struct kjvm_sandbox *sandbox, int err);

/*
 * Adds @size to @count unless that would exceed @limit. Returns the new count, or -1. A refused
 * amount is never added, even briefly, so it cannot make a concurrent charge fail.
 */
static inline s64 kjvm_add_below(atomic64_t *count, u64 size, u64 limit)
{
	s64 old = atomic64_read(count);

	do {
		if (size > limit || old > limit - size)
			return -1;
	} while (!atomic64_try_cmpxchg(count, &old, old + size));
	return old + size;
}

#endif
