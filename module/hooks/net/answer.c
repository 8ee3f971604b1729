// SPDX-License-Identifier: GPL-2.0
/*
 * Answering a packet: with a datagram of the script's, or as a closed port would, with a reset for
 * TCP and otherwise with ICMP's "port unreachable". The kernel's nf_send_reset() and related
 * functions are not used. They are in two separate modules, on which kjvm.ko would then depend.
 * They also need a route to the sender, which a bridge without an address does not have.
 */
#include <linux/etherdevice.h>
#include <linux/icmpv6.h>
#include <linux/if_vlan.h>
#include <linux/netfilter_bridge.h>
#include <net/dst_metadata.h>
#include <net/icmp.h>
#include <net/ip.h>
#include <net/ipv6.h>
#include <net/netfilter/nf_conntrack.h>
#include <net/route.h>
#include <net/tcp.h>

#include "hooks/net/compose.h"
#include "hooks/net/outbox.h"

/* How much of a packet an ICMP error quotes, so that the error fits any link. */
#define MAX_QUOTE	(576 - sizeof(struct iphdr) - sizeof(struct icmphdr))

/**
 * struct way_back - how an answer gets to the sender
 * @envelope: the answer's addresses
 * @port: The interface to which it goes as a frame, as if the packet's destination had sent it. If
 *	this is NULL, it is routed.
 * @frame: with @port, the packet's Ethernet header
 * @tags: with @port, the size of the VLAN tags after that
 * @route: without @port; with a reference
 */
struct way_back {
	struct kjvm_envelope envelope;
	const struct net_device *port;
	const struct ethhdr *frame;
	u32 tags;
	struct dst_entry *route;
};

static bool is_unicast(const struct kjvm_packet *packet, int side)
{
	const struct in6_addr *address = &packet->headers.addresses[side];
	__be32 ipv4 = address->s6_addr32[3];

	if (packet->headers.version == 6)
		return ipv6_addr_type(address) & IPV6_ADDR_UNICAST;
	return ipv4 && !ipv4_is_multicast(ipv4) && !ipv4_is_lbcast(ipv4) &&
	       inet_addr_type(packet->state->net, ipv4) != RTN_BROADCAST;
}

static bool has_wrong_checksum(const struct kjvm_packet *packet)
{
	const struct kjvm_headers *headers = &packet->headers;
	u32 size = headers->payload - headers->transport + headers->payload_length;
	struct kjvm_envelope envelope = {
		.from = headers->addresses[KJVM_SOURCE],
		.to = headers->addresses[KJVM_DESTINATION],
		.version = headers->version,
		.protocol = headers->protocol,
	};
	struct sk_buff *skb = packet->skb;
	struct udphdr udp;

	if (kjvm_is_at_link(packet) && headers->version == 4 &&
	    csum_fold(skb_checksum(skb, 0, headers->transport, 0)))
		return true;
	if (headers->is_fragment || skb_csum_unnecessary(skb) || skb->ip_summed == CHECKSUM_PARTIAL)
		return false;
	if (headers->protocol == IPPROTO_UDP) {
		if (skb_copy_bits(skb, headers->transport, &udp, sizeof(udp)) || !udp.check)
			return false;
	} else if (headers->protocol != IPPROTO_TCP && headers->icmp_type < 0) {
		return false;
	}
	return kjvm_fold_checksum(&envelope, size, skb_checksum(skb, headers->transport, size, 0));
}

/*
 * An answer passes through the output hooks while it is sent. A rule or a tunnel could change it so
 * that it no longer looks like an answer, and a filter could answer it in turn. The test of the
 * depth prevents that endless recursion.
 */
static bool may_answer(const struct kjvm_packet *packet)
{
	return !packet->depth && packet->headers.transport && is_unicast(packet, KJVM_SOURCE) &&
	       !has_wrong_checksum(packet);
}

/*
 * Finds the port by which a packet has entered a bridge. There is none if this host has routed the
 * packet or translated its addresses, since the answer must then go back through the host.
 */
static void find_bridge_port(const struct kjvm_packet *packet, struct way_back *way)
{
#if IS_ENABLED(CONFIG_BRIDGE_NETFILTER)
	const struct sk_buff *skb = packet->skb;
	const struct nf_conn *connection = (void *)skb_nfct(skb);

	if (nf_bridge_info_exists(skb) && skb_mac_header_was_set(skb) &&
	    (!skb_valid_dst(skb) || skb_dst(skb)->flags & DST_FAKE_RTABLE) &&
	    !(connection && connection->status & IPS_NAT_MASK)) {
		way->port = dev_get_by_index_rcu(packet->state->net, nf_bridge_get_physinif(skb));
		way->frame = eth_hdr(skb);
	}
#endif
}

