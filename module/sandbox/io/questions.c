// SPDX-License-Identifier: GPL-2.0
/*
 * Handing questions to the threads that answer them. A thread is started when no other is idle, and
 * ends when it has been idle for a while. So a VM that nobody asks pays for nothing, and a slow
 * answer delays no other.
 */

#include <linux/jiffies.h>
#include <linux/kernel.h>

#include "sandbox/io/questions.h"
#include "sandbox/memory/quota.h"
#include "sandbox/sandbox.h"

/* Longer than the usual interval of a monitoring system, which then keeps using one thread. */
#define LONGEST_IDLE	(90 * HZ)

#define for_each_desk(each, desks) \
	for (struct kjvm_desk *each = (desks)->desk; \
	     each < (desks)->desk + KJVM_QUESTIONS_AT_ONCE; each++)

void kjvm_desks_init(struct kjvm_desks *desks)
{
	spin_lock_init(&desks->lock);
	init_waitqueue_head(&desks->asked);
	init_waitqueue_head(&desks->changed);
}

static void free_question(struct kref *refs)
{
	struct kjvm_question *question = container_of(refs, struct kjvm_question, refs);

	kjvm_free(question->words.bytes);
	kjvm_free(question->data);
	kjvm_free(question->reply);
	kjvm_free(question);
}

void kjvm_question_put(struct kjvm_question *question)
{
	kref_put(&question->refs, free_question);
}

/* Ends the question at @desk, if there is one. If @frees_desk is set, it has got no reply. */
static void finish(struct kjvm_sandbox *sandbox, struct kjvm_desk *desk, bool frees_desk)
{
	struct kjvm_desks *desks = &sandbox->desks;
	struct kjvm_question *question;

	spin_lock(&desks->lock);
	question = desk->question;
	desk->question = NULL;
	if (frees_desk)
		*desk = (struct kjvm_desk){};
	if (question && frees_desk)
		question->error = !kjvm_killed(sandbox) ? -ENOMEM :
				  question->is_seen ? -ECONNRESET : -ESRCH;
	if (question)
		question->is_over = true;
	spin_unlock(&desks->lock);
	if (!question)
		return;
	wake_up_all(&desks->changed);
	kjvm_question_put(question);
}

/* Prefers the desk of an idle thread to a free one. */
static struct kjvm_desk *choose_desk(struct kjvm_desks *desks)
{
	struct kjvm_desk *free = NULL;

	lockdep_assert_held(&desks->lock);
	for_each_desk(desk, desks) {
		if (desk->vm && !desk->question)
			return desk;
		if (!desk->vm && !free)
			free = desk;
	}
	return free;
}

static int check_admission(struct kjvm_sandbox *sandbox, const struct kjvm_question *question,
			   struct kjvm_error *error)
{
	enum kjvm_admission admission = sandbox->desks.admission;

	lockdep_assert_held(&sandbox->desks.lock);
	if (kjvm_killed(sandbox))
		return kjvm_fail(error, -ESRCH, "VM %u has ended", sandbox->id);
	if (!question->is_stateful || admission == KJVM_ADMIT)
		return 0;
	if (admission == KJVM_ADMIT_LATER)
		return -EAGAIN;
	return kjvm_fail(error, -ESRCH, "VM %u has been replaced", sandbox->id);
}

int kjvm_question_submit(struct kjvm_sandbox *sandbox, struct kjvm_vm *vm,
			 struct kjvm_question *question, void (*answerer)(void *desk),
			 struct kjvm_error *error)
{
	struct kjvm_desks *desks = &sandbox->desks;
	struct kjvm_desk *desk;
	bool has_thread = false;
	int err;

	spin_lock(&desks->lock);
	err = check_admission(sandbox, question, error);
	desk = err ? NULL : choose_desk(desks);
	if (desk) {
		has_thread = desk->vm;
		desk->vm = vm;
		desk->question = question;
		kref_get(&question->refs);
	}
	spin_unlock(&desks->lock);
	if (!desk)
		return err ?: kjvm_fail(error, -EBUSY,
					"VM %u is still busy with %u earlier calls; 'kjvm jstack' shows them",
					sandbox->id, KJVM_QUESTIONS_AT_ONCE);
	if (has_thread) {
		wake_up_all(&desks->asked);
		return 0;
	}
	err = kjvm_spawn(sandbox, answerer, desk, "kjvm-question");
	if (!err)
		return 0;
	finish(sandbox, desk, true);
	if (err == -EINTR)
		return kjvm_fail(error, -ESRCH, "VM %u has ended", sandbox->id);
	return kjvm_fail(error, err == -EAGAIN ? -EBUSY : err,
			 "VM %u cannot start a thread to answer: %s", sandbox->id,
			 kjvm_why_no_thread(sandbox, err));
}

