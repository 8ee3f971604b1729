// SPDX-License-Identifier: GPL-2.0
/*
 * Refusing a packet as a closed port would: with a reset for TCP, and otherwise with ICMP's "port
 * unreachable". The kernel's nf_send_reset() and related functions are not used. They are in two
 * separate modules, on which kjvm.ko would then depend. They also need a route to the sender, which
 * a bridge without an address does not have.
 */
#include <linux/etherdevice.h>
#include <linux/icmpv6.h>
#include <linux/netfilter_bridge.h>
#include <linux/netfilter_ipv6.h>
#include <net/dst_metadata.h>
#include <net/icmp.h>
#include <net/ip.h>
#include <net/ip6_checksum.h>
#include <net/ipv6.h>
#include <net/netfilter/nf_conntrack.h>
#include <net/netfilter/nf_reject.h>
#include <net/route.h>
#include <net/tcp.h>

#include "hooks/net/packet.h"

#define ANSWER_TTL	64
#define HEADROOM	(LL_MAX_HEADER + sizeof(struct ipv6hdr))

/* How much of a packet an ICMP error quotes, so that the error fits any link. */
#define MAX_QUOTE	(576 - sizeof(struct iphdr) - sizeof(struct icmphdr))

DEFINE_PER_CPU(bool, kjvm_sending_rejection);

static const struct in6_addr *address_of(const struct kjvm_packet *packet, int side)
{
	return &packet->headers.addresses[side];
}

/* Returns the route back to the sender, or NULL. */
static struct dst_entry *route_ipv4(const struct kjvm_packet *packet)
{
	struct net *net = packet->state->net;
	struct flowi4 flow = {
		.daddr = address_of(packet, KJVM_SOURCE)->s6_addr32[3],
		.saddr = address_of(packet, KJVM_DESTINATION)->s6_addr32[3],
		.flowi4_oif = l3mdev_master_ifindex(packet->state->in),
		.flowi4_mark = IP4_REPLY_MARK(net, packet->skb->mark),
		.flowi4_flags = FLOWI_FLAG_ANYSRC,
		.flowi4_proto = packet->headers.protocol,
	};
	struct rtable *route;

	/*
	 * Never answer to address zero, or from a broadcast address. The route lookup itself
	 * refuses the other invalid source addresses.
	 */
	if (!flow.daddr || inet_addr_type(net, flow.saddr) == RTN_BROADCAST)
		return NULL;
	route = ip_route_output_key(net, &flow);
	if (IS_ERR(route))
		return NULL;
	if (!(route->rt_flags & (RTCF_BROADCAST | RTCF_MULTICAST)))
		return &route->dst;
	ip_rt_put(route);
	return NULL;
}

static struct dst_entry *route_ipv6(const struct kjvm_packet *packet)
{
	const struct net_device *device = packet->state->in ?: packet->state->out;
	struct net *net = packet->state->net;
	struct flowi6 flow = {
		.daddr = *address_of(packet, KJVM_SOURCE),
		.saddr = *address_of(packet, KJVM_DESTINATION),
		.flowi6_oif = l3mdev_master_ifindex((struct net_device *)device),
		.flowi6_mark = IP6_REPLY_MARK(net, packet->skb->mark),
		.flowi6_proto = packet->headers.protocol,
	};
	struct dst_entry *route;

	if (!(ipv6_addr_type(&flow.daddr) & ipv6_addr_type(&flow.saddr) & IPV6_ADDR_UNICAST))
		return NULL;
	if (device && ipv6_addr_type(&flow.daddr) & IPV6_ADDR_LINKLOCAL)
		flow.flowi6_oif = device->ifindex;
	route = ip6_dst_lookup_flow(net, NULL, &flow, NULL);
	return IS_ERR(route) ? NULL : route;
}

/* Allocates an answer with @size zeroed bytes, and headroom for its IP header. May return NULL. */
static struct sk_buff *new_answer(const struct kjvm_packet *packet, u32 size)
{
	struct sk_buff *answer = alloc_skb(HEADROOM + size, GFP_ATOMIC | __GFP_NOWARN);

	if (!answer)
		return NULL;
	skb_reserve(answer, HEADROOM);
	skb_put_zero(answer, size);
	skb_reset_transport_header(answer);
	answer->mark = IP4_REPLY_MARK(packet->state->net, packet->skb->mark);
	return answer;
}