static void find_port(const struct kjvm_packet *packet, struct way_back *way)
{
	const struct net_device *in = packet->state->in;

	if (!kjvm_is_at_link(packet)) {
		find_bridge_port(packet, way);
	} else if (in && packet->link.is_ethernet && !(in->flags & IFF_LOOPBACK)) {
		way->port = in;
		way->frame = (const struct ethhdr *)(packet->skb->data - packet->link.length);
		way->tags = packet->link.length - ETH_HLEN;
	}
}

/* Whether a packet from the network claims to be from this host. */
static bool has_forged_source(const struct kjvm_packet *packet, const struct dst_entry *route)
{
	const struct net_device *in = packet->state->in;

	return in && !(in->flags & IFF_LOOPBACK) && route->dev->flags & IFF_LOOPBACK;
}

/*
 * Finds the way for an answer with @size bytes after its IP header. The answer to a broadcast or
 * multicast comes from an address of this host. Returns false if there is no way.
 */
static bool find_way_back(const struct kjvm_packet *packet, struct way_back *way, u8 protocol,
			  u32 size)
{
	const struct net_device *device = packet->state->in ?: packet->state->out;
	u32 ip_size = packet->headers.version == 4 ? sizeof(struct iphdr) : sizeof(struct ipv6hdr);
	bool is_for_one = is_unicast(packet, KJVM_DESTINATION);
	struct kjvm_envelope *envelope = &way->envelope;

	*way = (struct way_back){};
	envelope->net = packet->state->net;
	if (is_for_one)
		envelope->from = packet->headers.addresses[KJVM_DESTINATION];
	envelope->to = packet->headers.addresses[KJVM_SOURCE];
	envelope->mark = IP4_REPLY_MARK(envelope->net, packet->skb->mark);
	envelope->version = packet->headers.version;
	envelope->protocol = protocol;
	envelope->ttl = KJVM_DEFAULT_TTL;

	find_port(packet, way);
	if (way->port && !is_unicast_ether_addr(way->frame->h_source))
		return false;
	/* Only routing can fragment an answer. */
	if (way->port && is_for_one && is_unicast_ether_addr(way->frame->h_dest) &&
	    (u64)ip_size + size <= READ_ONCE(way->port->mtu))
		return true;
	way->port = NULL;

	envelope->ifindex = l3mdev_master_ifindex((struct net_device *)device);
	if (device && envelope->version == 6 && ipv6_addr_type(&envelope->to) & IPV6_ADDR_LINKLOCAL)
		envelope->ifindex = device->ifindex;
	way->route = kjvm_find_route(envelope);
	if (IS_ERR(way->route))
		return false;
	if (!has_forged_source(packet, way->route))
		return true;
	dst_release(way->route);
	return false;
}

static void push_link_header(const struct kjvm_packet *packet, const struct way_back *way,
			     struct sk_buff *answer)
{
	struct ethhdr *frame;

	memcpy(skb_push(answer, ETH_TLEN), &answer->protocol, ETH_TLEN);
	memcpy(skb_push(answer, way->tags), &way->frame->h_proto, way->tags);
	frame = skb_push(answer, 2 * ETH_ALEN);
	memcpy(frame->h_dest, way->frame->h_source, ETH_ALEN);
	memcpy(frame->h_source, way->frame->h_dest, ETH_ALEN);
	skb_reset_mac_header(answer);
	skb_set_network_header(answer, ETH_HLEN);
	skb_reset_mac_len(answer);
	answer->protocol = frame->h_proto;
	if (kjvm_is_at_link(packet))
		__vlan_hwaccel_copy_tag(answer, packet->skb);
}

/* Consumes @way, and @answer unless that is an error pointer. */
static int post_answer(struct kjvm_packet *packet, const struct way_back *way,
		       struct sk_buff *answer)
{
	if (IS_ERR(answer)) {
		dst_release(way->route);
		return PTR_ERR(answer);
	}
	if (way->port)
		push_link_header(packet, way, answer);
	else
		skb_dst_set(answer, way->route);
	return kjvm_post(packet, answer, way->port ? way->port->ifindex : 0);
}

/* Sends the reset that RFC 9293 prescribes for a connection that does not exist. */
static void reject_tcp(struct kjvm_packet *packet)
{
	struct tcphdr refused, reset = { .doff = sizeof(reset) / 4, .rst = 1 };
	struct way_back way;

	if (skb_copy_bits(packet->skb, packet->headers.transport, &refused, sizeof(refused)) ||
	    !find_way_back(packet, &way, IPPROTO_TCP, sizeof(reset)))
		return;
	reset.source = refused.dest;
	reset.dest = refused.source;
	if (refused.ack) {
		reset.seq = refused.ack_seq;
	} else {
		reset.ack = 1;
		reset.ack_seq = htonl(ntohl(refused.seq) + refused.syn + refused.fin +
				      packet->headers.payload_length);
	}
	post_answer(packet, &way, kjvm_compose(&way.envelope, &reset, sizeof(reset), NULL, 0));
	/* Connection tracking does not see the reset, and would keep the entry for days. */
	nf_ct_set_closing(skb_nfct(packet->skb));
}

