// SPDX-License-Identifier: GPL-2.0
/* The requests of uapi/kjvm_questions.h. */

#include <linux/err.h>
#include <linux/jiffies.h>
#include <linux/slab.h>

#include "device/instance/instance.h"
#include "sandbox/io/questions.h"
#include "sandbox/resident/control.h"
#include "vm/answerer.h"

/**
 * struct kjvm_asking - a question, as the file that has asked it sees it
 * @refs: one for the file, and one for each request that waits for the reply
 * @instance: the VM that was asked, with a reference, because its account pays for @question
 * @question: with a reference
 * @timeout_ms: as requested
 * @deadline: in jiffies, unless @timeout_ms is 0
 */
struct kjvm_asking {
	struct kref refs;
	struct kjvm_instance *instance;
	struct kjvm_question *question;
	u32 timeout_ms;
	unsigned long deadline;
};

static void free_asking(struct kref *refs)
{
	struct kjvm_asking *asking = container_of(refs, struct kjvm_asking, refs);

	if (asking->question) {
		WRITE_ONCE(asking->question->is_abandoned, true);
		kjvm_question_put(asking->question);
	}
	kjvm_instance_put(asking->instance);
	kfree(asking);
}

static void put_asking(struct kjvm_asking *asking)
{
	if (asking)
		kref_put(&asking->refs, free_asking);
}

/* Makes @asking, which may be NULL, the file's question. The file takes over the reference. */
static void set_asking(struct kjvm_client *client, struct kjvm_asking *asking)
{
	spin_lock(&client->lock);
	swap(client->asking, asking);
	spin_unlock(&client->lock);
	put_asking(asking);
}

void kjvm_client_abandon_question(struct kjvm_client *client)
{
	set_asking(client, NULL);
}

static long time_left(const struct kjvm_asking *asking)
{
	return asking->timeout_ms ? max_t(long, asking->deadline - jiffies, 0) :
				    MAX_SCHEDULE_TIMEOUT;
}

/* Turns the result of a wait for at most time_left() into 0 or an error. */
static int check_wait(struct kjvm_call *call, const struct kjvm_asking *asking, long left)
{
	if (left)
		return min(left, 0L);
	return kjvm_refuse(call, -ETIMEDOUT, "VM %u has not replied within %u.%03u s",
			   asking->instance->sandbox.id, asking->timeout_ms / 1000,
			   asking->timeout_ms % 1000);
}

static int take_question(struct kjvm_call *call, struct kjvm_asking *asking)
{
	struct kjvm_account *account = &call->instance->sandbox.account;
	const struct kjvm_ioc_ask *args = &call->args.ask;
	struct kjvm_question *question = kjvm_alloc(account, KJVM_USE_INTERNAL, sizeof(*question));
	void *data;
	int err;

	if (!question)
		return kjvm_refuse(call, -ENOMEM, "out of memory for the question: %s",
				   kjvm_why_no_memory(account));
	kref_init(&question->refs);
	question->is_stateful = args->request.flags & KJVM_ASK_STATEFUL;
	asking->question = question;
	err = kjvm_take_strings(call, "the words", &args->words, account, &question->words);
	if (err)
		return err;
	if (!question->words.count)
		return kjvm_refuse(call, -EINVAL, "a question needs a word that names a service");
	data = kjvm_take_bytes(call, "the input", &args->data, KJVM_QUESTION_MAX, account);
	if (IS_ERR(data))
		return PTR_ERR(data);
	question->data = data;
	question->size = args->data.size;
	return 0;
}

static int check_can_answer(struct kjvm_call *call)
{
	struct kjvm_instance *instance = call->instance;
	struct kjvm_sandbox *sandbox = &instance->sandbox;
	u32 successor = READ_ONCE(instance->successor);

	if (successor)
		return kjvm_refuse(call, -ESRCH, "VM %u has been replaced by VM %u", sandbox->id,
				   successor);
	if (kjvm_is_stopping(sandbox))
		return kjvm_refuse(call, -ESRCH, "VM %u is being stopped", sandbox->id);
	/* A restarted program may not have all of its commands before it is ready. */
	if (kjvm_crashes_of(instance).is_down)
		return kjvm_refuse(call, -ESRCH, "VM %u is down; 'kjvm status' says why",
				   sandbox->id);
	if (kjvm_is_suspended(sandbox))
		return kjvm_refuse(call, -EBUSY, "VM %u is paused; 'kjvm resume %u' lets it go on",
				   sandbox->id, sandbox->id);
	if (READ_ONCE(sandbox->script.phase) == KJVM_PHASE_BOOTING)
		return kjvm_refuse(call, -EAGAIN, "VM %u has not finished starting", sandbox->id);
	return 0;
}

