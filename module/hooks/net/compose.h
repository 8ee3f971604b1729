/* SPDX-License-Identifier: GPL-2.0 */
/* Making new IP packets, and sending them by the routing table. Nothing here sleeps. */
#ifndef KJVM_HOOKS_NET_COMPOSE_H
#define KJVM_HOOKS_NET_COMPOSE_H

#include <linux/in6.h>
#include <linux/skbuff.h>

#define KJVM_DEFAULT_TTL 64

/**
 * struct kjvm_envelope - what a new packet's IP header and route are made from
 * @net: where it is sent
 * @from: as in struct kjvm_headers. If it is zero, kjvm_find_route() chooses one.
 * @to: likewise, but never zero
 * @mark: for routing rules and filters
 * @ifindex: the interface by which it must leave, or 0
 * @version: 4 or 6
 * @protocol: of the transport header
 * @ttl: or the hop limit
 */
struct kjvm_envelope {
	struct net *net;
	struct in6_addr from, to;
	u32 mark;
	int ifindex;
	u8 version, protocol, ttl;
};

/* Returns a buffer of @size bytes, with room for headers before them; or NULL. */
struct sk_buff *kjvm_new_buffer(u32 size);

/* Returns a route with a reference, or an error pointer. */
struct dst_entry *kjvm_find_route(struct kjvm_envelope *envelope);

/* Adds the pseudo-header of @envelope to @sum, where the protocol has one. */
__sum16 kjvm_fold_checksum(const struct kjvm_envelope *envelope, u32 size, __wsum sum);

/*
 * Returns a packet of the transport @header and @payload, or -ENOMEM or -EMSGSIZE as an error
 * pointer. The checksum of TCP, UDP and ICMP must be zero in @header, and is filled in.
 */
struct sk_buff *kjvm_compose(const struct kjvm_envelope *envelope, const void *header,
			     u32 header_size, const void *payload, u32 payload_size);

/* Consumes a composed packet that has a route. Returns 0 or an error. */
int kjvm_send_routed(struct net *net, struct sk_buff *skb);

#endif
