/* SPDX-License-Identifier: GPL-2.0 */
/* A request is something that a task is about to do, and on which a policy decides. */
#ifndef KJVM_HOOKS_POLICY_REQUEST_H
#define KJVM_HOOKS_POLICY_REQUEST_H

#include <linux/completion.h>
#include <linux/cred.h>
#include <linux/kref.h>
#include <linux/path.h>

#include "hooks/carrier/handler.h"

/* As in kjvm.net.Verdict, whose carriers run the handlers. */
enum kjvm_decision { KJVM_ALLOWED, KJVM_DENIED };

/* As in kjvm.security.Operation. */
enum kjvm_operation {
	KJVM_OP_OPEN,
	KJVM_OP_EXEC,
	KJVM_OP_LINK,
	KJVM_OP_MOVE,
	KJVM_OP_TRUNCATE,
	KJVM_OP_CREATE,
	KJVM_OP_DELETE,
	KJVM_OP_CHMOD,
	KJVM_OP_CHOWN,
};

/* As in kjvm.security.Request. The first seven are about the task that asks. */
enum kjvm_fact {
	KJVM_FACT_PID,
	KJVM_FACT_TID,
	KJVM_FACT_PPID,
	KJVM_FACT_UID,
	KJVM_FACT_EUID,
	KJVM_FACT_GID,
	KJVM_FACT_CGROUP_ID,
	KJVM_FACT_MODE,		/* FMODE_READ and FMODE_WRITE */
	KJVM_FACT_OPERATION,
	KJVM_FACT_IS_DELETED,
	KJVM_FACT_FAMILY,
	KJVM_FACT_SOCKET_TYPE,
	KJVM_FACT_PORT,
	KJVM_FACT_ADDRESS_HIGH,
	KJVM_FACT_ADDRESS_LOW,
	KJVM_NR_FACTS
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

/* Which rules are asked about a request. */
enum kjvm_audience { KJVM_ALL_RULES, KJVM_RULES_WITH_PLACE, KJVM_RULES_WITHOUT_PLACE };

/**
 * struct kjvm_access - what a handler can ask about
 * @file: Both pointers are NULL for a socket. A held request has references.
 * @path: the file's path, or that of a Unix socket, without a NUL; NULL if it could not be found
 * @path_length: in bytes
 * @audience: an enum kjvm_audience
 * @knows_asker: @comm and the facts about the task have been filled in. Many handlers never read
 *	them, so that is put off until one does, or until the request is held.
 * @pids: the namespace in which the rule that is being asked numbers processes
 * @answer: set, in the original and in its copy, when the request is held
 * @comm: the task's name
 * @facts: by enum kjvm_fact
 */
struct kjvm_access {
	struct path file;
	const char *path;
	u32 path_length;
	u8 audience;
	bool knows_asker;
	struct pid_namespace *pids;
	struct kjvm_ruling *answer;
	char comm[TASK_COMM_LEN];
	u64 facts[KJVM_NR_FACTS];
};

extern const struct kjvm_event_type kjvm_request_events;

/*
 * Waits for the decision on a request that has been held. Returns it, KJVM_EVENT_IGNORED, or
 * @fallback after @timeout jiffies or a fatal signal.
 */
int kjvm_await_decision(struct kjvm_access *request, long timeout, int fallback);

/*
 * Who is asking. An overlay acts with the credentials of whoever mounted it, so a process is known
 * by its own. A kernel thread, such as a VM's, is known by those that it has taken on.
 */
static inline const struct cred *kjvm_asker(void)
{
	return current->flags & PF_KTHREAD ? current_cred() : current_real_cred();
}

#endif
