// SPDX-License-Identifier: GPL-2.0
/* A report's pipe. The writer always owns chunk @head, and the reader those from @tail up to it. */
#include "inspect/pipe.h"

#include <linux/jiffies.h>
#include <linux/uaccess.h>

static u8 **chunk_of(struct kjvm_pipe *pipe, u32 number)
{
	return &pipe->chunks[number % KJVM_PIPE_CHUNKS];
}

static int allocate_chunk(struct kjvm_pipe *pipe, u32 number)
{
	u8 **chunk = chunk_of(pipe, number);

	if (!*chunk)
		*chunk = kjvm_alloc(pipe->account, KJVM_USE_INTERNAL, KJVM_PIPE_CHUNK_SIZE);
	return *chunk ? 0 : -ENOMEM;
}

static void rewind_writer(struct kjvm_pipe *pipe)
{
	pipe->next = *chunk_of(pipe, pipe->head);
	pipe->end = pipe->next + KJVM_PIPE_CHUNK_SIZE;
}

int kjvm_pipe_init(struct kjvm_pipe *pipe, struct kjvm_sandbox *sandbox,
		   struct kjvm_account *account, u32 patience_ms)
{
	pipe->sandbox = sandbox;
	pipe->account = account;
	pipe->patience = msecs_to_jiffies(patience_ms);
	init_waitqueue_head(&pipe->changed);
	mutex_init(&pipe->read_lock);
	if (allocate_chunk(pipe, 0))
		return -ENOMEM;
	rewind_writer(pipe);
	return 0;
}

void kjvm_pipe_destroy(struct kjvm_pipe *pipe)
{
	for (u32 i = 0; i < KJVM_PIPE_CHUNKS; i++)
		kjvm_free(pipe->chunks[i]);
}

static int reason_to_stop(const struct kjvm_pipe *pipe)
{
	if (pipe->error)
		return pipe->error;
	if (kjvm_killed(pipe->sandbox))
		return -EINTR;
	return READ_ONCE(pipe->abandoned) ? -EPIPE : 0;
}

int kjvm_pipe_poll(struct kjvm_pipe *pipe)
{
	cond_resched();
	return reason_to_stop(pipe);
}

static bool has_spare_chunk(const struct kjvm_pipe *pipe)
{
	/*
	 * The reader advances @tail with a release, in take(), after it has copied a chunk. Without
	 * this acquire, we could overwrite that chunk while it is still being copied.
	 */
	return pipe->head + 1 - smp_load_acquire(&pipe->tail) < KJVM_PIPE_CHUNKS;
}

static int wait_for_spare_chunk(struct kjvm_pipe *pipe)
{
	if (!has_spare_chunk(pipe)) {
		unsigned long start = jiffies;

		/*
		 * Measure the wait ourselves. wait_event_idle_timeout() returns at least 1 on
		 * success, so if its result were the patience left, a slow reader could keep the VM
		 * stopped for ever.
		 */
		if (pipe->patience > 0)
			wait_event_idle_timeout(pipe->changed,
						has_spare_chunk(pipe) || reason_to_stop(pipe),
						pipe->patience);
		pipe->patience -= jiffies - start;
	}
	return kjvm_pipe_poll(pipe) ?: has_spare_chunk(pipe) ? 0 : -ETIMEDOUT;
}

static void hand_over(struct kjvm_pipe *pipe)
{
	u32 size = pipe->next - *chunk_of(pipe, pipe->head);

	if (!size)
		return;
	pipe->sizes[pipe->head % KJVM_PIPE_CHUNKS] = size;
	/*
	 * The reader loads @head with an acquire, in has_bytes(). The release makes sure that it
	 * then sees the chunk's bytes and size.
	 */
	smp_store_release(&pipe->head, pipe->head + 1);
}

void kjvm_pipe_flush(struct kjvm_pipe *pipe)
{
	int err = pipe->error ?: wait_for_spare_chunk(pipe) ?: allocate_chunk(pipe, pipe->head + 1);

	if (err) {
		WRITE_ONCE(pipe->error, err);
	} else {
		hand_over(pipe);
		wake_up_all(&pipe->changed);
	}
	rewind_writer(pipe);
}

void kjvm_pipe_finish(struct kjvm_pipe *pipe, int error)
{
	WRITE_ONCE(pipe->error, pipe->error ?: error);
	if (!pipe->error)
		hand_over(pipe);
	/*
	 * The reader loads this with an acquire, in is_finished(). Without the release it could see
	 * the end before the last chunk or the error, and take a truncated report for a complete
	 * one.
	 */
	smp_store_release(&pipe->finished, true);
	wake_up_all(&pipe->changed);
}

void kjvm_pipe_linger(struct kjvm_pipe *pipe)
{
	if (pipe->patience > 0)
		wait_event_idle_timeout(pipe->changed, reason_to_stop(pipe), pipe->patience);
}

static bool has_bytes(const struct kjvm_pipe *pipe)
{
	/* The acquire makes the bytes and sizes of the chunks visible; see hand_over(). */
	return smp_load_acquire(&pipe->head) != pipe->tail;
}

static bool is_finished(const struct kjvm_pipe *pipe)
{
	/* The acquire makes the last chunk and the error visible; see kjvm_pipe_finish(). */
	return smp_load_acquire(&pipe->finished);
}

static ssize_t take(struct kjvm_pipe *pipe, u8 __user *to, size_t capacity)
{
	u32 size = pipe->sizes[pipe->tail % KJVM_PIPE_CHUNKS];
	size_t count = min_t(size_t, capacity, size - pipe->taken);

	if (copy_to_user(to, *chunk_of(pipe, pipe->tail) + pipe->taken, count))
		return -EFAULT;
	pipe->taken += count;
	if (pipe->taken == size) {
		pipe->taken = 0;
		/* The release finishes our reading before the writer may reuse the chunk. */
		smp_store_release(&pipe->tail, pipe->tail + 1);
		wake_up_all(&pipe->changed);
	}
	return count;
}

ssize_t kjvm_pipe_read(struct kjvm_pipe *pipe, u8 __user *to, size_t capacity)
{
	ssize_t result;

	if (mutex_lock_interruptible(&pipe->read_lock))
		return -ERESTARTSYS;
	result = wait_event_interruptible(pipe->changed, is_finished(pipe) || has_bytes(pipe)) ?:
		 READ_ONCE(pipe->error);
	if (!result && has_bytes(pipe))
		result = take(pipe, to, capacity);
	mutex_unlock(&pipe->read_lock);
	return result;
}

void kjvm_pipe_abandon(struct kjvm_pipe *pipe)
{
	WRITE_ONCE(pipe->abandoned, true);
	wake_up_all(&pipe->changed);
}
