// SPDX-License-Identifier: GPL-2.0
/* sun.nio.ch.FileDispatcherImpl: a FileChannel's reads and writes. */
#include <linux/fcntl.h>

#include "natives/io/brief.h"
#include "natives/io/files.h"
#include "natives/io/transfer.h"
#include "natives/net/net.h"
#include "runtime/thread/threads.h"

#define FD "Ljava/io/FileDescriptor;"

/* What lock0() returns. */
#define NO_LOCK		(-1)
#define LOCKED		0
#define INTERRUPTED	2

#define LOCK_RETRY_MS	20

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

static int do_pwrite(struct kjvm_thread *thread, union kjvm_slot *args)
{
	struct kjvm_span span = kjvm_span_of_memory(args[1].j, args[3].i);
	int err = kjvm_fd_write_at(thread, kjvm_fd_of(thread, args[0].ref), span, args[4].j);

	return kjvm_return_io_int(thread, err ?: (long)span.size);
}

static int get_vector(struct kjvm_thread *thread, u64 vectors, u32 index, struct kjvm_span *span)
{
	return kjvm_get_vector(thread, vectors, index, span) ?: kjvm_work(thread, 16);
}

static bool is_stdin(struct kjvm_thread *thread, int fd)
{
	struct kjvm_node node;

	return !kjvm_fd_node(thread->vm, fd, &node) && node.kind == KJVM_NODE_STDIN;
}

/* After -ENOMEM the native would be run again, and would move its first bytes twice. */
static bool is_partial_success(long err, s64 total)
{
	return err == -ENOMEM && total;
}

/* Stops after a short read. On stdin it stops after any data, since another read might block. */
static int do_readv(struct kjvm_thread *thread, union kjvm_slot *args)
{
	int fd = kjvm_fd_of(thread, args[0].ref), i;
	struct kjvm_span span;
	long count = 0;
	s64 total = 0;

	for (i = 0; i < args[3].i; i++) {
		count = get_vector(thread, args[1].j, i, &span) ?:
			kjvm_fd_read(thread, fd, span, KJVM_AT_POSITION);
		if (count < 0)
			break;
		total += count;
		if (count < span.size || (count && is_stdin(thread, fd)))
			break;
	}
	if (count < 0 && !is_partial_success(count, total))
		return kjvm_throw_io(thread, count);
	return kjvm_return_long(thread, total ?: -1);
}

