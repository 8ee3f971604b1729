// SPDX-License-Identifier: GPL-2.0
/*
 * A VM's output. Writers take only a spinlock, so a thread that is stopped for a collection never
 * holds a lock that the collector needs for logging. The reader copies to userspace outside that
 * lock, so a page fault in the reader blocks no writer.
 */

#include <linux/align.h>
#include <linux/kernel.h>
#include <linux/sched.h>
#include <linux/sizes.h>

#include "sandbox/io/journal.h"
#include "sandbox/sandbox.h"

#define RING_SIZE	SZ_128K
#define LOG_RESERVE	SZ_16K		/* of the ring, for KJVM_STREAM_LOG alone */
#define LOG_PATIENCE	HZ
#define LONGEST_COPY	SZ_16K		/* the most that is copied under the spinlock */

int kjvm_output_init(struct kjvm_sandbox *sandbox)
{
	struct kjvm_output *output = &sandbox->output;

	spin_lock_init(&output->lock);
	mutex_init(&output->read_lock);
	init_waitqueue_head(&output->room);
	output->ring.size = RING_SIZE;
	output->ring.bytes = kjvm_alloc(&sandbox->account, KJVM_USE_INTERNAL, RING_SIZE);
	return output->ring.bytes ? 0 : -ENOMEM;
}

void kjvm_output_destroy(struct kjvm_sandbox *sandbox)
{
	kjvm_free(sandbox->output.journal);
	kjvm_free(sandbox->output.ring.bytes);
}

/*
 * Frees the ring if a journal has replaced it and the ring is empty. Nobody uses it again after
 * that.
 */
static void drop_spent_ring(struct kjvm_output *output)
{
	u8 *spent = NULL;

	lockdep_assert_held(&output->read_lock);
	spin_lock_bh(&output->lock);
	if (output->journal && !kjvm_ring_used(&output->ring))
		swap(spent, output->ring.bytes);
	spin_unlock_bh(&output->lock);
	kjvm_free(spent);
}

void kjvm_output_divert(struct kjvm_sandbox *sandbox, struct kjvm_journal *journal)
{
	struct kjvm_output *output = &sandbox->output;

	spin_lock_bh(&output->lock);
	WRITE_ONCE(output->journal, journal);
	spin_unlock_bh(&output->lock);
	/* If a reader holds the lock, that reader or the next one frees the ring. */
	if (mutex_trylock(&output->read_lock)) {
		drop_spent_ring(output);
		mutex_unlock(&output->read_lock);
	}
}

/* How many bytes a new record of @stream may have. */
static u32 room_for(struct kjvm_output *output, enum kjvm_stream stream)
{
	u32 limit = RING_SIZE - (stream == KJVM_STREAM_LOG ? 0 : LOG_RESERVE);
	u32 taken = kjvm_ring_used(&output->ring) + sizeof(struct kjvm_record);

	lockdep_assert_held(&output->lock);
	if (output->journal)
		return LONGEST_COPY;
	return taken < limit ? limit - taken : 0;
}

static void append(struct kjvm_sandbox *sandbox, enum kjvm_stream stream, const void *bytes,
		   u32 size)
{
	struct kjvm_output *output = &sandbox->output;
	struct kjvm_ring *ring = &output->ring;
	struct kjvm_record record = {};

	lockdep_assert_held(&output->lock);
	if (!size)
		return;
	if (output->journal) {
		kjvm_journal_add(output->journal, stream, bytes, size);
		return;
	}
	if (output->can_append)
		kjvm_ring_load(ring, output->newest, &record, sizeof(record));
	if (record.stream != stream) {
		record = (struct kjvm_record){ .stream = stream };
		output->newest = ring->head;
		output->can_append = true;
		ring->head += sizeof(record);
	}
	record.size += size;
	kjvm_ring_store(ring, output->newest, &record, sizeof(record));
	kjvm_ring_store(ring, ring->head, bytes, size);
	ring->head += size;
}

static void tell_reader(struct kjvm_sandbox *sandbox)
{
	if (wq_has_sleeper(&sandbox->events))
		wake_up_all(&sandbox->events);
}

ssize_t kjvm_stream_try_write(struct kjvm_sandbox *sandbox, enum kjvm_stream stream,
			      const void *bytes, size_t size)
{
	struct kjvm_output *output = &sandbox->output;
	ssize_t taken = 0;
	u32 room;

	if (kjvm_killed(sandbox))
		return -EINTR;
	spin_lock_bh(&output->lock);
	room = min_t(u32, room_for(output, stream), LONGEST_COPY);
	if (output->closed & BIT(stream)) {
		taken = -EPIPE;
	} else if (room >= min_t(size_t, size, KJVM_ATOMIC_WRITE)) {
		taken = min_t(size_t, size, room);
		append(sandbox, stream, bytes, taken);
	}
	spin_unlock_bh(&output->lock);
	tell_reader(sandbox);
	return taken;
}

static bool worth_writing(struct kjvm_sandbox *sandbox, enum kjvm_stream stream)
{
	struct kjvm_output *output = &sandbox->output;
	bool worth;

	spin_lock_bh(&output->lock);
	worth = room_for(output, stream) >= KJVM_ATOMIC_WRITE || output->closed & BIT(stream);
	spin_unlock_bh(&output->lock);
	return worth || kjvm_killed(sandbox);
}

