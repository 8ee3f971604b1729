// SPDX-License-Identifier: GPL-2.0
/*
 * The operations on a socket.
 *
 * A socket is made as a process's would be, not as one of the kernel's own: the security modules
 * judge and label it, it keeps its namespace alive, and it has a file, by which firewall rules know
 * its owner. Every call that the kernel may check is made with the starter's credentials.
 */

#include <linux/cred.h>
#include <linux/file.h>
#include <linux/security.h>
#include <net/tcp.h>

#include "sandbox/memory/headroom.h"
#include "sandbox/sockets/internal.h"

/* A wake-up without a key is a change of state, which can mean any event. */
static int relay(wait_queue_entry_t *entry, unsigned int mode, int sync, void *key)
{
	struct kjvm_socket *socket = container_of(entry, struct kjvm_socket, relay);

	kjvm_pay_for_buffers(socket, 0);
	kjvm_tell_watchers(&socket->endpoint, (__force u32)key_to_poll(key) ?: U32_MAX);
	return 0;
}

static void use_file(struct kjvm_socket *socket, struct file *file)
{
	struct socket *sock = file->private_data;

	kjvm_start_metering(socket, sock->sk);
	WRITE_ONCE(socket->file, file);
	add_wait_queue(&sock->wq.wait, &socket->relay);
	kjvm_pay_for_buffers(socket, 0);
}

void kjvm_share_file(struct kjvm_socket *socket, struct kjvm_socket *other)
{
	WRITE_ONCE(other->is_shared, true);
	WRITE_ONCE(socket->is_shared, true);
	remove_wait_queue(&kjvm_kernel_socket(socket)->wq.wait, &socket->relay);
	socket->displaced = socket->file;
	use_file(socket, get_file(other->file));
	kjvm_tell_watchers(&socket->endpoint, POLLIN);
}

static struct kjvm_socket *begin_socket(struct kjvm_sockets *sockets)
{
	struct kjvm_socket *socket = kjvm_begin_endpoint(sockets, KJVM_SOCKET, sizeof(*socket));

	if (!IS_ERR(socket)) {
		init_waitqueue_func_entry(&socket->relay, relay);
		INIT_LIST_HEAD(&socket->server);
	}
	return socket;
}

/* Takes over @sock, even if it fails. */
static int attach(struct kjvm_socket *socket, struct socket *sock)
{
	struct file *file = sock_alloc_file(sock, O_NONBLOCK, NULL);

	if (IS_ERR(file))
		return PTR_ERR(file);
	use_file(socket, file);
	return kjvm_place_socket(socket->endpoint.sockets, sock->sk, socket->is_accepted);
}

static int create(struct kjvm_socket *socket, int family, int type)
{
	struct socket *sock;

	return __sock_create(socket->endpoint.sockets->net, family, type, 0, &sock, false) ?:
	       attach(socket, sock);
}

int kjvm_create_socket(struct kjvm_sockets *sockets, int family, bool is_stream)
{
	int type = is_stream ? SOCK_STREAM : SOCK_DGRAM;
	struct kjvm_socket *socket;

	/* Other kinds, such as netlink's, trust their caller or act on the calling task. */
	if (family != AF_INET && family != AF_INET6 && (family != AF_UNIX || !is_stream))
		return -EAFNOSUPPORT;
	socket = begin_socket(sockets);
	if (IS_ERR(socket))
		return PTR_ERR(socket);
	return kjvm_finish_endpoint(&socket->endpoint,
				    AS_STARTER(socket, create(socket, family, type)));
}

static int join(struct kjvm_socket *one, struct kjvm_socket *other)
{
	int err = create(one, AF_UNIX, SOCK_STREAM) ?: create(other, AF_UNIX, SOCK_STREAM);
	struct socket *a, *b;

	if (err)
		return err;
	a = kjvm_kernel_socket(one);
	b = kjvm_kernel_socket(other);
	return security_socket_socketpair(a, b) ?: a->ops->socketpair(a, b);
}

int kjvm_create_pipe(struct kjvm_sockets *sockets, int fds[2])
{
	struct kjvm_socket *one = begin_socket(sockets), *other;

	if (IS_ERR(one))
		return PTR_ERR(one);
	other = begin_socket(sockets);
	if (IS_ERR(other))
		return kjvm_finish_endpoint(&one->endpoint, PTR_ERR(other));
	fds[0] = kjvm_finish_endpoint(&one->endpoint, AS_STARTER(one, join(one, other)));
	fds[1] = kjvm_finish_endpoint(&other->endpoint, min(fds[0], 0));
	if (fds[1] < 0 && fds[0] >= 0)
		kjvm_close_descriptor(sockets, fds[0]);
	return min(fds[1], 0);
}

static void close_file(struct kjvm_socket *socket, struct file *file)
{
	struct socket *sock = file->private_data;

	/* The program's thread has done the lingering, in a wait that a kill can end. */
	if (sock->sk->sk_lingertime) {
		lock_sock(sock->sk);
		sock_reset_flag(sock->sk, SOCK_LINGER);
		release_sock(sock->sk);
	}
	/* A kernel thread's fput() leaves the work for later, and the port would stay in use. */
	if (sock->sk->sk_family != AF_UNIX) {
		__fput_sync(file);
		return;
	}
	/* Letting go of a path can wait for its file system for ever, so that is left for later. */
	if (!socket->is_shared)
		kernel_sock_shutdown(sock, SHUT_RDWR);
	fput(file);
}

