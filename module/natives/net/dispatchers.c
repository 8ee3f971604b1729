// SPDX-License-Identifier: GPL-2.0
/*
 * Reading and writing sockets and pipes. The library always passes direct memory. A pointer into
 * that lasts only until the next GC point, so it is looked up again after each wait.
 */
#include "natives/net/calls.h"

#define MAX_PIECES	1024
#define FEW_PIECES	8

/* What any call costs, in the units of kjvm_work(). */
#define CALL_WORK	256

/**
 * struct transfer - one native's reading or writing
 * @flags: KJVM_NET_*
 * @address: of the bytes, or of the array of struct iovec
 * @count: how many of those there are
 * @message: its pieces have room for all of them
 */
struct transfer {
	u32 flags;
	u64 address;
	u32 count;
	struct kjvm_message message;
};

static int get_span(struct kjvm_thread *thread, const struct transfer *transfer, u32 index,
		    struct kjvm_span *span)
{
	if (transfer->flags & KJVM_NET_VECTOR)
		return kjvm_get_vector(thread, transfer->address, index, span);
	*span = kjvm_span_of_memory(transfer->address, transfer->count);
	return 0;
}

/* Points the message at all but the first @done bytes. No GC point. */
static int find_pieces(struct kjvm_thread *thread, struct transfer *transfer, s64 done)
{
	struct kjvm_message *message = &transfer->message;

	message->size = 0;
	for (u32 i = 0; i < message->nr_pieces; i++) {
		struct kjvm_span span;
		u32 skipped;
		u8 *bytes;

		if (get_span(thread, transfer, i, &span))
			return -KJVM_THROWN;
		skipped = min_t(s64, done, span.size);
		done -= skipped;
		kjvm_span_advance(&span, skipped);
		bytes = kjvm_span_bytes(thread, &span, !(transfer->flags & KJVM_NET_WRITE));
		if (!bytes)
			return -KJVM_THROWN;
		message->pieces[i] = (struct kvec){ bytes, span.size };
		message->size += span.size;
	}
	return 0;
}

/*
 * A blocking write goes on until all is written. If the socket is closed meanwhile, the library is
 * told what it would be by a socket that is not ready, and then finds the close by itself.
 */
static s64 move(struct kjvm_thread *thread, struct kjvm_endpoint *socket, struct transfer *transfer)
{
	bool is_write = transfer->flags & KJVM_NET_WRITE;
	bool is_blocking = READ_ONCE(socket->is_blocking);
	s64 done = 0;

	if (is_blocking && kjvm_may_sleep(thread))
		return -KJVM_PENDING;
	while (!READ_ONCE(socket->is_closed)) {
		int count = find_pieces(thread, transfer, done) ?:
			    is_write ? kjvm_send(socket, &transfer->message) :
				       kjvm_receive(socket, &transfer->message);

		if (count == -EAGAIN && is_blocking) {
			count = kjvm_await(thread, socket, is_write ? POLLOUT : POLLIN, KTIME_MAX);
			count = min(count, 0);
		} else if (count >= 0) {
			done += count;
			thread->budget -= CALL_WORK + count / 32;
			if (!is_write || !is_blocking || count == transfer->message.size)
				return done;
		}
		if (count < 0)
			return done && !kjvm_is_status(count) ? done : count;
		if (kjvm_work(thread, 1))
			return -EINTR;
	}
	return done ?: -EAGAIN;
}

static s64 run(struct kjvm_thread *thread, const union kjvm_slot *args, u32 flags,
	       union kjvm_address *address)
{
	struct transfer transfer = { flags, args[1].j, max(args[3].i, 0), { .address = address } };
	u32 count = flags & KJVM_NET_VECTOR ? min_t(u32, transfer.count, MAX_PIECES) : 1;
	struct kvec few[FEW_PIECES], *pieces = few;
	struct kjvm_endpoint *socket;
	s64 result = -EBADF;

	if (kjvm_may_use_sockets(thread))
		return -KJVM_PENDING;
	if (count > FEW_PIECES)
		pieces = kjvm_alloc(thread->vm->account, KJVM_USE_INTERNAL, count * sizeof(*few));
	if (!pieces)
		return -ENOMEM;
	transfer.message.pieces = pieces;
	transfer.message.nr_pieces = count;
	socket = kjvm_find_endpoint(thread, kjvm_fd_of(thread, args[0].ref), KJVM_SOCKET);
	if (socket) {
		result = move(thread, socket, &transfer);
		kjvm_put_endpoint(socket);
	}
	if (pieces != few)
		kjvm_free(pieces);
	return result;
}

int kjvm_net_transfer(struct kjvm_thread *thread, const union kjvm_slot *args, u32 flags)
{
	s64 result = run(thread, args, flags, NULL);

	if (!(flags & KJVM_NET_WRITE) && !result)
		return kjvm_return_long(thread, KJVM_IO_EOF);
	if (!(flags & KJVM_NET_WRITE) && result == -ECONNRESET)
		return kjvm_throw(thread, KJVM_ConnectionResetException, "Connection reset");
	return kjvm_return_net(thread, KJVM_IOException, result);
}

static int return_datagram(struct kjvm_thread *thread, enum kjvm_known_class class, s64 result)
{
	if (result == -ECONNREFUSED)
		return kjvm_throw_bare(thread, KJVM_PortUnreachableException);
	return kjvm_return_net(thread, class, result);
}

