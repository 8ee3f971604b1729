// SPDX-License-Identifier: GPL-2.0
/* sun.nio.ch.EPoll, and the signals and pipes by which the library wakes a selector. */
#include "natives/net/calls.h"

static int create_with(struct kjvm_thread *thread, int (*create)(struct kjvm_sockets *sockets))
{
	struct kjvm_sockets *sockets = kjvm_sockets_of(thread);

	return kjvm_return_net(thread, KJVM_IOException,
			       sockets ? create(sockets) : -KJVM_ENOGRANT);
}

static int create_selector(struct kjvm_thread *thread, union kjvm_slot *args)
{
	return create_with(thread, kjvm_create_selector);
}

/* (int selector, int op, int fd, int events). The library wants an errno, and mostly ignores it. */
static int control(struct kjvm_thread *thread, union kjvm_slot *args)
{
	struct kjvm_endpoint *selector = kjvm_find_endpoint(thread, args[0].i, KJVM_SELECTOR);
	int err = -EBADF;

	if (selector) {
		err = kjvm_change_interest(selector, args[1].i, args[2].i, args[3].u);
		kjvm_put_endpoint(selector);
	}
	return err == -ENOMEM ? err : kjvm_return_int(thread, -err);
}

static int select_into(struct kjvm_thread *thread, struct kjvm_endpoint *selector, u64 address,
		       u32 most, ktime_t deadline)
{
	u64 size = (u64)most * sizeof(struct kjvm_ready);
	int result;

	if (!most || !IS_ALIGNED(address, __alignof__(struct kjvm_ready)))
		return -EINVAL;
	do {
		struct kjvm_ready *ready = kjvm_direct_pointer(thread->vm, address, size, true);

		if (!ready)
			return kjvm_throw_bad_address(thread, address, size, true);
		if (READ_ONCE(selector->is_closed))
			return -EBADF;
		result = kjvm_collect_ready(selector, ready, most);
		if (result || !deadline)
			return result;
		result = kjvm_may_sleep(thread) ?: kjvm_work(thread, 64) ?:
			 kjvm_await(thread, selector, POLLIN, deadline);
	} while (result > 0);
	return result;
}

/* (int selector, long events, int most, int timeout) */
static int do_wait_for_events(struct kjvm_thread *thread, union kjvm_slot *args)
{
	struct kjvm_endpoint *selector;
	int result = -EBADF;

	if (kjvm_may_use_sockets(thread))
		return -KJVM_PENDING;
	selector = kjvm_find_endpoint(thread, args[0].i, KJVM_SELECTOR);
	if (selector) {
		result = select_into(thread, selector, args[1].j, args[3].u,
				     kjvm_timeout(args[4].i));
		kjvm_put_endpoint(selector);
	}
	return kjvm_return_net(thread, KJVM_IOException, result);
}

KJVM_BRIEF_NATIVE(wait_for_events, do_wait_for_events)

static int event_size(struct kjvm_thread *thread, union kjvm_slot *args)
{
	return kjvm_return_int(thread, sizeof(struct kjvm_ready));
}

static int fd_offset(struct kjvm_thread *thread, union kjvm_slot *args)
{
	return kjvm_return_int(thread, offsetof(struct kjvm_ready, fd));
}

static const struct kjvm_native epoll_methods[] = {
	{ "create", "()I", create_selector },
	{ "ctl", "(IIII)I", control },
	{ "dataOffset", "()I", fd_offset },
	{ "eventSize", "()I", event_size },
	{ "eventsOffset", "()I", kjvm_native_zero },
	{ "wait", "(IJII)I", wait_for_events, KJVM_NATIVE_ATOMIC },
};

KJVM_NATIVES(EPoll, "sun/nio/ch/EPoll", epoll_methods);

static int create_signal(struct kjvm_thread *thread, union kjvm_slot *args)
{
	return create_with(thread, kjvm_create_signal);
}

static int set_signal(struct kjvm_thread *thread, union kjvm_slot *args)
{
	struct kjvm_endpoint *signal = kjvm_find_endpoint(thread, args[0].i, KJVM_SIGNAL);

	if (!signal)
		return kjvm_throw_net(thread, KJVM_IOException, -EBADF);
	kjvm_set_signal(signal);
	kjvm_put_endpoint(signal);
	return kjvm_return_int(thread, sizeof(u64));
}

