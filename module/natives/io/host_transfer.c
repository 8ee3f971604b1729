// SPDX-License-Identifier: GPL-2.0
/*
 * Moving bytes between Java's memory and the host's files. They pass through the call's own buffer,
 * since an array can move, and direct memory be freed, while the file system works.
 */
#include "natives/io/host_transfer.h"

static long move(struct kjvm_thread *thread, struct kjvm_host_call *call, u32 size)
{
	s64 count;

	call->request.length = size;
	count = kjvm_call_host(thread, call);
	if (count > size || (!count && call->request.op == KJVM_FD_WRITE))
		return -EIO;
	if (count > 0 && call->request.offset != KJVM_AT_POSITION)
		call->request.offset += count;
	return count;
}

static long write_piece(struct kjvm_thread *thread, struct kjvm_host_call *call,
			const struct kjvm_span *span, u32 size)
{
	const u8 *bytes = kjvm_span_bytes(thread, span, false);

	if (!bytes)
		return -KJVM_THROWN;
	memcpy(call->data, bytes, size);
	return move(thread, call, size);
}

static long read_piece(struct kjvm_thread *thread, struct kjvm_host_call *call,
		       const struct kjvm_span *span, u32 size)
{
	long count = move(thread, call, size);
	u8 *bytes;

	if (count <= 0)
		return count;
	bytes = kjvm_span_bytes(thread, span, true);
	if (!bytes)
		return -KJVM_THROWN;
	memcpy(bytes, call->data, count);
	return count;
}

static long move_all(struct kjvm_thread *thread, struct kjvm_host_call *call, struct kjvm_span span)
{
	bool reading = call->request.op == KJVM_FD_READ;
	long total = 0;

	while (span.size) {
		u32 size = min_t(u32, span.size, sizeof(call->data));
		long count = reading ? read_piece(thread, call, &span, size) :
				       write_piece(thread, call, &span, size);

		/* What has been read is not lost: the next read will meet the error again. */
		if (count < 0)
			return reading && total && !kjvm_is_status(count) ? total : count;
		total += count;
		kjvm_span_advance(&span, count);
		if (kjvm_work(thread, count / 32))
			return -EINTR;
		if (reading && count < size)
			break;
	}
	return total;
}

static struct kjvm_host_call *begin(struct kjvm_thread *thread, enum kjvm_file_op op, int fd,
				    s64 offset)
{
	struct kjvm_host_call *call = kjvm_host_get_call(thread->vm->sandbox);

	if (call) {
		call->request.op = op;
		call->request.fd = fd;
		call->request.offset = offset;
	}
	return call;
}

long kjvm_host_transfer(struct kjvm_thread *thread, enum kjvm_file_op op, int fd,
			struct kjvm_span span, s64 offset)
{
	struct kjvm_host_call *call = begin(thread, op, fd, offset);
	long count;

	if (!call)
		return -ENOMEM;
	count = move_all(thread, call, span);
	kjvm_host_put_call(thread->vm->sandbox, call);
	return count;
}

int kjvm_host_transfer_byte(struct kjvm_thread *thread, enum kjvm_file_op op, int fd, u8 *byte)
{
	struct kjvm_host_call *call = begin(thread, op, fd, KJVM_AT_POSITION);
	int count;

	if (!call)
		return -ENOMEM;
	call->data[0] = *byte;
	count = move(thread, call, 1);
	*byte = call->data[0];
	kjvm_host_put_call(thread->vm->sandbox, call);
	return count;
}
