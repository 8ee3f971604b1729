/* SPDX-License-Identifier: GPL-2.0 */
/*
 * A pipe from the thread that writes a report, inside a pause, to the process that reads it. The
 * writer never touches user memory. Its total time of waiting for the reader is limited, because
 * the VM stands still meanwhile. After a failure, all that it writes is discarded, so it needs to
 * check for errors only now and then.
 */
#ifndef KJVM_INSPECT_PIPE_H
#define KJVM_INSPECT_PIPE_H

#include <linux/mutex.h>
#include <linux/sizes.h>

#include "sandbox/sandbox.h"

#define KJVM_PIPE_CHUNKS	4
#define KJVM_PIPE_CHUNK_SIZE	(SZ_1M - KJVM_ALLOC_OVERHEAD)

/**
 * struct kjvm_pipe - a ring of chunks
 * @next: where the next byte will be written, in chunk @head
 * @end: of that chunk
 * @sandbox: the writer's sandbox; if that is killed, the pipe fails
 * @account: pays for the chunks
 * @patience: for how many more jiffies the writer may wait for the reader
 * @error: 0, or why the report has failed; set once, by the writer
 * @finished: the writer is done; release and acquire
 * @abandoned: the reader has gone
 * @head: chunks that the writer has filled; release and acquire
 * @tail: chunks that the reader has emptied; release and acquire
 * @chunks: allocated when first needed
 * @sizes: of the filled ones
 * @changed: both sides wait here
 * @read_lock: serialises readers, who own @tail and @taken
 * @taken: how many bytes of chunk @tail have been read
 */
struct kjvm_pipe {
	u8 *next, *end;
	struct kjvm_sandbox *sandbox;
	struct kjvm_account *account;
	long patience;
	int error;
	bool finished, abandoned;
	u32 head, tail;
	u8 *chunks[KJVM_PIPE_CHUNKS];
	u32 sizes[KJVM_PIPE_CHUNKS];
	wait_queue_head_t changed;
	struct mutex read_lock;
	u32 taken;
};

/* @pipe must be zeroed. Returns 0 or -ENOMEM; kjvm_pipe_destroy() is allowed after either. */
int kjvm_pipe_init(struct kjvm_pipe *pipe, struct kjvm_sandbox *sandbox,
		   struct kjvm_account *account, u32 patience_ms);
void kjvm_pipe_destroy(struct kjvm_pipe *pipe);

/* The writer's side. All of it may sleep. */

/* Hands over what has been written, and goes on with an empty chunk. */
void kjvm_pipe_flush(struct kjvm_pipe *pipe);

static inline size_t kjvm_pipe_room(const struct kjvm_pipe *pipe)
{
	return pipe->end - pipe->next;
}

/* Returns room for @size bytes, at most a chunk, which the caller must fill. Never fails. */
static __always_inline u8 *kjvm_pipe_claim(struct kjvm_pipe *pipe, size_t size)
{
	if (unlikely(size > kjvm_pipe_room(pipe)))
		kjvm_pipe_flush(pipe);
	pipe->next += size;
	return pipe->next - size;
}

/*
 * Lets the scheduler run, and checks whether the report should stop. Call it in long loops. Returns
 * 0, -EINTR, -EPIPE, -ETIMEDOUT or -ENOMEM.
 */
int kjvm_pipe_poll(struct kjvm_pipe *pipe);

/* Ends the report, which has failed if @error is not 0. Never waits. */
void kjvm_pipe_finish(struct kjvm_pipe *pipe, int error);

/* Waits until the reader closes the pipe, or until @pipe->patience is used up. */
void kjvm_pipe_linger(struct kjvm_pipe *pipe);

/* The reader's side. Returns a count, 0 at the end, -ERESTARTSYS, -EFAULT or @pipe->error. */
ssize_t kjvm_pipe_read(struct kjvm_pipe *pipe, u8 __user *to, size_t capacity);
void kjvm_pipe_abandon(struct kjvm_pipe *pipe);

#endif
