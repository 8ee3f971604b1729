/* SPDX-License-Identifier: GPL-2.0 */
/*
 * A VM's standard streams: one ring for all of its output, so that the order
 * is kept, and a buffer of input that is filled only on demand.
 */
#ifndef KJVM_SANDBOX_IO_STREAMS_H
#define KJVM_SANDBOX_IO_STREAMS_H

#include <linux/compiler.h>
#include <linux/mutex.h>
#include <linux/spinlock.h>
#include <linux/wait.h>

#include "lib/containers/ring.h"
#include "uapi/kjvm.h"

struct kjvm_journal;
struct kjvm_sandbox;

/* kjvm_log() cuts what is longer. */
#define KJVM_LOG_LINE_MAX 1024

/**
 * struct kjvm_output - the ring of struct kjvm_record and their unpadded bytes
 * @lock: guards @ring to @line. Nobody sleeps or touches user memory under it.
 *	Packet handlers write in softirq context, so it is taken with bottom halves off.
 * @ring: the bytes; freed when it is empty and there is a @journal
 * @newest: position of the newest record, while more may be appended to it
 * @can_append: whether that is so
 * @dropping: a line of the collector's log has timed out since the last read, so further lines do
 *	not wait. It is only a hint, and is set without @lock.
 * @closed: a bit for each enum kjvm_stream that nobody reads
 * @journal: a resident VM's log, which takes the place of @ring; set before the VM runs
 * @line: where kjvm_log() formats
 * @room: writers wait here
 * @read_lock: serialises readers, who alone move the tail and own @partial
 * @partial: what is left of a record whose header a reader has taken
 */
struct kjvm_output {
	spinlock_t lock;
	struct kjvm_ring ring;
	u32 newest;
	bool can_append, dropping;
	u32 closed;
	struct kjvm_journal *journal;
	char line[KJVM_LOG_LINE_MAX];
	wait_queue_head_t room;
	struct mutex read_lock;
	struct kjvm_record partial;
};

/**
 * struct kjvm_input - a ring of stdin
 * @lock: guards @ring to @abandoned. Nobody sleeps or touches user memory under it.
 * @ring: KJVM_INPUT_MAX bytes
 * @wanted: how many bytes a waiting reader asks for, or 0
 * @available: the launcher's last answer to a query
 * @queried: a query awaits its answer
 * @ended: nothing more will be added
 * @abandoned: its reader has died, and no other thread has read since
 * @is_within_line: the last byte that was read is no newline
 * @is_in_use: a thread has taken bytes, and has not come back for more
 * @arrival: readers wait here
 * @write_lock: serialises the launcher's writes, which alone move the head and set @ended
 */
struct kjvm_input {
	spinlock_t lock;
	struct kjvm_ring ring;
	u32 wanted, available;
	bool queried, ended, abandoned, is_within_line, is_in_use;
	wait_queue_head_t arrival;
	struct mutex write_lock;
};

/*
 * The functions below are for the VM. Those that sleep may be called only by its own threads, and
 * return -EINTR once it is killed. A collection may move objects during a sleep. So for bytes in
 * the heap, alternate the functions that never sleep with those that only wait.
 */

/* Records that the thread which was reading stdin has died. Does not sleep. */
void kjvm_input_abandon(struct kjvm_sandbox *sandbox);

/* Writes all @size bytes, sleeping for room. Returns 0, -EINTR or -EPIPE. */
int kjvm_stream_write(struct kjvm_sandbox *sandbox, enum kjvm_stream stream,
		      const void *bytes, size_t size);

/* A write of up to this size is never interleaved with another thread's bytes. */
#define KJVM_ATOMIC_WRITE 4096

/*
 * Never sleeps, and may be called from a softirq. Returns how many bytes it took, perhaps 0; or
 * -EINTR or -EPIPE. It takes all or none of an atomic write.
 */
ssize_t kjvm_stream_try_write(struct kjvm_sandbox *sandbox, enum kjvm_stream stream,
			      const void *bytes, size_t size);

/* Sleeps until it is worth trying again. Returns 0 or -EINTR. */
int kjvm_stream_wait_writable(struct kjvm_sandbox *sandbox, enum kjvm_stream stream);

/* Sleeps for at least one byte of stdin. Returns the count, 0 at the end, or -EINTR. */
ssize_t kjvm_stream_read(struct kjvm_sandbox *sandbox, void *bytes, size_t size);

/* Never sleeps. Returns the count, 0 at the end, or -EAGAIN. */
ssize_t kjvm_stream_try_read(struct kjvm_sandbox *sandbox, void *bytes, size_t size);

/* Asks for up to @size bytes and sleeps until it is worth trying again. 0 or -EINTR. */
int kjvm_stream_wait_readable(struct kjvm_sandbox *sandbox, size_t size);

/* How much stdin can be read at once, or -EINTR. Sleeps: it asks the launcher. */
int kjvm_stream_available(struct kjvm_sandbox *sandbox);

/**
 * kjvm_log() - write a message of the VM itself, in one piece
 * @sandbox: the VM's sandbox
 * @stream: the stream to write to
 * @format: as for printk(); no newline is added
 *
 * KJVM_STREAM_LOG is for use during a collection pause: it has room of its own in the ring, and
 * after a second without a reader its lines are dropped and counted. The other streams wait as the
 * program's writes do.
 *
 * Context: May sleep. Allocates nothing, and needs no lock that a sleeper holds.
 */
__printf(3, 4)
void kjvm_log(struct kjvm_sandbox *sandbox, enum kjvm_stream stream, const char *format, ...);

/* The rest is for device/. uapi/kjvm.h describes the requests that use these. */
int kjvm_output_init(struct kjvm_sandbox *sandbox);
void kjvm_output_destroy(struct kjvm_sandbox *sandbox);
void kjvm_output_divert(struct kjvm_sandbox *sandbox, struct kjvm_journal *journal);
bool kjvm_output_pending(struct kjvm_sandbox *sandbox);
ssize_t kjvm_output_take(struct kjvm_sandbox *sandbox, u8 __user *records, size_t capacity);
void kjvm_output_close(struct kjvm_sandbox *sandbox, enum kjvm_stream stream);

int kjvm_input_init(struct kjvm_sandbox *sandbox);
void kjvm_input_destroy(struct kjvm_sandbox *sandbox);
ssize_t kjvm_input_give(struct kjvm_sandbox *sandbox, const u8 __user *bytes, size_t size,
			bool end);
int kjvm_input_give_whole(struct kjvm_sandbox *sandbox, const void *bytes, size_t size);
void kjvm_input_restart(struct kjvm_sandbox *sandbox);
bool kjvm_input_is_pending(struct kjvm_sandbox *sandbox);
void kjvm_input_answer(struct kjvm_sandbox *sandbox, u32 available);

#endif
