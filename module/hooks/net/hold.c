// SPDX-License-Identifier: GPL-2.0
/*
 * A packet's path through netfilter. To hold a packet, the filter steals it from netfilter, and
 * takes references to everything that it points to. When it is released, it continues from the next
 * hook.
 */
#include <linux/netdevice.h>
#include <linux/netfilter_bridge.h>
#include <linux/netfilter_ipv4.h>
#include <linux/netfilter_ipv6.h>
#include <net/dst.h>
#include <net/inet_hashtables.h>
#include <net/netfilter/nf_conntrack.h>
#include <net/netfilter/nf_conntrack_extend.h>
#include <net/sock.h>

#include "hooks/net/filter.h"
#include "hooks/net/plain.h"
#include "lib/compat.h"

/* The places in a held packet's list of devices. */
enum { STATE_IN, STATE_OUT, SKB_DEVICE, BRIDGE_IN, BRIDGE_OUT };

/*
 * A connection's entry has no lock until it is confirmed. If a clone of the packet shares an
 * unconfirmed entry, releasing this packet later would race with the clone's processing, so it
 * cannot be held.
 */
static bool shares_new_connection(const struct sk_buff *skb)
{
	const struct nf_conn *connection = (void *)skb_nfct(skb);

	return connection && !nf_ct_is_confirmed(connection) && !nf_ct_is_template(connection) &&
	       refcount_read(&connection->ct_general.use) > 1;
}

/*
 * Whether the packet's connection uses a helper or a timeout policy that could be freed while the
 * packet is held. When the kernel removes one, it clears the references only of the entries in its
 * hash table and in its own queues. An unconfirmed entry or a template that we hold is in neither.
 */
static bool has_unguarded_policy(const struct sk_buff *skb)
{
	const struct nf_conn *connection = (void *)skb_nfct(skb);

	if (!connection || (nf_ct_is_confirmed(connection) && !nf_ct_is_template(connection)))
		return false;
#ifdef CONFIG_NF_CONNTRACK_TIMEOUT
	if (nf_ct_ext_exist(connection, NF_CT_EXT_TIMEOUT))
		return true;
#endif
	return nf_ct_ext_exist(connection, NF_CT_EXT_HELPER);
}

/*
 * Early demultiplexing may have attached a socket without a reference, relying on RCU. A held
 * packet needs a real reference.
 */
static bool hold_own_socket(struct sk_buff *skb)
{
	if (!skb_sk_is_prefetched(skb) || sk_is_refcounted(skb->sk))
		return true;
	if (!refcount_inc_not_zero(&skb->sk->sk_refcnt))
		return false;
	skb->destructor = sock_edemux;
	return true;
}

static void note_bridge_ports(struct kjvm_held_packet *held)
{
#if IS_ENABLED(CONFIG_BRIDGE_NETFILTER)
	const struct sk_buff *skb = held->packet.skb;

	held->devices[BRIDGE_IN] = dev_get_by_index_rcu(held->state.net,
							nf_bridge_get_physinif(skb));
	held->devices[BRIDGE_OUT] = nf_bridge_get_physoutdev(skb);
#endif
}

/*
 * Whether one of the packet's bridge ports has left its bridge. The bridge's code assumes that a
 * port's master is a bridge, so such a packet must be dropped.
 */
static bool has_lost_bridge_port(const struct kjvm_held_packet *held)
{
	for (u32 i = BRIDGE_IN; i <= BRIDGE_OUT; i++)
		if (held->devices[i] && !netif_is_bridge_port(held->devices[i]))
			return true;
	return false;
}

static bool hold(void *copy, const void *event)
{
	const struct kjvm_packet *packet = event;
	const struct nf_hook_state *state = packet->state;
	struct sk_buff *skb = packet->skb;
	struct kjvm_held_packet *held = copy;

	if (!state->okfn || shares_new_connection(skb) || has_unguarded_policy(skb) ||
	    !hold_own_socket(skb) || (skb_dst(skb) && !skb_dst_force(skb)) ||
	    (state->sk && !refcount_inc_not_zero(&state->sk->sk_refcnt)))
		return false;

	*held = (struct kjvm_held_packet){
		*packet, *state, { state->in, state->out, skb->dev }, kjvm_is_duplicating()
	};
	held->packet.state = &held->state;
	note_bridge_ports(held);
	for (u32 i = 0; i < ARRAY_SIZE(held->devices); i++)
		dev_hold(held->devices[i]);
	return true;
}

