// SPDX-License-Identifier: GPL-2.0
/*
 * Reading and writing. Data moves directly between a stream and Java's memory, with calls that
 * never sleep. When a stream is not ready, the thread waits in a safe region and then looks the
 * memory up again, because a collection may have moved it.
 */
#include <linux/random.h>

#include "natives/io/host_transfer.h"
#include "natives/io/transfer.h"
#include "natives/io/tree.h"
#include "runtime/borrow.h"

/* Random bytes cost some ten times as much as copied ones. */
#define RANDOM_PIECE SZ_4K

/* What any write costs, in the units of kjvm_work(). */
#define WRITE_WORK 64

static int wait_readable(struct kjvm_thread *thread, u32 size)
{
	int err;

	kjvm_enter_safe_region(&thread->mutator);
	err = kjvm_stream_wait_readable(thread->vm->sandbox, size);
	return kjvm_leave_safe_region(&thread->mutator) ?: err;
}

static int wait_writable(struct kjvm_thread *thread, enum kjvm_stream stream)
{
	int err;

	kjvm_enter_safe_region(&thread->mutator);
	err = kjvm_stream_wait_writable(thread->vm->sandbox, stream);
	return kjvm_leave_safe_region(&thread->mutator) ?: err;
}

/* Gives what a device has at once, up to @size bytes, or -EAGAIN. No GC point. */
static long try_read(struct kjvm_thread *thread, const struct kjvm_node *node, u8 *bytes, u32 size)
{
	switch (node->kind) {
	case KJVM_NODE_STDIN:
		thread->reads_input = true;
		return kjvm_stream_try_read(thread->vm->sandbox, bytes, size);
	case KJVM_NODE_RANDOM:
		size = min_t(u32, size, RANDOM_PIECE);
		get_random_bytes(bytes, size);
		return size;
	case KJVM_NODE_NULL:
		return 0;
	case KJVM_NODE_FOLDER:
		return -EISDIR;
	default:
		return -EBADF;
	}
}

static long read_device(struct kjvm_thread *thread, const struct kjvm_node *node,
			struct kjvm_span span)
{
	long total = 0;

	while (span.size) {
		u8 *bytes = kjvm_span_bytes(thread, &span, true);
		long count = bytes ? try_read(thread, node, bytes, span.size) : -KJVM_THROWN;
		int err;

		if (count == -EAGAIN) {
			err = wait_readable(thread, span.size);
			if (err)
				return err;
			continue;
		}
		if (count <= 0 || node->kind != KJVM_NODE_RANDOM)
			return count;
		total += count;
		kjvm_span_advance(&span, count);
		err = kjvm_work(thread, count);
		if (err)
			return err;
	}
	return total;
}

static long read_file(struct kjvm_thread *thread, const struct kjvm_file *file,
		      struct kjvm_span span, s64 offset)
{
	u32 size = kjvm_file_size(file), count;

	if (offset < 0)
		return offset;
	count = offset < size ? min_t(u32, span.size, size - offset) : 0;
	for (span.size = count; span.size;) {
		u8 *bytes = kjvm_span_bytes(thread, &span, true);
		u32 piece = kjvm_span_piece(&span);
		int err;

		if (!bytes)
			return -KJVM_THROWN;
		memcpy(bytes, file->bytes + offset, piece);
		offset += piece;
		kjvm_span_advance(&span, piece);
		err = kjvm_work(thread, piece / 32);
		if (err)
			return err;
	}
	return count;
}

long kjvm_fd_read(struct kjvm_thread *thread, int fd, struct kjvm_span span, s64 offset)
{
	struct kjvm_node node;
	int err;

	if (kjvm_is_host_fd(thread, fd))
		return kjvm_host_transfer(thread, KJVM_FD_READ, fd, span, offset);
	err = kjvm_fd_node(thread->vm, fd, &node);
	if (err)
		return err;
	if (offset < KJVM_AT_POSITION)
		return -EINVAL;
	if (node.kind == KJVM_NODE_STDIN && offset != KJVM_AT_POSITION)
		return -ESPIPE;
	if (node.kind != KJVM_NODE_FILE)
		return read_device(thread, &node, span);
	if (offset == KJVM_AT_POSITION)
		offset = kjvm_fd_advance(thread->vm, fd, span.size, kjvm_node_size(&node));
	return read_file(thread, node.file, span, offset);
}

int kjvm_fd_read_byte(struct kjvm_thread *thread, int fd)
{
	struct kjvm_node node;
	long count;
	u8 byte = 0;

	if (kjvm_is_host_fd(thread, fd)) {
		count = kjvm_host_transfer_byte(thread, KJVM_FD_READ, fd, &byte);
		return count > 0 ? byte : count ?: KJVM_END_OF_FILE;
	}
	count = kjvm_fd_node(thread->vm, fd, &node);
	if (count)
		return count;
	if (node.kind == KJVM_NODE_FILE) {
		s64 offset = kjvm_fd_advance(thread->vm, fd, 1, kjvm_node_size(&node));

		if (offset < 0)
			return offset;
		return offset < kjvm_node_size(&node) ? node.file->bytes[offset] : KJVM_END_OF_FILE;
	}
	while ((count = try_read(thread, &node, &byte, 1)) == -EAGAIN) {
		count = wait_readable(thread, 1);
		if (count)
			return count;
	}
	return count > 0 ? byte : count ?: KJVM_END_OF_FILE;
}