bool kjvm_question_is_over(struct kjvm_sandbox *sandbox, const struct kjvm_question *question)
{
	bool is_over;

	spin_lock(&sandbox->desks.lock);
	is_over = question->is_over;
	spin_unlock(&sandbox->desks.lock);
	return is_over;
}

void kjvm_questions_admit(struct kjvm_sandbox *sandbox, enum kjvm_admission admission)
{
	spin_lock(&sandbox->desks.lock);
	WRITE_ONCE(sandbox->desks.admission, admission);
	spin_unlock(&sandbox->desks.lock);
	wake_up_all(&sandbox->desks.changed);
}

static bool has_stateful_question(struct kjvm_desks *desks)
{
	bool found = false;

	spin_lock(&desks->lock);
	for_each_desk(desk, desks)
		found |= desk->question && desk->question->is_stateful;
	spin_unlock(&desks->lock);
	return found;
}

void kjvm_questions_drain(struct kjvm_sandbox *sandbox, long longest)
{
	wait_event_idle_timeout(sandbox->desks.changed, !has_stateful_question(&sandbox->desks),
				longest);
}

void kjvm_questions_end_run(struct kjvm_sandbox *sandbox)
{
	for_each_desk(desk, &sandbox->desks)
		finish(sandbox, desk, true);
}

void kjvm_desk_sit_down(struct kjvm_sandbox *sandbox, struct kjvm_desk *desk)
{
	spin_lock(&sandbox->desks.lock);
	desk->task = current;
	spin_unlock(&sandbox->desks.lock);
}

/* While a thread runs, only the thread itself gives up its desk, so the result stays true. */
static struct kjvm_desk *own_desk(struct kjvm_desks *desks)
{
	struct kjvm_desk *own = NULL;

	spin_lock(&desks->lock);
	for_each_desk(desk, desks)
		if (desk->task == current)
			own = desk;
	spin_unlock(&desks->lock);
	return own;
}

void kjvm_desk_leave(struct kjvm_sandbox *sandbox)
{
	struct kjvm_desk *desk = own_desk(&sandbox->desks);

	if (desk)
		finish(sandbox, desk, true);
}

static struct kjvm_question *question_at(struct kjvm_desks *desks, const struct kjvm_desk *desk)
{
	struct kjvm_question *question;

	spin_lock(&desks->lock);
	question = desk->question;
	spin_unlock(&desks->lock);
	return question;
}

bool kjvm_question_await(struct kjvm_sandbox *sandbox)
{
	struct kjvm_desks *desks = &sandbox->desks;
	struct kjvm_desk *desk = own_desk(desks);
	bool goes_on;

	if (!desk)
		return false;
	wait_event_idle_timeout(desks->asked, question_at(desks, desk) || kjvm_killed(sandbox),
				LONGEST_IDLE);
	/*
	 * A question may arrive just as the wait times out. So look again, and give up the desk
	 * under the same lock. Otherwise that question would be left with a thread that is ending.
	 */
	spin_lock(&desks->lock);
	goes_on = desk->question && !kjvm_killed(sandbox);
	if (goes_on)
		desk->question->is_seen = true;
	else if (!desk->question)
		*desk = (struct kjvm_desk){};
	spin_unlock(&desks->lock);
	return goes_on;
}

struct kjvm_question *kjvm_question_in_hand(struct kjvm_sandbox *sandbox)
{
	struct kjvm_desk *desk = own_desk(&sandbox->desks);
	struct kjvm_question *question = desk ? question_at(&sandbox->desks, desk) : NULL;

	return question && question->is_seen ? question : NULL;
}

int kjvm_question_reply(struct kjvm_sandbox *sandbox, enum kjvm_reply_status status,
			const void *bytes, u32 size)
{
	struct kjvm_question *question = kjvm_question_in_hand(sandbox);

	if (!question)
		return 0;
	if (size && !READ_ONCE(question->is_abandoned)) {
		question->reply = kjvm_alloc(&sandbox->account, KJVM_USE_INTERNAL, size);
		if (!question->reply)
			return -ENOMEM;
		memcpy(question->reply, bytes, size);
		question->reply_size = size;
	}
	question->status = status;
	finish(sandbox, own_desk(&sandbox->desks), false);
	return 0;
}
