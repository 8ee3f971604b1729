/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The link between a resident VM and the one that replaces it. State crosses it as bytes, up to
 * three times: when the successor first asks, while the swap holds events back, and when the
 * predecessor has run its shutdown hooks. A Java thread in each VM does the work, as tasks that
 * it takes from here. All of this may sleep, and is harmless in a VM that is not resident.
 */
#ifndef KJVM_SANDBOX_RESIDENT_HANDOVER_H
#define KJVM_SANDBOX_RESIDENT_HANDOVER_H

#include "sandbox/sandbox.h"

#define KJVM_HANDOVER_MAX	SZ_64M
#define KJVM_HANDOVER_SECONDS	30

/* As in kjvm.Handover. */
enum kjvm_handover_task {
	KJVM_TASK_ANSWER,	/* serialize the state, for the successor */
	KJVM_TASK_UPDATE,	/* ask the predecessor again, and merge what has changed */
	KJVM_TASK_LAST_UPDATE,	/* the same, after which there will be no more */
	KJVM_TASK_CHECK,	/* find out whether the state could be serialized */
	KJVM_NR_HANDOVER_TASKS
};

/* For the VM */

/* Whether the VM that this one replaces is still there, and may change its state. */
bool kjvm_handover_has_predecessor(struct kjvm_sandbox *sandbox);

/*
 * Records that a thread of this VM will take tasks. Returns false if the VM is not resident, and so
 * will never have any.
 */
bool kjvm_handover_serve(struct kjvm_sandbox *sandbox);

/* Sleeps until there is a task, and returns it; or -EINTR. */
int kjvm_handover_await_task(struct kjvm_sandbox *sandbox);

/* Ends %KJVM_TASK_ANSWER: copies the state to the successor. Never waits for either VM. */
void kjvm_handover_answer(struct kjvm_sandbox *sandbox, const void *state, size_t size);

/* Ends any other task. @problem says what went wrong, or is empty. */
void kjvm_handover_finish_task(struct kjvm_sandbox *sandbox, enum kjvm_handover_task task,
			       const char *problem);

/**
 * kjvm_handover_ask() - fetch the predecessor's state, or the state that it sent as it exited
 * @sandbox: the successor
 * @size: out: of the state
 *
 * Return: The state, for kjvm_free(); NULL if no predecessor offers any; or an ERR_PTR(): -EINTR,
 * -EBUSY if the predecessor is suspended, -ESRCH if it has ended meanwhile, -ETIMEDOUT, -E2BIG or
 * -ENOMEM.
 */
void *kjvm_handover_ask(struct kjvm_sandbox *sandbox, u32 *size);

/* For a VM that is about to exit. If it has been replaced, this sends its state a last time. */
void kjvm_handover_send_last(struct kjvm_sandbox *sandbox);

/* For device/ */

/*
 * Prepares a VM to be resident, before it runs. @predecessor is the resident VM that it will
 * replace, or NULL. Returns 0, -ENOMEM, or -EBUSY if @predecessor already has a successor.
 */
int kjvm_handover_link(struct kjvm_sandbox *sandbox, struct kjvm_sandbox *predecessor);

/* Whether the VM has asked for state that its predecessor may have changed since. */
bool kjvm_handover_is_behind(struct kjvm_sandbox *sandbox);

/*
 * Has the VM's thread do @task, if it has one, and waits for at most @timeout jiffies. Fills
 * @problem as kjvm_handover_problem() does. Returns 0, -ETIMEDOUT, or -EINTR after a signal.
 */
int kjvm_handover_run_task(struct kjvm_sandbox *sandbox, enum kjvm_handover_task task,
			   long timeout, struct kjvm_error *problem);

/* What went wrong in the VM's last update or check; the text is empty if nothing did. */
void kjvm_handover_problem(struct kjvm_sandbox *sandbox, struct kjvm_error *problem);

/*
 * Unlinks a VM from its predecessor and its successor. The VM must have been killed, or never have
 * run.
 */
void kjvm_handover_unlink(struct kjvm_sandbox *sandbox);

void kjvm_handover_destroy(struct kjvm_sandbox *sandbox);

#endif
