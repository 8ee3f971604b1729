// SPDX-License-Identifier: GPL-2.0
/*
 * Copying an XDP frame into a buffer. A frame that a handler only reads is never copied. One that
 * is changed, answered or held is, and the copy must get whatever the driver would have told the
 * stack about the frame.
 */
#include <linux/etherdevice.h>
#include <linux/if_vlan.h>
#include <linux/tcp.h>
#include <linux/udp.h>
#include <net/dst.h>
#include <net/xdp.h>

#include "hooks/net/compose.h"
#include "hooks/net/frames.h"

/* A device may have taken the VLAN tag out of the frame. Only its own driver can tell. */
static void restore_tag(const struct kjvm_packet *packet, struct sk_buff *copy)
{
#if KJVM_HAS_BRIDGE
	const struct kjvm_link_hook *link_hook = packet->filter->link_hook;
	const struct xdp_metadata_ops *driver = copy->dev->xdp_metadata_ops;
	__be16 type;
	u16 tag;

	if (link_hook->bridge.kind == KJVM_BRIDGE_XDP && copy->dev == link_hook->device && driver &&
	    driver->xmo_rx_vlan_tag && !driver->xmo_rx_vlan_tag((void *)packet->frame, &type, &tag))
		__vlan_hwaccel_put_tag(copy, type, tag);
#endif
}

struct sk_buff *kjvm_copy_frame(const struct kjvm_packet *packet)
{
	struct xdp_buff *frame = packet->frame;
	const struct skb_shared_info *parts = xdp_get_shared_info_from_buff(frame);
	struct sk_buff *copy = kjvm_new_buffer(xdp_get_buff_len(frame));
	u32 at = frame->data_end - frame->data;

	if (!copy)
		return NULL;
	skb_store_bits(copy, 0, frame->data, at);
	for (u32 i = 0; xdp_buff_has_frags(frame) && i < parts->nr_frags; i++) {
		const skb_frag_t *part = &parts->frags[i];

		skb_store_bits(copy, at, skb_frag_address(part), skb_frag_size(part));
		at += skb_frag_size(part);
	}
	copy->protocol = eth_type_trans(copy, packet->state->in);
	__skb_pull(copy, packet->link.length - ETH_HLEN);
	skb_reset_network_header(copy);
	restore_tag(packet, copy);
	return copy;
}

/*
 * A frame from a virtual device such as veth may have only the sum of its pseudo-header in place of
 * its checksum. XDP is not told so, but the value shows it. Without this, the stack would drop the
 * copy as corrupt.
 */
static void restore_checksum(const struct kjvm_headers *headers, struct kjvm_envelope *envelope,
			     struct sk_buff *copy)
{
	u32 size = headers->length - headers->transport;
	u32 offset = headers->protocol == IPPROTO_TCP ? offsetof(struct tcphdr, check) :
							offsetof(struct udphdr, check);
	__sum16 check;

	if (!headers->transport || headers->is_fragment || headers->payload > skb_headlen(copy) ||
	    (headers->protocol != IPPROTO_TCP && headers->protocol != IPPROTO_UDP))
		return;
	memcpy(&check, copy->data + headers->transport + offset, sizeof(check));
	if (check != (__force __sum16)~kjvm_fold_checksum(envelope, size, 0) ||
	    !kjvm_fold_checksum(envelope, size, skb_checksum(copy, headers->transport, size, 0)))
		return;
	skb_partial_csum_set(copy, headers->transport, offset);
}

void kjvm_restore_offload(const struct kjvm_packet *packet, struct sk_buff *copy)
{
	const struct kjvm_headers *headers = &packet->headers;
	struct kjvm_envelope envelope = {
		.net = packet->state->net,
		.from = headers->addresses[KJVM_SOURCE],
		.to = headers->addresses[KJVM_DESTINATION],
		.version = headers->version,
		.protocol = headers->protocol,
	};
	struct dst_entry *route;

	restore_checksum(headers, &envelope, copy);
	/* A packet on the loopback interface keeps the route by which it was sent. */
	if (!(copy->dev->flags & IFF_LOOPBACK) || !headers->version)
		return;
	route = kjvm_find_route(&envelope);
	if (!IS_ERR(route))
		skb_dst_set(copy, route);
}
