// SPDX-License-Identifier: GPL-2.0
/*
 * Changing a packet in place. The transport checksum is adjusted for the changed bytes, and not
 * recomputed. So a wrong checksum stays wrong, and a first fragment can be changed without the
 * other fragments.
 */
#include <linux/icmp.h>
#include <linux/if_ether.h>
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
 * Makes the bytes before @end contiguous, and copies them and the link header if they are shared
 * with a clone.
 */
static int unshare(struct kjvm_packet *packet, u32 end)
{
	struct sk_buff *skb = packet->skb;

	/* Only a packet generator sends one buffer several times over. */
	if (skb_shared(skb))
		return -EOPNOTSUPP;
	if (skb_ensure_writable(skb, end))
		return -ENOMEM;
	packet->is_changed = true;
	/* The change will invalidate the sum that the device computed over the whole packet. */
	if (skb->ip_summed == CHECKSUM_COMPLETE)
		skb->ip_summed = CHECKSUM_NONE;
	return 0;
}

/* The same for the headers of an IP packet, and for its bytes before @end. */
static int make_writable(struct kjvm_packet *packet, u32 end)
{
	const struct kjvm_headers *headers = &packet->headers;
	u32 ip_size;

	if (headers->is_malformed || !headers->version)
		return -EOPNOTSUPP;
	ip_size = headers->version == 4 ? ip_hdrlen(packet->skb) : sizeof(struct ipv6hdr);
	return unshare(packet, max3(end, headers->payload, ip_size));
}

/*
 * In a tunnelled packet, the checksum that is left for the device to fill in is the inner one, and
 * the outer checksum already assumes its final value. Fill the inner one in now, so that the outer
 * one can be adjusted like any complete checksum.
 */
static int finish_inner_checksum(struct kjvm_packet *packet)
{
	u32 own_checksum = checksum_at(&packet->headers);
	int transport = packet->headers.transport;
	struct sk_buff *skb = packet->skb;
	int err;

	if (skb->ip_summed != CHECKSUM_PARTIAL)
		return 0;
	if (skb_checksum_start_offset(skb) == transport &&
	    (!own_checksum || transport + skb->csum_offset == own_checksum))
		return 0;
	/* A virtual machine's device may ask for a checksum anywhere, even in the IP header. */
	if (skb_is_gso(skb) || skb_shared(skb) || skb_checksum_start_offset(skb) < transport)
		return -EOPNOTSUPP;
	err = skb_checksum_help(skb);
	return err && err != -ENOMEM ? -EOPNOTSUPP : err;
}

/* Adjusts the transport checksum for bytes whose sum has changed from @old to @new. */
static void adjust_checksum(struct kjvm_packet *packet, __wsum old, __wsum new, bool is_pseudo)
{
	struct sk_buff *skb = packet->skb;
	__sum16 *check = (__sum16 *)(skb->data + checksum_at(&packet->headers));
	bool is_udp = packet->headers.protocol == IPPROTO_UDP;

	/* A UDP checksum of zero means that the packet has none. */
	if (is_udp && !*check && skb->ip_summed != CHECKSUM_PARTIAL)
		return;
	inet_proto_csum_replace4(check, skb, (__force __be32)old, (__force __be32)new, is_pseudo);
	if (is_udp && !*check)
		*check = CSUM_MANGLED_0;
}

/*
 * Writes bytes that the transport checksum covers, in the transport's own data or in its
 * pseudo-header, and adjusts that checksum.
 */
static int write_covered(struct kjvm_packet *packet, u32 at, const void *bytes, u32 length)
{
	const struct kjvm_headers *headers = &packet->headers;
	bool is_pseudo = at < headers->transport;
	u32 offset = is_pseudo ? 0 : at - headers->transport;
	struct sk_buff *skb = packet->skb;
	__wsum old, new;
	int err;

	if (!checksum_at(headers))
		return -EOPNOTSUPP;
	err = finish_inner_checksum(packet) ?: make_writable(packet, at + length);
	if (err)
		return err;
	old = csum_block_add(0, csum_partial(skb->data + at, length, 0), offset);
	memcpy(skb->data + at, bytes, length);
	new = csum_block_add(0, csum_partial(skb->data + at, length, 0), offset);
	adjust_checksum(packet, old, new, is_pseudo);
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
	packet->is_changed = true;
	packet->needs_route = true;
	packet->first_flow = kjvm_packet_flow(packet);
	kjvm_parse_packet(packet);
	return 0;
}

/*
 * For a changed address or port. Early demultiplexing may have attached the socket that matched the
 * old values, so detach it.
 */
int kjvm_readdress(struct kjvm_packet *packet)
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
	u32 at = side * size +
		 (is_ipv4 ? offsetof(struct iphdr, saddr) : offsetof(struct ipv6hdr, saddr));
	const u8 *bytes = address->s6_addr + sizeof(*address) - size;

	if (covered && !is_ipv4 && side == KJVM_DESTINATION)
		covered = !has_route_left(packet->skb);
	return (covered ? write_covered : write_uncovered)(packet, at, bytes, size) ?:
	       kjvm_readdress(packet);
}