/* Returns 1 if the question must wait, because the VM is being replaced. */
static int try_to_submit(struct kjvm_call *call, struct kjvm_question *question)
{
	struct kjvm_vm *vm = kjvm_instance_get_vm(call);
	int err;

	if (IS_ERR(vm))
		return PTR_ERR(vm);
	err = check_can_answer(call);
	if (!err) {
		err = kjvm_question_submit(&call->instance->sandbox, vm, question,
					   kjvm_run_answerer, &call->error);
		if (err == -EAGAIN)
			err = 1;
	}
	kjvm_instance_put_vm(call->instance);
	return err;
}

static int submit(struct kjvm_call *call, struct kjvm_asking *asking)
{
	struct kjvm_desks *desks = &call->instance->sandbox.desks;
	int err;

	while ((err = try_to_submit(call, asking->question)) > 0) {
		long left = wait_event_interruptible_timeout(desks->changed,
							     READ_ONCE(desks->admission) !=
							     KJVM_ADMIT_LATER, time_left(asking));

		err = check_wait(call, asking, left);
		if (err)
			break;
	}
	return err;
}

int kjvm_ioctl_ask(struct kjvm_call *call)
{
	struct kjvm_asking *asking = kzalloc(sizeof(*asking), GFP_KERNEL_ACCOUNT);
	struct kjvm_client *client = kjvm_client_of(call->file);
	int err;

	kjvm_client_abandon_question(client);
	if (!asking)
		return -ENOMEM;
	kref_init(&asking->refs);
	kref_get(&call->instance->refs);
	asking->instance = call->instance;
	asking->timeout_ms = call->args.ask.timeout_ms;
	asking->deadline = jiffies + msecs_to_jiffies(asking->timeout_ms);
	err = take_question(call, asking) ?: submit(call, asking);
	if (err)
		put_asking(asking);
	else
		set_asking(client, asking);
	return err;
}

static int give_reply(struct kjvm_call *call, const struct kjvm_asking *asking)
{
	struct kjvm_ioc_read_reply *args = &call->args.read_reply;
	const struct kjvm_question *question = asking->question;
	u32 id = asking->instance->sandbox.id;

	if (question->error == -ENOMEM)
		return kjvm_refuse(call, -ENOMEM, "VM %u has no memory to reply", id);
	if (question->error)
		return kjvm_refuse(call, question->error, "VM %u ended before it could reply", id);
	args->status = question->status;
	return kjvm_give(call, "the reply", &args->bytes, question->reply, question->reply_size);
}

int kjvm_ioctl_read_reply(struct kjvm_call *call)
{
	struct kjvm_ioc_read_reply *args = &call->args.read_reply;
	struct kjvm_client *client = kjvm_client_of(call->file);
	struct kjvm_sandbox *sandbox;
	struct kjvm_asking *asking;
	long left;
	int err;

	if (kjvm_check_reserved(call, args->reserved))
		return -EINVAL;
	spin_lock(&client->lock);
	asking = client->asking;
	if (asking)
		kref_get(&asking->refs);
	spin_unlock(&client->lock);
	if (!asking)
		return kjvm_refuse(call, -ENXIO,
				   "this file has no question: KJVM_IOC_ASK comes first");

	sandbox = &asking->instance->sandbox;
	left = wait_event_interruptible_timeout(sandbox->desks.changed,
						kjvm_question_is_over(sandbox, asking->question),
						time_left(asking));
	err = check_wait(call, asking, left) ?: give_reply(call, asking);
	if (err ? err != -ERESTARTSYS : args->bytes.size <= args->bytes.capacity)
		kjvm_client_abandon_question(client);
	put_asking(asking);
	return err;
}
