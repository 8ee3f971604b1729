// SPDX-License-Identifier: GPL-2.0
/* The life of a capture, and of the records in its buffer. */
#include <linux/rculist.h>
#include <linux/sched/signal.h>
#include <linux/slab.h>
#include <linux/uaccess.h>
#include <linux/vmalloc.h>

#include "hooks/net/filter.h"
#include "hooks/net/records.h"

#define LONGEST_WAIT (HZ / 5)

static_assert(sizeof(struct kjvm_packet_record) <= KJVM_RECORD_CHUNK_BYTES);
static_assert(sizeof(struct kjvm_packet_record) == offsetofend(struct kjvm_packet_record, packet));

DEFINE_STATIC_KEY_FALSE(kjvm_capturing);
LIST_HEAD(kjvm_captures);

/* Guards changes to kjvm_captures. It is held until a capture has stopped completely. */
static DEFINE_MUTEX(captures_lock);

/* Also counts the closed captures that a held packet keeps from being freed. */
static atomic_t nr_captures;

static void free_capture(struct kref *refs)
{
	struct kjvm_capture *capture = container_of(refs, struct kjvm_capture, refs);

	vfree(capture->chunks);
	kfree(capture);
	atomic_dec(&nr_captures);
}

static struct kjvm_capture *new_capture(u32 nr_chunks)
{
	struct kjvm_capture *capture = kzalloc(sizeof(*capture), GFP_KERNEL_ACCOUNT);

	if (!capture)
		return NULL;
	capture->chunks = __vmalloc(array_size(nr_chunks, sizeof(*capture->chunks)),
				    GFP_KERNEL_ACCOUNT | __GFP_NORETRY | __GFP_NOWARN);
	if (!capture->chunks) {
		kfree(capture);
		return NULL;
	}
	for (u32 i = nr_chunks; i--;) {
		capture->chunks[i].next = capture->free;
		capture->free = &capture->chunks[i];
		cond_resched();
	}
	capture->nr_free = nr_chunks;
	kref_init(&capture->refs);
	mutex_init(&capture->read_lock);
	init_waitqueue_head(&capture->arrival);
	spin_lock_init(&capture->lock);
	INIT_LIST_HEAD(&capture->held);
	INIT_LIST_HEAD(&capture->ready);
	return capture;
}

struct kjvm_capture *kjvm_capture_open(u32 lineage, const struct kjvm_ioc_capture *settings)
{
	struct kjvm_capture *capture;

	if (!atomic_add_unless(&nr_captures, 1, KJVM_MAX_CAPTURES))
		return ERR_PTR(-EBUSY);
	capture = new_capture(settings->buffer_size / sizeof(struct kjvm_record_chunk));
	if (!capture) {
		atomic_dec(&nr_captures);
		return ERR_PTR(-ENOMEM);
	}
	capture->lineage = lineage;
	capture->snap_length = settings->snap_length;
	capture->omits_accepted = settings->request.flags & KJVM_CAPTURE_DROPPED;

	mutex_lock(&captures_lock);
	list_add_rcu(&capture->node, &kjvm_captures);
	static_branch_inc(&kjvm_capturing);
	mutex_unlock(&captures_lock);
	return capture;
}

u32 kjvm_capture_lineage(const struct kjvm_capture *capture)
{
	return capture->lineage;
}

void *kjvm_cursor_advance(struct kjvm_cursor *cursor, u32 *count)
{
	if (cursor->offset == KJVM_RECORD_CHUNK_BYTES)
		*cursor = (struct kjvm_cursor){ cursor->chunk->next };
	*count = min_t(u32, *count, KJVM_RECORD_CHUNK_BYTES - cursor->offset);
	cursor->offset += *count;
	return cursor->chunk->bytes + cursor->offset - *count;
}

struct kjvm_packet_record *kjvm_record_new(struct kjvm_capture *capture, u32 size)
{
	u32 nr_chunks = DIV_ROUND_UP(sizeof(struct kjvm_packet_record) + size,
				     KJVM_RECORD_CHUNK_BYTES);
	struct kjvm_record_chunk *first = NULL, *last = NULL;
	struct kjvm_packet_record *record;

	spin_lock(&capture->lock);
	if (nr_chunks <= capture->nr_free) {
		first = capture->free;
		for (u32 i = 0; i < nr_chunks; i++) {
			last = capture->free;
			capture->free = last->next;
		}
		capture->nr_free -= nr_chunks;
	}
	spin_unlock(&capture->lock);
	if (!first)
		return NULL;
	record = memset(first->bytes, 0, sizeof(*record));
	record->capture = capture;
	record->last = last;
	record->nr_chunks = nr_chunks;
	return record;
}

/* This leaves the record itself intact, which kjvm_capture_stop() relies on. */
static void free_record(struct kjvm_packet_record *record)
{
	struct kjvm_capture *capture = record->capture;

	lockdep_assert_held(&capture->lock);
	record->last->next = capture->free;
	capture->free = kjvm_cursor_at(record, record).chunk;
	capture->nr_free += record->nr_chunks;
}

void kjvm_record_hold(struct kjvm_packet_record *record, enum kjvm_hold_reason reason)
{
	struct kjvm_capture *capture = record->capture;

	record->packet.hold = reason;
	record->held_at_ns = ktime_get_ns();
	kref_get(&capture->refs);
	spin_lock(&capture->lock);
	list_add_tail(&record->node, &capture->held);
	spin_unlock(&capture->lock);
}

static void make_ready(struct kjvm_packet_record *record, u8 verdict)
{
	struct kjvm_capture *capture = record->capture;

	lockdep_assert_held(&capture->lock);
	record->packet.verdict = verdict;
	if (record->packet.hold)
		record->packet.held_ns = ktime_get_ns() - record->held_at_ns;
	record->packet.missed = capture->missed - capture->missed_at_last_record;
	capture->missed_at_last_record = capture->missed;
	list_add_tail(&record->node, &capture->ready);
}

