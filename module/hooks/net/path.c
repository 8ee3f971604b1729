// SPDX-License-Identifier: GPL-2.0
/* The parts of a packet's path that are the same at netfilter's hooks and at the link layer. */
#include <linux/jhash.h>
#include <linux/module.h>
#include <linux/netdevice.h>
#include <net/tcp.h>

#include "hooks/net/frames.h"

/* The fragments of a datagram are one flow, though only the first has ports. */
u32 kjvm_packet_flow(const void *event)
{
	const struct kjvm_packet *packet = event;
	const struct kjvm_headers *headers = &packet->headers;
	u32 ports = (u32)headers->ports[KJVM_SOURCE] << 16 ^ headers->ports[KJVM_DESTINATION];
	u32 seed = packet->filter->seed;

	if (packet->first_flow)
		return packet->first_flow;
	seed = jhash_2words(headers->is_fragment ? 0 : ports, headers->protocol, seed);
	return jhash(headers->addresses, sizeof(headers->addresses), seed) ?: 1;
}

void kjvm_packet_traits(const void *event, struct kjvm_traits *traits)
{
	const struct kjvm_packet *packet = event;
	const struct kjvm_headers *headers = &packet->headers;
	u32 seed = packet->filter->seed;
	u16 *hash = traits->hashes;

	*hash++ = jhash_2words(headers->protocol, headers->tcp_flags & TCPHDR_SYN, seed);
	for (int side = KJVM_SOURCE; side <= KJVM_DESTINATION; side++) {
		*hash++ = jhash(&headers->addresses[side], sizeof(headers->addresses[side]), seed);
		*hash++ = jhash_1word(headers->ports[side], seed);
	}
}

u32 kjvm_packet_footprint(const void *event)
{
	const struct kjvm_packet *packet = event;

	return packet->skb ? packet->skb->truesize : SKB_TRUESIZE(packet->size + NET_SKB_PAD);
}

void kjvm_send_consequences(struct kjvm_packet *packet, int verdict)
{
	local_bh_disable();
	if (verdict == KJVM_REJECT && !kjvm_need_buffer(packet))
		kjvm_reject_packet(packet);
	if (packet->outbox)
		kjvm_flush_outbox(packet, verdict == KJVM_ACCEPT);
	local_bh_enable();
}

void kjvm_begin_release(const struct kjvm_held_packet *held)
	__acquires(RCU)
{
	local_bh_disable();
	rcu_read_lock();
	__this_cpu_write(kjvm_sending_depth, held->packet.depth);
	__this_cpu_write(kjvm_resuming, held->packet.filter->handler.hook.sandbox);
}

void kjvm_end_release(const struct kjvm_held_packet *held)
	__releases(RCU)
{
	__this_cpu_write(kjvm_resuming, NULL);
	__this_cpu_write(kjvm_sending_depth, 0);
	rcu_read_unlock();
	local_bh_enable();
	for (u32 i = 0; i < ARRAY_SIZE(held->devices); i++)
		dev_put(held->devices[i]);
}

/*
 * These two may be called for a packet that is being released, whose references may be gone. So
 * they compare pointers, and never follow them.
 */

bool kjvm_packet_uses_device(const void *copy, const void *device)
{
	const struct kjvm_held_packet *held = copy;

	for (u32 i = 0; i < ARRAY_SIZE(held->devices); i++)
		if (held->devices[i] == device)
			return true;
	return false;
}

bool kjvm_packet_uses_module(const void *copy, const void *module)
{
	const struct kjvm_held_packet *held = copy;

	return within_module((unsigned long)held->state.okfn, module);
}
