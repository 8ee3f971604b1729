/* SPDX-License-Identifier: GPL-2.0 */
/*
 * A short cut past the parser, for the commonest packets: TCP or UDP in IPv4 without options, not
 * fragmented, and with lengths that agree. The fuzzer checks that the parser gives the same result.
 */
#ifndef KJVM_HOOKS_NET_PLAIN_H
#define KJVM_HOOKS_NET_PLAIN_H

#include <linux/if_ether.h>
#include <linux/ip.h>
#include <linux/tcp.h>
#include <linux/udp.h>
#include <net/ip.h>

#include "hooks/net/packet.h"
#include "lib/compat.h"

#define KJVM_PLAIN_IPV4 0x45	/* the first byte: the version, and the header's length in words */

/* kjvm_parse_ethernet(), with a short cut for IPv4 without a VLAN tag. */
static __always_inline bool kjvm_parse_link(struct kjvm_link *link, const u8 *frame, u32 size)
{
	if (unlikely(size < ETH_HLEN ||
		     get_unaligned_be16(frame + ETH_HLEN - ETH_TLEN) != ETH_P_IP))
		return kjvm_parse_ethernet(link, frame, size);
	*link = (struct kjvm_link){ ETH_P_IP, -1, ETH_HLEN, .is_ethernet = true };
	return true;
}

/**
 * kjvm_parse_plain() - fill in the headers of an IPv4 packet, unless it needs the parser
 * @headers: the result
 * @ip: the packet
 * @contiguous: how many of its bytes are at @ip
 * @length: how many it has in all
 * @is_at_link: it may end in padding
 *
 * Return: whether @headers is complete.
 */
static __always_inline bool kjvm_parse_plain(struct kjvm_headers *headers, const struct iphdr *ip,
					     u32 contiguous, u32 length, bool is_at_link)
{
	const struct tcphdr *tcp = (void *)(ip + 1);
	const struct udphdr *udp = (void *)(ip + 1);
	u32 claimed, payload, flags = 0;

	if (unlikely(contiguous < sizeof(*ip) + sizeof(*udp) || *(u8 *)ip != KJVM_PLAIN_IPV4 ||
		     ip_is_fragment(ip)))
		return false;
	claimed = ntohs(ip->tot_len);
	if (unlikely(is_at_link ? claimed > length : claimed != length))
		return false;
	if (ip->protocol == IPPROTO_UDP && ntohs(udp->len) + sizeof(*ip) == claimed) {
		payload = sizeof(*ip) + sizeof(*udp);
	} else if (ip->protocol == IPPROTO_TCP && contiguous >= sizeof(*ip) + sizeof(*tcp) &&
		   tcp->doff * 4 >= sizeof(*tcp)) {
		payload = sizeof(*ip) + tcp->doff * 4;
		flags = kjvm_tcp_flags(tcp);
	} else {
		return false;
	}
	if (unlikely(payload > claimed))
		return false;

	headers->addresses[KJVM_SOURCE] = (struct in6_addr){ .s6_addr32[3] = ip->saddr };
	headers->addresses[KJVM_DESTINATION] = (struct in6_addr){ .s6_addr32[3] = ip->daddr };
	headers->ports[KJVM_SOURCE] = ntohs(udp->source);
	headers->ports[KJVM_DESTINATION] = ntohs(udp->dest);
	headers->icmp_type = -1;
	headers->icmp_code = -1;
	headers->protocol = ip->protocol;
	headers->tcp_flags = flags;
	headers->length = claimed;
	headers->transport = sizeof(*ip);
	headers->payload = payload;
	headers->payload_length = claimed - payload;
	headers->ttl = ip->ttl;
	headers->dscp = ip->tos >> KJVM_ECN_BITS;
	headers->version = 4;
	headers->is_fragment = false;
	headers->is_malformed = false;
	return true;
}

/* kjvm_parse_packet(), for a packet that has a buffer. */
static __always_inline void kjvm_parse_buffer(struct kjvm_packet *packet, const struct sk_buff *skb,
					      u8 family, bool is_at_link)
{
	if (unlikely(family != NFPROTO_IPV4 ||
		     !kjvm_parse_plain(&packet->headers, (void *)skb->data, skb_headlen(skb),
				       skb->len, is_at_link)))
		kjvm_parse_packet(packet);
}

#endif