/* A filter that is off duty ignores its packets, and the one that does its work records them. */
static bool is_wanted(const struct kjvm_capture *capture, const struct kjvm_outcome *outcome)
{
	return outcome->verdict != KJVM_EVENT_IGNORED &&
	       (!capture->omits_accepted || outcome->verdict != KJVM_ACCEPT || outcome->failure);
}

static void finish_locked(struct kjvm_packet_record *record, const struct kjvm_outcome *outcome)
{
	struct kjvm_captured_packet *packet = &record->packet;

	if (packet->hold)
		list_del(&record->node);
	if (!is_wanted(record->capture, outcome)) {
		free_record(record);
		return;
	}
	packet->failure = outcome->failure;
	packet->nr_sent = outcome->nr_sent;
	if (outcome->thrown.length)
		memcpy(packet->exception, outcome->thrown.bytes,
		       min_t(u32, outcome->thrown.length, sizeof(packet->exception) - 1));
	make_ready(record, outcome->verdict);
}

void kjvm_record_finish(struct kjvm_packet_record *record, const struct kjvm_outcome *outcome)
{
	struct kjvm_capture *capture = record->capture;
	bool was_held = record->packet.hold;

	spin_lock(&capture->lock);
	if (!capture->is_stopped)
		finish_locked(record, outcome);
	spin_unlock(&capture->lock);
	if (is_wanted(capture, outcome) && wq_has_sleeper(&capture->arrival))
		wake_up(&capture->arrival);
	if (was_held)
		kref_put(&capture->refs, free_capture);
}

void kjvm_capture_miss(struct kjvm_capture *capture, const struct kjvm_outcome *outcome)
{
	if (!is_wanted(capture, outcome))
		return;
	spin_lock(&capture->lock);
	capture->missed++;
	spin_unlock(&capture->lock);
}

/* Returns whether there was a held record. */
static bool give_up_on_held_record(struct kjvm_capture *capture)
{
	struct kjvm_packet_record *record;

	spin_lock_bh(&capture->lock);
	record = list_first_entry_or_null(&capture->held, struct kjvm_packet_record, node);
	if (record) {
		list_del(&record->node);
		make_ready(record, KJVM_CAPTURED_UNDECIDED);
	}
	spin_unlock_bh(&capture->lock);
	return record;
}

/*
 * A packet that is still held keeps pointing to its record, even after that has been read and
 * freed. This is safe: after the grace period no new record is made, so the chunks are never used
 * again, and the packet's reference keeps the buffer.
 */
void kjvm_capture_stop(struct kjvm_capture *capture)
{
	mutex_lock(&captures_lock);
	if (!capture->is_stopped) {
		static_branch_dec(&kjvm_capturing);
		list_del_rcu(&capture->node);
		synchronize_rcu();
		spin_lock_bh(&capture->lock);
		WRITE_ONCE(capture->is_stopped, true);
		spin_unlock_bh(&capture->lock);
		while (give_up_on_held_record(capture))
			cond_resched();
		wake_up(&capture->arrival);
	}
	mutex_unlock(&captures_lock);
}

void kjvm_capture_close(struct kjvm_capture *capture)
{
	kjvm_capture_stop(capture);
	kref_put(&capture->refs, free_capture);
}

bool kjvm_capture_wait(struct kjvm_capture *capture)
{
	return wait_event_interruptible_timeout(capture->arrival,
						!list_empty(&capture->ready) ||
						READ_ONCE(capture->is_stopped), LONGEST_WAIT);
}

/* The chunks hold stale bytes after the frame, so the padding is not copied from there. */
static int copy_record(struct kjvm_packet_record *record, u8 __user *to)
{
	struct kjvm_cursor cursor = kjvm_cursor_at(record, &record->packet);
	u32 size = record->packet.frame_offset + record->packet.captured_length;

	for (u32 at = 0, count; at < size; at += count) {
		const void *bytes;

		count = size - at;
		bytes = kjvm_cursor_advance(&cursor, &count);
		if (copy_to_user(to + at, bytes, count))
			return -EFAULT;
	}
	return clear_user(to + size, record->packet.size - size) ? -EFAULT : 0;
}

/* Frees @done unless it is NULL, and returns the next ready record or NULL. */
static struct kjvm_packet_record *next_record(struct kjvm_capture *capture,
					      struct kjvm_packet_record *done,
					      struct kjvm_ioc_read_capture *request)
{
	struct kjvm_packet_record *record;

	spin_lock_bh(&capture->lock);
	if (done) {
		list_del(&done->node);
		free_record(done);
	}
	record = list_first_entry_or_null(&capture->ready, struct kjvm_packet_record, node);
	request->missed = capture->missed;
	request->has_ended = capture->is_stopped && !record && list_empty(&capture->held);
	spin_unlock_bh(&capture->lock);
	return record;
}

int kjvm_capture_read(struct kjvm_capture *capture, struct kjvm_ioc_read_capture *request)
{
	struct kjvm_answer *answer = &request->packets;
	struct kjvm_packet_record *record = NULL;
	int err = 0;

	if (mutex_lock_killable(&capture->read_lock))
		return -EINTR;
	answer->size = 0;
	while ((record = next_record(capture, record, request)) &&
	       record->packet.size <= answer->capacity - answer->size) {
		err = copy_record(record, u64_to_user_ptr(answer->address + answer->size));
		if (err)
			break;
		answer->size += record->packet.size;
		cond_resched();
	}
	mutex_unlock(&capture->read_lock);
	return answer->size ? 0 : err;
}
