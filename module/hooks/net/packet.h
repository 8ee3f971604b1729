/* SPDX-License-Identifier: GPL-2.0 */
/* A packet at a filter: what has been read of it, and how it can be changed. */
#ifndef KJVM_HOOKS_NET_PACKET_H
#define KJVM_HOOKS_NET_PACKET_H

#include <linux/in6.h>
#include <linux/netfilter.h>
#include <linux/skbuff.h>

#include "lib/arch/speculation.h"

struct kjvm_filter;
struct xdp_buff;

/* As in kjvm.net.Verdict. */
enum kjvm_verdict { KJVM_ACCEPT, KJVM_DROP, KJVM_REJECT };

/* The hooks of the link layer are numbered on from netfilter's five. As in kjvm.net.Settings. */
enum { KJVM_XDP = NF_INET_NUMHOOKS, KJVM_TC_INGRESS, KJVM_TC_EGRESS, KJVM_NR_PACKET_HOOKS };

/**
 * struct kjvm_headers - the result of parsing a packet's headers
 * @addresses: the source and the destination; IPv4's are in the last word
 * @ports: the source and destination ports, or -1
 * @icmp_type: -1 if the packet is not ICMP
 * @icmp_code: -1 if the packet is not ICMP
 * @protocol: what follows the last extension header, or -1
 * @length: of the packet, without any padding that the link layer has added
 * @transport: the offset of the transport header; 0 if that is in another fragment, or is malformed
 * @payload: the offset of the data after the transport header
 * @payload_length: 0 without @transport. All of a frame that is not IP counts as its payload.
 * @tcp_flags: 0 if the packet is not TCP
 * @ttl: IPv4's time to live, or IPv6's hop limit
 * @dscp: without the ECN bits
 * @version: 4 or 6, or 0 for a frame that is not IP
 * @is_fragment: true for any fragment, also the first
 * @is_malformed: a header is cut short, or its lengths are impossible
 *
 * Offsets are from the start of the IP header, and lie within @length.
 */
struct kjvm_headers {
	struct in6_addr addresses[2];
	s32 ports[2];
	s16 icmp_type, icmp_code;
	s16 protocol;
	u16 tcp_flags;
	u32 length, transport, payload, payload_length;
	u8 ttl, dscp, version;
	bool is_fragment, is_malformed;
} __aligned(8);

enum { KJVM_SOURCE, KJVM_DESTINATION };

#define KJVM_ECN_BITS 2

static inline u8 kjvm_tcp_flags(const void *header)
{
	return ((const u8 *)header)[13];
}

/**
 * struct kjvm_link - what a frame has before its IP header
 * @type: the EtherType after any VLAN tags
 * @vlan: the outermost VLAN's ID, or -1
 * @length: of the link header and the tags
 * @is_ethernet: the header has Ethernet's addresses
 * @is_too_deep: there are more tags than the parser follows
 */
struct kjvm_link {
	u16 type;
	s16 vlan;
	u16 length;
	bool is_ethernet, is_too_deep;
};

/**
 * struct kjvm_packet - a packet on its way through a filter
 * @skb: Its data starts at the IP header at all hooks; a link header is in the headroom. At XDP
 *	this is NULL until something needs a buffer, and then it is a copy of the frame.
 * @frame: at XDP, until the packet is held
 * @data: while @skb is NULL, the IP header in @frame
 * @size: while @skb is NULL, the bytes from @data on
 * @state: where the packet is. The link layer's hooks fill one in too.
 * @filter: whose handler gets the packet
 * @outbox: the packets to send when the handler has returned, newest first
 * @first_flow: the flow before a header was changed, or 0
 * @link: only at the link layer's hooks
 * @depth: how many packets that kjvm sends are on their way below this one on the C stack
 * @is_changed: the handler has written to @skb
 * @is_resized: the handler has changed the length of this TCP segment
 * @needs_route: something that routing looks at has changed
 * @is_served: it has been answered or sent elsewhere, so dropping it is no error for its sender
 * @headers: what kjvm_parse_packet() has found
 */
