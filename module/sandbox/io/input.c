// SPDX-License-Identifier: GPL-2.0
/* A VM's stdin. The launcher is asked for bytes only while a thread waits for them. */

#include <linux/kernel.h>
#include <linux/sched.h>

#include "sandbox/sandbox.h"

int kjvm_input_init(struct kjvm_sandbox *sandbox)
{
	struct kjvm_input *input = &sandbox->input;

	spin_lock_init(&input->lock);
	mutex_init(&input->write_lock);
	init_waitqueue_head(&input->arrival);
	input->ring.size = KJVM_INPUT_MAX;
	input->ring.bytes = kjvm_alloc(&sandbox->account, KJVM_USE_INTERNAL, KJVM_INPUT_MAX);
	return input->ring.bytes ? 0 : -ENOMEM;
}

void kjvm_input_destroy(struct kjvm_sandbox *sandbox)
{
	kjvm_free(sandbox->input.ring.bytes);
}

/* Returns the length of the first unread line with its newline, but at most @most. */
static size_t measure_line(const struct kjvm_ring *ring, size_t most)
{
	size_t length = 0;
	char byte = 0;

	while (length < most && byte != '\n')
		kjvm_ring_load(ring, ring->tail + length++, &byte, 1);
	return length;
}

ssize_t kjvm_stream_try_read(struct kjvm_sandbox *sandbox, void *bytes, size_t size)
{
	struct kjvm_input *input = &sandbox->input;
	ssize_t count;

	if (!size)
		return 0;
	spin_lock(&input->lock);
	input->abandoned = false;
	count = min_t(size_t, size, kjvm_ring_used(&input->ring));
	/* Lines that a resident VM has not yet asked for stay here, where they outlive a crash. */
	if (kjvm_is_unattended(sandbox))
		count = measure_line(&input->ring, count);
	kjvm_ring_load(&input->ring, input->ring.tail, bytes, count);
	if (count)
		input->is_within_line = ((char *)bytes)[count - 1] != '\n';
	input->ring.tail += count;
	input->is_in_use = count;
	if (!count && !input->ended)
		count = -EAGAIN;
	spin_unlock(&input->lock);
	return count;
}

void kjvm_input_abandon(struct kjvm_sandbox *sandbox)
{
	struct kjvm_input *input = &sandbox->input;

	spin_lock(&input->lock);
	input->abandoned = true;
	spin_unlock(&input->lock);
	/* Wake the other waiting readers, if any. Each of them clears @abandoned again. */
	wake_up_all(&input->arrival);
}

void kjvm_input_restart(struct kjvm_sandbox *sandbox)
{
	struct kjvm_input *input = &sandbox->input;

	spin_lock(&input->lock);
	input->abandoned = false;
	input->is_in_use = false;
	/* Drop the rest of a half-read line, or the new VM would take it for a whole command. */
	if (input->is_within_line)
		input->ring.tail += measure_line(&input->ring, kjvm_ring_used(&input->ring));
	input->is_within_line = false;
	spin_unlock(&input->lock);
}

/*
 * Returns whether there is input. If not, asks the launcher for some. That is repeated after each
 * wake-up, because another thread may have taken the input that came.
 */
static bool readable_or_ask(struct kjvm_sandbox *sandbox, size_t size)
{
	struct kjvm_input *input = &sandbox->input;
	bool readable;

	spin_lock(&input->lock);
	input->abandoned = false;
	readable = kjvm_ring_used(&input->ring) || input->ended;
	if (!readable)
		WRITE_ONCE(input->wanted, clamp_t(size_t, size, 1, KJVM_INPUT_MAX));
	spin_unlock(&input->lock);
	if (!readable)
		wake_up_all(&sandbox->events);
	return readable;
}

int kjvm_stream_wait_readable(struct kjvm_sandbox *sandbox, size_t size)
{
	wait_event_idle(sandbox->input.arrival,
			kjvm_killed(sandbox) || readable_or_ask(sandbox, size));
	return kjvm_killed(sandbox) ? -EINTR : 0;
}