static const struct kjvm_native signal_methods[] = {
	{ "eventfd0", "()I", create_signal },
	{ "set0", "(I)I", set_signal },
};

KJVM_NATIVES(EventFD, "sun/nio/ch/EventFD", signal_methods);

/* Returns whether @fd is an endpoint. */
static bool set_blocking(struct kjvm_thread *thread, int fd, bool is_blocking)
{
	struct kjvm_endpoint *endpoint = kjvm_get_endpoint(kjvm_sockets_of(thread), fd);

	if (endpoint) {
		WRITE_ONCE(endpoint->is_blocking, is_blocking);
		kjvm_put_endpoint(endpoint);
	}
	return endpoint;
}

static int configure_blocking(struct kjvm_thread *thread, union kjvm_slot *args)
{
	if (set_blocking(thread, kjvm_fd_of(thread, args[0].ref), args[1].i))
		return 0;
	return kjvm_throw_net(thread, KJVM_IOException, -EBADF);
}

static int make_pipe(struct kjvm_thread *thread, union kjvm_slot *args)
{
	struct kjvm_sockets *sockets = kjvm_sockets_of(thread);
	int fds[2], err = sockets ? kjvm_create_pipe(sockets, fds) : -KJVM_ENOGRANT;

	if (err)
		return kjvm_throw_net(thread, KJVM_IOException, err);
	set_blocking(thread, fds[0], args[0].i);
	set_blocking(thread, fds[1], args[0].i);
	return kjvm_return_long(thread, (u64)fds[0] << 32 | fds[1]);
}

static int move_byte(struct kjvm_thread *thread, int fd, u8 byte, bool is_write)
{
	struct kjvm_endpoint *pipe = kjvm_find_endpoint(thread, fd, KJVM_SOCKET);
	struct kjvm_message message = { &(struct kvec){ &byte, 1 }, 1, 1 };
	int count;

	if (!pipe)
		return -EBADF;
	count = is_write ? kjvm_send(pipe, &message) : kjvm_receive(pipe, &message);
	kjvm_put_endpoint(pipe);
	return count;
}

static int write_byte(struct kjvm_thread *thread, union kjvm_slot *args)
{
	return kjvm_return_net(thread, KJVM_IOException,
			       move_byte(thread, args[0].i, args[1].i, true));
}

static int drain_byte(struct kjvm_thread *thread, union kjvm_slot *args)
{
	int count = move_byte(thread, args[0].i, 0, false);

	return kjvm_return_net(thread, KJVM_IOException, count == -EAGAIN ? 0 : count);
}

/* Empties a signal or a pipe, and returns whether it had anything. */
static int drain(struct kjvm_thread *thread, union kjvm_slot *args)
{
	struct kjvm_endpoint *signal = kjvm_find_endpoint(thread, args[0].i, KJVM_SIGNAL);
	bool had_any = false;
	int count;

	if (signal) {
		had_any = READ_ONCE(signal->is_set);
		WRITE_ONCE(signal->is_set, false);
		kjvm_put_endpoint(signal);
		return kjvm_return_int(thread, had_any);
	}
	while ((count = kjvm_work(thread, 256) ?: move_byte(thread, args[0].i, 0, false)) > 0)
		had_any = true;
	return kjvm_return_net(thread, KJVM_IOException,
			       count && count != -EAGAIN ? count : had_any);
}

static int descriptor_limit(struct kjvm_thread *thread, union kjvm_slot *args)
{
	struct kjvm_sockets *sockets = kjvm_sockets_of(thread);

	return kjvm_return_int(thread, sockets ? kjvm_max_descriptors(sockets) : 0);
}

static const struct kjvm_native io_util_methods[] = {
	{ "configureBlocking", "(" FD "Z)V", configure_blocking },
	{ "drain", "(I)Z", drain },
	{ "drain1", "(I)I", drain_byte },
	{ "fdLimit", "()I", descriptor_limit },
	{ "makePipe", "(Z)J", make_pipe },
	{ "write1", "(IB)I", write_byte },
};

KJVM_NATIVES(SelectableIOUtil, "sun/nio/ch/IOUtil", io_util_methods);
