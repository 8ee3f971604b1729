// SPDX-License-Identifier: GPL-2.0
/* sun.nio.ch.FileDispatcherImpl: a FileChannel's reads and writes. */
#include "natives/io/files.h"
#include "natives/io/transfer.h"

#define FD "Ljava/io/FileDescriptor;"

/* A struct iovec, as the library lays it out in direct memory. */
struct java_iovec {
	u64 address;
	u64 size;
};

/* Most of these begin with (FileDescriptor fd, long address, int size). */
static int read_at(struct kjvm_thread *thread, const union kjvm_slot *args, s64 offset)
{
	struct kjvm_span span = kjvm_span_of_memory(args[1].j, args[3].i);
	long count = kjvm_fd_read(thread, kjvm_fd_of(thread, args[0].ref), span, offset);

	return kjvm_return_read(thread, count, span.size);
}

static int do_read(struct kjvm_thread *thread, union kjvm_slot *args)
{
	return read_at(thread, args, KJVM_AT_POSITION);
}

static int do_pread(struct kjvm_thread *thread, union kjvm_slot *args)
{
	return read_at(thread, args, args[4].j);
}

static int do_write(struct kjvm_thread *thread, union kjvm_slot *args)
{
	struct kjvm_span span = kjvm_span_of_memory(args[1].j, args[3].i);
	int err = kjvm_fd_write(thread, kjvm_fd_of(thread, args[0].ref), span);

	return kjvm_return_io_int(thread, err ?: (long)span.size);
}

/* Only streams can be written, and they have no positions. */
static int do_pwrite(struct kjvm_thread *thread, union kjvm_slot *args)
{
	return kjvm_throw_io(thread, -ESPIPE);
}

static int get_vector(struct kjvm_thread *thread, u64 vectors, u32 index, struct kjvm_span *span)
{
	u64 address = vectors + index * sizeof(struct java_iovec);
	struct java_iovec vector;
	const void *bytes = kjvm_direct_pointer(thread->vm, address, sizeof(vector), false);

	if (!bytes)
		return kjvm_throw_bad_address(thread, address, sizeof(vector), false);
	memcpy(&vector, bytes, sizeof(vector));
	*span = kjvm_span_of_memory(vector.address, vector.size);
	return kjvm_work(thread, 16);
}

/* Stops after a short read. On stdin it stops after any data, since another read might block. */
static int do_readv(struct kjvm_thread *thread, union kjvm_slot *args)
{
	int fd = kjvm_fd_of(thread, args[0].ref), i;
	struct kjvm_node node;
	struct kjvm_span span;
	long count = kjvm_fd_node(thread->vm, fd, &node);
	s64 total = 0;

	for (i = 0; i < args[3].i && count >= 0; i++) {
		count = get_vector(thread, args[1].j, i, &span) ?:
			kjvm_fd_read(thread, fd, span, KJVM_AT_POSITION);
		if (count < 0)
			break;
		total += count;
		if (count < span.size || (count && node.kind == KJVM_NODE_STDIN))
			break;
	}
	return count < 0 ? kjvm_throw_io(thread, count) : kjvm_return_long(thread, total ?: -1);
}

static int do_writev(struct kjvm_thread *thread, union kjvm_slot *args)
{
	int fd = kjvm_fd_of(thread, args[0].ref), i;
	struct kjvm_span span;
	s64 total = 0;

	for (i = 0; i < args[3].i; i++) {
		int err = get_vector(thread, args[1].j, i, &span) ?:
			  kjvm_fd_write(thread, fd, span);

		if (err)
			return kjvm_throw_io(thread, err);
		total += span.size;
	}
	return kjvm_return_long(thread, total);
}

/* A negative offset asks for the position. */
static int do_seek(struct kjvm_thread *thread, union kjvm_slot *args)
{
	s64 offset = args[1].j;

	return kjvm_return_io_long(thread, kjvm_fd_seek(thread->vm, kjvm_fd_of(thread, args[0].ref),
							max(offset, 0LL), offset < 0));
}

static int get_size(struct kjvm_thread *thread, union kjvm_slot *args)
{
	return kjvm_return_io_long(thread, kjvm_fd_size(thread, kjvm_fd_of(thread, args[0].ref)));
}

static int truncate_file(struct kjvm_thread *thread, union kjvm_slot *args)
{
	return kjvm_throw_io(thread, -EINVAL);
}

static int close_number(struct kjvm_thread *thread, union kjvm_slot *args)
{
	return args[0].i < 0 ? 0 : kjvm_throw_io(thread, kjvm_fd_close(thread->vm, args[0].i));
}

static int close_descriptor(struct kjvm_thread *thread, union kjvm_slot *args)
{
	int fd = kjvm_fd_of(thread, args[0].ref);

	return fd < 0 ? 0 : kjvm_throw_io(thread, kjvm_fd_close(thread->vm, fd));
}

/* Files never change, so force0() has nothing to write, and every shared lock is granted. */
static const struct kjvm_native methods[] = {
	{ "canTransferToFromOverlappedMap0", "()Z", kjvm_native_zero },
	{ "close0", "(" FD ")V", close_descriptor },
	{ "closeIntFD", "(I)V", close_number },
	{ "force0", "(" FD "Z)I", kjvm_native_zero },
	{ "init", "()V", kjvm_native_nothing },
	{ "lock0", "(" FD "ZJJZ)I", kjvm_native_zero },
	{ "pread0", "(" FD "JIJ)I", do_pread },
	{ "pwrite0", "(" FD "JIJ)I", do_pwrite },
	{ "read0", "(" FD "JI)I", do_read },
	{ "readv0", "(" FD "JI)J", do_readv },
	{ "release0", "(" FD "JJ)V", kjvm_native_nothing },
	{ "seek0", "(" FD "J)J", do_seek },
	{ "size0", "(" FD ")J", get_size },
	{ "truncate0", "(" FD "J)I", truncate_file },
	{ "write0", "(" FD "JI)I", do_write },
	{ "writev0", "(" FD "JI)J", do_writev },
};

KJVM_NATIVES(FileDispatcherImpl, "sun/nio/ch/FileDispatcherImpl", methods);
