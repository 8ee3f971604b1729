/* SPDX-License-Identifier: GPL-2.0 */
/* A packet at a netfilter hook: what has been read of it, and what can be done to it. */
#ifndef KJVM_HOOKS_NET_PACKET_H
#define KJVM_HOOKS_NET_PACKET_H

#include <linux/in6.h>
#include <linux/netfilter.h>
#include <linux/skbuff.h>

struct kjvm_filter;

/* As in kjvm.net.Verdict. */
enum kjvm_verdict { KJVM_ACCEPT, KJVM_DROP, KJVM_REJECT };

/**
 * struct kjvm_headers - what parsing finds; nothing else reads a header
 * @addresses: the source and the destination; IPv4's are in the last word
 * @ports: likewise, or -1
 * @icmp_type: or -1
 * @icmp_code: or -1
 * @protocol: what follows the last extension header, or -1
 * @transport: where that starts; 0 if it is not in this packet, or is malformed
 * @payload: where what follows the transport header starts
 * @payload_length: 0 without @transport
 * @tcp_flags: or 0
 * @ttl: or the hop limit
 * @dscp: without the ECN bits
 * @version: 4 or 6
 * @is_fragment: the first included
 * @is_malformed: a header is cut short, or its lengths are impossible
 *
 * Offsets are from skb->data, and lie within the packet.
 */
struct kjvm_headers {
	struct in6_addr addresses[2];
	s32 ports[2];
	s16 icmp_type, icmp_code;
	s16 protocol;
	u16 tcp_flags;
	u32 transport, payload, payload_length;
	u8 ttl, dscp, version;
	bool is_fragment, is_malformed;
};

enum { KJVM_SOURCE, KJVM_DESTINATION };

struct kjvm_packet {
	struct sk_buff *skb;
	const struct nf_hook_state *state;
	struct kjvm_filter *filter;
	struct kjvm_headers headers;
	bool needs_route;		/* something that routing looks at has changed */
	u32 first_flow;			/* before a header was changed, or 0 */
};

/* The flow that a struct kjvm_packet came in, whatever has been changed since; never 0. */
u32 kjvm_packet_flow(const void *packet);

/* Fills in @packet->headers, which are zeroed. Any context. */
void kjvm_parse_packet(struct kjvm_packet *packet);

/*
 * Each keeps the checksums and @packet->headers right. They return 0, -ENOMEM,
 * or -EOPNOTSUPP if this packet has no such field or a checksum that they cannot
 * keep. A range has been checked by the caller. Any context.
 */
int kjvm_set_address(struct kjvm_packet *packet, int side, const struct in6_addr *address);
int kjvm_set_port(struct kjvm_packet *packet, int side, u16 port);
int kjvm_set_ttl(struct kjvm_packet *packet, u8 ttl);
int kjvm_set_dscp(struct kjvm_packet *packet, u8 dscp);
int kjvm_set_payload(struct kjvm_packet *packet, u32 offset, const void *bytes, u32 length);

/* Set, with bottom halves off, while a reset or an ICMP error of REJECT is on its way out. */
DECLARE_PER_CPU(bool, kjvm_sending_rejection);

/* Tells the sender that the packet is refused, where that is proper. Context: Under RCU. */
void kjvm_reject_packet(struct kjvm_packet *packet);

#endif
