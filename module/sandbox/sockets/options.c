// SPDX-License-Identifier: GPL-2.0
/*
 * Socket options. The kernel's getsockopt() writes only to the memory of a process, so each value
 * is read from the socket itself.
 */

#include <net/ipv6.h>
#include <net/tcp.h>

#include "lib/compat.h"
#include "sandbox/sockets/internal.h"

#define OPTION(level, name) ((u64)(u32)(level) << 32 | (u32)(name))

/* Some others take pointers or descriptors of the calling process, or load modules. */
static bool may_be_set(int level, int name)
{
	switch (OPTION(level, name)) {
	case OPTION(SOL_SOCKET, SO_BROADCAST):
	case OPTION(SOL_SOCKET, SO_KEEPALIVE):
	case OPTION(SOL_SOCKET, SO_LINGER):
	case OPTION(SOL_SOCKET, SO_OOBINLINE):
	case OPTION(SOL_SOCKET, SO_RCVBUF):
	case OPTION(SOL_SOCKET, SO_REUSEADDR):
	case OPTION(SOL_SOCKET, SO_REUSEPORT):
	case OPTION(SOL_SOCKET, SO_SNDBUF):
	case OPTION(SOL_TCP, TCP_KEEPCNT):
	case OPTION(SOL_TCP, TCP_KEEPIDLE):
	case OPTION(SOL_TCP, TCP_KEEPINTVL):
	case OPTION(SOL_TCP, TCP_NODELAY):
	case OPTION(SOL_TCP, TCP_QUICKACK):
	case OPTION(SOL_IP, IP_ADD_MEMBERSHIP):
	case OPTION(SOL_IP, IP_ADD_SOURCE_MEMBERSHIP):
	case OPTION(SOL_IP, IP_BLOCK_SOURCE):
	case OPTION(SOL_IP, IP_DROP_MEMBERSHIP):
	case OPTION(SOL_IP, IP_DROP_SOURCE_MEMBERSHIP):
	case OPTION(SOL_IP, IP_MTU_DISCOVER):
	case OPTION(SOL_IP, IP_MULTICAST_ALL):
	case OPTION(SOL_IP, IP_MULTICAST_IF):
	case OPTION(SOL_IP, IP_MULTICAST_LOOP):
	case OPTION(SOL_IP, IP_MULTICAST_TTL):
	case OPTION(SOL_IP, IP_TOS):
	case OPTION(SOL_IP, IP_UNBLOCK_SOURCE):
	case OPTION(SOL_IPV6, IPV6_ADD_MEMBERSHIP):
	case OPTION(SOL_IPV6, IPV6_DROP_MEMBERSHIP):
	case OPTION(SOL_IPV6, IPV6_MTU_DISCOVER):
	case OPTION(SOL_IPV6, IPV6_MULTICAST_ALL):
	case OPTION(SOL_IPV6, IPV6_MULTICAST_HOPS):
	case OPTION(SOL_IPV6, IPV6_MULTICAST_IF):
	case OPTION(SOL_IPV6, IPV6_MULTICAST_LOOP):
	case OPTION(SOL_IPV6, IPV6_TCLASS):
	case OPTION(SOL_IPV6, IPV6_V6ONLY):
	case OPTION(SOL_IPV6, MCAST_BLOCK_SOURCE):
	case OPTION(SOL_IPV6, MCAST_JOIN_SOURCE_GROUP):
	case OPTION(SOL_IPV6, MCAST_LEAVE_SOURCE_GROUP):
	case OPTION(SOL_IPV6, MCAST_UNBLOCK_SOURCE):
		return true;
	default:
		return false;
	}
}

static bool has_level(const struct sock *sk, int level)
{
	switch (level) {
	case SOL_TCP:
		return sk->sk_protocol == IPPROTO_TCP;
	case SOL_IP:
		return sk->sk_family != AF_UNIX;
	case SOL_IPV6:
		return sk->sk_family == AF_INET6;
	default:
		return level == SOL_SOCKET;
	}
}

static bool is_loop(int level, int name)
{
	return OPTION(level, name) == OPTION(SOL_IP, IP_MULTICAST_LOOP) ||
	       OPTION(level, name) == OPTION(SOL_IPV6, IPV6_MULTICAST_LOOP);
}

int kjvm_set_option(struct kjvm_endpoint *endpoint, int level, int name, void *value, u32 size)
{
	struct kjvm_socket *socket = kjvm_socket_of(endpoint);
	struct socket *sock = kjvm_kernel_socket(socket);
	int err;

	if (!may_be_set(level, name) || !has_level(sock->sk, level))
		return -ENOPROTOOPT;
	kjvm_lift_throttle(socket);
	err = AS_STARTER(socket, kjvm_setsockopt(sock, level, name, KERNEL_SOCKPTR(value), size));
	kjvm_pay_for_buffers(socket, 0);
	if (!err && is_loop(level, name))
		WRITE_ONCE(socket->has_no_loop, !memchr_inv(value, 0, size));
	return err;
}

