/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The buffer of a capture. It is allocated whole when the capture begins, so recording a packet
 * allocates nothing. It is not a ring, because the record of a held packet must wait for its
 * verdict while later records are read. Instead it is cut into chunks, and a record is a chain of
 * them.
 */
#ifndef KJVM_HOOKS_NET_RECORDS_H
#define KJVM_HOOKS_NET_RECORDS_H

#include <linux/kref.h>
#include <linux/mutex.h>
#include <linux/wait.h>

#include "hooks/carrier/witness.h"
#include "hooks/net/capture.h"

#define KJVM_RECORD_CHUNK_BYTES (512 - sizeof(void *))

struct kjvm_record_chunk {
	struct kjvm_record_chunk *next;
	u8 bytes[KJVM_RECORD_CHUNK_BYTES];
};

/**
 * struct kjvm_packet_record - one packet in one capture; it starts in the bytes of its first chunk
 * @witness: only the first of a packet's records uses this
 * @sibling: the record of the same packet in another capture, or NULL
 * @capture: whose buffer this is in. The record has a reference to it while the packet is held.
 * @last: its last chunk
 * @nr_chunks: the length of its chain
 * @node: in the capture's @held or @ready
 * @held_at_ns: when the packet was held, by ktime_get_ns()
 * @packet: what the reader gets. The frame follows it, and continues in the next chunks.
 */
struct kjvm_packet_record {
	struct kjvm_witness witness;
	struct kjvm_packet_record *sibling;
	struct kjvm_capture *capture;
	struct kjvm_record_chunk *last;
	u32 nr_chunks;
	struct list_head node;
	u64 held_at_ns;
	struct kjvm_captured_packet packet;
};

/**
 * struct kjvm_capture - one capture
 * @node: in kjvm_captures, until it is stopped
 * @lineage: whose packets it gets
 * @snap_length: the most bytes that it keeps of a frame
 * @omits_accepted: it has KJVM_CAPTURE_DROPPED
 * @refs: one for its file, and one for each record of a held packet
 * @read_lock: lets one thread read at a time
 * @arrival: the reader waits here
 * @lock: guards the rest. It is taken with bottom halves off, and nests inside a pool's lock.
 * @is_stopped: no record changes any more, and no chunk is used again
 * @free: the chain of unused chunks
 * @nr_free: the length of @free
 * @held: the records that wait for their verdict
 * @ready: the records that wait for the reader
 * @missed: how many packets found no room
 * @missed_at_last_record: the value of @missed when a record last became ready
 * @chunks: the buffer
 */
struct kjvm_capture {
	struct list_head node;
	u32 lineage, snap_length;
	bool omits_accepted;
	struct kref refs;
	struct mutex read_lock;
	wait_queue_head_t arrival;

	spinlock_t lock;
	bool is_stopped;
	struct kjvm_record_chunk *free;
	u32 nr_free;
	struct list_head held, ready;
	u64 missed, missed_at_last_record;
	struct kjvm_record_chunk *chunks;
};

/* The captures that have not been stopped, at most KJVM_MAX_CAPTURES. Read it under RCU. */
extern struct list_head kjvm_captures;

/* A place in a record's chain of chunks. */
struct kjvm_cursor {
	struct kjvm_record_chunk *chunk;
	u32 offset;
};

/* Returns the place of @member, which is in @record or at its end. */
static inline struct kjvm_cursor kjvm_cursor_at(struct kjvm_packet_record *record,
						const void *member)
{
	return (struct kjvm_cursor){
		container_of((void *)record, struct kjvm_record_chunk, bytes),
		member - (void *)record
	};
}

/* Returns the next contiguous bytes, and moves past them. Lowers *@count to their number. */
void *kjvm_cursor_advance(struct kjvm_cursor *cursor, u32 *count);

/* The rest run with bottom halves off. */

/* Returns a zeroed record with room for a frame of @size bytes, or NULL if the buffer is full. */
struct kjvm_packet_record *kjvm_record_new(struct kjvm_capture *capture, u32 size);
void kjvm_record_hold(struct kjvm_packet_record *record, enum kjvm_hold_reason reason);

/**
 * struct kjvm_outcome - what has become of a packet
 * @verdict: an enum kjvm_verdict, or %KJVM_EVENT_IGNORED
 * @failure: why the verdict is not the handler's
 * @thrown: the class of the handler's exception, or empty
 * @nr_sent: how many packets the handler has sent
 */
struct kjvm_outcome {
	int verdict;
	enum kjvm_failure_reason failure;
	struct kjvm_name thrown;
	u32 nr_sent;
};

/* Passes the record to the reader, or frees it if the capture does not want it. */
void kjvm_record_finish(struct kjvm_packet_record *record, const struct kjvm_outcome *outcome);

/* Counts a packet that got no record, if the capture would have wanted it. */
void kjvm_capture_miss(struct kjvm_capture *capture, const struct kjvm_outcome *outcome);

#endif
