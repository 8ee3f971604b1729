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
 * struct kjvm_headers - the result of parsing a packet's headers
 * @addresses: the source and the destination; IPv4's are in the last word
 * @ports: the source and destination ports, or -1
 * @icmp_type: -1 if the packet is not ICMP
 * @icmp_code: -1 if the packet is not ICMP
 * @protocol: what follows the last extension header, or -1
 * @transport: the offset of the transport header; 0 if that is in another fragment, or is malformed
 * @payload: the offset of the data after the transport header
 * @payload_length: 0 without @transport
 * @tcp_flags: 0 if the packet is not TCP
 * @ttl: IPv4's time to live, or IPv6's hop limit
 * @dscp: without the ECN bits
 * @version: 4 or 6
 * @is_fragment: true for any fragment, also the first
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
	u32 first_flow;			/* the flow before a header was changed, or 0 */
};

/*
 * Returns the hash of the flow that a struct kjvm_packet arrived in, even if its headers have been
 * changed since. Never 0.
 */
u32 kjvm_packet_flow(const void *packet);

/* Fills in @packet->headers, which the caller must have zeroed. Any context. */
void kjvm_parse_packet(struct kjvm_packet *packet);

/*
 * These change a packet, and update its checksums and @packet->headers. They return 0 or -ENOMEM;
 * or -EOPNOTSUPP if the packet has no such field, or has a checksum that they cannot adjust. The
 * caller must have checked offsets and lengths. Any context.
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