void kjvm_release_socket(struct kjvm_socket *socket)
{
	kjvm_remove_server(socket);
	if (socket->file) {
		remove_wait_queue(&kjvm_kernel_socket(socket)->wq.wait, &socket->relay);
		close_file(socket, socket->file);
	}
	if (socket->displaced)
		close_file(socket, socket->displaced);
	if (socket->is_accepted)
		atomic_dec(&socket->endpoint.sockets->nr_accepted);
	kjvm_stop_metering(socket);
}

u32 kjvm_poll_socket(struct kjvm_socket *socket)
{
	u32 events = (__force u32)vfs_poll(READ_ONCE(socket->file), NULL);

	return kjvm_is_others_turn(socket) ? events & POLLOUT : events;
}

/* A path must never reach a Unix socket this way, since it would escape the file grants. */
static int length_of(const struct socket *sock, const union kjvm_address *address)
{
	if (sock->sk->sk_family == AF_UNIX)
		return -EAFNOSUPPORT;
	return address->any.sa_family == AF_INET ? sizeof(address->v4) : sizeof(address->v6);
}

/*
 * The kernel sees whether the caller may have a port before it sees whether the port is free. So a
 * VM takes over only what it could have bound by itself. With SO_REUSEPORT the bind succeeds, but
 * the connections that waited at the old socket would be lost with it.
 */
int kjvm_bind(struct kjvm_endpoint *endpoint, const union kjvm_address *address)
{
	struct kjvm_socket *socket = kjvm_socket_of(endpoint);
	struct socket *sock = kjvm_kernel_socket(socket);
	int length = length_of(sock, address), err;

	if (length < 0)
		return length;
	err = AS_STARTER(socket, kernel_bind(sock, (void *)address, length));
	if (!address->v4.sin_port || (err && err != -EADDRINUSE))
		return err;
	if (!kjvm_take_over_server(socket, address, NULL) && err)
		return err;
	if (sock->type == SOCK_DGRAM)
		kjvm_add_server(socket);
	return 0;
}

struct file *kjvm_get_unix_file(struct kjvm_endpoint *endpoint)
{
	struct file *file = READ_ONCE(kjvm_socket_of(endpoint)->file);
	struct socket *sock = file->private_data;

	return sock->sk->sk_family == AF_UNIX ? get_file(file) : NULL;
}

int kjvm_finish_unix_bind(struct kjvm_endpoint *endpoint, const char *path, int result)
{
	struct kjvm_socket *socket = kjvm_socket_of(endpoint);

	if (result && (result != -EADDRINUSE || !kjvm_take_over_server(socket, NULL, path)))
		return result;
	/* The last byte stays 0 whatever other threads do. */
	memcpy(socket->path, path, strnlen(path, sizeof(socket->path) - 1));
	return 0;
}

int kjvm_listen(struct kjvm_endpoint *endpoint, int backlog)
{
	u32 most = READ_ONCE(endpoint->sockets->net->core.sysctl_somaxconn);
	struct kjvm_socket *socket = kjvm_socket_of(endpoint);
	struct socket *sock = kjvm_kernel_socket(socket);
	int err;

	err = AS_STARTER(socket, kernel_listen(sock, min_t(u32, backlog, most)));
	if (!err)
		kjvm_add_server(socket);
	return err;
}

int kjvm_connect(struct kjvm_endpoint *endpoint, const union kjvm_address *address)
{
	struct kjvm_socket *socket = kjvm_socket_of(endpoint);
	struct socket *sock = kjvm_kernel_socket(socket);
	int length = length_of(sock, address);

	if (length < 0)
		return length;
	return AS_STARTER(socket, kernel_connect(sock, (void *)address, length, O_NONBLOCK));
}

static int accept(struct kjvm_socket *socket, struct kjvm_socket *listener,
		  struct sockaddr_storage *peer)
{
	struct socket *sock;
	int err;

	/*
	 * A replacement takes this VM off duty, and then waits until it has no connection. Counting
	 * first, with a full barrier, means that either it waits for this one or we leave it alone.
	 */
	socket->is_accepted = true;
	atomic_inc_return(&socket->endpoint.sockets->nr_accepted);
	if (kjvm_is_others_turn(listener))
		return -EAGAIN;
	err = kernel_accept(kjvm_kernel_socket(listener), &sock, O_NONBLOCK);
	if (err)
		return err;
	/* Once the socket is metered, a sweep may reset it, and it then forgets its peer. */
	if (kernel_getpeername(sock, (void *)peer) < 0) {
		sock_release(sock);
		return -ECONNABORTED;
	}
	memcpy(socket->path, listener->path, sizeof(socket->path));
	return attach(socket, sock);
}

