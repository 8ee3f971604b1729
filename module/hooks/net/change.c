// SPDX-License-Identifier: GPL-2.0
/*
 * Changing a packet in place. Its length never changes. The transport checksum is adjusted for the
 * changed bytes, and not recomputed. So a wrong checksum stays wrong, and a first fragment can be
 * changed without the other fragments.
 */
#include <linux/icmp.h>
#include <linux/tcp.h>
#include <linux/udp.h>
#include <net/checksum.h>
#include <net/dsfield.h>
#include <net/inet_ecn.h>
#include <net/ip.h>
#include <net/ipv6.h>
#include <net/tcp.h>

#include "hooks/net/packet.h"

/* Returns the offset of the transport checksum, or 0 if this file knows of none in the packet. */
static u32 checksum_at(const struct kjvm_headers *headers)
{
	if (!headers->transport)
		return 0;
	if (headers->protocol == IPPROTO_TCP)
		return headers->transport + offsetof(struct tcphdr, check);
	if (headers->protocol == IPPROTO_UDP)
		return headers->transport + offsetof(struct udphdr, check);
	if (headers->icmp_type >= 0)
		return headers->transport + offsetof(struct icmphdr, checksum);
	return 0;
}

/*
 * Makes the headers and the bytes before @end contiguous, and copies them if they are shared with a
 * clone.
 */
static int make_writable(struct kjvm_packet *packet, u32 end)
{
	struct sk_buff *skb = packet->skb;
	u32 ip_size;

	if (packet->headers.is_malformed)
		return -EOPNOTSUPP;
	ip_size = packet->headers.version == 4 ? ip_hdrlen(skb) : sizeof(struct ipv6hdr);
	if (skb_ensure_writable(skb, max3(end, packet->headers.payload,
					  skb_network_offset(skb) + ip_size)))
		return -ENOMEM;
	/* The change will invalidate the sum that the device computed over the whole packet. */
	if (skb->ip_summed == CHECKSUM_COMPLETE)
		skb->ip_summed = CHECKSUM_NONE;
	return 0;
}

/*
 * In a tunnelled packet, the checksum that is left for the device to fill in is the inner one, and
 * the outer checksum already assumes its final value. Fill the inner one in now, so that the outer
 * one can be adjusted like any complete checksum.
 */
static int finish_inner_checksum(struct kjvm_packet *packet)
{
	int transport = packet->headers.transport;
	struct sk_buff *skb = packet->skb;
	int err;

	if (skb->ip_summed != CHECKSUM_PARTIAL || skb_checksum_start_offset(skb) == transport)
		return 0;
	/* A virtual machine's device may ask for a checksum anywhere, even in the IP header. */
	if (skb_is_gso(skb) || skb_checksum_start_offset(skb) < transport)
		return -EOPNOTSUPP;
	err = skb_checksum_help(skb);
	return err && err != -ENOMEM ? -EOPNOTSUPP : err;
}

/*
 * Writes bytes that the transport checksum covers, in the transport's own data or in its
 * pseudo-header, and adjusts that checksum.
 */
static int write_covered(struct kjvm_packet *packet, u32 at, const void *bytes, u32 length)
{
	const struct kjvm_headers *headers = &packet->headers;
	bool is_udp = headers->protocol == IPPROTO_UDP, is_pseudo = at < headers->transport;
	u32 offset = is_pseudo ? 0 : at - headers->transport;
	struct sk_buff *skb = packet->skb;
	__wsum old, new;
	__sum16 *check;
	int err;

	if (!checksum_at(headers))
		return -EOPNOTSUPP;
	err = finish_inner_checksum(packet) ?: make_writable(packet, at + length);
	if (err)
		return err;
	old = csum_block_add(0, csum_partial(skb->data + at, length, 0), offset);
	memcpy(skb->data + at, bytes, length);
	new = csum_block_add(0, csum_partial(skb->data + at, length, 0), offset);

	check = (__sum16 *)(skb->data + checksum_at(headers));
	/* A UDP checksum of zero means that the packet has none. */
	if (is_udp && !*check && skb->ip_summed != CHECKSUM_PARTIAL)
		return 0;
	inet_proto_csum_replace4(check, skb, (__force __be32)old, (__force __be32)new, is_pseudo);
	if (is_udp && !*check)
		*check = CSUM_MANGLED_0;
	return 0;
}