/*
 * Consumes the reference to @route. icmp_send() needs a packet with a route and a device. A packet
 * has no route before routing, and may have no device on the output path, so this supplies them.
 * The kernel's code limits the rate of its errors.
 */
static void have_kernel_reject(const struct kjvm_packet *packet, struct dst_entry *route)
{
	struct sk_buff *skb = packet->skb;

	if (skb_valid_dst(skb)) {
		dst_release(route);
	} else {
		skb_dst_drop(skb);
		skb_dst_set(skb, route);
	}
	skb->dev = skb->dev ?: packet->state->net->loopback_dev;
	__this_cpu_write(kjvm_sending_depth, packet->depth + 1);
	if (packet->headers.version == 4)
		icmp_send(skb, ICMP_DEST_UNREACH, ICMP_PORT_UNREACH, 0);
	else
		icmpv6_send(skb, ICMPV6_DEST_UNREACH, ICMPV6_PORT_UNREACH, 0);
	__this_cpu_write(kjvm_sending_depth, packet->depth);
}

/* icmp_send() works neither for a bridged packet nor at the link layer. */
static void reject_by_icmp(struct kjvm_packet *packet)
{
	const struct kjvm_headers *headers = &packet->headers;
	u32 quoted = min_t(u32, headers->length, MAX_QUOTE);
	bool is_ipv4 = headers->version == 4;
	struct icmphdr icmp = {
		.type = is_ipv4 ? ICMP_DEST_UNREACH : ICMPV6_DEST_UNREACH,
		.code = is_ipv4 ? ICMP_PORT_UNREACH : ICMPV6_PORT_UNREACH,
	};
	struct way_back way;

	if (!find_way_back(packet, &way, is_ipv4 ? IPPROTO_ICMP : IPPROTO_ICMPV6,
			   sizeof(icmp) + quoted))
		return;
	if (!way.port && !kjvm_is_at_link(packet)) {
		have_kernel_reject(packet, way.route);
		return;
	}
	/* An ICMP error must never be answered, so of ICMP only an echo request is. */
	if (headers->icmp_type >= 0 &&
	    headers->icmp_type != (is_ipv4 ? ICMP_ECHO : ICMPV6_ECHO_REQUEST)) {
		dst_release(way.route);
		return;
	}
	quoted = min(quoted, skb_headlen(packet->skb));
	post_answer(packet, &way,
		    kjvm_compose(&way.envelope, &icmp, sizeof(icmp), packet->skb->data, quoted));
}

void kjvm_reject_packet(struct kjvm_packet *packet)
{
	const struct kjvm_headers *headers = &packet->headers;

	if (headers->tcp_flags & TCPHDR_RST || !may_answer(packet) ||
	    !is_unicast(packet, KJVM_DESTINATION))
		return;
	if (headers->protocol == IPPROTO_TCP && !headers->is_fragment)
		reject_tcp(packet);
	else if (skb_shared(packet->skb) || pskb_may_pull(packet->skb, headers->payload))
		reject_by_icmp(packet);
}

/* A forged datagram from a responder's own address and port would make it answer for ever. */
static bool is_to_itself(const struct kjvm_headers *headers)
{
	return headers->ports[KJVM_SOURCE] == headers->ports[KJVM_DESTINATION] &&
	       ipv6_addr_equal(&headers->addresses[KJVM_SOURCE],
			       &headers->addresses[KJVM_DESTINATION]);
}

int kjvm_reply(struct kjvm_packet *packet, const void *bytes, u32 length)
{
	const struct kjvm_headers *headers = &packet->headers;
	struct udphdr udp = {
		.source = htons(headers->ports[KJVM_DESTINATION]),
		.dest = htons(headers->ports[KJVM_SOURCE]),
		.len = htons(sizeof(udp) + length),
	};
	struct way_back way;

	if (headers->protocol != IPPROTO_UDP || !headers->transport)
		return -EPROTOTYPE;
	if (!udp.dest || is_to_itself(headers) || !may_answer(packet) ||
	    !find_way_back(packet, &way, IPPROTO_UDP, sizeof(udp) + length))
		return 0;
	packet->is_served = true;
	return post_answer(packet, &way,
			   kjvm_compose(&way.envelope, &udp, sizeof(udp), bytes, length));
}