int kjvm_stream_wait_writable(struct kjvm_sandbox *sandbox, enum kjvm_stream stream)
{
	wait_event_idle(sandbox->output.room, worth_writing(sandbox, stream));
	return kjvm_killed(sandbox) ? -EINTR : 0;
}

int kjvm_stream_write(struct kjvm_sandbox *sandbox, enum kjvm_stream stream,
		      const void *bytes, size_t size)
{
	while (size) {
		ssize_t taken = kjvm_stream_try_write(sandbox, stream, bytes, size) ?:
				kjvm_stream_wait_writable(sandbox, stream);

		if (taken < 0)
			return taken;
		bytes += taken;
		size -= taken;
		cond_resched();
	}
	return 0;
}

/* Returns whether to try again. */
static bool wait_to_log(struct kjvm_sandbox *sandbox, enum kjvm_stream stream)
{
	struct kjvm_output *output = &sandbox->output;

	if (stream != KJVM_STREAM_LOG)
		return !kjvm_stream_wait_writable(sandbox, stream);
	if (!READ_ONCE(output->dropping) &&
	    wait_event_idle_timeout(output->room, worth_writing(sandbox, stream), LOG_PATIENCE))
		return !kjvm_killed(sandbox);
	WRITE_ONCE(output->dropping, true);
	kjvm_stat_add(&sandbox->stats, KJVM_STAT_LOG_LINES_DROPPED, 1);
	return false;
}

void kjvm_log(struct kjvm_sandbox *sandbox, enum kjvm_stream stream, const char *format, ...)
{
	struct kjvm_output *output = &sandbox->output;
	va_list arguments;
	bool done;

	might_sleep();
	do {
		spin_lock_bh(&output->lock);
		done = output->closed & BIT(stream);
		if (!done && room_for(output, stream) >= sizeof(output->line)) {
			va_start(arguments, format);
			append(sandbox, stream, output->line,
			       vscnprintf(output->line, sizeof(output->line), format, arguments));
			va_end(arguments);
			done = true;
		}
		spin_unlock_bh(&output->lock);
		tell_reader(sandbox);
	} while (!done && wait_to_log(sandbox, stream));
}

bool kjvm_output_pending(struct kjvm_sandbox *sandbox)
{
	struct kjvm_output *output = &sandbox->output;
	bool pending;

	spin_lock_bh(&output->lock);
	pending = kjvm_ring_used(&output->ring);
	spin_unlock_bh(&output->lock);
	return pending;
}

/*
 * If @output->partial is used up, moves the oldest record's header there. Returns whether there is
 * anything to read.
 */
static bool open_record(struct kjvm_output *output)
{
	struct kjvm_ring *ring = &output->ring;

	spin_lock_bh(&output->lock);
	if (!output->partial.size && kjvm_ring_used(ring)) {
		if (output->newest == ring->tail)
			output->can_append = false;
		kjvm_ring_load(ring, ring->tail, &output->partial, sizeof(output->partial));
		ring->tail += sizeof(output->partial);
	}
	spin_unlock_bh(&output->lock);
	return output->partial.size;
}

/* Hands out as much of the open record as fits. Returns the space that it took, or -EFAULT. */
static ssize_t take_record(struct kjvm_output *output, u8 __user *to, size_t capacity)
{
	struct kjvm_record record = output->partial;

	record.size = min_t(size_t, record.size,
			    ALIGN_DOWN(capacity, KJVM_RECORD_ALIGN) - sizeof(record));
	if (copy_to_user(to, &record, sizeof(record)) ||
	    kjvm_ring_load_user(&output->ring, output->ring.tail, to + sizeof(record), record.size))
		return -EFAULT;
	output->partial.size -= record.size;
	spin_lock_bh(&output->lock);
	output->ring.tail += record.size;
	spin_unlock_bh(&output->lock);
	return KJVM_RECORD_SPACE(record.size);
}

ssize_t kjvm_output_take(struct kjvm_sandbox *sandbox, u8 __user *records, size_t capacity)
{
	struct kjvm_output *output = &sandbox->output;
	ssize_t space = 0;
	size_t done = 0;

	/* Bound the loop, in case the VM writes as fast as this copies. */
	capacity = min_t(size_t, capacity, 2 * RING_SIZE);
	if (mutex_lock_killable(&output->read_lock))
		return -EINTR;
	while (capacity - done >= KJVM_RECORD_SPACE(1) && open_record(output)) {
		space = take_record(output, records + done, capacity - done);
		if (space < 0)
			break;
		done += space;
	}
	drop_spent_ring(output);
	mutex_unlock(&output->read_lock);
	if (!done)
		return space;
	WRITE_ONCE(output->dropping, false);
	wake_up_all(&output->room);
	return done;
}

void kjvm_output_close(struct kjvm_sandbox *sandbox, enum kjvm_stream stream)
{
	struct kjvm_output *output = &sandbox->output;

	spin_lock_bh(&output->lock);
	output->closed |= BIT(stream);
	spin_unlock_bh(&output->lock);
	wake_up_all(&output->room);
}
