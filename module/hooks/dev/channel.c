// SPDX-License-Identifier: GPL-2.0
/*
 * Passing file operations to a script, and passing its answers back. A request lives on its
 * caller's stack. The server touches it only under the channel's lock, so a killed caller can
 * withdraw it and return at once. Closing a file and polling it never wait for the script.
 */
#include <linux/cred.h>
#include <linux/sched/signal.h>
#include <linux/slab.h>
#include <linux/uaccess.h>

#include "hooks/dev/channel.h"

#define MAX_FILES 1024

/*
 * The channel's lock guards @node and @ready. @release is queued when the file is closed, and the
 * thread that takes it from the queue frees this structure.
 */
struct open_file {
	struct kjvm_channel *channel;
	struct list_head node;
	u32 id;
	__poll_t ready;
	struct kjvm_dev_request release;
};

struct kjvm_channel *kjvm_channel_new(void)
{
	struct kjvm_channel *channel = kzalloc(sizeof(*channel), GFP_KERNEL_ACCOUNT);

	if (!channel)
		return NULL;
	kref_init(&channel->refs);
	mutex_init(&channel->lock);
	INIT_LIST_HEAD(&channel->queue);
	INIT_LIST_HEAD(&channel->files);
	init_waitqueue_head(&channel->requests);
	init_waitqueue_head(&channel->changes);
	return channel;
}

static void free_channel(struct kref *refs)
{
	kfree(container_of(refs, struct kjvm_channel, refs));
}

void kjvm_channel_put(struct kjvm_channel *channel)
{
	if (channel)
		kref_put(&channel->refs, free_channel);
}

static bool enqueue(struct kjvm_channel *channel, struct kjvm_dev_request *request)
{
	lockdep_assert_held(&channel->lock);
	if (channel->closed)
		return false;
	list_add_tail(&request->node, &channel->queue);
	wake_up(&channel->requests);
	return true;
}

/*
 * Queues @request and waits for the answer. Any signal cancels a request that is still in the
 * queue. Once the script has taken the request, only a fatal signal ends the wait.
 */
static int ask(struct open_file *file, struct kjvm_dev_request *request)
{
	struct kjvm_channel *channel = file->channel;
	bool queued;
	int refusal;

	request->question.file = file->id;
	request->result = -EINTR;
	init_completion(&request->answered);
	mutex_lock(&channel->lock);
	queued = !channel->stalled && enqueue(channel, request);
	refusal = channel->closed ? -ENODEV : -ETIMEDOUT;
	mutex_unlock(&channel->lock);
	if (!queued)
		return refusal;

	if (wait_for_completion_interruptible(&request->answered)) {
		mutex_lock(&channel->lock);
		queued = !list_empty(&request->node);
		list_del_init(&request->node);
		mutex_unlock(&channel->lock);
		if (queued)
			return -ERESTARTSYS;
		wait_for_completion_killable(&request->answered);
	}
	mutex_lock(&channel->lock);
	if (channel->serving == request)
		channel->serving = NULL;
	mutex_unlock(&channel->lock);
	return request->result;
}

static void free_file(struct open_file *file)
{
	lockdep_assert_held(&file->channel->lock);
	list_del(&file->node);
	file->channel->nr_files--;
	kfree(file);
}

static void end_file(struct open_file *file, bool tell_script)
{
	struct kjvm_channel *channel = file->channel;

	file->release.question = (struct kjvm_dev_question){ KJVM_DEV_RELEASE, file->id };
	mutex_lock(&channel->lock);
	if (!tell_script || !enqueue(channel, &file->release))
		free_file(file);
	mutex_unlock(&channel->lock);
	kjvm_channel_put(channel);
}

static struct open_file *find_file(struct kjvm_channel *channel, u32 id)
{
	struct open_file *file;

	lockdep_assert_held(&channel->lock);
	list_for_each_entry(file, &channel->files, node)
		if (file->id == id)
			return file;
	return NULL;
}

