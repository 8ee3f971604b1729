// SPDX-License-Identifier: GPL-2.0
/*
 * Parsing a packet's headers. Nothing in them can be trusted: even on the output hooks, a raw
 * socket can send any bytes at all. Every read goes through kjvm_packet_bytes(), which handles
 * non-linear buffers and checks the bounds.
 */
#include <linux/icmp.h>
#include <linux/if_ether.h>
#include <linux/ip.h>
#include <linux/tcp.h>
#include <linux/udp.h>
#include <net/dsfield.h>
#include <net/ip.h>
#include <net/ipv6.h>

#include "hooks/net/packet.h"
#include "lib/compat.h"

#define TAG_SIZE	4
#define TAG_ID_MASK	0xfff

static bool is_tag(u16 type)
{
	return type == ETH_P_8021Q || type == ETH_P_8021AD;
}

bool kjvm_parse_ethernet(struct kjvm_link *link, const u8 *frame, u32 size)
{
	u32 length = ETH_HLEN;

	if (unlikely(size < length))
		return false;
	*link = (struct kjvm_link){
		.type = get_unaligned_be16(frame + length - ETH_TLEN),
		.vlan = -1,
		.is_ethernet = true,
	};
	for (; unlikely(is_tag(link->type)) && length + TAG_SIZE <= size; length += TAG_SIZE) {
		if (length == KJVM_MAX_LINK_HEADER)
			break;
		if (link->vlan < 0)
			link->vlan = get_unaligned_be16(frame + length) & TAG_ID_MASK;
		link->type = get_unaligned_be16(frame + length + ETH_TLEN);
	}
	link->is_too_deep = is_tag(link->type);
	link->length = length;
	return true;
}

/*
 * Before netfilter, nothing has checked an IP header or removed a frame's padding. So at the link
 * layer the packet ends where its header says. The kernel writes a length of zero into packets that
 * it has merged to more than 64 KiB. Returns false if the header is wrong.
 */
static __always_inline bool apply_ip_length(const struct kjvm_packet *packet,
					    struct kjvm_headers *headers, u8 version, u32 claimed,
					    u32 uncounted)
{
	if (!kjvm_is_at_link(packet))
		return true;
	if (version != headers->version || claimed + uncounted > headers->length)
		return false;
	if (claimed || headers->length <= U16_MAX)
		headers->length = claimed + uncounted;
	return true;
}

/* Both return where the transport header starts, 0 if it is in another fragment, or -EBADMSG. */

static int parse_ipv4(const struct kjvm_packet *packet, struct kjvm_headers *headers)
{
	struct iphdr copy __uninitialized;
	const struct iphdr *ip = kjvm_packet_bytes(packet, 0, sizeof(copy), &copy);

	if (unlikely(!ip))
		return -EBADMSG;
	headers->addresses[KJVM_SOURCE].s6_addr32[3] = ip->saddr;
	headers->addresses[KJVM_DESTINATION].s6_addr32[3] = ip->daddr;
	headers->protocol = ip->protocol;
	headers->ttl = ip->ttl;
	headers->dscp = ip->tos >> KJVM_ECN_BITS;
	headers->is_fragment = ip_is_fragment(ip);
	if (unlikely(!apply_ip_length(packet, headers, ip->version, ntohs(ip->tot_len), 0) ||
		     ip->ihl * 4 < sizeof(*ip) || ip->ihl * 4 > headers->length))
		return -EBADMSG;
	return ip->frag_off & htons(IP_OFFSET) ? 0 : ip->ihl * 4;
}

static bool is_transport(u8 protocol)
{
	return protocol == IPPROTO_TCP || protocol == IPPROTO_UDP || protocol == IPPROTO_ICMPV6;
}

bool kjvm_parser_needs_buffer(const struct kjvm_packet *packet)
{
	return packet->state->pf == NFPROTO_IPV6 && packet->size >= sizeof(struct ipv6hdr) &&
	       !is_transport(packet->data[offsetof(struct ipv6hdr, nexthdr)]);
}