static int do_writev(struct kjvm_thread *thread, union kjvm_slot *args)
{
	int fd = kjvm_fd_of(thread, args[0].ref), i;
	struct kjvm_span span;
	s64 total = 0;

	for (i = 0; i < args[3].i; i++) {
		int err = get_vector(thread, args[1].j, i, &span) ?:
			  kjvm_fd_write(thread, fd, span);

		if (is_partial_success(err, total))
			break;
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

	return kjvm_return_io_long(thread, kjvm_seek(thread, kjvm_fd_of(thread, args[0].ref),
						     max(offset, 0LL), offset < 0));
}

static int get_size(struct kjvm_thread *thread, union kjvm_slot *args)
{
	return kjvm_return_io_long(thread, kjvm_fd_size(thread, kjvm_fd_of(thread, args[0].ref)));
}

static int truncate_file(struct kjvm_thread *thread, union kjvm_slot *args)
{
	int fd = kjvm_fd_of(thread, args[0].ref);

	return kjvm_return_io_int(thread, kjvm_on_fd(thread, KJVM_OP(FD_TRUNCATE, .fd = fd,
								     .length = args[1].j)));
}

/* (FileDescriptor fd, boolean metadata) */
static int force(struct kjvm_thread *thread, union kjvm_slot *args)
{
	int fd = kjvm_fd_of(thread, args[0].ref);
	u32 flags = args[1].i ? 0 : KJVM_DATA_ONLY;

	return kjvm_return_io_int(thread,
				  kjvm_on_fd(thread, KJVM_OP(FD_SYNC, .fd = fd, .flags = flags)));
}

static int set_lock(struct kjvm_thread *thread, jref descriptor, u32 type, s64 offset, s64 length)
{
	return kjvm_on_fd(thread, KJVM_OP(FD_LOCK, .fd = kjvm_fd_of(thread, descriptor),
					  .mode = type, .offset = offset, .length = length));
}

/*
 * (FileDescriptor fd, boolean blocking, long position, long size, boolean shared). Nothing could
 * wake a thread that waited in the file system when its channel is closed. So we only pause, and
 * the library calls again for as long as the channel is open.
 */
static int lock(struct kjvm_thread *thread, union kjvm_slot *args)
{
	u32 type = args[6].i ? F_RDLCK : F_WRLCK;
	int err = set_lock(thread, args[0].ref, type, args[2].j, args[4].j);
	static const bool never;

	if (err != -EAGAIN)
		return kjvm_throw_io(thread, err) ?: kjvm_return_int(thread, LOCKED);
	if (!args[1].i)
		return kjvm_return_int(thread, NO_LOCK);
	return kjvm_sleep(thread, &never, kjvm_deadline(LOCK_RETRY_MS, NSEC_PER_MSEC), false) ?:
	       kjvm_return_int(thread, INTERRUPTED);
}

static int release(struct kjvm_thread *thread, union kjvm_slot *args)
{
	return kjvm_throw_io(thread, set_lock(thread, args[0].ref, F_UNLCK, args[1].j, args[3].j));
}

static int close_number(struct kjvm_thread *thread, union kjvm_slot *args)
{
	return args[0].i < 0 ? 0 : kjvm_throw_io(thread, kjvm_close(thread, args[0].i));
}

static int close_descriptor(struct kjvm_thread *thread, union kjvm_slot *args)
{
	int fd = kjvm_fd_of(thread, args[0].ref);

	return fd < 0 ? 0 : kjvm_throw_io(thread, kjvm_close(thread, fd));
}

/* The library uses these four for its pipes too, and Java 17 for writing to its sockets. */
#define FILE_OR_SOCKET(name, flags)						\
static int either_##name(struct kjvm_thread *thread, union kjvm_slot *args)	\
{										\
	if (kjvm_is_socket_fd(thread, kjvm_fd_of(thread, args[0].ref)))		\
		return kjvm_net_transfer(thread, args, flags);			\
	return kjvm_may_sleep(thread) ?: do_##name(thread, args);		\
}										\
										\
KJVM_BRIEF_NATIVE(any_##name, either_##name)

FILE_OR_SOCKET(read, 0)
FILE_OR_SOCKET(readv, KJVM_NET_VECTOR)
FILE_OR_SOCKET(write, KJVM_NET_WRITE)
FILE_OR_SOCKET(writev, KJVM_NET_WRITE | KJVM_NET_VECTOR)

static const struct kjvm_native methods[] = {
	{ "canTransferToFromOverlappedMap0", "()Z", kjvm_native_zero },
	{ "close0", "(" FD ")V", close_descriptor },
	{ "closeIntFD", "(I)V", close_number },
	{ "force0", "(" FD "Z)I", force },
	{ "init", "()V", kjvm_native_nothing },
	{ "lock0", "(" FD "ZJJZ)I", lock },
	{ "pread0", "(" FD "JIJ)I", do_pread },
	{ "pwrite0", "(" FD "JIJ)I", do_pwrite },
	{ "read0", "(" FD "JI)I", any_read, KJVM_NATIVE_ATOMIC },
	{ "readv0", "(" FD "JI)J", any_readv, KJVM_NATIVE_ATOMIC },
	{ "release0", "(" FD "JJ)V", release },
	{ "seek0", "(" FD "J)J", do_seek },
	{ "size0", "(" FD ")J", get_size },
	{ "truncate0", "(" FD "J)I", truncate_file },
	{ "write0", "(" FD "JI)I", any_write, KJVM_NATIVE_ATOMIC },
	{ "writev0", "(" FD "JI)J", any_writev, KJVM_NATIVE_ATOMIC },
};

KJVM_NATIVES(FileDispatcherImpl, "sun/nio/ch/FileDispatcherImpl", methods);