static bool add_file(struct kjvm_channel *channel, struct open_file *file)
{
	mutex_lock(&channel->lock);
	if (channel->nr_files < MAX_FILES) {
		do {
			file->id = ++channel->last_file;
		} while (find_file(channel, file->id));
		file->channel = channel;
		kref_get(&channel->refs);
		list_add(&file->node, &channel->files);
		channel->nr_files++;
	}
	mutex_unlock(&channel->lock);
	return file->channel;
}

int kjvm_channel_open(struct kjvm_channel *channel, struct file *filp)
{
	struct open_file *file = kzalloc(sizeof(*file), GFP_KERNEL_ACCOUNT);
	struct kjvm_dev_request request = {
		.question = {
			.operation = KJVM_DEV_OPEN,
			.pid = task_tgid_nr(current),
			.uid = from_kuid_munged(&init_user_ns, filp->f_cred->euid),
			.mode = (__force u32)(filp->f_mode & (FMODE_READ | FMODE_WRITE)),
		},
	};
	int err;

	if (!file)
		return -ENOMEM;
	if (!add_file(channel, file)) {
		kfree(file);
		return -ENFILE;
	}
	err = ask(file, &request);
	if (err < 0) {
		/*
		 * If the script took the request but did not answer in time, it may still accept
		 * the open. It then needs a release for the file.
		 */
		end_file(file, request.taken && (err == -EINTR || err == -ETIMEDOUT));
		return err;
	}
	filp->private_data = file;
	return stream_open(file_inode(filp), filp);
}

int kjvm_channel_release(struct inode *inode, struct file *filp)
{
	end_file(filp->private_data, true);
	return 0;
}

/*
 * While the script answers -EAGAIN, a blocking file waits for the device's state to change, and
 * asks again.
 */
static int transfer(struct file *filp, enum kjvm_dev_operation operation, void *data, u32 size)
{
	struct kjvm_dev_request request = { { .operation = operation, .size = size }, data };
	struct open_file *file = filp->private_data;
	struct kjvm_channel *channel = file->channel;

	for (;;) {
		u32 generation = READ_ONCE(channel->generation);
		int result = ask(file, &request);

		if (result != -EAGAIN || filp->f_flags & O_NONBLOCK)
			return result;
		if (wait_event_interruptible(channel->changes,
					     READ_ONCE(channel->generation) != generation))
			return -ERESTARTSYS;
	}
}

ssize_t kjvm_channel_read(struct file *filp, char __user *to, size_t size, loff_t *position)
{
	void *data;
	int result;

	if (!size)
		return 0;
	size = min_t(size_t, size, KJVM_DEV_MAX_TRANSFER);
	data = kvmalloc(size, GFP_KERNEL_ACCOUNT);
	if (!data)
		return -ENOMEM;
	result = transfer(filp, KJVM_DEV_READ, data, size);
	if (result > 0 && copy_to_user(to, data, result))
		result = -EFAULT;
	kvfree(data);
	return result;
}

ssize_t kjvm_channel_write(struct file *filp, const char __user *from, size_t size,
			   loff_t *position)
{
	void *data;
	int result;

	if (!size)
		return 0;
	size = min_t(size_t, size, KJVM_DEV_MAX_TRANSFER);
	data = kvmalloc(size, GFP_KERNEL_ACCOUNT);
	if (!data)
		return -ENOMEM;
	result = copy_from_user(data, from, size) ? -EFAULT :
						    transfer(filp, KJVM_DEV_WRITE, data, size);
	kvfree(data);
	return result;
}

__poll_t kjvm_channel_poll(struct file *filp, poll_table *table)
{
	struct open_file *file = filp->private_data;

	poll_wait(filp, &file->channel->changes, table);
	return READ_ONCE(file->channel->closed) ? EPOLLERR | EPOLLHUP : READ_ONCE(file->ready);
}