static int write_uncovered(struct kjvm_packet *packet, u32 at, const void *bytes, u32 length)
{
	int err = make_writable(packet, at + length);

	if (!err)
		memcpy(packet->skb->data + at, bytes, length);
	return err;
}

/* Updates everything that depends on a header which has just been changed. */
static int refresh(struct kjvm_packet *packet)
{
	if (packet->headers.version == 4)
		ip_send_check(ip_hdr(packet->skb));
	skb_clear_hash(packet->skb);
	packet->needs_route = true;
	packet->first_flow = kjvm_packet_flow(packet);
	memset(&packet->headers, 0, sizeof(packet->headers));
	kjvm_parse_packet(packet);
	return 0;
}

/*
 * For a changed address or port. Early demultiplexing may have attached the socket that matched the
 * old values, so detach it.
 */
static int readdress(struct kjvm_packet *packet)
{
	struct sk_buff *skb = packet->skb;

	if (packet->state->hook == NF_INET_LOCAL_IN && skb->sk && !inet_sk_transparent(skb->sk))
		skb_orphan(skb);
	return refresh(packet);
}

static bool has_pseudo_header(const struct kjvm_headers *headers)
{
	return headers->transport &&
	       (headers->protocol == IPPROTO_TCP || headers->protocol == IPPROTO_UDP ||
		headers->protocol == IPPROTO_UDPLITE || headers->protocol == IPPROTO_DCCP ||
		(headers->protocol == IPPROTO_ICMPV6 && headers->version == 6));
}

/*
 * Whether a routing header has segments left. The pseudo-header then has the route's last address,
 * and not the destination in the IPv6 header.
 */
static bool has_route_left(const struct sk_buff *skb)
{
	int flags = IP6_FH_F_SKIP_RH;
	unsigned int offset = 0;

	return ipv6_find_hdr(skb, &offset, NEXTHDR_ROUTING, NULL, &flags) == NEXTHDR_ROUTING;
}

int kjvm_set_address(struct kjvm_packet *packet, int side, const struct in6_addr *address)
{
	bool is_ipv4 = packet->headers.version == 4, covered = has_pseudo_header(&packet->headers);
	u32 size = is_ipv4 ? sizeof(__be32) : sizeof(*address);
	u32 at = skb_network_offset(packet->skb) + side * size +
		 (is_ipv4 ? offsetof(struct iphdr, saddr) : offsetof(struct ipv6hdr, saddr));
	const u8 *bytes = address->s6_addr + sizeof(*address) - size;

	if (covered && !is_ipv4 && side == KJVM_DESTINATION)
		covered = !has_route_left(packet->skb);
	return (covered ? write_covered : write_uncovered)(packet, at, bytes, size) ?:
	       readdress(packet);
}

int kjvm_set_port(struct kjvm_packet *packet, int side, u16 port)
{
	__be16 bytes = htons(port);

	if (packet->headers.ports[side] < 0)
		return -EOPNOTSUPP;
	return write_covered(packet, packet->headers.transport + side * sizeof(bytes), &bytes,
			     sizeof(bytes)) ?: readdress(packet);
}

int kjvm_set_ttl(struct kjvm_packet *packet, u8 ttl)
{
	u32 at = packet->headers.version == 4 ? offsetof(struct iphdr, ttl) :
						offsetof(struct ipv6hdr, hop_limit);

	return write_uncovered(packet, skb_network_offset(packet->skb) + at, &ttl, sizeof(ttl)) ?:
	       refresh(packet);
}

int kjvm_set_dscp(struct kjvm_packet *packet, u8 dscp)
{
	int err = make_writable(packet, 0);

	if (err)
		return err;
	if (packet->headers.version == 4)
		ipv4_change_dsfield(ip_hdr(packet->skb), INET_ECN_MASK, dscp << 2);
	else
		ipv6_change_dsfield(ipv6_hdr(packet->skb), INET_ECN_MASK, dscp << 2);
	return refresh(packet);
}

int kjvm_set_payload(struct kjvm_packet *packet, u32 offset, const void *bytes, u32 length)
{
	return write_covered(packet, packet->headers.payload + offset, bytes, length);
}
