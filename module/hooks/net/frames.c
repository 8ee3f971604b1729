// SPDX-License-Identifier: GPL-2.0
/*
 * A frame's path through the filters of a link hook. BPF's hooks cannot keep a frame for later. So
 * to hold one, the filter keeps a copy and has the kernel drop the original. When the copy is
 * released, it passes the remaining filters, and then enters the stack or the device again.
 */
#include <linux/filter.h>
#include <linux/if_arp.h>
#include <linux/if_vlan.h>
#include <linux/ipv6.h>
#include <linux/netdevice.h>
#include <linux/pkt_cls.h>
#include <net/dst.h>
#include <net/sch_generic.h>
#include <net/xdp.h>

#include "hooks/net/frames.h"
#include "hooks/net/outbox.h"
#include "hooks/net/plain.h"

/* The tc hook that a released frame is about to reach again. Set with bottom halves off. */
static DEFINE_PER_CPU(const struct kjvm_link_hook *, passed_hook);

static u8 family_of(u16 type)
{
	return type == ETH_P_IP ? NFPROTO_IPV4 : type == ETH_P_IPV6 ? NFPROTO_IPV6 : NFPROTO_UNSPEC;
}

/* Like kjvm_begin_packet(), this writes each field to avoid a string instruction. */
static __always_inline void describe_hook(struct nf_hook_state *state, u8 hook,
					  struct net_device *device)
{
	state->hook = hook;
	state->in = hook == KJVM_TC_EGRESS ? NULL : device;
	state->out = hook == KJVM_TC_EGRESS ? device : NULL;
	state->sk = NULL;
	state->net = dev_net(device);
	state->okfn = NULL;
}

/* A frame with too many tags may hide an IP packet, so every filter sees it, as malformed. */
static __always_inline bool is_shown_to(const struct kjvm_packet *packet,
					const struct kjvm_filter *filter)
{
	return packet->state->pf != NFPROTO_UNSPEC || filter->sees_all_frames ||
	       packet->link.is_too_deep;
}

static __always_inline struct list_head *next_of(struct list_head *node)
{
	return rcu_dereference_raw(list_next_rcu(node));
}

/*
 * Calls the filters from @next on. Returns %KJVM_ACCEPT if they all accept the frame, %KJVM_DROP,
 * or %KJVM_EVENT_HELD.
 */
static __always_inline int run_filters(struct kjvm_link_hook *link_hook, struct list_head *next,
				       struct kjvm_packet *packet)
{
	for (; next != &link_hook->filters; next = next_of(next)) {
		int verdict;

		packet->filter = list_entry(next, struct kjvm_filter, at_link);
		packet->first_flow = 0;
		if (!is_shown_to(packet, packet->filter))
			continue;
		verdict = kjvm_call_filter(packet);
		if (unlikely(verdict == KJVM_EVENT_HELD))
			return verdict;
		if (verdict != KJVM_EVENT_IGNORED && !kjvm_carry_out(packet, verdict))
			return KJVM_DROP;
	}
	return KJVM_ACCEPT;
}

/* Moves the buffer's start from the IP header back to the link header. */
static __always_inline void uncover_link_header(const struct kjvm_packet *packet)
{
	struct sk_buff *skb = packet->skb;

	__skb_push(skb, packet->link.length);
	if (packet->link.is_ethernet)
		skb_set_network_header(skb, ETH_HLEN);
	if (packet->is_changed && packet->state->hook != KJVM_XDP && !skb_is_gso(skb))
		qdisc_skb_cb(skb)->pkt_len = skb->len;
}

/* Hands the packet's buffer to what comes after its hook. */
static void send_on(const struct kjvm_link_hook *link_hook, const struct kjvm_packet *packet)
{
	struct sk_buff *skb = packet->skb;

	uncover_link_header(packet);
	__this_cpu_write(passed_hook, link_hook);
	if (link_hook->hook == KJVM_TC_EGRESS) {
		dev_queue_xmit(skb);
	} else {
		__skb_pull(skb, packet->link.is_ethernet ? ETH_HLEN : packet->link.length);
#if KJVM_HAS_BRIDGE
		/* Generic XDP leaves a redirected frame alone. */
		skb_set_redirected_noclear(skb, true);
#endif
		netif_receive_skb_core(skb);
	}
	__this_cpu_write(passed_hook, NULL);
}

/*
 * Writes a changed copy back, so that the frame keeps its place among the driver's frames. That is
 * not possible if the copy differs in more than its bytes.
 */
