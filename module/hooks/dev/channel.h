/* SPDX-License-Identifier: GPL-2.0 */
/*
 * A channel carries requests from the open files of a script's device to the Java thread that
 * serves it, the server. A file can outlive the VM, so a channel points to nothing that the VM
 * owns, and a request's buffer is charged to the calling process.
 */
#ifndef KJVM_HOOKS_DEV_CHANNEL_H
#define KJVM_HOOKS_DEV_CHANNEL_H

#include <linux/completion.h>
#include <linux/fs.h>
#include <linux/kref.h>
#include <linux/mutex.h>
#include <linux/poll.h>
#include <linux/sizes.h>

/* As in kjvm.dev.Server. */
#define KJVM_DEV_MAX_TRANSFER SZ_64K

enum kjvm_dev_operation {
	KJVM_DEV_CLOSED,	/* the device is closed; the last question */
	KJVM_DEV_WAKE,		/* check each file's readiness again */
	KJVM_DEV_OPEN,
	KJVM_DEV_READ,
	KJVM_DEV_WRITE,
	KJVM_DEV_RELEASE,
};

/* The part of a request that the server gets. kjvm.dev.Server reads it as an int[]. */
struct kjvm_dev_question {
	u32 operation;
	u32 file;
	u32 size;
	u32 pid;
	u32 uid;
	u32 mode;		/* FMODE_READ and FMODE_WRITE */
};

/**
 * struct kjvm_dev_request - a question and its answer; under the channel's lock
 * @question: what is wanted
 * @data: the bytes written, or room for those read
 * @node: in the channel's queue; an empty list once the request has left the queue
 * @taken: the server has seen it
 * @result: a count, or a negative errno
 * @answered: its caller waits here. Nobody waits for a release.
 */
struct kjvm_dev_request {
	struct kjvm_dev_question question;
	void *data;
	struct list_head node;
	bool taken;
	int result;
	struct completion answered;
};

/**
 * struct kjvm_channel - one script's side of a device
 * @refs: one for the script's hook, and one for each open file
 * @lock: guards the rest. Nobody waits or touches user memory under it.
 * @closed: the script has gone; set once
 * @stalled: the script's handler is stuck, so requests fail until it returns
 * @woken: the script wants a %KJVM_DEV_WAKE
 * @wakes_turn: this time, a pending %KJVM_DEV_WAKE goes before the queued requests
 * @queue: requests that the server has yet to take
 * @serving: the request that the server has taken; NULL if its caller has been killed
 * @files: the files that are open, or whose release is still queued
 * @nr_files: how many
 * @last_file: the highest ID so far
 * @generation: changes whenever a request that had to wait may now succeed
 * @requests: the server waits here
 * @changes: callers wait here for a new @generation, and so does poll()
 */
struct kjvm_channel {
	struct kref refs;
	struct mutex lock;
	bool closed, stalled, woken, wakes_turn;
	struct list_head queue;
	struct kjvm_dev_request *serving;
	struct list_head files;
	u32 nr_files, last_file;
	u32 generation;
	wait_queue_head_t requests, changes;
};

/* All of these may sleep. */

struct kjvm_channel *kjvm_channel_new(void);
void kjvm_channel_put(struct kjvm_channel *channel);

/* The callers' side. An open file takes a reference of its own. */
int kjvm_channel_open(struct kjvm_channel *channel, struct file *file);
int kjvm_channel_release(struct inode *inode, struct file *file);
ssize_t kjvm_channel_read(struct file *file, char __user *to, size_t size, loff_t *position);
ssize_t kjvm_channel_write(struct file *file, const char __user *from, size_t size,
			   loff_t *position);
__poll_t kjvm_channel_poll(struct file *file, poll_table *table);

/* The server's side. */

static inline bool kjvm_channel_has_work(const struct kjvm_channel *channel)
{
	return !list_empty(&channel->queue) || READ_ONCE(channel->woken) ||
	       READ_ONCE(channel->closed);
}

/* Takes the next request, if there is one. @data has room for the longest write. */
bool kjvm_channel_take(struct kjvm_channel *channel, struct kjvm_dev_question *question,
		       void *data);

/*
 * Answers the request that was taken last. For a read, @data has @result bytes. A @result of
 * -EAGAIN makes a blocking caller wait and ask again.
 */
void kjvm_channel_answer(struct kjvm_channel *channel, int result, const void *data);

void kjvm_channel_set_ready(struct kjvm_channel *channel, u32 file, __poll_t ready);
void kjvm_channel_wake(struct kjvm_channel *channel);

/* Fails all requests with -ETIMEDOUT, until the server next answers or takes a request. */
void kjvm_channel_stall(struct kjvm_channel *channel);

/* Fails all pending and future requests with -ENODEV. */
void kjvm_channel_close(struct kjvm_channel *channel);

#endif