ssize_t kjvm_stream_read(struct kjvm_sandbox *sandbox, void *bytes, size_t size)
{
	for (;;) {
		ssize_t count = kjvm_stream_try_read(sandbox, bytes, size);

		if (count != -EAGAIN)
			return count;
		if (kjvm_stream_wait_readable(sandbox, size))
			return -EINTR;
	}
}

int kjvm_stream_available(struct kjvm_sandbox *sandbox)
{
	struct kjvm_input *input = &sandbox->input;
	u64 count;

	spin_lock(&input->lock);
	WRITE_ONCE(input->queried, !input->ended && !kjvm_is_unattended(sandbox));
	spin_unlock(&input->lock);
	wake_up_all(&sandbox->events);
	wait_event_idle(input->arrival, kjvm_killed(sandbox) || !READ_ONCE(input->queried));
	if (kjvm_killed(sandbox))
		return -EINTR;

	spin_lock(&input->lock);
	count = (u64)kjvm_ring_used(&input->ring) + (input->ended ? 0 : input->available);
	spin_unlock(&input->lock);
	return min_t(u64, count, INT_MAX);
}

static ssize_t give_locked(struct kjvm_input *input, const u8 __user *bytes, size_t size, bool end)
{
	struct kjvm_ring *ring = &input->ring;
	size_t count;

	lockdep_assert_held(&input->write_lock);
	if (input->ended)
		return size ? -EPIPE : 0;
	spin_lock(&input->lock);
	count = min_t(size_t, size, ring->size - kjvm_ring_used(ring));
	spin_unlock(&input->lock);
	if (count && kjvm_ring_store_user(ring, ring->head, bytes, count))
		return -EFAULT;

	spin_lock(&input->lock);
	ring->head += count;
	input->ended = end && count == size;
	if (count || input->ended)
		WRITE_ONCE(input->wanted, 0);
	if (input->ended)
		WRITE_ONCE(input->queried, false);
	spin_unlock(&input->lock);
	return count;
}

ssize_t kjvm_input_give(struct kjvm_sandbox *sandbox, const u8 __user *bytes, size_t size,
			bool end)
{
	struct kjvm_input *input = &sandbox->input;
	ssize_t count;

	if (mutex_lock_killable(&input->write_lock))
		return -EINTR;
	count = give_locked(input, bytes, size, end);
	mutex_unlock(&input->write_lock);
	wake_up_all(&input->arrival);
	return count;
}

/* Returns 0, -EAGAIN for lack of room, -EPIPE, -ENXIO if its reader has died, or -EINTR. */
int kjvm_input_give_whole(struct kjvm_sandbox *sandbox, const void *bytes, size_t size)
{
	struct kjvm_input *input = &sandbox->input;
	struct kjvm_ring *ring = &input->ring;
	int err = 0;

	if (mutex_lock_killable(&input->write_lock))
		return -EINTR;
	spin_lock(&input->lock);
	if (input->ended || kjvm_killed(sandbox)) {
		err = -EPIPE;
	} else if (input->abandoned) {
		err = -ENXIO;
	} else if (size > ring->size - kjvm_ring_used(ring)) {
		err = -EAGAIN;
	} else {
		kjvm_ring_store(ring, ring->head, bytes, size);
		ring->head += size;
	}
	spin_unlock(&input->lock);
	mutex_unlock(&input->write_lock);
	wake_up_all(&input->arrival);
	return err;
}

/* Whether the program has yet to read, or to finish with, something that it was sent. */
bool kjvm_input_is_pending(struct kjvm_sandbox *sandbox)
{
	struct kjvm_input *input = &sandbox->input;
	bool pending;

	spin_lock(&input->lock);
	pending = kjvm_ring_used(&input->ring) || input->is_in_use;
	spin_unlock(&input->lock);
	return pending && !kjvm_killed(sandbox);
}

void kjvm_input_answer(struct kjvm_sandbox *sandbox, u32 available)
{
	struct kjvm_input *input = &sandbox->input;

	spin_lock(&input->lock);
	input->available = available;
	WRITE_ONCE(input->queried, false);
	spin_unlock(&input->lock);
	wake_up_all(&input->arrival);
}