static bool write_back(const struct kjvm_link_hook *link_hook, const struct kjvm_packet *packet)
{
	struct xdp_buff *frame = packet->frame;
	struct sk_buff *skb = packet->skb;
	u32 size = packet->link.length + skb->len;

	return link_hook->bridge.kind == KJVM_BRIDGE_XDP && !skb->mark &&
	       !xdp_buff_has_frags(frame) && size == frame->data_end - frame->data &&
	       !skb_copy_bits(skb, -packet->link.length, frame->data, size);
}

/* Returns XDP's action for a frame that has been copied, and consumes the copy. */
static noinline long finish_copy(const struct kjvm_link_hook *link_hook, struct kjvm_packet *packet,
				 int outcome)
{
	if (outcome == KJVM_ACCEPT && packet->is_changed && !write_back(link_hook, packet)) {
		send_on(link_hook, packet);
		return XDP_DROP;
	}
	consume_skb(packet->skb);
	return outcome == KJVM_ACCEPT ? XDP_PASS : XDP_DROP;
}

/* Parses a frame where it lies. Returns false if that is not possible. */
static __always_inline bool parse_frame(struct kjvm_packet *packet, u8 family)
{
	if (xdp_buff_has_frags(packet->frame))
		return false;
	if (likely(family == NFPROTO_IPV4 &&
		   kjvm_parse_plain(&packet->headers, (void *)packet->data, packet->size,
				    packet->size, true)))
		return true;
	if (kjvm_parser_needs_buffer(packet))
		return false;
	kjvm_parse_packet(packet);
	return true;
}

/* Parses a frame that can be read only from a copy. Returns false if memory is short. */
static noinline bool parse_copy(struct kjvm_link_hook *link_hook, struct kjvm_packet *packet)
{
	packet->filter = list_first_or_null_rcu(&link_hook->filters, struct kjvm_filter, at_link);
	packet->skb = packet->filter ? kjvm_copy_frame(packet) : NULL;
	if (!packet->skb)
		return false;
	kjvm_parse_packet(packet);
	kjvm_restore_offload(packet, packet->skb);
	return true;
}

long kjvm_filter_xdp(struct kjvm_bridge *bridge, void *context)
{
	struct kjvm_link_hook *link_hook = container_of(bridge, struct kjvm_link_hook, bridge);
	struct xdp_buff *frame = context;
	u32 size = frame->data_end - frame->data;
	struct nf_hook_state state __uninitialized;
	struct kjvm_packet packet __uninitialized;
	int outcome;

	describe_hook(&state, KJVM_XDP, frame->rxq->dev);
	kjvm_begin_packet(&packet, NULL, &state);
	if (unlikely(!kjvm_parse_link(&packet.link, frame->data, size)))
		return XDP_PASS;
	packet.frame = frame;
	packet.data = frame->data + packet.link.length;
	packet.size = size - packet.link.length;
	state.pf = family_of(packet.link.type);
	if (unlikely(!parse_frame(&packet, state.pf) && !parse_copy(link_hook, &packet)))
		return packet.filter ? XDP_DROP : XDP_PASS;

	outcome = run_filters(link_hook, next_of(&link_hook->filters), &packet);
	if (unlikely(packet.skb))
		return finish_copy(link_hook, &packet, outcome);
	return outcome == KJVM_ACCEPT ? XDP_PASS : XDP_DROP;
}

/*
 * Reads the link header, and moves the buffer's start behind it. As at netfilter's hooks, the fixed
 * part of the IP header is then contiguous. Returns false if that cannot be done.
 */
static bool cover_link_header(struct kjvm_packet *packet)
{
	struct sk_buff *skb = packet->skb;
	u32 wanted = min_t(u32, skb->len, KJVM_MAX_LINK_HEADER + sizeof(struct ipv6hdr));
	struct kjvm_link *link = &packet->link;
	bool has_ethernet = skb->dev->type == ARPHRD_ETHER || skb->dev->type == ARPHRD_LOOPBACK;

	if (unlikely(!has_ethernet)) {
		*link = (struct kjvm_link){ ntohs(skb->protocol), -1, skb_network_offset(skb) };
		wanted = min_t(u32, skb->len, link->length + sizeof(struct ipv6hdr));
	}
	if (skb_headlen(skb) < wanted && (skb_shared(skb) || !pskb_may_pull(skb, wanted)))
		return false;
	if (has_ethernet ? !kjvm_parse_link(link, skb->data, wanted) : link->length > wanted)
		return false;
	if (skb_vlan_tag_present(skb))
		link->vlan = skb_vlan_tag_get_id(skb);
	__skb_pull(skb, link->length);
	skb_reset_network_header(skb);
	return true;
}

