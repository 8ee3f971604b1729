// SPDX-License-Identifier: GPL-2.0
/* Making new IP packets, and sending them by the routing table. */
#include <linux/icmp.h>
#include <linux/tcp.h>
#include <linux/udp.h>
#include <net/ip.h>
#include <net/ip6_checksum.h>
#include <net/ipv6.h>
#include <net/route.h>

#include "hooks/net/compose.h"
#include "hooks/net/packet.h"

#define HEADROOM (LL_MAX_HEADER + KJVM_MAX_LINK_HEADER + sizeof(struct ipv6hdr))

/* Bytes beyond these go into single pages, because large allocations can fail in a softirq. */
#define MAX_LINEAR 2048

struct sk_buff *kjvm_new_buffer(u32 size)
{
	u32 linear = min_t(u32, size, MAX_LINEAR);
	struct sk_buff *skb;
	int err;

	skb = alloc_skb_with_frags(HEADROOM + linear, size - linear, 0, &err,
				   GFP_ATOMIC | __GFP_NOWARN);
	if (!skb)
		return NULL;
	skb_reserve(skb, HEADROOM);
	skb_put(skb, linear);
	skb->data_len = size - linear;
	skb->len = size;
	return skb;
}

static struct dst_entry *route_ipv4(struct kjvm_envelope *envelope)
{
	struct flowi4 flow = {
		.daddr = envelope->to.s6_addr32[3],
		.saddr = envelope->from.s6_addr32[3],
		.flowi4_oif = envelope->ifindex,
		.flowi4_mark = envelope->mark,
		.flowi4_flags = FLOWI_FLAG_ANYSRC,
		.flowi4_proto = envelope->protocol,
	};
	struct rtable *route = ip_route_output_key(envelope->net, &flow);

	if (IS_ERR(route))
		return ERR_CAST(route);
	envelope->from.s6_addr32[3] = flow.saddr;
	return &route->dst;
}

static struct dst_entry *route_ipv6(struct kjvm_envelope *envelope)
{
	struct flowi6 flow = {
		.daddr = envelope->to,
		.saddr = envelope->from,
		.flowi6_oif = envelope->ifindex,
		.flowi6_mark = envelope->mark,
		.flowi6_proto = envelope->protocol,
	};
	struct dst_entry *route = ip6_dst_lookup_flow(envelope->net, NULL, &flow, NULL);

	envelope->from = flow.saddr;
	return route;
}

struct dst_entry *kjvm_find_route(struct kjvm_envelope *envelope)
{
	if (ipv6_addr_any(&envelope->to))
		return ERR_PTR(-ENETUNREACH);
	return envelope->version == 4 ? route_ipv4(envelope) : route_ipv6(envelope);
}

__sum16 kjvm_fold_checksum(const struct kjvm_envelope *envelope, u32 size, __wsum sum)
{
	if (envelope->version == 6)
		return csum_ipv6_magic(&envelope->from, &envelope->to, size, envelope->protocol,
				       sum);
	if (envelope->protocol == IPPROTO_ICMP)
		return csum_fold(sum);
	return csum_tcpudp_magic(envelope->from.s6_addr32[3], envelope->to.s6_addr32[3], size,
				 envelope->protocol, sum);
}

static void fill_checksum(const struct kjvm_envelope *envelope, struct sk_buff *skb)
{
	__sum16 check = kjvm_fold_checksum(envelope, skb->len, skb_checksum(skb, 0, skb->len, 0));
	u32 at = offsetof(struct icmphdr, checksum);

	if (envelope->protocol == IPPROTO_TCP) {
		at = offsetof(struct tcphdr, check);
	} else if (envelope->protocol == IPPROTO_UDP) {
		at = offsetof(struct udphdr, check);
		check = check ?: CSUM_MANGLED_0;
	} else if (envelope->protocol != (envelope->version == 4 ? IPPROTO_ICMP : IPPROTO_ICMPV6)) {
		return;
	}
	skb_store_bits(skb, at, &check, sizeof(check));
}

static void push_ipv4(const struct kjvm_envelope *envelope, struct sk_buff *skb)
{
	struct iphdr *ip = skb_push(skb, sizeof(*ip));

	*ip = (struct iphdr){
		.version = 4,
		.ihl = sizeof(*ip) / 4,
		.tot_len = htons(skb->len),
		.ttl = envelope->ttl,
		.protocol = envelope->protocol,
	};
	ip->saddr = envelope->from.s6_addr32[3];
	ip->daddr = envelope->to.s6_addr32[3];
	/* Only a packet that may be fragmented needs an ID. */
	if (skb->len <= IPV4_MIN_MTU)
		ip->frag_off = htons(IP_DF);
	else
		__ip_select_ident(envelope->net, ip, 1);
	ip_send_check(ip);
	skb->protocol = htons(ETH_P_IP);
}

static void push_ipv6(const struct kjvm_envelope *envelope, struct sk_buff *skb)
{
	struct ipv6hdr *ip = skb_push(skb, sizeof(*ip));

	*ip = (struct ipv6hdr){
		.version = 6,
		.payload_len = htons(skb->len - sizeof(*ip)),
		.nexthdr = envelope->protocol,
		.hop_limit = envelope->ttl,
	};
	ip->saddr = envelope->from;
	ip->daddr = envelope->to;
	skb->protocol = htons(ETH_P_IPV6);
}

struct sk_buff *kjvm_compose(const struct kjvm_envelope *envelope, const void *header,
			     u32 header_size, const void *payload, u32 payload_size)
{
	u64 size = (u64)header_size + payload_size;
	struct sk_buff *skb;

	if (size > U16_MAX - (envelope->version == 4 ? sizeof(struct iphdr) : 0))
		return ERR_PTR(-EMSGSIZE);
	skb = kjvm_new_buffer(size);
	if (!skb)
		return ERR_PTR(-ENOMEM);
	skb_store_bits(skb, 0, header, header_size);
	if (payload_size)
		skb_store_bits(skb, header_size, payload, payload_size);
	skb_reset_transport_header(skb);
	fill_checksum(envelope, skb);
	if (envelope->version == 4)
		push_ipv4(envelope, skb);
	else
		push_ipv6(envelope, skb);
	skb_reset_network_header(skb);
	skb->mark = envelope->mark;
	skb->ignore_df = true;
	return skb;
}

int kjvm_send_routed(struct net *net, struct sk_buff *skb)
{
	int result = skb->protocol == htons(ETH_P_IP) ? ip_local_out(net, NULL, skb) :
							ip6_local_out(net, NULL, skb);

	return result > 0 ? net_xmit_errno(result) : result;
}
