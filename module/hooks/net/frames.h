/* SPDX-License-Identifier: GPL-2.0 */
/* Filters at the link layer: XDP, and tc at ingress and egress. They need hooks/bridge. */
#ifndef KJVM_HOOKS_NET_FRAMES_H
#define KJVM_HOOKS_NET_FRAMES_H

#include "hooks/bridge/bridge.h"
#include "hooks/net/filter.h"

/**
 * struct kjvm_link_hook - one hook of one interface, shared by the filters of all VMs
 * @bridge: calls the filters
 * @filters: in the order in which a frame meets them; read under RCU
 * @device: Not a reference. It becomes NULL when the interface leaves its namespace.
 * @hook: %KJVM_XDP, %KJVM_TC_INGRESS or %KJVM_TC_EGRESS
 * @node: among all link hooks
 *
 * An interface has room for only one XDP program, yet a replacement or a restart needs two filters
 * there for a while. That is why filters share their bridge. The lock in link_hooks.c guards both
 * lists.
 */
struct kjvm_link_hook {
	struct kjvm_bridge bridge;
	struct list_head filters;
	const struct net_device *device;
	u8 hook;
	struct list_head node;
};

/* link_hooks.c; both sleep for long, and take the RTNL */

/* Returns 0, -EMEDIUMTYPE, or an error of kjvm_bridge_open(). */
int kjvm_join_link_hook(struct kjvm_filter *filter, struct kjvm_sandbox *sandbox, struct net *net,
			const struct net_device *device);

/* The filter may be freed after a grace period. */
void kjvm_leave_link_hook(struct kjvm_filter *filter);

/* frames.c */

/* The callbacks of the bridges. */
long kjvm_filter_xdp(struct kjvm_bridge *bridge, void *frame);
long kjvm_filter_tc(struct kjvm_bridge *bridge, void *skb);

/* How frames are held and released. */
extern const struct kjvm_event_type kjvm_frame_events;

/* xdp_copy.c; in atomic context */

/* Returns a copy of the frame of a packet that has no buffer, or NULL. */
struct sk_buff *kjvm_copy_frame(const struct kjvm_packet *packet);

/* Tells the stack of a checksum that the sender has left to its device. For a parsed copy. */
void kjvm_restore_offload(const struct kjvm_packet *packet, struct sk_buff *copy);

/* Makes sure that the packet has a buffer. Returns 0 or -ENOMEM. */
static inline int kjvm_need_buffer(struct kjvm_packet *packet)
{
	if (likely(packet->skb))
		return 0;
	packet->skb = kjvm_copy_frame(packet);
	if (!packet->skb)
		return -ENOMEM;
	kjvm_restore_offload(packet, packet->skb);
	return 0;
}

#endif