/*
 * The action for a frame that has been held, answered or sent elsewhere. A plain drop at egress
 * would tell the sender that the frame is lost. A redirect to no interface does not.
 */
static long swallow(const struct kjvm_link_hook *link_hook)
{
#if KJVM_HAS_BRIDGE
	if (link_hook->hook == KJVM_TC_EGRESS) {
		bpf_net_ctx_get_ri()->tgt_index = 0;
		return TC_ACT_REDIRECT;
	}
#endif
	return TC_ACT_SHOT;
}

long kjvm_filter_tc(struct kjvm_bridge *bridge, void *context)
{
	struct kjvm_link_hook *link_hook = container_of(bridge, struct kjvm_link_hook, bridge);
	struct sk_buff *skb = context;
	int network_offset = skb_network_offset(skb), outcome;
	struct nf_hook_state state __uninitialized;
	struct kjvm_packet packet __uninitialized;

	if (unlikely(__this_cpu_read(passed_hook) == link_hook)) {
		__this_cpu_write(passed_hook, NULL);
		return TC_ACT_UNSPEC;
	}
	describe_hook(&state, link_hook->hook, skb->dev);
	kjvm_begin_packet(&packet, skb, &state);
	if (unlikely(!cover_link_header(&packet)))
		return TC_ACT_SHOT;
	state.pf = family_of(packet.link.type);
	kjvm_parse_buffer(&packet, skb, state.pf, true);

	outcome = run_filters(link_hook, next_of(&link_hook->filters), &packet);
	uncover_link_header(&packet);
	skb_set_network_header(skb, network_offset);
	if (likely(outcome == KJVM_ACCEPT))
		return TC_ACT_UNSPEC;
	return outcome == KJVM_EVENT_HELD || packet.is_served ? swallow(link_hook) : TC_ACT_SHOT;
}

/* Returns a buffer of the held packet's own, or NULL. */
static struct sk_buff *copy_to_hold(const struct kjvm_packet *packet)
{
	struct sk_buff *skb = packet->skb, *copy;

	if (!skb) {
		copy = kjvm_copy_frame(packet);
		if (copy)
			kjvm_restore_offload(packet, copy);
		return copy;
	}
	copy = skb_clone(skb, GFP_ATOMIC | __GFP_NOWARN);
	if (!copy)
		return NULL;
	skb_dst_force(copy);
	/* The copy goes on counting against its socket's buffer, which slows the sender down. */
	if (packet->state->hook == KJVM_TC_EGRESS && !skb_shared(skb)) {
		swap(copy->sk, skb->sk);
		swap(copy->destructor, skb->destructor);
	}
	return copy;
}

static bool hold(void *copy, const void *event)
{
	const struct kjvm_packet *packet = event;
	struct kjvm_held_packet *held = copy;
	struct sk_buff *skb = copy_to_hold(packet);

	if (!skb)
		return false;
	*held = (struct kjvm_held_packet){ *packet, *packet->state, { skb->dev } };
	held->packet.skb = skb;
	held->packet.frame = NULL;
	held->packet.state = &held->state;
	dev_hold(skb->dev);
	return true;
}

static void release(void *copy, int verdict)
{
	struct kjvm_held_packet *held = copy;
	struct kjvm_packet packet = held->packet;
	struct kjvm_link_hook *link_hook = packet.filter->link_hook;
	int outcome = KJVM_DROP;

	kjvm_begin_release(held);
	if (kjvm_carry_out(&packet, verdict == KJVM_EVENT_IGNORED ? KJVM_ACCEPT : verdict))
		outcome = run_filters(link_hook, next_of(&packet.filter->at_link), &packet);
	if (outcome == KJVM_ACCEPT)
		send_on(link_hook, &packet);
	else
		consume_skb(packet.skb);
	kjvm_end_release(held);
}

const struct kjvm_event_type kjvm_frame_events = {
	.held_size = sizeof(struct kjvm_held_packet),
	.view_at = offsetof(struct kjvm_packet, headers),
	.flow = kjvm_packet_flow,
	.traits = kjvm_packet_traits,
	.pinned = kjvm_packet_footprint,
	.hold = hold,
	.release = release,
};
