// SPDX-License-Identifier: GPL-2.0
/*
 * Parsing a packet's headers. Nothing in them can be trusted: even on the output hooks, a raw
 * socket can send any bytes at all. Every read goes through skb_header_pointer(), which handles
 * non-linear buffers and checks the bounds.
 */
#include <linux/icmp.h>
#include <linux/ip.h>
#include <linux/tcp.h>
#include <linux/udp.h>
#include <net/dsfield.h>
#include <net/ip.h>
#include <net/ipv6.h>

#include "hooks/net/packet.h"

#define ECN_BITS	2
#define TCP_FLAG_MASK	0xff

/* Both return where the transport header starts, 0 if it is in another fragment, or -EBADMSG. */

static int parse_ipv4(const struct sk_buff *skb, struct kjvm_headers *headers)
{
	int start = skb_network_offset(skb);
	struct iphdr copy;
	const struct iphdr *ip = skb_header_pointer(skb, start, sizeof(copy), &copy);

	if (unlikely(!ip))
		return -EBADMSG;
	headers->addresses[KJVM_SOURCE].s6_addr32[3] = ip->saddr;
	headers->addresses[KJVM_DESTINATION].s6_addr32[3] = ip->daddr;
	headers->protocol = ip->protocol;
	headers->ttl = ip->ttl;
	headers->dscp = ip->tos >> ECN_BITS;
	headers->is_fragment = ip_is_fragment(ip);
	if (unlikely(ip->ihl * 4 < sizeof(*ip) || start + ip->ihl * 4 > skb->len))
		return -EBADMSG;
	return ip->frag_off & htons(IP_OFFSET) ? 0 : start + ip->ihl * 4;
}

static noinline_for_stack int parse_ipv6(const struct sk_buff *skb, struct kjvm_headers *headers)
{
	struct ipv6hdr copy;
	const struct ipv6hdr *ip = skb_header_pointer(skb, skb_network_offset(skb), sizeof(copy),
						      &copy);
	unsigned short fragment_offset;
	unsigned int transport = 0;
	int protocol, flags = 0;

	if (unlikely(!ip))
		return -EBADMSG;
	headers->addresses[KJVM_SOURCE] = ip->saddr;
	headers->addresses[KJVM_DESTINATION] = ip->daddr;
	headers->ttl = ip->hop_limit;
	headers->dscp = ipv6_get_dsfield(ip) >> ECN_BITS;

	protocol = ipv6_find_hdr(skb, &transport, -1, &fragment_offset, &flags);
	headers->is_fragment = flags & IP6_FH_F_FRAG;
	/*
	 * This is a later fragment, and the transport protocol is named in an extension header of
	 * the first fragment.
	 */
	if (protocol == -ENOENT)
		return 0;
	if (protocol < 0 || transport > skb->len)
		return -EBADMSG;
	headers->protocol = protocol;
	return fragment_offset ? 0 : transport;
}

/* Returns the size of the transport header's fixed part, or 0 for an unknown protocol. */
static u32 fixed_size(const struct kjvm_headers *headers)
{
	switch (headers->protocol) {
	case IPPROTO_TCP:
		return sizeof(struct tcphdr);
	case IPPROTO_UDP:
	case IPPROTO_UDPLITE:
		return sizeof(struct udphdr);
	case IPPROTO_SCTP:
	case IPPROTO_DCCP:
		return 12;
	case IPPROTO_ICMP:
		return headers->version == 4 ? sizeof(struct icmphdr) : 0;
	case IPPROTO_ICMPV6:
		return headers->version == 6 ? sizeof(struct icmphdr) : 0;
	}
	return 0;
}

union transport_header {
	struct tcphdr tcp;
	struct udphdr udp;
	struct icmphdr icmp;
};

static bool parse_transport(const struct sk_buff *skb, struct kjvm_headers *headers, u32 start)
{
	u32 size = fixed_size(headers), length = skb->len - start;
	union transport_header copy;
	const union transport_header *header = skb_header_pointer(skb, start, size, &copy);

	if (unlikely(!header))
		return false;
	if (headers->protocol == IPPROTO_TCP) {
		size = header->tcp.doff * 4;
		if (unlikely(size < sizeof(header->tcp) || size > length))
			return false;
		headers->tcp_flags = ntohl(tcp_flag_word(&header->tcp)) >> 16 & TCP_FLAG_MASK;
	} else if (headers->protocol == IPPROTO_UDP && !headers->is_fragment && !skb_is_gso(skb)) {
		/*
		 * A socket receives only as many bytes as the UDP header says. In IPv6, a length of
		 * zero means the whole packet.
		 */
		u32 counted = ntohs(header->udp.len) ?: (headers->version == 6 ? length : 0);

		if (unlikely(counted < size || counted > length))
			return false;
		length = counted;
	}

	if (size && (headers->protocol == IPPROTO_ICMP || headers->protocol == IPPROTO_ICMPV6)) {
		headers->icmp_type = header->icmp.type;
		headers->icmp_code = header->icmp.code;
	} else if (size) {
		headers->ports[KJVM_SOURCE] = ntohs(header->udp.source);
		headers->ports[KJVM_DESTINATION] = ntohs(header->udp.dest);
	}
	headers->transport = start;
	headers->payload = start + size;
	headers->payload_length = length - size;
	return true;
}

void kjvm_parse_packet(struct kjvm_packet *packet)
{
	struct kjvm_headers *headers = &packet->headers;
	bool is_ipv4 = packet->state->pf == NFPROTO_IPV4;
	int transport;

	headers->ports[KJVM_SOURCE] = -1;
	headers->ports[KJVM_DESTINATION] = -1;
	headers->icmp_type = -1;
	headers->icmp_code = -1;
	headers->protocol = -1;
	headers->version = is_ipv4 ? 4 : 6;
	transport = is_ipv4 ? parse_ipv4(packet->skb, headers) : parse_ipv6(packet->skb, headers);
	if (transport)
		headers->is_malformed = transport < 0 ||
					!parse_transport(packet->skb, headers, transport);
}
