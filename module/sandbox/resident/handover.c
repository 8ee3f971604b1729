// SPDX-License-Identifier: GPL-2.0
/*
 * Handing state from a VM to its successor. Each VM waits only on its own sandbox's queue, and
 * touches the other VM only under handover_lock. A VM is unlinked before it is freed, so the
 * other's pointer to it is always valid under that lock.
 */

#include <linux/err.h>
#include <linux/mutex.h>

#include "sandbox/resident/handover.h"

#define UNANSWERED (-EINPROGRESS)

/*
 * Counts the requests for one task. A run of the task serves all requests that were made before
 * it began, so whoever made request number N waits until @done has reached N.
 */
struct task_count {
	u64 asked, begun, done;
};

/**
 * struct kjvm_handover - one VM's part, under handover_lock
 * @predecessor: the VM that it replaces, until that has ended; or NULL
 * @successor: the VM that replaces it, or NULL
 * @has_thread: one of its threads takes tasks
 * @has_asked: it has asked its @predecessor for state
 * @tasks: by enum kjvm_handover_task
 * @outcome: the result of its own request for state: UNANSWERED, 0 or an error
 * @state: the predecessor's latest answer, charged to this VM, until kjvm_handover_ask() takes it
 * @size: the size of @state
 * @problem: what went wrong in its last update or check
 */
struct kjvm_handover {
	struct kjvm_sandbox *predecessor, *successor;
	bool has_thread, has_asked;
	struct task_count tasks[KJVM_NR_HANDOVER_TASKS];
	int outcome;
	void *state;
	u32 size;
	struct kjvm_error problem;
};

static DEFINE_MUTEX(handover_lock);

bool kjvm_handover_has_predecessor(struct kjvm_sandbox *sandbox)
{
	bool has;

	mutex_lock(&handover_lock);
	has = sandbox->script.handover && sandbox->script.handover->predecessor;
	mutex_unlock(&handover_lock);
	return has;
}

bool kjvm_handover_serve(struct kjvm_sandbox *sandbox)
{
	struct kjvm_handover *own = sandbox->script.handover;

	if (own)
		WRITE_ONCE(own->has_thread, true);
	return own;
}

/* Returns the number of the request, or 0 if the VM has no thread for it. */
static u64 request_task(struct kjvm_sandbox *sandbox, enum kjvm_handover_task task)
{
	struct kjvm_handover *own = sandbox->script.handover;

	lockdep_assert_held(&handover_lock);
	if (!own || !READ_ONCE(own->has_thread))
		return 0;
	WRITE_ONCE(own->tasks[task].asked, own->tasks[task].asked + 1);
	wake_up_all(&sandbox->script.resumed);
	return own->tasks[task].asked;
}

static bool is_done(struct kjvm_sandbox *sandbox, enum kjvm_handover_task task, u64 request)
{
	return !request || READ_ONCE(sandbox->script.handover->tasks[task].done) >= request;
}

static void finish_task(struct kjvm_sandbox *sandbox, enum kjvm_handover_task task)
{
	struct task_count *count = &sandbox->script.handover->tasks[task];

	lockdep_assert_held(&handover_lock);
	WRITE_ONCE(count->done, count->begun);
	wake_up_all(&sandbox->script.resumed);
}

static int next_task(const struct kjvm_handover *own)
{
	for (int task = 0; own && task < KJVM_NR_HANDOVER_TASKS; task++)
		if (READ_ONCE(own->tasks[task].asked) != READ_ONCE(own->tasks[task].begun))
			return task;
	return -EAGAIN;
}

int kjvm_handover_await_task(struct kjvm_sandbox *sandbox)
{
	struct kjvm_handover *own = sandbox->script.handover;
	int task;

	wait_event_idle(sandbox->script.resumed,
			(task = next_task(own)) >= 0 || kjvm_killed(sandbox));
	if (kjvm_killed(sandbox))
		return -EINTR;
	mutex_lock(&handover_lock);
	WRITE_ONCE(own->tasks[task].begun, own->tasks[task].asked);
	mutex_unlock(&handover_lock);
	return task;
}

void kjvm_handover_finish_task(struct kjvm_sandbox *sandbox, enum kjvm_handover_task task,
			       const char *problem)
{
	struct kjvm_handover *own = sandbox->script.handover;

	if (!own)
		return;
	mutex_lock(&handover_lock);
	strscpy(own->problem.text, problem, sizeof(own->problem.text));
	finish_task(sandbox, task);
	mutex_unlock(&handover_lock);
}

