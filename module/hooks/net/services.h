/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The parts of netfilter that only some scripts need, and that are modules of their own. Each is
 * turned on in a namespace when a handler first uses it. It stays on until the namespace's last
 * filter has gone, so that translated connections outlive a crash or a replacement of their script.
 */
#ifndef KJVM_HOOKS_NET_SERVICES_H
#define KJVM_HOOKS_NET_SERVICES_H

#include <net/netfilter/nf_conntrack.h>
#include <net/netfilter/nf_conntrack_core.h>
#include <net/netfilter/nf_nat.h>
#include <net/netfilter/nf_socket.h>

#include "hooks/net/filter.h"

/* As in kjvm.net.KernelPacket. The last starts with the first filter that tracks connections. */
enum kjvm_service { KJVM_TRACKING, KJVM_NAT, KJVM_SOCKET_LOOKUP, KJVM_SHIFTING, KJVM_NR_SERVICES };

/**
 * struct kjvm_services - what the filters of one namespace share
 * @is_on: for each service. It is set with a release, once the service's functions are here.
 * @track: nf_conntrack_in()
 * @translate: nf_nat_packet()
 * @find_socket: nf_sk_lookup_slow_v4(), and the same for IPv6
 * @users: the filters
 *
 * The lock in namespaces.c guards changes. A service that is on has a reference to its modules.
 */
struct kjvm_services {
	bool is_on[KJVM_NR_SERVICES];
	unsigned int (*track)(struct sk_buff *skb, const struct nf_hook_state *state);
	unsigned int (*translate)(struct nf_conn *connection, enum ip_conntrack_info info,
				  unsigned int hook, struct sk_buff *skb);
	struct sock *(*find_socket[2])(struct net *net, const struct sk_buff *skb,
				       const struct net_device *device);
	u32 users;
};

static inline bool kjvm_service_is_on(const struct kjvm_packet *packet, enum kjvm_service service)
{
	/* This acquire ensures that we also see the service's functions. */
	return smp_load_acquire(&packet->filter->services->is_on[service]);
}

/* Whether kjvm_socket_owner() may be called. Only at one hook does it need its service. */
static inline bool kjvm_can_find_socket(const struct kjvm_packet *packet)
{
	return packet->state->hook != NF_INET_LOCAL_IN ||
	       kjvm_service_is_on(packet, KJVM_SOCKET_LOOKUP);
}

/* services.c; all sleep */

/* Loads the service's modules. The caller must hold no lock. */
void kjvm_load_service(enum kjvm_service service);

/* Returns 0, -ENOPKG if a module is missing, or netfilter's error. */
int kjvm_start_service(struct kjvm_services *services, struct net *net, enum kjvm_service service);
void kjvm_stop_services(struct kjvm_services *services, struct net *net);

/* connections.c; each needs its service to be on, and runs under RCU with bottom halves off */

/* Returns the ordinal of a kjvm.net.ConnectionState. */
int kjvm_connection_state(const struct kjvm_packet *packet);

/* Returns the packet's connection, or NULL if it has none or is a fragment. */
struct nf_conn *kjvm_connection_of(struct kjvm_packet *packet);

/*
 * Translates one @side of a new connection, and leaves an older one as it is. A @port of -1 is kept
 * if possible. Returns 0 or -ENOMEM; -ENOTCONN if the packet has no connection; -EDOM at the wrong
 * hook; or -EALREADY if the kernel has already chosen the source.
 */
int kjvm_set_up_nat(struct kjvm_packet *packet, int side, const struct in6_addr *address, int port);

/* Returns the user ID of the packet's local socket, or -1. */
s64 kjvm_socket_owner(const struct kjvm_packet *packet);

/* sequences.c */

/* While this service is on, each new TCP connection is made ready for kjvm_resize_segment(). */
int kjvm_start_shifting(struct net *net);
void kjvm_stop_shifting(struct net *net);

/*
 * Gives a TCP segment a payload of another length, and has the connection's later numbers shifted.
 * It needs KJVM_TRACKING, as the functions above do. Besides the errors of kjvm_replace_payload(),
 * it returns -ENOTCONN; -EPROTO if the connection has not been made ready; -ENODATA if the segment
 * is not one of plain data; or -ESPIPE if a later segment has been changed already.
 */
int kjvm_resize_segment(struct kjvm_packet *packet, const void *bytes, u32 length);

#endif