int kjvm_set_port(struct kjvm_packet *packet, int side, u16 port)
{
	__be16 bytes = htons(port);

	if (packet->headers.ports[side] < 0)
		return -EOPNOTSUPP;
	return write_covered(packet, packet->headers.transport + side * sizeof(bytes), &bytes,
			     sizeof(bytes)) ?: kjvm_readdress(packet);
}

int kjvm_set_ttl(struct kjvm_packet *packet, u8 ttl)
{
	u32 at = packet->headers.version == 4 ? offsetof(struct iphdr, ttl) :
						offsetof(struct ipv6hdr, hop_limit);

	return write_uncovered(packet, at, &ttl, sizeof(ttl)) ?: refresh(packet);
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
	int err;

	if (packet->headers.version)
		return write_covered(packet, packet->headers.payload + offset, bytes, length);
	err = unshare(packet, offset + length);
	if (!err)
		memcpy(packet->skb->data + offset, bytes, length);
	return err;
}

int kjvm_set_link_address(struct kjvm_packet *packet, int side, const u8 *address)
{
	int err = packet->link.is_ethernet ? unshare(packet, 0) : -EOPNOTSUPP;
	struct ethhdr *header;

	if (err)
		return err;
	header = (struct ethhdr *)(packet->skb->data - packet->link.length);
	memcpy(side == KJVM_SOURCE ? header->h_source : header->h_dest, address, ETH_ALEN);
	return 0;
}

/* The sum of a length, as a header or a pseudo-header has it. */
static __wsum sum_of_length(u32 length)
{
	__be16 bytes = htons(length);

	return csum_partial(&bytes, sizeof(bytes), 0);
}

/* Whether the packet stands for several TCP segments, and may be cut at any places. */
static bool is_plain_tcp_batch(const struct sk_buff *skb)
{
	return skb_is_gso_tcp(skb) && !skb->encapsulation &&
	       !(skb_shinfo(skb)->gso_type & SKB_GSO_FRAGLIST);
}

/* Makes the whole packet contiguous and private, with room for a payload of @length bytes. */
int kjvm_make_room_for_payload(struct kjvm_packet *packet, u32 length, u32 most)
{
	const struct kjvm_headers *headers = &packet->headers;
	u32 ip_limit = U16_MAX + (headers->version == 6 ? sizeof(struct ipv6hdr) : 0);
	struct sk_buff *skb = packet->skb;
	int missing, err;

	if (!checksum_at(headers) || headers->is_fragment || headers->length > ip_limit ||
	    (skb_is_gso(skb) && !is_plain_tcp_batch(skb)))
		return -EOPNOTSUPP;
	if ((u64)headers->payload + length > min(most, ip_limit))
		return -EMSGSIZE;
	err = finish_inner_checksum(packet) ?: make_writable(packet, skb->len);
	if (err)
		return err;
	missing = (int)(headers->payload + length) - (int)skb->len - skb_tailroom(skb);
	if (missing > 0 || skb_cloned(skb))
		return pskb_expand_head(skb, 0, max(missing, 0), GFP_ATOMIC | __GFP_NOWARN);
	return 0;
}

int kjvm_resize_payload(struct kjvm_packet *packet, const void *bytes, u32 length)
{
	const struct kjvm_headers *headers = &packet->headers;
	u32 header_size = headers->payload - headers->transport;
	__wsum old_length = sum_of_length(header_size + headers->payload_length);
	__wsum new_length = sum_of_length(header_size + length);
	struct sk_buff *skb = packet->skb;

	adjust_checksum(packet,
			csum_partial(skb->data + headers->payload, headers->payload_length, 0),
			csum_partial(bytes, length, 0), false);
	skb_trim(skb, headers->payload);
	skb_put_data(skb, bytes, length);
	if (has_pseudo_header(headers))
		adjust_checksum(packet, old_length, new_length, true);
	if (headers->protocol == IPPROTO_UDP) {
		struct udphdr *udp = (struct udphdr *)(skb->data + headers->transport);

		adjust_checksum(packet, sum_of_length(ntohs(udp->len)), new_length, false);
		udp->len = htons(header_size + length);
	}
	if (headers->version == 4)
		ip_hdr(skb)->tot_len = htons(skb->len);
	else
		ipv6_hdr(skb)->payload_len = htons(skb->len - sizeof(struct ipv6hdr));
	/* The sender could not know that the packet would grow, so the kernel may fragment it. */
	skb->ignore_df |= length > headers->payload_length;
	if (length <= skb_shinfo(skb)->gso_size)
		skb_gso_reset(skb);
	else if (skb_is_gso(skb))
		skb_shinfo(skb)->gso_segs = DIV_ROUND_UP(length, skb_shinfo(skb)->gso_size);
	return refresh(packet);
}

int kjvm_replace_payload(struct kjvm_packet *packet, const void *bytes, u32 length, u32 most)
{
	if (length == packet->headers.payload_length)
		return kjvm_set_payload(packet, 0, bytes, length);
	if (packet->headers.protocol == IPPROTO_TCP && packet->headers.transport)
		return -EPROTO;
	return kjvm_make_room_for_payload(packet, length, most) ?:
	       kjvm_resize_payload(packet, bytes, length);
}