void kjvm_handover_problem(struct kjvm_sandbox *sandbox, struct kjvm_error *problem)
{
	mutex_lock(&handover_lock);
	problem->text[0] = '\0';
	if (sandbox->script.handover)
		*problem = sandbox->script.handover->problem;
	mutex_unlock(&handover_lock);
}

int kjvm_handover_run_task(struct kjvm_sandbox *sandbox, enum kjvm_handover_task task,
			   long timeout, struct kjvm_error *problem)
{
	u64 request;
	long left;

	mutex_lock(&handover_lock);
	request = request_task(sandbox, task);
	mutex_unlock(&handover_lock);
	left = wait_event_interruptible_timeout(sandbox->script.resumed,
						is_done(sandbox, task, request), timeout);
	kjvm_handover_problem(sandbox, problem);
	if (left < 0)
		return -EINTR;
	return left ? 0 : -ETIMEDOUT;
}

static void end_question(struct kjvm_sandbox *asker, int outcome)
{
	lockdep_assert_held(&handover_lock);
	if (asker->script.handover->outcome != UNANSWERED)
		return;
	WRITE_ONCE(asker->script.handover->outcome, outcome);
	wake_up_all(&asker->script.resumed);
}

static void drop_state(struct kjvm_handover *own)
{
	kjvm_free(own->state);
	own->state = NULL;
}

static int deliver(struct kjvm_sandbox *asker, const void *state, size_t size)
{
	struct kjvm_handover *theirs = asker->script.handover;

	drop_state(theirs);
	if (size > KJVM_HANDOVER_MAX)
		return -E2BIG;
	theirs->state = kjvm_alloc(&asker->account, KJVM_USE_INTERNAL, size);
	if (!theirs->state)
		return -ENOMEM;
	for (size_t done = 0; done < size; done += SZ_1M) {
		memcpy(theirs->state + done, state + done, min_t(size_t, size - done, SZ_1M));
		cond_resched();
	}
	theirs->size = size;
	return 0;
}

void kjvm_handover_answer(struct kjvm_sandbox *sandbox, const void *state, size_t size)
{
	struct kjvm_handover *own = sandbox->script.handover;

	if (!own)
		return;
	mutex_lock(&handover_lock);
	/*
	 * If the successor has asked again since this task began, these bytes may be out of date.
	 * The next run of the task will answer.
	 */
	if (own->successor && own->successor->script.handover->outcome == UNANSWERED &&
	    own->tasks[KJVM_TASK_ANSWER].begun == own->tasks[KJVM_TASK_ANSWER].asked)
		end_question(own->successor, deliver(own->successor, state, size));
	finish_task(sandbox, KJVM_TASK_ANSWER);
	mutex_unlock(&handover_lock);
}

/*
 * Asks the predecessor for its state, and sets the asker's @outcome. Returns the number of the
 * request, or 0 if none was made.
 */
static u64 put_question(struct kjvm_sandbox *asker)
{
	struct kjvm_handover *own = asker->script.handover;
	struct kjvm_sandbox *predecessor = asker->options.no_state ? NULL : own->predecessor;
	u64 request = predecessor ? request_task(predecessor, KJVM_TASK_ANSWER) : 0;

	WRITE_ONCE(own->outcome,
		   !request ? 0 : kjvm_is_suspended(predecessor) ? -EBUSY : UNANSWERED);
	return request;
}

static bool has_answer(struct kjvm_sandbox *sandbox)
{
	return READ_ONCE(sandbox->script.handover->outcome) != UNANSWERED || kjvm_killed(sandbox);
}