struct kjvm_packet {
	struct sk_buff *skb;
	struct xdp_buff *frame;
	const u8 *data;
	u32 size;
	u32 first_flow;
	const struct nf_hook_state *state;
	struct kjvm_filter *filter;
	struct sk_buff *outbox;
	struct kjvm_link link;
	u8 depth;
	bool is_changed, is_resized, needs_route, is_served;
	struct kjvm_headers headers;
};

static inline bool kjvm_is_at_link(const struct kjvm_packet *packet)
{
	return packet->state->hook >= KJVM_XDP;
}

static inline int kjvm_ether_type_of(const struct kjvm_packet *packet)
{
	if (kjvm_is_at_link(packet))
		return packet->link.type;
	return packet->headers.version == 4 ? ETH_P_IP : ETH_P_IPV6;
}

/*
 * Returns the @size bytes at @at, perhaps in @copy; or NULL if the buffer ends before them. That
 * holds under speculation too, since @at may come from a program.
 */
static __always_inline const void *kjvm_packet_bytes(const struct kjvm_packet *packet, u32 at,
						     u32 size, void *copy)
{
	const struct sk_buff *skb = packet->skb;
	u64 end = (u64)at + size;
	const void *bytes;

	if (unlikely(!skb))
		return kjvm_zero_unless_at_most(packet->data + at, end, packet->size);
	bytes = kjvm_zero_unless_at_most(skb->data + at, end, skb_headlen(skb));
	if (likely(bytes))
		return bytes;
	/* The kernel's copy checks its bounds with plain branches. */
	kjvm_speculation_barrier();
	bytes = skb_header_pointer(skb, at, size, copy);
	kjvm_speculation_barrier();
	return bytes;
}

/*
 * Returns the hash of the flow that a struct kjvm_packet arrived in, even if its headers have been
 * changed since. Never 0.
 */
u32 kjvm_packet_flow(const void *packet);

/* parse.c; any context */

/* The most that kjvm_parse_ethernet() reads: the header, and eight VLAN tags. */
#define KJVM_MAX_LINK_HEADER (14 + 8 * 4)

/* Returns false if @size bytes are too few for an Ethernet header. */
bool kjvm_parse_ethernet(struct kjvm_link *link, const u8 *frame, u32 size);

/* Whether kjvm_parse_packet() needs @packet->skb, which it does for IPv6's extension headers. */
bool kjvm_parser_needs_buffer(const struct kjvm_packet *packet);

/* Fills in @packet->headers. */
void kjvm_parse_packet(struct kjvm_packet *packet);

/* change.c */

/*
 * These change a packet that has a buffer, and update its checksums and @packet->headers. They
 * return 0 or -ENOMEM; or -EOPNOTSUPP if the packet has no such field, or has a checksum that they
 * cannot adjust. The caller must have checked offsets and lengths. Any context.
 */
int kjvm_set_address(struct kjvm_packet *packet, int side, const struct in6_addr *address);
int kjvm_set_port(struct kjvm_packet *packet, int side, u16 port);
int kjvm_set_ttl(struct kjvm_packet *packet, u8 ttl);
int kjvm_set_dscp(struct kjvm_packet *packet, u8 dscp);
int kjvm_set_payload(struct kjvm_packet *packet, u32 offset, const void *bytes, u32 length);
int kjvm_set_link_address(struct kjvm_packet *packet, int side, const u8 *address);

/*
 * The same for a payload of any length. Also returns -EMSGSIZE if the packet would be longer than
 * @most or than IP allows, and -EPROTO if the packet is TCP and its length would change.
 */
int kjvm_replace_payload(struct kjvm_packet *packet, const void *bytes, u32 length, u32 most);

/*
 * The two steps of that if the length changes. They take TCP too, and leave its sequence numbers to
 * the caller. The second always returns 0.
 */
int kjvm_make_room_for_payload(struct kjvm_packet *packet, u32 length, u32 most);
int kjvm_resize_payload(struct kjvm_packet *packet, const void *bytes, u32 length);

/* To be called when something else has changed the packet's addresses or ports. Returns 0. */
int kjvm_readdress(struct kjvm_packet *packet);

#endif
