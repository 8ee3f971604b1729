/* SPDX-License-Identifier: GPL-2.0 */
/*
 * What a filter sends because of a packet. Sending runs other filters, and perhaps the same one, so
 * it must not happen while the handler is running. The packets wait in an outbox until it returns.
 *
 * All of these need a packet that has a buffer, and run under RCU with bottom halves off.
 */
#ifndef KJVM_HOOKS_NET_OUTBOX_H
#define KJVM_HOOKS_NET_OUTBOX_H

#include "hooks/net/packet.h"

#define KJVM_MAX_OUTBOX 16

/* The depth that a packet gets if it reaches a filter on this CPU now; see struct kjvm_packet. */
DECLARE_PER_CPU(u8, kjvm_sending_depth);

/* outbox.c */

/*
 * Consumes @skb. It is a frame for the interface @ifindex, or if that is 0, an IP packet with a
 * route. Returns 0, or -ENOSPC if the outbox is full.
 */
int kjvm_post(struct kjvm_packet *packet, struct sk_buff *skb, int ifindex);

/* Sends and empties the outbox. @goes_on tells whether the packet itself is accepted. */
void kjvm_flush_outbox(struct kjvm_packet *packet, bool goes_on);

/*
 * Posts a copy of a frame to @device. If that is NULL, it goes back where it came from, with its
 * Ethernet addresses swapped. Returns 0, -ENOMEM, -ENOSPC or -EMSGSIZE; or -EMEDIUMTYPE unless both
 * interfaces are Ethernet.
 */
int kjvm_redirect(struct kjvm_packet *packet, const struct net_device *device);

/* answer.c. Both do nothing if the packet's sender must not be answered. */

/* Tells the sender that the packet is refused. */
void kjvm_reject_packet(struct kjvm_packet *packet);

/* Answers a UDP datagram. Returns 0, -ENOMEM, -ENOSPC, -EMSGSIZE or -EPROTOTYPE. */
int kjvm_reply(struct kjvm_packet *packet, const void *bytes, u32 length);

#endif