#define TRANSFER(name, flags)								\
static int do_stream_##name(struct kjvm_thread *thread, union kjvm_slot *args)		\
{											\
	return kjvm_net_transfer(thread, args, flags);					\
}											\
											\
static int do_datagram_##name(struct kjvm_thread *thread, union kjvm_slot *args)	\
{											\
	return return_datagram(thread, KJVM_IOException, run(thread, args, flags, NULL));	\
}											\
											\
KJVM_BRIEF_NATIVE(stream_##name, do_stream_##name)					\
KJVM_BRIEF_NATIVE(datagram_##name, do_datagram_##name)

TRANSFER(read, 0)
TRANSFER(readv, KJVM_NET_VECTOR)
TRANSFER(write, KJVM_NET_WRITE)
TRANSFER(writev, KJVM_NET_WRITE | KJVM_NET_VECTOR)

static const struct kjvm_native stream_methods[] = {
	{ "read0", "(" FD "JI)I", stream_read, KJVM_NATIVE_ATOMIC },
	{ "readv0", "(" FD "JI)J", stream_readv, KJVM_NATIVE_ATOMIC },
	{ "write0", "(" FD "JI)I", stream_write, KJVM_NATIVE_ATOMIC },
	{ "writev0", "(" FD "JI)J", stream_writev, KJVM_NATIVE_ATOMIC },
};

KJVM_NATIVES(SocketDispatcher, "sun/nio/ch/SocketDispatcher", stream_methods);

/* The library closes the first descriptor next, so a swap does what it wants of dup2(). */
static int replace_socket(struct kjvm_thread *thread, union kjvm_slot *args)
{
	int from = kjvm_fd_of(thread, args[0].ref), to = kjvm_fd_of(thread, args[1].ref);

	return kjvm_throw_net(thread, KJVM_IOException,
			      kjvm_is_socket_fd(thread, from) ?
			      kjvm_swap_descriptors(kjvm_sockets_of(thread), from, to) : -EBADF);
}

static const struct kjvm_native datagram_methods[] = {
	{ "dup0", "(" FD FD ")V", replace_socket },
	{ "read0", "(" FD "JI)I", datagram_read, KJVM_NATIVE_ATOMIC },
	{ "readv0", "(" FD "JI)J", datagram_readv, KJVM_NATIVE_ATOMIC },
	{ "write0", "(" FD "JI)I", datagram_write, KJVM_NATIVE_ATOMIC },
	{ "writev0", "(" FD "JI)J", datagram_writev, KJVM_NATIVE_ATOMIC },
};

KJVM_NATIVES(DatagramDispatcher, "sun/nio/ch/DatagramDispatcher", datagram_methods);

/* Ends the waits of other threads, the last of which then closes the descriptor. */
static int prepare_close(struct kjvm_thread *thread, union kjvm_slot *args)
{
	struct kjvm_endpoint *socket;

	socket = kjvm_find_endpoint(thread, kjvm_fd_of(thread, args[0].ref), KJVM_SOCKET);
	if (socket) {
		kjvm_retire_endpoint(socket);
		kjvm_put_endpoint(socket);
	}
	return 0;
}

static const struct kjvm_native closing_methods[] = {
	{ "dup0", "(" FD FD ")V", replace_socket },
	{ "preClose0", "(" FD ")V", prepare_close },
};

KJVM_NATIVES(SocketClosing, "sun/nio/ch/FileDispatcherImpl", closing_methods);

/* (FileDescriptor fd, long address, int size, long source, boolean connected) */
static int do_receive_from(struct kjvm_thread *thread, union kjvm_slot *args)
{
	union kjvm_address source;
	s64 result = run(thread, args, 0, &source);
	void *place;

	/* The error is left from a time when the socket was connected. */
	if (result == -ECONNREFUSED && !args[6].i)
		result = -EAGAIN;
	if (result >= 0) {
		place = kjvm_direct_pointer(thread->vm, args[4].j, sizeof(source), true);
		if (!place)
			return kjvm_throw_bad_address(thread, args[4].j, sizeof(source), true);
		memcpy(place, &source, sizeof(source));
	}
	return return_datagram(thread, KJVM_SocketException, result);
}

/* (FileDescriptor fd, long address, int size, long target, int targetSize) */
static int do_send_to(struct kjvm_thread *thread, union kjvm_slot *args)
{
	union kjvm_address target = {};
	u32 size = min_t(u32, args[6].u, sizeof(target));
	const void *place = kjvm_direct_pointer(thread->vm, args[4].j, size, false);

	if (!place)
		return kjvm_throw_bad_address(thread, args[4].j, size, false);
	memcpy(&target, place, size);
	return return_datagram(thread, KJVM_SocketException,
			       run(thread, args, KJVM_NET_WRITE, &target));
}

KJVM_BRIEF_NATIVE(receive_from, do_receive_from)
KJVM_BRIEF_NATIVE(send_to, do_send_to)

static const struct kjvm_native channel_methods[] = {
	{ "receive0", "(" FD "JIJZ)I", receive_from, KJVM_NATIVE_ATOMIC },
	{ "send0", "(" FD "JIJI)I", send_to, KJVM_NATIVE_ATOMIC },
};

KJVM_NATIVES(DatagramChannelImpl, "sun/nio/ch/DatagramChannelImpl", channel_methods);