void *kjvm_handover_ask(struct kjvm_sandbox *sandbox, u32 *size)
{
	struct kjvm_handover *own = sandbox->script.handover;
	long left = KJVM_HANDOVER_SECONDS * HZ;
	void *state;

	if (!own)
		return NULL;
	mutex_lock(&handover_lock);
	own->has_asked = true;
	if (own->predecessor)
		put_question(sandbox);
	/*
	 * This must be a loop. Between the wake-up and our taking the lock, an exiting predecessor
	 * may call put_question(), which makes the outcome UNANSWERED again.
	 */
	while (left && !has_answer(sandbox)) {
		mutex_unlock(&handover_lock);
		left = wait_event_idle_timeout(sandbox->script.resumed, has_answer(sandbox), left);
		mutex_lock(&handover_lock);
	}
	end_question(sandbox, kjvm_killed(sandbox) ? -EINTR : -ETIMEDOUT);
	if (own->outcome)
		drop_state(own);
	state = own->outcome ? ERR_PTR(own->outcome) : own->state;
	*size = own->size;
	own->state = NULL;
	WRITE_ONCE(own->outcome, 0);
	mutex_unlock(&handover_lock);
	return state;
}

/*
 * The successor merges this last state when the two VMs are unlinked. If it has never asked for
 * state, the bytes are kept until it does.
 */
void kjvm_handover_send_last(struct kjvm_sandbox *sandbox)
{
	struct kjvm_handover *own = sandbox->script.handover;
	u64 request = 0;

	if (!own)
		return;
	mutex_lock(&handover_lock);
	if (own->successor)
		request = put_question(own->successor);
	mutex_unlock(&handover_lock);
	wait_event_idle_timeout(sandbox->script.resumed,
				is_done(sandbox, KJVM_TASK_ANSWER, request) || kjvm_killed(sandbox),
				KJVM_HANDOVER_SECONDS * HZ);
}

bool kjvm_handover_is_behind(struct kjvm_sandbox *sandbox)
{
	struct kjvm_handover *own = sandbox->script.handover;
	bool behind;

	mutex_lock(&handover_lock);
	behind = own->has_asked && own->predecessor && !sandbox->options.no_state &&
		 READ_ONCE(own->predecessor->script.handover->has_thread);
	mutex_unlock(&handover_lock);
	return behind;
}

int kjvm_handover_link(struct kjvm_sandbox *sandbox, struct kjvm_sandbox *predecessor)
{
	struct kjvm_handover *own = sandbox->script.handover;
	int err = 0;

	own = own ?: kjvm_alloc(&sandbox->account, KJVM_USE_INTERNAL, sizeof(*own));
	if (!own)
		return -ENOMEM;
	mutex_lock(&handover_lock);
	sandbox->script.handover = own;
	/*
	 * Do not link a killed VM: its reaper may already have unlinked it, and would not do so
	 * again.
	 */
	if (predecessor && !kjvm_killed(predecessor) && !kjvm_killed(sandbox)) {
		if (predecessor->script.handover->successor) {
			err = -EBUSY;
		} else {
			predecessor->script.handover->successor = sandbox;
			own->predecessor = predecessor;
		}
	}
	mutex_unlock(&handover_lock);
	return err;
}

static void part_from_predecessor(struct kjvm_sandbox *sandbox)
{
	struct kjvm_handover *own = sandbox ? sandbox->script.handover : NULL;

	lockdep_assert_held(&handover_lock);
	if (!own || !own->predecessor)
		return;
	own->predecessor->script.handover->successor = NULL;
	own->predecessor = NULL;
	end_question(sandbox, -ESRCH);
	request_task(sandbox, KJVM_TASK_LAST_UPDATE);
}

/*
 * Marks all tasks as done, so that nobody keeps waiting for them, and clears the state, so that a
 * restarted VM starts afresh.
 */
static void forget_thread(struct kjvm_sandbox *sandbox)
{
	struct kjvm_handover *own = sandbox->script.handover;

	WRITE_ONCE(own->has_thread, false);
	WRITE_ONCE(own->outcome, 0);
	own->problem.text[0] = '\0';
	drop_state(own);
	for (int task = 0; task < KJVM_NR_HANDOVER_TASKS; task++) {
		WRITE_ONCE(own->tasks[task].begun, own->tasks[task].asked);
		finish_task(sandbox, task);
	}
}

void kjvm_handover_unlink(struct kjvm_sandbox *sandbox)
{
	mutex_lock(&handover_lock);
	if (sandbox->script.handover) {
		part_from_predecessor(sandbox);
		part_from_predecessor(sandbox->script.handover->successor);
		forget_thread(sandbox);
	}
	mutex_unlock(&handover_lock);
}

void kjvm_handover_destroy(struct kjvm_sandbox *sandbox)
{
	kjvm_free(sandbox->script.handover);
}