/* The stream behind @fd, 0 for /dev/null, or -EBADF. */
static int output_of(struct kjvm_thread *thread, int fd)
{
	struct kjvm_node node;

	switch (kjvm_fd_node(thread->vm, fd, &node) ? KJVM_NODE_NONE : node.kind) {
	case KJVM_NODE_STDOUT:
		return KJVM_STREAM_STDOUT;
	case KJVM_NODE_STDERR:
		return KJVM_STREAM_STDERR;
	case KJVM_NODE_NULL:
		return 0;
	default:
		return -EBADF;
	}
}

/* A parked native is run again from its start, so this must write either everything or nothing. */
static int write_inline(struct kjvm_thread *thread, int fd, struct kjvm_span span)
{
	enum kjvm_stream stream = fd == 1 ? KJVM_STREAM_STDOUT : KJVM_STREAM_STDERR;

	if (!fd || !kjvm_fd_is_standard(thread->vm, fd) || !span.array ||
	    span.size > KJVM_ATOMIC_WRITE ||
	    kjvm_stream_try_write(thread->vm->sandbox, stream,
				  kjvm_span_bytes(thread, &span, false), span.size) <= 0)
		return kjvm_park(thread);
	thread->budget -= WRITE_WORK + span.size / 32;
	return 0;
}

int kjvm_fd_write_at(struct kjvm_thread *thread, int fd, struct kjvm_span span, s64 offset)
{
	long count;

	if (!kjvm_is_host_fd(thread, fd))
		return -ESPIPE;
	count = kjvm_host_transfer(thread, KJVM_FD_WRITE, fd, span, offset);
	return min(count, 0L);
}

int kjvm_fd_write(struct kjvm_thread *thread, int fd, struct kjvm_span span)
{
	int stream, err = 0;

	if (kjvm_is_borrowed(thread))
		return write_inline(thread, fd, span);
	if (kjvm_is_host_fd(thread, fd))
		return kjvm_fd_write_at(thread, fd, span, KJVM_AT_POSITION);
	stream = output_of(thread, fd);
	if (stream <= 0)
		return stream;
	while (span.size && !err) {
		const u8 *bytes = kjvm_span_bytes(thread, &span, false);
		long count;

		if (!bytes)
			return -KJVM_THROWN;
		count = kjvm_stream_try_write(thread->vm->sandbox, stream, bytes,
					      kjvm_span_piece(&span));
		if (count < 0)
			return count;
		kjvm_span_advance(&span, count);
		err = count ? kjvm_work(thread, WRITE_WORK + count / 32) :
			      wait_writable(thread, stream);
	}
	return err;
}

int kjvm_fd_write_byte(struct kjvm_thread *thread, int fd, u8 byte)
{
	int stream, err;

	if (kjvm_is_host_fd(thread, fd)) {
		err = kjvm_host_transfer_byte(thread, KJVM_FD_WRITE, fd, &byte);
		return min(err, 0);
	}
	stream = output_of(thread, fd);
	if (stream <= 0)
		return stream;
	kjvm_enter_safe_region(&thread->mutator);
	err = kjvm_stream_write(thread->vm->sandbox, stream, &byte, 1);
	return kjvm_leave_safe_region(&thread->mutator) ?: err;
}

int kjvm_get_vector(struct kjvm_thread *thread, u64 vectors, u32 index, struct kjvm_span *span)
{
	struct { u64 address, size; } vector;
	u64 address = vectors + index * sizeof(vector);
	const void *bytes = kjvm_direct_pointer(thread->vm, address, sizeof(vector), false);

	if (!bytes)
		return kjvm_throw_bad_address(thread, address, sizeof(vector), false);
	memcpy(&vector, bytes, sizeof(vector));
	*span = kjvm_span_of_memory(vector.address, vector.size);
	return 0;
}

static int left_in_file(struct kjvm_thread *thread, int fd)
{
	s64 position = kjvm_seek(thread, fd, 0, true);
	s64 size = position < 0 ? position : kjvm_fd_size(thread, fd);

	return size < 0 ? size : clamp_t(s64, size - position, 0, S32_MAX);
}

int kjvm_fd_available(struct kjvm_thread *thread, int fd)
{
	struct kjvm_node node;
	s64 result;

	if (kjvm_is_host_fd(thread, fd))
		return left_in_file(thread, fd);
	result = kjvm_fd_node(thread->vm, fd, &node);
	if (result)
		return result;
	if (node.kind == KJVM_NODE_FILE)
		return left_in_file(thread, fd);
	if (node.kind != KJVM_NODE_STDIN)
		return 0;
	kjvm_enter_safe_region(&thread->mutator);
	result = kjvm_stream_available(thread->vm->sandbox);
	return kjvm_leave_safe_region(&thread->mutator) ?: result;
}