/* Prepends the IP header, and stores the transport checksum in *@check. */
static void finish_answer(const struct kjvm_packet *packet, struct sk_buff *answer, u8 protocol,
			  __sum16 *check)
{
	const struct in6_addr *from = address_of(packet, KJVM_DESTINATION);
	const struct in6_addr *to = address_of(packet, KJVM_SOURCE);
	u32 size = answer->len;
	__wsum sum = csum_partial(answer->data, size, 0);

	if (packet->headers.version == 4) {
		struct iphdr *ip = skb_push(answer, sizeof(*ip));

		*ip = (struct iphdr){
			.version = 4,
			.ihl = sizeof(*ip) / 4,
			.tot_len = htons(answer->len),
			.frag_off = htons(IP_DF),
			.ttl = ANSWER_TTL,
			.protocol = protocol,
		};
		ip->saddr = from->s6_addr32[3];
		ip->daddr = to->s6_addr32[3];
		ip_send_check(ip);
		*check = protocol == IPPROTO_ICMP ? csum_fold(sum) :
			 csum_tcpudp_magic(ip->saddr, ip->daddr, size, protocol, sum);
		answer->protocol = htons(ETH_P_IP);
	} else {
		struct ipv6hdr *ip = skb_push(answer, sizeof(*ip));

		*ip = (struct ipv6hdr){
			.version = 6,
			.payload_len = htons(size),
			.nexthdr = protocol,
			.hop_limit = ANSWER_TTL,
		};
		ip->saddr = *from;
		ip->daddr = *to;
		*check = csum_ipv6_magic(from, to, size, protocol, sum);
		answer->protocol = htons(ETH_P_IPV6);
	}
	skb_reset_network_header(answer);
}

/*
 * Builds the reset that RFC 9293 prescribes for a connection that does not exist. May return NULL.
 */
static struct sk_buff *make_reset(const struct kjvm_packet *packet)
{
	struct tcphdr refused, *reset;
	struct sk_buff *answer;

	if (skb_copy_bits(packet->skb, packet->headers.transport, &refused, sizeof(refused)))
		return NULL;
	answer = new_answer(packet, sizeof(*reset));
	if (!answer)
		return NULL;
	reset = tcp_hdr(answer);
	reset->source = refused.dest;
	reset->dest = refused.source;
	reset->doff = sizeof(*reset) / 4;
	reset->rst = 1;
	if (refused.ack) {
		reset->seq = refused.ack_seq;
	} else {
		reset->ack = 1;
		reset->ack_seq = htonl(ntohl(refused.seq) + refused.syn + refused.fin +
				       packet->headers.payload_length);
	}
	finish_answer(packet, answer, IPPROTO_TCP, &reset->check);
	/* Connection tracking does not see the reset, and would keep the entry for days. */
	nf_ct_set_closing(skb_nfct(packet->skb));
	return answer;
}

/*
 * Builds a "port unreachable" for a bridged packet, for which icmp_send() does not work. Returns
 * NULL if memory is short, or for any ICMP packet but an echo request.
 */
static struct sk_buff *make_unreachable(const struct kjvm_packet *packet)
{
	const struct kjvm_headers *headers = &packet->headers;
	int start = skb_network_offset(packet->skb);
	u32 quoted = min_t(u32, packet->skb->len - start, MAX_QUOTE);
	bool is_ipv4 = headers->version == 4;
	struct sk_buff *answer;
	struct icmphdr *icmp;

	if (headers->icmp_type >= 0 &&
	    headers->icmp_type != (is_ipv4 ? ICMP_ECHO : ICMPV6_ECHO_REQUEST))
		return NULL;
	answer = new_answer(packet, sizeof(*icmp) + quoted);
	if (!answer || skb_copy_bits(packet->skb, start, answer->data + sizeof(*icmp), quoted)) {
		kfree_skb(answer);
		return NULL;
	}
	icmp = icmp_hdr(answer);
	icmp->type = is_ipv4 ? ICMP_DEST_UNREACH : ICMPV6_DEST_UNREACH;
	icmp->code = is_ipv4 ? ICMP_PORT_UNREACH : ICMPV6_PORT_UNREACH;
	finish_answer(packet, answer, is_ipv4 ? IPPROTO_ICMP : IPPROTO_ICMPV6, &icmp->checksum);
	return answer;
}

/* Consumes the reference to @route. */
static void send_reset(const struct kjvm_packet *packet, struct dst_entry *route)
{
	struct sk_buff *answer = make_reset(packet);

	if (!answer) {
		dst_release(route);
		return;
	}
	skb_dst_set(answer, route);
	/*
	 * Make connection tracking treat the reset as a reply within the rejected packet's
	 * connection.
	 */
	nf_ct_attach(answer, packet->skb);
	if (packet->headers.version == 4)
		ip_local_out(packet->state->net, NULL, answer);
	else
		ip6_local_out(packet->state->net, NULL, answer);
}

/*
 * Consumes the reference to @route. icmp_send() needs a packet with a route and a device. A packet
 * has no route before routing, and may have no device on the output path, so this supplies them.
 */