static void announce_change(struct kjvm_channel *channel)
{
	lockdep_assert_held(&channel->lock);
	WRITE_ONCE(channel->generation, channel->generation + 1);
	wake_up_all(&channel->changes);
}

static void finish(struct kjvm_channel *channel, int result)
{
	lockdep_assert_held(&channel->lock);
	if (!channel->serving)
		return;
	channel->serving->result = result;
	complete(&channel->serving->answered);
	channel->serving = NULL;
}

static void take_first(struct kjvm_channel *channel, struct kjvm_dev_question *question)
{
	struct kjvm_dev_request *request;

	request = list_first_entry(&channel->queue, struct kjvm_dev_request, node);
	list_del_init(&request->node);
	request->taken = true;
	*question = request->question;
	if (question->operation == KJVM_DEV_RELEASE)
		free_file(container_of(request, struct open_file, release));
	else
		channel->serving = request;
}

bool kjvm_channel_take(struct kjvm_channel *channel, struct kjvm_dev_question *question, void *data)
{
	bool any;

	mutex_lock(&channel->lock);
	finish(channel, -EIO);
	channel->stalled = false;
	any = kjvm_channel_has_work(channel);
	/* Wake-ups and requests take turns, so that neither can starve the other. */
	channel->wakes_turn = !channel->wakes_turn;
	if (!list_empty(&channel->queue) && !(channel->woken && channel->wakes_turn)) {
		take_first(channel, question);
		if (question->operation == KJVM_DEV_WRITE)
			memcpy(data, channel->serving->data, question->size);
	} else if (any) {
		question->operation = channel->closed ? KJVM_DEV_CLOSED : KJVM_DEV_WAKE;
		WRITE_ONCE(channel->woken, false);
	}
	mutex_unlock(&channel->lock);
	return any;
}

void kjvm_channel_answer(struct kjvm_channel *channel, int result, const void *data)
{
	struct kjvm_dev_request *request;

	mutex_lock(&channel->lock);
	channel->stalled = false;
	request = channel->serving;
	if (request && result > 0) {
		result = min_t(u32, result, request->question.size);
		if (request->question.operation == KJVM_DEV_READ)
			memcpy(request->data, data, result);
	}
	finish(channel, result);
	if (result != -EAGAIN)
		announce_change(channel);
	mutex_unlock(&channel->lock);
}

void kjvm_channel_set_ready(struct kjvm_channel *channel, u32 id, __poll_t ready)
{
	struct open_file *file;

	mutex_lock(&channel->lock);
	file = find_file(channel, id);
	if (file)
		WRITE_ONCE(file->ready, ready);
	wake_up_all(&channel->changes);
	mutex_unlock(&channel->lock);
}

void kjvm_channel_wake(struct kjvm_channel *channel)
{
	mutex_lock(&channel->lock);
	WRITE_ONCE(channel->woken, true);
	wake_up(&channel->requests);
	mutex_unlock(&channel->lock);
}

void kjvm_channel_stall(struct kjvm_channel *channel)
{
	struct kjvm_dev_request *request, *next;

	mutex_lock(&channel->lock);
	channel->stalled = true;
	finish(channel, -ETIMEDOUT);
	list_for_each_entry_safe(request, next, &channel->queue, node) {
		if (request->question.operation == KJVM_DEV_RELEASE)
			continue;
		list_del_init(&request->node);
		request->result = -ETIMEDOUT;
		complete(&request->answered);
	}
	mutex_unlock(&channel->lock);
}

void kjvm_channel_close(struct kjvm_channel *channel)
{
	struct kjvm_dev_question question;

	mutex_lock(&channel->lock);
	WRITE_ONCE(channel->closed, true);
	finish(channel, -ENODEV);
	while (!list_empty(&channel->queue)) {
		take_first(channel, &question);
		finish(channel, -ENODEV);
	}
	announce_change(channel);
	wake_up(&channel->requests);
	mutex_unlock(&channel->lock);
}