static int get_peer(struct kjvm_sockets *sockets, struct sock *sk, s64 *value)
{
	struct user_namespace *users = sockets->cred->user_ns;
	const struct cred *peer;

	spin_lock(&sk->sk_peer_lock);
	peer = sk->sk_peer_cred;
	if (peer)
		*value = (u64)from_kuid_munged(users, peer->euid) << 32 |
			 from_kgid_munged(users, peer->egid);
	spin_unlock(&sk->sk_peer_lock);
	return peer ? 0 : -ENOTCONN;
}

static int own_size(const struct kjvm_buffers *buffers, int saved, int now)
{
	return READ_ONCE(buffers->is_throttled) && saved ? saved : now;
}

#define NO_VALUE S64_MIN

static s64 read_option(struct kjvm_socket *socket, struct sock *sk, int level, int name)
{
	const struct kjvm_buffers *buffers = &socket->buffers;

	switch (OPTION(level, name)) {
	case OPTION(SOL_SOCKET, SO_BROADCAST):
		return sock_flag(sk, SOCK_BROADCAST);
	case OPTION(SOL_SOCKET, SO_KEEPALIVE):
		return sock_flag(sk, SOCK_KEEPOPEN);
	case OPTION(SOL_SOCKET, SO_LINGER):
		return sock_flag(sk, SOCK_LINGER) ? (s64)(sk->sk_lingertime / HZ) : -1;
	case OPTION(SOL_SOCKET, SO_OOBINLINE):
		return sock_flag(sk, SOCK_URGINLINE);
	case OPTION(SOL_SOCKET, SO_RCVBUF):
		return own_size(buffers, buffers->receive_size, sk->sk_rcvbuf);
	case OPTION(SOL_SOCKET, SO_REUSEADDR):
		return sk->sk_reuse;
	case OPTION(SOL_SOCKET, SO_REUSEPORT):
		return sk->sk_reuseport;
	case OPTION(SOL_SOCKET, SO_SNDBUF):
		return own_size(buffers, buffers->send_size, sk->sk_sndbuf);
	case OPTION(SOL_TCP, TCP_KEEPCNT):
		return keepalive_probes(tcp_sk(sk));
	case OPTION(SOL_TCP, TCP_KEEPIDLE):
		return keepalive_time_when(tcp_sk(sk)) / HZ;
	case OPTION(SOL_TCP, TCP_KEEPINTVL):
		return keepalive_intvl_when(tcp_sk(sk)) / HZ;
	case OPTION(SOL_TCP, TCP_NODELAY):
		return !!(tcp_sk(sk)->nonagle & TCP_NAGLE_OFF);
	case OPTION(SOL_TCP, TCP_QUICKACK):
		return !inet_csk_in_pingpong_mode(sk);
	case OPTION(SOL_IP, IP_MTU_DISCOVER):
		return inet_sk(sk)->pmtudisc;
	case OPTION(SOL_IP, IP_MULTICAST_IF):
		return ntohl(inet_sk(sk)->mc_addr);
	case OPTION(SOL_IP, IP_MULTICAST_TTL):
		return inet_sk(sk)->mc_ttl;
	case OPTION(SOL_IP, IP_TOS):
		return inet_sk(sk)->tos;
	case OPTION(SOL_IPV6, IPV6_MTU_DISCOVER):
		return inet6_sk(sk)->pmtudisc;
	case OPTION(SOL_IPV6, IPV6_MULTICAST_HOPS):
		return inet6_sk(sk)->mcast_hops;
	case OPTION(SOL_IPV6, IPV6_MULTICAST_IF):
		return inet6_sk(sk)->mcast_oif;
	case OPTION(SOL_IPV6, IPV6_TCLASS):
		return inet6_sk(sk)->tclass;
	default:
		return is_loop(level, name) ? !READ_ONCE(socket->has_no_loop) : NO_VALUE;
	}
}

int kjvm_get_option(struct kjvm_endpoint *endpoint, int level, int name, s64 *value)
{
	struct kjvm_socket *socket = kjvm_socket_of(endpoint);
	struct sock *sk = kjvm_kernel_socket(socket)->sk;

	if (!has_level(sk, level))
		return -ENOPROTOOPT;
	if (OPTION(level, name) == OPTION(SOL_SOCKET, SO_PEERCRED))
		return get_peer(endpoint->sockets, sk, value);
	*value = read_option(socket, sk, level, name);
	return *value == NO_VALUE ? -ENOPROTOOPT : 0;
}
