// SPDX-License-Identifier: GPL-2.0
/*
 * Turning the security hooks for sockets into requests. A request has the address that the kernel
 * will use, whichever of its spellings the process chose.
 */
#include <linux/namei.h>
#include <linux/slab.h>
#include <linux/un.h>
#include <net/inet_sock.h>
#include <net/ipv6.h>

#include "hooks/policy/gates.h"
#include "hooks/policy/paths.h"

/* The kernel takes an IPv6 address that ends before its scope. */
#define SHORTEST_IPV6_ADDRESS offsetof(struct sockaddr_in6, sin6_scope_id)

/* The arguments of the hooks for connect() and bind(). */
struct naming {
	struct socket *socket;
	const void *address;
	int length;
};

static bool is_of_ip(const struct sock *sock)
{
	return sock->sk_family == AF_INET || sock->sk_family == AF_INET6;
}

/* Connecting to 0.0.0.0 reaches the address to which the socket is bound, or else the loopback. */
static void describe_ipv4(u64 *facts, enum kjvm_action action, struct sock *sock, __be32 address)
{
	__be32 own = is_of_ip(sock) ? READ_ONCE(inet_sk(sock)->inet_saddr) : 0;

	if (!address && action == KJVM_CONNECT)
		address = own ?: htonl(INADDR_LOOPBACK);
	facts[KJVM_FACT_FAMILY] = AF_INET;
	facts[KJVM_FACT_ADDRESS_LOW] = ntohl(address);
}

/*
 * An IPv4 address in its mapped form reaches the same peer, so it is given as that address.
 * Connecting to "::" reaches the loopback, of IPv4 if the socket is bound to a mapped address.
 */
static void describe_ipv6(u64 *facts, enum kjvm_action action, struct sock *sock,
			  struct in6_addr address)
{
	const struct in6_addr *own = inet6_rcv_saddr(sock);

	if (ipv6_addr_any(&address) && action == KJVM_CONNECT) {
		if (own && ipv6_addr_v4mapped(own))
			ipv6_addr_set_v4mapped(htonl(INADDR_LOOPBACK), &address);
		else
			address = (struct in6_addr)IN6ADDR_LOOPBACK_INIT;
	}
	if (ipv6_addr_v4mapped(&address)) {
		describe_ipv4(facts, action, sock, address.s6_addr32[3]);
		return;
	}
	facts[KJVM_FACT_FAMILY] = AF_INET6;
	facts[KJVM_FACT_ADDRESS_HIGH] = get_unaligned_be64(address.s6_addr);
	facts[KJVM_FACT_ADDRESS_LOW] = get_unaligned_be64(address.s6_addr + 8);
}

/* The hook comes before the protocol has checked the address, so it may be too short. */
static void describe_ip(u64 *facts, enum kjvm_action action, const struct naming *call, int family)
{
	const struct sockaddr_in6 *six = call->address;
	const struct sockaddr_in *four = call->address;
	struct sock *sock = call->socket->sk;

	/* Some kinds of IPv4 socket can be bound without a family, or with a wrong one. */
	if (action == KJVM_BIND && sock->sk_family == AF_INET)
		family = AF_INET;
	if (family == AF_INET && call->length >= (int)sizeof(*four))
		describe_ipv4(facts, action, sock, four->sin_addr.s_addr);
	else if (family == AF_INET6 && call->length >= (int)SHORTEST_IPV6_ADDRESS)
		describe_ipv6(facts, action, sock, six->sin6_addr);
	else
		return;
	facts[KJVM_FACT_PORT] = ntohs(four->sin_port);
}

/* An abstract name starts with a NUL, which is shown as "@". */
static void describe_unix(struct kjvm_access *request, enum kjvm_action action,
			  const struct naming *call, struct kjvm_path_buffer *buffer)
{
	const struct sockaddr_un *address = call->address;
	u32 length = min_t(u32, call->length - sizeof(sa_family_t), UNIX_PATH_MAX);
	char *name = buffer->small;
	struct path file;

	memcpy(name, address->sun_path, length);
	name[length] = '\0';
	request->facts[KJVM_FACT_FAMILY] = AF_UNIX;
	request->path_length = name[0] ? strlen(name) : length;
	if (!name[0]) {
		name[0] = '@';
	} else if (action == KJVM_CONNECT && !kern_path(name, LOOKUP_FOLLOW, &file)) {
		kjvm_describe_path(request, &file, buffer);
		path_put(&file);
	}
}

static noinline long ask(enum kjvm_action action, const struct naming *call)
{
	const sa_family_t *family_field = call->address;
	int family = call->length >= (int)sizeof(*family_field) ? *family_field : AF_UNSPEC;
	struct kjvm_path_buffer buffer = {};
	struct kjvm_access request = { .path = buffer.small };
	long err;

	/* This is how a program disconnects a socket. */
	if (action == KJVM_CONNECT && family == AF_UNSPEC && is_of_ip(call->socket->sk))
		return 0;
	request.facts[KJVM_FACT_SOCKET_TYPE] = call->socket->type;
	if (family == AF_UNIX && call->socket->sk->sk_family == AF_UNIX)
		describe_unix(&request, action, call, &buffer);
	else
		describe_ip(request.facts, action, call, family);
	err = kjvm_judge(action, &request);
	kfree(buffer.large);
	return err;
}

static long judge(enum kjvm_action action, const struct naming *call)
{
	return kjvm_has_rule_for(action, NULL) ? ask(action, call) : 0;
}

long kjvm_on_socket_connect(struct kjvm_bridge *bridge, void *args)
{
	return judge(KJVM_CONNECT, args);
}

long kjvm_on_socket_bind(struct kjvm_bridge *bridge, void *args)
{
	return judge(KJVM_BIND, args);
}

/* With TCP Fast Open, sending connects the socket. */
long kjvm_on_socket_sendmsg(struct kjvm_bridge *bridge, void *args)
{
	const struct { struct socket *socket; struct msghdr *message; } *call = args;
	const struct msghdr *message = call->message;

	if (likely(!(message->msg_flags & MSG_FASTOPEN)) || !message->msg_name ||
	    call->socket->type != SOCK_STREAM)
		return 0;
	return judge(KJVM_CONNECT,
		     &(struct naming){ call->socket, message->msg_name, message->msg_namelen });
}

/* Listening on a socket that was never bound gives it a free port, on all addresses. */
long kjvm_on_socket_listen(struct kjvm_bridge *bridge, void *args)
{
	struct socket *socket = *(struct socket **)args;
	struct sockaddr_in6 anywhere = { socket->sk->sk_family };

	if (!is_of_ip(socket->sk) || READ_ONCE(inet_sk(socket->sk)->inet_num))
		return 0;
	return judge(KJVM_BIND, &(struct naming){ socket, &anywhere, sizeof(anywhere) });
}