static noinline_for_stack int parse_ipv6(const struct kjvm_packet *packet,
					 struct kjvm_headers *headers)
{
	struct ipv6hdr copy __uninitialized;
	const struct ipv6hdr *ip = kjvm_packet_bytes(packet, 0, sizeof(copy), &copy);
	unsigned short fragment_offset;
	unsigned int transport = 0;
	int protocol, flags = 0;

	if (unlikely(!ip))
		return -EBADMSG;
	headers->addresses[KJVM_SOURCE] = ip->saddr;
	headers->addresses[KJVM_DESTINATION] = ip->daddr;
	headers->ttl = ip->hop_limit;
	headers->dscp = ipv6_get_dsfield(ip) >> KJVM_ECN_BITS;
	if (unlikely(!apply_ip_length(packet, headers, ip->version, ntohs(ip->payload_len),
				      sizeof(*ip))))
		return -EBADMSG;
	if (likely(is_transport(ip->nexthdr))) {
		headers->protocol = ip->nexthdr;
		return sizeof(*ip);
	}

	protocol = ipv6_find_hdr(packet->skb, &transport, -1, &fragment_offset, &flags);
	headers->is_fragment = flags & IP6_FH_F_FRAG;
	/*
	 * This is a later fragment, and the transport protocol is named in an extension header of
	 * the first fragment.
	 */
	if (protocol == -ENOENT)
		return 0;
	if (protocol < 0 || transport > headers->length)
		return -EBADMSG;
	headers->protocol = protocol;
	return fragment_offset ? 0 : transport;
}

/* Returns the size of the transport header's fixed part, or 0 for an unknown protocol. */
static u32 fixed_size(const struct kjvm_headers *headers)
{
	if (likely(headers->protocol == IPPROTO_TCP))
		return sizeof(struct tcphdr);
	if (likely(headers->protocol == IPPROTO_UDP))
		return sizeof(struct udphdr);
	switch (headers->protocol) {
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

static bool parse_transport(const struct kjvm_packet *packet, struct kjvm_headers *headers,
			    u32 start)
{
	u32 size = fixed_size(headers), length = headers->length - start;
	union transport_header copy __uninitialized;
	const union transport_header *header = kjvm_packet_bytes(packet, start, size, &copy);

	if (unlikely(!header || size > length))
		return false;
	if (headers->protocol == IPPROTO_TCP) {
		size = header->tcp.doff * 4;
		if (unlikely(size < sizeof(header->tcp) || size > length))
			return false;
		headers->tcp_flags = kjvm_tcp_flags(&header->tcp);
	} else if (headers->protocol == IPPROTO_UDP && !headers->is_fragment &&
		   !(packet->skb && skb_is_gso(packet->skb))) {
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
	int transport;

	headers->addresses[KJVM_SOURCE] = (struct in6_addr){};
	headers->addresses[KJVM_DESTINATION] = (struct in6_addr){};
	headers->ports[KJVM_SOURCE] = -1;
	headers->ports[KJVM_DESTINATION] = -1;
	headers->icmp_type = -1;
	headers->icmp_code = -1;
	headers->protocol = -1;
	headers->tcp_flags = 0;
	headers->transport = 0;
	headers->payload = 0;
	headers->payload_length = 0;
	headers->ttl = 0;
	headers->dscp = 0;
	headers->version = 0;
	headers->is_fragment = false;
	headers->is_malformed = false;
	headers->length = packet->skb ? packet->skb->len : packet->size;
	if (likely(packet->state->pf == NFPROTO_IPV4)) {
		headers->version = 4;
		transport = parse_ipv4(packet, headers);
	} else if (packet->state->pf == NFPROTO_IPV6) {
		headers->version = 6;
		transport = parse_ipv6(packet, headers);
	} else {
		transport = packet->link.is_too_deep ? -EBADMSG : 0;
		headers->payload_length = transport ? 0 : headers->length;
	}
	if (transport)
		headers->is_malformed = transport < 0 ||
					!parse_transport(packet, headers, transport);
}
