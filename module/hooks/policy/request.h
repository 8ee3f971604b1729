/* SPDX-License-Identifier: GPL-2.0 */
/* A request is something that a task is about to do, and on which a policy decides. */
#ifndef KJVM_HOOKS_POLICY_REQUEST_H
#define KJVM_HOOKS_POLICY_REQUEST_H

#include <linux/completion.h>
#include <linux/in6.h>
#include <linux/kref.h>

#include "hooks/carrier/handler.h"

struct dentry;

/* As in kjvm.net.Verdict, whose carriers run the handlers. */
enum kjvm_decision { KJVM_ALLOWED, KJVM_DENIED };

/* As in kjvm.security.Request. */
enum kjvm_fact {
	KJVM_FACT_PID,
	KJVM_FACT_TID,
	KJVM_FACT_PPID,
	KJVM_FACT_UID,
	KJVM_FACT_EUID,
	KJVM_FACT_GID,
	KJVM_FACT_CGROUP_ID,
	KJVM_FACT_MODE,		/* FMODE_READ and FMODE_WRITE */
	KJVM_FACT_FAMILY,
	KJVM_FACT_SOCKET_TYPE,
	KJVM_FACT_PORT,
	KJVM_FACT_ADDRESS_HIGH,
	KJVM_FACT_ADDRESS_LOW,
	KJVM_NR_FACTS
};

/* A file or folder, named by its inode. A @device of 0 names nothing. */
struct kjvm_place {
	u64 device, inode, generation;
};

/*
 * Where a task waits for the decision on a held request. The task and the held request each have a
 * reference, because the task may be killed first. @path is the held request's copy.
 */
struct kjvm_ruling {
	struct kref refs;
	struct completion given;
	int decision;
	char path[];
};

/**
 * struct kjvm_access - what a handler can ask about
 * @facts: by enum kjvm_fact
 * @comm: the task's name
 * @dentry: the file, or NULL for a socket. A held request has a reference.
 * @path: the file's path, or that of a Unix socket; without a NUL
 * @path_length: in bytes
 * @answer: set, in the original and in its copy, when the request is held
 */
struct kjvm_access {
	u64 facts[KJVM_NR_FACTS];
	char comm[TASK_COMM_LEN];
	struct dentry *dentry;
	const char *path;
	u32 path_length;
	struct kjvm_ruling *answer;
};

extern const struct kjvm_event_type kjvm_request_events;

/*
 * Waits for the decision on a request that has been held. Returns it, KJVM_EVENT_IGNORED, or
 * @fallback after @timeout jiffies or a fatal signal.
 */
int kjvm_await_decision(struct kjvm_access *request, long timeout, int fallback);

/* Whether @dentry is @place, or lies beneath it on the same file system. Needs rcu_read_lock(). */
bool kjvm_place_contains(const struct kjvm_place *place, const struct dentry *dentry);

#endif