int kjvm_accept(struct kjvm_endpoint *endpoint, struct sockaddr_storage *peer)
{
	struct kjvm_socket *listener = kjvm_socket_of(endpoint), *socket;

	if (!(kjvm_poll_socket(listener) & (POLLIN | KJVM_POLL_ALWAYS)))
		return -EAGAIN;
	socket = begin_socket(endpoint->sockets);
	if (IS_ERR(socket))
		return PTR_ERR(socket);
	return kjvm_finish_endpoint(&socket->endpoint,
				    AS_STARTER(socket, accept(socket, listener, peer)));
}

int kjvm_get_address(struct kjvm_endpoint *endpoint, bool of_peer, struct sockaddr_storage *address)
{
	struct kjvm_socket *socket = kjvm_socket_of(endpoint);
	struct socket *sock = kjvm_kernel_socket(socket);
	struct sockaddr_un *own = (void *)address;

	if (of_peer)
		return kernel_getpeername(sock, (void *)address);
	if (sock->sk->sk_family != AF_UNIX)
		return kernel_getsockname(sock, (void *)address);
	/* The kernel knows only the last name of the path. */
	own->sun_family = AF_UNIX;
	memcpy(own->sun_path, socket->path, sizeof(own->sun_path));
	return sizeof(*own);
}

int kjvm_shut_down(struct kjvm_endpoint *endpoint, u32 how)
{
	struct kjvm_socket *socket = kjvm_socket_of(endpoint);

	if (how > SHUT_RDWR)
		return -EINVAL;
	return AS_STARTER(socket, kernel_sock_shutdown(kjvm_kernel_socket(socket), how));
}

int kjvm_take_error(struct kjvm_endpoint *endpoint)
{
	return sock_error(kjvm_kernel_socket(kjvm_socket_of(endpoint))->sk);
}

int kjvm_count_unread(struct kjvm_endpoint *endpoint)
{
	struct sock *sk = kjvm_kernel_socket(kjvm_socket_of(endpoint))->sk;
	int count;

	if (sk->sk_protocol != IPPROTO_TCP)
		return -EOPNOTSUPP;
	lock_sock(sk);
	count = sk->sk_state == TCP_LISTEN ? -EINVAL : max(tcp_inq(sk), 0);
	release_sock(sk);
	return count;
}

u32 kjvm_linger_seconds(struct kjvm_endpoint *endpoint)
{
	struct sock *sk = kjvm_kernel_socket(kjvm_socket_of(endpoint))->sk;

	if (!sock_flag(sk, SOCK_LINGER) || !READ_ONCE(sk->sk_wmem_queued))
		return 0;
	return READ_ONCE(sk->sk_lingertime) / HZ;
}

/* The kernel would wake the OOM killer to make room in the starter's cgroup for what we send. */
static bool cgroup_can_spare(const struct kjvm_sockets *sockets, size_t size)
{
	struct kjvm_claim claim;
	bool can_spare = kjvm_begin_claim(&claim, sockets->sandbox->account.memcg, size);

	kjvm_end_claim(&claim);
	return can_spare;
}

int kjvm_send(struct kjvm_endpoint *endpoint, const struct kjvm_message *message)
{
	struct msghdr header = { .msg_flags = message->flags | MSG_DONTWAIT | MSG_NOSIGNAL };
	struct kjvm_socket *socket = kjvm_socket_of(endpoint);
	struct socket *sock = kjvm_kernel_socket(socket);
	size_t size = min_t(size_t, message->size, KJVM_MAX_TRANSFER);
	int count;

	if (message->address) {
		header.msg_name = message->address;
		header.msg_namelen = length_of(sock, message->address);
		if (header.msg_namelen < 0)
			return header.msg_namelen;
	}
	if (size > KJVM_PREPAID_BUFFERS && !cgroup_can_spare(endpoint->sockets, size))
		return -ENOBUFS;
	/* A throttled stream whose queue is empty goes on in small steps, so that none starves. */
	if (!kjvm_pay_for_buffers(socket, size) && sock->type == SOCK_STREAM)
		size = min_t(size_t, size, KJVM_PREPAID_BUFFERS);
	count = AS_STARTER(socket, kernel_sendmsg(sock, &header, message->pieces,
						  message->nr_pieces, size));
	kjvm_pay_for_buffers(socket, 0);
	return count;
}

int kjvm_receive(struct kjvm_endpoint *endpoint, const struct kjvm_message *message)
{
	struct kjvm_socket *socket = kjvm_socket_of(endpoint);
	struct sockaddr_storage source = {};
	struct msghdr header = { .msg_name = message->address ? &source : NULL };
	int count;

	if (kjvm_is_others_turn(socket))
		return -EAGAIN;
	count = AS_STARTER(socket, kernel_recvmsg(kjvm_kernel_socket(socket), &header,
						  message->pieces, message->nr_pieces,
						  min_t(size_t, message->size, KJVM_MAX_TRANSFER),
						  message->flags | MSG_DONTWAIT));
	if (count >= 0 && message->address)
		memcpy(message->address, &source, sizeof(*message->address));
	kjvm_pay_for_buffers(socket, 0);
	return count;
}
