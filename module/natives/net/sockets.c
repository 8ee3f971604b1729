// SPDX-License-Identifier: GPL-2.0
/*
 * sun.nio.ch.KernelSockets: the calls in which kjvm's own Java classes write the rest of the
 * library's natives. An address is a byte[] with the kernel's struct sockaddr in it.
 */
#include <linux/file.h>
#include <linux/un.h>

#include "natives/net/calls.h"

/* Defines a native whose first argument is a socket's descriptor, from name##_socket(). */
#define ON_SOCKET(name)								\
static int name(struct kjvm_thread *thread, union kjvm_slot *args)		\
{										\
	return on_socket(thread, args, name##_socket);				\
}

static int on_socket(struct kjvm_thread *thread, union kjvm_slot *args,
		     int (*fn)(struct kjvm_thread *thread, struct kjvm_endpoint *socket,
			       union kjvm_slot *args))
{
	struct kjvm_endpoint *socket = kjvm_find_endpoint(thread, args[0].i, KJVM_SOCKET);
	int result = -EBADF;

	if (socket) {
		result = fn(thread, socket, args + 1);
		kjvm_put_endpoint(socket);
	}
	return kjvm_return_net(thread, KJVM_SocketException, result);
}

/* These copy as much as fits, and return how much that is. A null array is an empty one. */
static u32 from_array(struct kjvm_thread *thread, jref array, void *to, u32 size)
{
	size = array ? min(size, kjvm_length(thread, array)) : 0;
	if (size)
		memcpy(to, kjvm_elements(thread, array), size);
	return size;
}

static u32 to_array(struct kjvm_thread *thread, jref array, const void *from, u32 size)
{
	size = array ? min(size, kjvm_length(thread, array)) : 0;
	if (size)
		memcpy(kjvm_elements(thread, array), from, size);
	return size;
}

static int is_granted(struct kjvm_thread *thread, union kjvm_slot *args)
{
	return kjvm_return_int(thread, !!kjvm_sockets_of(thread));
}

static int host_name(struct kjvm_thread *thread, union kjvm_slot *args)
{
	struct kjvm_sockets *sockets = kjvm_sockets_of(thread);

	if (!sockets)
		return kjvm_throw_net(thread, KJVM_SocketException, -KJVM_ENOGRANT);
	return kjvm_return_new(thread,
			       kjvm_new_string(thread, kjvm_name_of(kjvm_host_name(sockets))));
}

static int interfaces(struct kjvm_thread *thread, union kjvm_slot *args)
{
	struct kjvm_sockets *sockets = kjvm_sockets_of(thread);
	u32 most;

	static_assert(sizeof(struct kjvm_interface) == 64);
	if (!sockets)
		return kjvm_throw_net(thread, KJVM_SocketException, -KJVM_ENOGRANT);
	if (!args[0].ref)
		return kjvm_throw_null(thread);
	most = kjvm_length(thread, args[0].ref) / sizeof(struct kjvm_interface);
	return kjvm_return_int(thread, kjvm_list_interfaces(sockets,
							    kjvm_elements(thread, args[0].ref),
							    most));
}

/* (int family, boolean stream). The kernel may have to load the family's module. */
static int create(struct kjvm_thread *thread, union kjvm_slot *args)
{
	struct kjvm_sockets *sockets = kjvm_sockets_of(thread);
	int family = args[0].i, fd = -KJVM_ENOGRANT;
	bool is_stream = args[1].i;

	kjvm_enter_safe_region(&thread->mutator);
	if (sockets)
		fd = kjvm_create_socket(sockets, family, is_stream);
	return kjvm_leave_safe_region(&thread->mutator) ?:
	       kjvm_return_net(thread, KJVM_SocketException, fd);
}

static int bind_socket(struct kjvm_thread *thread, struct kjvm_endpoint *socket,
		       union kjvm_slot *args)
{
	union kjvm_address address = {};

	from_array(thread, args[0].ref, &address, sizeof(address));
	return kjvm_bind(socket, &address);
}
ON_SOCKET(bind)

static int listen_socket(struct kjvm_thread *thread, struct kjvm_endpoint *socket,
			 union kjvm_slot *args)
{
	return kjvm_listen(socket, args[0].i);
}
ON_SOCKET(listen)

/* Returns 1, or "unavailable" if the connection is on its way. */
static int connect_to_socket(struct kjvm_thread *thread, struct kjvm_endpoint *socket,
			     union kjvm_slot *args)
{
	union kjvm_address address = {};
	int err;

	from_array(thread, args[0].ref, &address, sizeof(address));
	err = kjvm_connect(socket, &address);
	/* From a UDP socket, -EAGAIN means that no port is free. */
	return err == -EINPROGRESS ? -EAGAIN : err == -EAGAIN ? -EADDRNOTAVAIL : err ?: 1;
}
ON_SOCKET(connect_to)

/* A connection that has been reset while it waited is passed over, as java does. */
static int accept_socket(struct kjvm_thread *thread, struct kjvm_endpoint *socket,
			 union kjvm_slot *args)
{
	struct sockaddr_storage peer = {};
	int fd = READ_ONCE(socket->is_closed) ? -EAGAIN : kjvm_accept(socket, &peer);

	to_array(thread, args[0].ref, &peer, sizeof(peer));
	return fd == -ECONNABORTED ? -EAGAIN : fd;
}
ON_SOCKET(accept)

/* (boolean peer, byte[] address) */
static int address_socket(struct kjvm_thread *thread, struct kjvm_endpoint *socket,
			  union kjvm_slot *args)
{
	struct sockaddr_storage address = {};
	int length = kjvm_get_address(socket, args[0].i, &address);

	return length < 0 ? length : to_array(thread, args[1].ref, &address, length);
}
ON_SOCKET(address)

static int shut_down_socket(struct kjvm_thread *thread, struct kjvm_endpoint *socket,
			    union kjvm_slot *args)
{
	int err = kjvm_shut_down(socket, args[0].u);

	return err == -ENOTCONN ? 0 : err;
}
ON_SOCKET(shut_down)

static int check_socket(struct kjvm_thread *thread, struct kjvm_endpoint *socket,
			union kjvm_slot *args)
{
	return kjvm_take_error(socket);
}
ON_SOCKET(check)

static int available_socket(struct kjvm_thread *thread, struct kjvm_endpoint *socket,
			    union kjvm_slot *args)
{
	return kjvm_count_unread(socket);
}
ON_SOCKET(available)

/* (boolean send, byte data) */
static int urgent_socket(struct kjvm_thread *thread, struct kjvm_endpoint *socket,
			 union kjvm_slot *args)
{
	u8 byte = args[1].i;
	struct kjvm_message message = { &(struct kvec){ &byte, 1 }, 1, 1, MSG_OOB };

	return args[0].i ? kjvm_send(socket, &message) : kjvm_receive(socket, &message);
}
ON_SOCKET(urgent)

/* (int level, int name, byte[] value). Joining a group waits for whoever configures the network. */
static int set_option_socket(struct kjvm_thread *thread, struct kjvm_endpoint *socket,
			     union kjvm_slot *args)
{
	u8 value[KJVM_MAX_OPTION_SIZE] __aligned(8);
	u32 size = from_array(thread, args[2].ref, value, sizeof(value));
	int level = args[0].i, name = args[1].i, err;

	kjvm_enter_safe_region(&thread->mutator);
	err = kjvm_set_option(socket, level, name, value, size);
	return kjvm_leave_safe_region(&thread->mutator) ?: err;
}
ON_SOCKET(set_option)

/* (int fd, int level, int name) */
static int read_option(struct kjvm_thread *thread, union kjvm_slot *args)
{
	struct kjvm_endpoint *socket = kjvm_find_endpoint(thread, args[0].i, KJVM_SOCKET);
	int err = -EBADF;
	s64 value;

	if (socket) {
		err = kjvm_get_option(socket, args[1].i, args[2].i, &value);
		kjvm_put_endpoint(socket);
	}
	return kjvm_throw_net(thread, KJVM_SocketException, err) ?: kjvm_return_long(thread, value);
}

/* (int fd, int events, long timeout), for any kind of endpoint. */
static int poll_one(struct kjvm_thread *thread, union kjvm_slot *args)
{
	struct kjvm_endpoint *endpoint = kjvm_get_endpoint(kjvm_sockets_of(thread), args[0].i);
	int result = POLLNVAL;

	if (endpoint) {
		result = kjvm_await(thread, endpoint, args[1].u, kjvm_timeout(args[2].j));
		kjvm_put_endpoint(endpoint);
	}
	return kjvm_return_net(thread, KJVM_SocketException, result);
}

/* The thread may be abandoned in the file system, so it holds only what the call would release. */
static int call_at_path(struct kjvm_thread *thread, struct kjvm_host_call *call, int fd)
{
	struct kjvm_endpoint *socket = kjvm_find_endpoint(thread, fd, KJVM_SOCKET);
	int err;

	if (!socket)
		return -EBADF;
	call->socket = READ_ONCE(socket->is_closed) ? NULL : kjvm_get_unix_file(socket);
	kjvm_put_endpoint(socket);
	if (!call->socket)
		return -EBADF;
	err = kjvm_call_host(thread, call);
	if (call->socket)
		fput(call->socket);
	call->socket = NULL;
	return err;
}

static int lacks_path(struct kjvm_thread *thread, enum kjvm_file_op op, struct kjvm_name path)
{
	if (op == KJVM_FILE_BIND)
		path.length = kjvm_parent_length(path) ?: 1;
	return kjvm_throw(thread,
			  op == KJVM_FILE_BIND ? KJVM_BindException : KJVM_ConnectException,
			  "Permission denied; the program lacks --allow-write %.*s",
			  KJVM_NAME_BRIEF(path));
}

/* (int fd, String path). It leaves the path in @text. */
static int at_path(struct kjvm_thread *thread, union kjvm_slot *args, enum kjvm_file_op op,
		   char text[UNIX_PATH_MAX])
{
	struct kjvm_sandbox *sandbox = thread->vm->sandbox;
	struct kjvm_host_call *call;
	int err;

	if (!args[1].ref)
		return kjvm_throw_null(thread);
	if (kjvm_encode_string(thread, args[1].ref, text, UNIX_PATH_MAX) >= UNIX_PATH_MAX)
		return kjvm_throw(thread, KJVM_SocketException, "Unix domain path too long");
	if (!sandbox->host)
		return lacks_path(thread, op, kjvm_name_of(text));
	call = kjvm_host_get_call(sandbox);
	if (!call)
		return -ENOMEM;
	call->request = (struct kjvm_file_request){ .op = op };
	err = kjvm_path_fill(thread, &call->path, kjvm_path_in_string(args[1].ref)) ?:
	      call_at_path(thread, call, args[0].i);
	if (err == -EACCES && call->refusal)
		err = lacks_path(thread, op, kjvm_path_name(&call->path));
	kjvm_host_put_call(sandbox, call);
	return err;
}

static int bind_path(struct kjvm_thread *thread, union kjvm_slot *args)
{
	struct kjvm_endpoint *socket;
	char text[UNIX_PATH_MAX];
	int err = at_path(thread, args, KJVM_FILE_BIND, text);

	socket = kjvm_is_status(err) ? NULL : kjvm_find_endpoint(thread, args[0].i, KJVM_SOCKET);
	if (socket) {
		err = kjvm_finish_unix_bind(socket, text, err);
		kjvm_put_endpoint(socket);
	}
	return kjvm_throw_net(thread, KJVM_SocketException, err);
}

/* Returns 1, or "unavailable" if the listener's queue is full and the socket is a blocking one. */
static int connect_path(struct kjvm_thread *thread, union kjvm_slot *args)
{
	struct kjvm_endpoint *socket;
	char text[UNIX_PATH_MAX];
	int err = at_path(thread, args, KJVM_FILE_CONNECT, text);
	bool is_blocking = false;

	socket = err == -EAGAIN ? kjvm_find_endpoint(thread, args[0].i, KJVM_SOCKET) : NULL;
	if (socket) {
		is_blocking = READ_ONCE(socket->is_blocking);
		kjvm_put_endpoint(socket);
	}
	if (is_blocking)
		return kjvm_return_int(thread, KJVM_IO_UNAVAILABLE);
	return kjvm_throw_net(thread, KJVM_SocketException, err) ?: kjvm_return_int(thread, 1);
}

static const struct kjvm_native methods[] = {
	{ "accept", "(I[B)I", accept },
	{ "address", "(IZ[B)I", address },
	{ "available", "(I)I", available },
	{ "bind", "(I[B)V", bind },
	{ "bindPath", "(ILjava/lang/String;)V", bind_path },
	{ "check", "(I)V", check },
	{ "connect", "(I[B)I", connect_to },
	{ "connectPath", "(ILjava/lang/String;)I", connect_path },
	{ "create", "(IZ)I", create },
	{ "getOption", "(III)J", read_option },
	{ "hostName", "()Ljava/lang/String;", host_name },
	{ "interfaces", "([B)I", interfaces },
	{ "isGranted", "()Z", is_granted },
	{ "listen", "(II)V", listen },
	{ "poll", "(IIJ)I", poll_one },
	{ "setOption", "(III[B)V", set_option },
	{ "shutDown", "(II)V", shut_down },
	{ "urgent", "(IZB)I", urgent },
};

KJVM_NATIVES(KernelSockets, "sun/nio/ch/KernelSockets", methods);