/*
 * On the output path, a packet is routed before it reaches the hook. So it must be routed again if
 * the handler has changed it.
 */
static int route_anew(const struct kjvm_packet *packet)
{
	const struct nf_hook_state *state = packet->state;

	if (state->hook != NF_INET_LOCAL_OUT)
		return 0;
	if (state->pf == NFPROTO_IPV4)
		return ip_route_me_harder(state->net, state->sk, packet->skb, RTN_UNSPEC);
	return nf_ip6_route_me_harder(state->net, state->sk, packet->skb);
}

/* Returns whether the packet goes on. */
static __always_inline bool carry_out(struct kjvm_packet *packet, int verdict)
{
	if (unlikely(packet->needs_route) && verdict == KJVM_ACCEPT && route_anew(packet))
		verdict = KJVM_DROP;
	return kjvm_carry_out(packet, verdict);
}

unsigned int kjvm_filter_packet(void *priv, struct sk_buff *skb, const struct nf_hook_state *state)
{
	struct kjvm_filter *filter = priv;
	struct kjvm_packet packet __uninitialized;
	int verdict;

	kjvm_begin_packet(&packet, skb, state);
	packet.filter = filter;
	kjvm_parse_buffer(&packet, skb, state->pf, false);
	verdict = kjvm_call_filter(&packet);
	if (unlikely(verdict < 0))
		return verdict == KJVM_EVENT_HELD ? NF_STOLEN : NF_ACCEPT;
	if (likely(carry_out(&packet, verdict)))
		return NF_ACCEPT;
	if (!packet.is_served)
		return NF_DROP;
	/* NF_DROP would make the call fail by which a local program has sent the packet. */
	consume_skb(skb);
	return NF_STOLEN;
}

/*
 * Continues a packet's path at the hook after its filter. Hooks may have been added or removed
 * while it was held, so this searches the current list for the filter.
 */
static void pass_on(struct kjvm_held_packet *held)
{
	struct nf_hook_state *state = &held->state;
	struct sk_buff *skb = held->packet.skb;
	const struct nf_hook_entries *entries;

	if (state->pf == NFPROTO_IPV4)
		entries = rcu_dereference(state->net->nf.hooks_ipv4[state->hook]);
	else
		entries = rcu_dereference(state->net->nf.hooks_ipv6[state->hook]);

	for (u32 i = 0; entries && i < entries->num_hook_entries; i++) {
		if (entries->hooks[i].priv != held->packet.filter)
			continue;
		if (nf_hook_slow(skb, state, entries, i + 1) == 1)
			state->okfn(state->net, state->sk, skb);
		return;
	}
	WARN_ON_ONCE(1);
	kfree_skb(skb);
}

static void release(void *copy, int verdict)
{
	struct kjvm_held_packet *held = copy;
	bool was_duplicating;

	kjvm_begin_release(held);
	was_duplicating = kjvm_is_duplicating();
	kjvm_set_duplicating(held->is_duplicate);
	if (verdict == KJVM_EVENT_IGNORED)
		verdict = KJVM_ACCEPT;
	if (has_lost_bridge_port(held))
		verdict = KJVM_DROP;
	if (carry_out(&held->packet, verdict))
		pass_on(held);
	else
		kfree_skb_reason(held->packet.skb, SKB_DROP_REASON_NETFILTER_DROP);
	kjvm_set_duplicating(was_duplicating);
	if (held->state.sk)
		sock_gen_put(held->state.sk);
	kjvm_end_release(held);
}

const struct kjvm_event_type kjvm_packet_events = {
	.held_size = sizeof(struct kjvm_held_packet),
	.view_at = offsetof(struct kjvm_packet, headers),
	.flow = kjvm_packet_flow,
	.traits = kjvm_packet_traits,
	.pinned = kjvm_packet_footprint,
	.hold = hold,
	.release = release,
};
