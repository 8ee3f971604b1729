// SPDX-License-Identifier: GPL-2.0
/*
 * The packet parser, and the functions that change a packet. An input is a struct setup, and then
 * an IP packet or an Ethernet frame. The headers beside this file stand in for the network stack.
 */
#include <linux/if_ether.h>
#include <net/checksum.h>
#include <net/dsfield.h>

#include "../target.h"
#include "hooks/net/plain.h"

struct setup {
	u8 is_ipv6 : 1, is_gso : 1, lacks_memory : 1, ip_summed : 2, is_frame : 1;
	u8 has_tcp_offset : 1;	/* of the offloaded checksum; otherwise it has UDP's */
	u8 linear;		/* bytes beyond the first 40 that are in the buffer's first part */
	u8 checksum_start;
	u8 change;		/* an enum change */
	u8 offset, length;	/* in the payload */
	u8 value;
};

enum change {
	SOURCE, DESTINATION, SOURCE_PORT, DESTINATION_PORT, TTL, DSCP, PAYLOAD, RESIZE, NR_CHANGES
};

/* The packet's flow has no part in this. */
u32 kjvm_packet_flow(const void *packet)
{
	return 1;
}

static struct sk_buff make_buffer(const struct setup *setup, const u8 *bytes, u32 size, u32 linear)
{
	return (struct sk_buff){
		.data = memcpy(malloc(linear), bytes, linear),
		.rest = memcpy(malloc(size - linear), bytes + linear, size - linear),
		.len = size,
		.linear = linear,
		.ip_summed = setup->ip_summed,
		.checksum_start = setup->checksum_start,
		.csum_offset = setup->has_tcp_offset ? 16 : 6,
		.is_gso = setup->is_gso,
		.lacks_memory = setup->lacks_memory,
	};
}

static u8 byte_at(const struct kjvm_packet *packet, u32 at)
{
	u8 copy;

	return *(u8 *)skb_header_pointer(packet->skb, at, 1, &copy);
}

static void check_headers(const struct kjvm_packet *packet)
{
	const struct kjvm_headers *headers = &packet->headers;

	REQUIRE(headers->transport <= headers->payload &&
		(u64)headers->payload + headers->payload_length <= headers->length &&
		headers->length <= packet->skb->len,
		"the payload lies outside the packet");
	REQUIRE(!headers->is_malformed || !headers->transport, "a malformed packet has a transport");
	REQUIRE(headers->transport || (headers->ports[0] < 0 && headers->ports[1] < 0 &&
				       headers->icmp_type < 0 &&
				       (!headers->version || !headers->payload_length)),
		"fields of a transport header that is not there");
	if (headers->ports[0] >= 0)
		REQUIRE(headers->ports[0] == (byte_at(packet, headers->transport) << 8 |
					      byte_at(packet, headers->transport + 1)),
			"the wrong source port");
}

/* What a receiver adds up to check the transport's checksum, less the protocol's number. */
static u32 transport_sum(const struct kjvm_packet *packet)
{
	const struct kjvm_headers *headers = &packet->headers;
	u32 end = headers->payload + headers->payload_length;
	__be16 length = htons(end - headers->transport);
	__wsum sum = 0;

	if (headers->protocol != IPPROTO_ICMP)
		sum = csum_partial(headers->addresses, sizeof(headers->addresses),
				   csum_partial(&length, sizeof(length), 0));
	for (u32 at = headers->transport; at < end; at++)
		sum = csum_block_add(sum, byte_at(packet, at), at - headers->transport);
	return sum % 0xffff;
}

/* Whether the checksum is final, and covers what transport_sum() adds up. */
static bool has_plain_checksum(const struct kjvm_packet *packet)
{
	const struct kjvm_headers *headers = &packet->headers;
	int flags = IP6_FH_F_SKIP_RH;
	unsigned int at = 0;

	if (!headers->transport || packet->skb->ip_summed == CHECKSUM_PARTIAL ||
	    (headers->version == 6 &&
	     ipv6_find_hdr(packet->skb, &at, NEXTHDR_ROUTING, NULL, &flags) >= 0))
		return false;
	if (headers->protocol == IPPROTO_UDP)
		return byte_at(packet, headers->transport + 6) ||
		       byte_at(packet, headers->transport + 7);
	return headers->protocol == IPPROTO_TCP || headers->icmp_type >= 0;
}

/* Makes the same change in @expected. Keeps to the ranges that Packet checks. */
static int change(struct kjvm_packet *packet, const struct setup *setup,
		  struct kjvm_headers *expected)
{
	u32 offset = min_t(u32, setup->offset, expected->payload_length);
	u32 length = min_t(u32, setup->length, expected->payload_length - offset);
	enum change kind = setup->change % NR_CHANGES;
	int side = kind % 2, err;
	u8 bytes[256];

