// SPDX-License-Identifier: GPL-2.0
/* Keeping packets until their handler has returned, and sending frames to an interface. */
#include <linux/etherdevice.h>
#include <linux/if_arp.h>
#include <linux/netdevice.h>
#include <net/dst.h>

#include "hooks/net/compose.h"
#include "hooks/net/outbox.h"

/* Filters may redirect a frame to each other in a circle. This ends it before the stack is full. */
#define MAX_REDIRECTS 3

DEFINE_PER_CPU(u8, kjvm_sending_depth);

/* The outbox keeps an interface's index and no reference, so that it never delays its removal. */
int kjvm_post(struct kjvm_packet *packet, struct sk_buff *skb, int ifindex)
{
	u32 count = 0;

	for (const struct sk_buff *other = packet->outbox; other; other = other->next)
		count++;
	if (count == KJVM_MAX_OUTBOX) {
		kfree_skb(skb);
		return -ENOSPC;
	}
	skb->skb_iif = ifindex;
	skb->next = packet->outbox;
	packet->outbox = skb;
	return 0;
}

static void send(struct net *net, struct sk_buff *skb)
{
	/* A namespace without users is being taken apart. */
	if (!check_net(net)) {
		kfree_skb(skb);
	} else if (!skb->skb_iif) {
		kjvm_send_routed(net, skb);
	} else {
		skb->dev = dev_get_by_index_rcu(net, skb->skb_iif);
		skb->skb_iif = 0;
		if (skb->dev)
			dev_queue_xmit(skb);
		else
			kfree_skb(skb);
	}
}

void kjvm_flush_outbox(struct kjvm_packet *packet, bool goes_on)
{
	struct sk_buff *skb, *next, *oldest = NULL;

	skb_list_walk_safe(packet->outbox, skb, next) {
		/* Connection tracking is to take an answer as part of the packet's connection. */
		if (!skb->skb_iif)
			nf_ct_attach(skb, packet->skb);
		skb->next = oldest;
		oldest = skb;
	}
	packet->outbox = NULL;
	/* A later filter could not hold an answer that shares a new connection with the packet. */
	if (!goes_on && !skb_shared(packet->skb))
		nf_reset_ct(packet->skb);

	__this_cpu_write(kjvm_sending_depth, packet->depth + 1);
	skb_list_walk_safe(oldest, skb, next) {
		skb_mark_not_on_list(skb);
		send(packet->state->net, skb);
	}
	__this_cpu_write(kjvm_sending_depth, packet->depth);
}

/* Returns a copy of the frame that starts at its Ethernet header, which it shares with no other. */
static struct sk_buff *copy_for_sending(const struct kjvm_packet *packet)
{
	struct sk_buff *skb = skb_clone(packet->skb, GFP_ATOMIC | __GFP_NOWARN);

	if (!skb || skb_unclone(skb, GFP_ATOMIC | __GFP_NOWARN)) {
		kfree_skb(skb);
		return NULL;
	}
	skb_push(skb, packet->link.length);
	skb_reset_mac_header(skb);
	skb_set_network_header(skb, ETH_HLEN);
	skb_reset_mac_len(skb);
	skb_forward_csum(skb);
	skb_clear_tstamp(skb);
	skb_dst_drop(skb);
	nf_reset_ct(skb);
	return skb;
}

int kjvm_redirect(struct kjvm_packet *packet, const struct net_device *device)
{
	const struct net_device *target = device ?: packet->state->in;
	struct sk_buff *skb;

	if (!packet->link.is_ethernet || !target || target->type != ARPHRD_ETHER)
		return -EMEDIUMTYPE;
	if (!skb_is_gso(packet->skb) && packet->skb->len > READ_ONCE(target->mtu))
		return -EMSGSIZE;
	if (packet->depth >= MAX_REDIRECTS)
		return 0;
	skb = copy_for_sending(packet);
	if (!skb)
		return -ENOMEM;
	for (u32 i = 0; !device && i < ETH_ALEN; i++)
		swap(eth_hdr(skb)->h_source[i], eth_hdr(skb)->h_dest[i]);
	packet->is_served = true;
	return kjvm_post(packet, skb, target->ifindex);
}