static void send_unreachable(const struct kjvm_packet *packet, struct dst_entry *route)
{
	struct sk_buff *skb = packet->skb;

	if (skb_valid_dst(skb)) {
		dst_release(route);
	} else {
		skb_dst_drop(skb);
		skb_dst_set(skb, route);
	}
	skb->dev = skb->dev ?: packet->state->net->loopback_dev;
	if (packet->headers.version == 4)
		icmp_send(skb, ICMP_DEST_UNREACH, ICMP_PORT_UNREACH, 0);
	else
		icmpv6_send(skb, ICMPV6_DEST_UNREACH, ICMPV6_PORT_UNREACH, 0);
}

static bool is_corrupt(const struct kjvm_packet *packet)
{
	const struct kjvm_headers *headers = &packet->headers;
	struct sk_buff *skb = packet->skb;

	return !headers->is_fragment && !skb_csum_unnecessary(skb) &&
	       nf_reject_verify_csum(skb, headers->transport, headers->protocol) &&
	       nf_checksum(skb, packet->state->hook, headers->transport, headers->protocol,
			   headers->version == 4 ? AF_INET : AF_INET6);
}

static bool gets_reset(const struct kjvm_headers *headers)
{
	return headers->protocol == IPPROTO_TCP && !headers->is_fragment;
}

/* The kernel's ICMP code never answers an ICMP error, and limits the rate of its own errors. */
static void answer_by_route(const struct kjvm_packet *packet)
{
	struct dst_entry *route;

	route = packet->headers.version == 4 ? route_ipv4(packet) : route_ipv6(packet);
	if (!route)
		return;
	if (gets_reset(&packet->headers))
		send_reset(packet, route);
	else
		send_unreachable(packet, route);
}

/*
 * The port by which a packet has entered a bridge, or NULL. Also NULL if this host has routed
 * the packet or translated its addresses, since the answer must then go back through the host.
 */
static struct net_device *bridge_port_of(const struct kjvm_packet *packet)
{
#if IS_ENABLED(CONFIG_BRIDGE_NETFILTER)
	const struct sk_buff *skb = packet->skb;
	const struct nf_conn *connection = (void *)skb_nfct(skb);

	if (nf_bridge_info_exists(skb) && skb_mac_header_was_set(skb) &&
	    (!skb_valid_dst(skb) || skb_dst(skb)->flags & DST_FAKE_RTABLE) &&
	    !(connection && connection->status & IPS_NAT_MASK))
		return dev_get_by_index_rcu(packet->state->net, nf_bridge_get_physinif(skb));
#endif
	return NULL;
}

static bool is_unicast(const struct kjvm_packet *packet, int side)
{
	__be32 ipv4 = address_of(packet, side)->s6_addr32[3];

	if (packet->headers.version == 6)
		return ipv6_addr_type(address_of(packet, side)) & IPV6_ADDR_UNICAST;
	return ipv4 && !ipv4_is_multicast(ipv4) && !ipv4_is_lbcast(ipv4);
}

/* The answer leaves as if the destination had sent it, with that host's Ethernet address. */
static void answer_on_bridge(const struct kjvm_packet *packet, struct net_device *port)
{
	const struct ethhdr *frame = eth_hdr(packet->skb);
	struct sk_buff *answer;

	if (!is_unicast_ether_addr(frame->h_dest) || !is_unicast(packet, KJVM_SOURCE) ||
	    !is_unicast(packet, KJVM_DESTINATION))
		return;
	answer = gets_reset(&packet->headers) ? make_reset(packet) : make_unreachable(packet);
	if (!answer)
		return;
	answer->dev = port;
	if (dev_hard_header(answer, port, ntohs(answer->protocol), frame->h_source, frame->h_dest,
			    answer->len) < 0)
		kfree_skb(answer);
	else
		dev_queue_xmit(answer);
}

/*
 * An answer passes through the output hooks during this call. A rule or a tunnel could change it so
 * that it no longer looks like an answer, and a filter could reject it in turn.
 * kjvm_sending_rejection prevents that endless recursion.
 */
void kjvm_reject_packet(struct kjvm_packet *packet)
{
	const struct kjvm_headers *headers = &packet->headers;
	struct net_device *port;

	if (this_cpu_read(kjvm_sending_rejection) || !headers->transport ||
	    headers->tcp_flags & TCPHDR_RST || is_corrupt(packet))
		return;
	local_bh_disable();
	__this_cpu_write(kjvm_sending_rejection, true);
	port = bridge_port_of(packet);
	if (port)
		answer_on_bridge(packet, port);
	else
		answer_by_route(packet);
	__this_cpu_write(kjvm_sending_rejection, false);
	local_bh_enable();
}