	switch (kind) {
	case SOURCE:
	case DESTINATION:
		expected->addresses[side].s6_addr32[3] = setup->value * 0x01030507U;
		return kjvm_set_address(packet, side, &expected->addresses[side]);
	case SOURCE_PORT:
	case DESTINATION_PORT:
		expected->ports[side] = setup->value * 257;
		return kjvm_set_port(packet, side, expected->ports[side]);
	case TTL:
		expected->ttl = setup->value;
		return kjvm_set_ttl(packet, expected->ttl);
	case DSCP:
		expected->dscp = setup->value % 64;
		return kjvm_set_dscp(packet, expected->dscp);
	case PAYLOAD:
		err = kjvm_set_payload(packet, offset, memset(bytes, setup->value, length), length);
		break;
	default:
		offset = 0;
		length = setup->length;
		if (length != expected->payload_length)
			expected->length = expected->payload + length;
		expected->payload_length = length;
		memset(bytes, setup->value, length);
		err = kjvm_replace_payload(packet, bytes, length, 300);
	}
	for (u32 i = 0; !err && i < length; i++)
		REQUIRE(byte_at(packet, expected->payload + offset + i) == setup->value,
			"the payload was not written");
	return err;
}

static void check_change(struct kjvm_packet *packet, const struct setup *setup)
{
	struct kjvm_headers before = packet->headers, expected = before;
	bool is_summed = has_plain_checksum(packet);
	u32 sum = transport_sum(packet);
	int err = change(packet, setup, &expected);

	REQUIRE(!err || err == -ENOMEM || err == -EOPNOTSUPP || err == -EPROTO || err == -EMSGSIZE,
		"the error %d", err);
	REQUIRE(!memcmp(&packet->headers, err ? &before : &expected, sizeof(before)),
		"the wrong headers after change %d", setup->change % NR_CHANGES);
	REQUIRE(!is_summed || transport_sum(packet) == sum, "the transport's checksum was not kept");
	if (!err && packet->needs_route && before.version == 4)
		REQUIRE(csum_partial(packet->skb->data, ip_hdrlen(packet->skb), 0) == 0xffff,
			"the IP header's checksum is wrong");
	check_headers(packet);
}

/* Moves past the link header of a frame. Returns false if it has none. */
static bool take_link_header(struct kjvm_link *link, struct nf_hook_state *state,
			     const uint8_t **data, size_t *size)
{
	if (!kjvm_parse_link(link, *data, *size))
		return false;
	REQUIRE(link->length <= min_t(size_t, *size, KJVM_MAX_LINK_HEADER) && link->vlan < 4096,
		"an impossible link header");
	*data += link->length;
	*size -= link->length;
	state->hook = KJVM_XDP;
	state->pf = link->type == ETH_P_IP ? NFPROTO_IPV4 :
		    link->type == ETH_P_IPV6 ? NFPROTO_IPV6 : NFPROTO_UNSPEC;
	return true;
}

/* XDP reads most frames where they are, with no buffer. */
static void check_without_buffer(const struct kjvm_packet *whole)
{
	struct kjvm_packet bare = {
		.data = whole->skb->data,
		.size = whole->skb->len,
		.state = whole->state,
		.link = whole->link,
	};

	if (kjvm_parser_needs_buffer(&bare) || skb_is_gso(whole->skb))
		return;
	kjvm_parse_packet(&bare);
	REQUIRE(!memcmp(&bare.headers, &whole->headers, sizeof(bare.headers)),
		"the headers depend on whether there is a buffer");
}

static void check_short_cut(const struct kjvm_packet *parsed)
{
	struct kjvm_packet packet = { parsed->skb, .state = parsed->state, .link = parsed->link };

	kjvm_parse_buffer(&packet, packet.skb, packet.state->pf, kjvm_is_at_link(&packet));
	REQUIRE(!memcmp(&packet.headers, &parsed->headers, sizeof(packet.headers)),
		"the short cut and the parser disagree");
}

static bool run_packet(const uint8_t *data, size_t size)
{
	const struct setup *setup = (const void *)data;
	struct kjvm_packet split = {}, whole = {};
	struct sk_buff buffers[2];
	struct nf_hook_state state;

	if (size < sizeof(*setup))
		return false;
	data += sizeof(*setup);
	size -= sizeof(*setup);
	state = (struct nf_hook_state){ .pf = setup->is_ipv6 ? NFPROTO_IPV6 : NFPROTO_IPV4 };
	if (setup->is_frame && !take_link_header(&whole.link, &state, &data, &size))
		return false;
	split.link = whole.link;
	buffers[0] = make_buffer(setup, data, size,
				 min(size, sizeof(struct ipv6hdr) + setup->linear));
	buffers[1] = make_buffer(setup, data, size, size);
	split.skb = &buffers[0];
	whole.skb = &buffers[1];
	split.state = &state;
	whole.state = &state;

	kjvm_parse_packet(&split);
	kjvm_parse_packet(&whole);
	REQUIRE(!memcmp(&split.headers, &whole.headers, sizeof(split.headers)),
		"the headers depend on where the buffer is split");
	check_without_buffer(&whole);
	check_short_cut(&split);
	check_short_cut(&whole);
	check_headers(&split);
	check_change(&split, setup);
	for (int i = 0; i < 2; i++) {
		free(buffers[i].data);
		free(buffers[i].rest);
	}
	return !whole.headers.is_malformed;
}

const struct fuzz_target fuzz_packets = { .name = "packets", .run = run_packet };
