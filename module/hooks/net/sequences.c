// SPDX-License-Identifier: GPL-2.0
/*
 * Keeping a TCP connection's sequence numbers right after a segment has changed its length.
 *
 * Connection tracking does the work, as it does for NAT's helpers. For each direction it has the
 * position of the latest change, and the amounts by which numbers before and after that position
 * are shifted. It applies them to each packet at the last hook. This file only fills them in.
 */
#include <linux/module.h>
#include <linux/netfilter_ipv4.h>
#include <net/netfilter/nf_conntrack_helper.h>
#include <net/netfilter/nf_conntrack_seqadj.h>
#include <net/tcp.h>

#include "hooks/net/services.h"

/* No window is larger, so no packet can refer to bytes that are further back. */
#define MAX_WINDOW SZ_1G

/* nf_ct_helper_ext_add(). It is valid while the hooks below are registered in any namespace. */
static typeof(nf_ct_helper_ext_add) *add_extension;

/*
 * symbol_get() refuses nf_ct_ext_add(), and linking to it would make kjvm.ko depend on
 * nf_conntrack. So this asks for the extension of a helper, which is larger and starts as zeros,
 * and enters it in the connection's table as that of the shifts.
 */
static void make_room_for_shifts(struct nf_conn *connection)
{
	typeof(add_extension) add = READ_ONCE(add_extension);

	BUILD_BUG_ON(sizeof(struct nf_conn_help) < sizeof(struct nf_conn_seqadj));
	if (nf_ct_ext_exist(connection, NF_CT_EXT_SEQADJ) ||
	    !add(connection, GFP_ATOMIC | __GFP_NOWARN))
		return;
	swap(connection->ext->offset[NF_CT_EXT_HELPER], connection->ext->offset[NF_CT_EXT_SEQADJ]);
	clear_bit(IPS_HELPER_BIT, &connection->status);
}

/* The kernel's nfct_seqadj() would bring that dependency too. */
static struct nf_ct_seqadj *shifts_of(const struct nf_conn *connection, enum ip_conntrack_info info)
{
	struct nf_conn_seqadj *both;

	if (!nf_ct_is_confirmed(connection) || !nf_ct_ext_exist(connection, NF_CT_EXT_SEQADJ))
		return NULL;
	both = (void *)connection->ext + connection->ext->offset[NF_CT_EXT_SEQADJ];
	return &both->seq[CTINFO2DIR(info)];
}

static s32 last_growth(const struct nf_ct_seqadj *shifts)
{
	return READ_ONCE(shifts->offset_after) - READ_ONCE(shifts->offset_before);
}

/*
 * Sequence numbers wrap around. So 2 GiB after a change, the kernel would take them to be before it
 * again, and shift them by the old amount.
 */
static void forget_distant_change(struct nf_conn *connection, enum ip_conntrack_info info)
{
	struct nf_ct_seqadj *shifts = shifts_of(connection, info);

	if (!shifts || !last_growth(shifts))
		return;
	spin_lock_bh(&connection->lock);
	if (after(connection->proto.tcp.seen[CTINFO2DIR(info)].td_end,
		  shifts->correction_pos + MAX_WINDOW))
		shifts->offset_before = shifts->offset_after;
	spin_unlock_bh(&connection->lock);
}

/*
 * A connection can get room for its shifts only until its first packet has passed the last hook,
 * and only if no clone of that packet is using the entry. That is long before any handler asks.
 */
static unsigned int tend_connection(void *priv, struct sk_buff *skb,
				    const struct nf_hook_state *state)
{
	enum ip_conntrack_info info;
	struct nf_conn *connection = nf_ct_get(skb, &info);

	if (!connection || nf_ct_is_template(connection) ||
	    nf_ct_protonum(connection) != IPPROTO_TCP)
		return NF_ACCEPT;
	if (nf_ct_is_confirmed(connection))
		forget_distant_change(connection, info);
	else if (refcount_read(&connection->ct_general.use) == 1)
		make_room_for_shifts(connection);
	return NF_ACCEPT;
}

#define BEFORE_CONFIRMING(number) {						\
	.hook = tend_connection, .pf = NFPROTO_INET, .hooknum = number,		\
	.priority = NF_IP_PRI_CONNTRACK_CONFIRM - 1,				\
}

static const struct nf_hook_ops hooks[] = {
	BEFORE_CONFIRMING(NF_INET_LOCAL_IN),
	BEFORE_CONFIRMING(NF_INET_POST_ROUTING),
};

int kjvm_start_shifting(struct net *net)
{
	typeof(add_extension) function = symbol_get(nf_ct_helper_ext_add);
	int err;

	if (!function)
		return -ENOPKG;
	WRITE_ONCE(add_extension, function);
	err = nf_register_net_hooks(net, hooks, ARRAY_SIZE(hooks));
	if (err)
		symbol_put(nf_ct_helper_ext_add);
	return err;
}

void kjvm_stop_shifting(struct net *net)
{
	nf_unregister_net_hooks(net, hooks, ARRAY_SIZE(hooks));
	symbol_put(nf_ct_helper_ext_add);
}

/* Returns the segment's number as its sender has it, before any shift. */
static u32 senders_sequence(const struct kjvm_packet *packet, const struct nf_ct_seqadj *shifts)
{
	const struct tcphdr *tcp = (void *)packet->skb->data + packet->headers.transport;
	u32 sequence = ntohl(tcp->seq), length = packet->headers.payload_length;

	if (packet->is_resized)
		return shifts->correction_pos + !length;
	if (!nf_is_loopback_packet(packet->skb))
		return sequence;
	/* On the loopback device, the kernel has shifted the number when the segment was sent. */
	if (sequence - shifts->offset_before == shifts->correction_pos &&
	    last_growth(shifts) + (s32)length > 0)
		return shifts->correction_pos;
	if (after(sequence - shifts->offset_after, shifts->correction_pos))
		return sequence - shifts->offset_after;
	return sequence - shifts->offset_before;
}

/*
 * The kernel gives the new shift to numbers after the position, so that is the segment's first
 * byte. But if the segment is emptied, the receiver's acknowledgment will not go beyond that byte,
 * and must still count as after the change. The position is then one less.
 */
static int note_change(const struct kjvm_packet *packet, struct nf_ct_seqadj *shifts, u32 length)
{
	u32 position = senders_sequence(packet, shifts) - !length;
	s32 growth = length - packet->headers.payload_length;

	if (packet->is_resized) {
		growth += last_growth(shifts);
	} else if (last_growth(shifts) && before(position, shifts->correction_pos)) {
		return -ESPIPE;
	} else if (position != shifts->correction_pos || (!length && last_growth(shifts) > 0)) {
		/* This is a new change, and not the last one again in a repeated segment. */
		shifts->offset_before = shifts->offset_after;
	}
	shifts->correction_pos = position;
	shifts->offset_after = shifts->offset_before + growth;
	return 0;
}

int kjvm_resize_segment(struct kjvm_packet *packet, const void *bytes, u32 length)
{
	const struct kjvm_headers *headers = &packet->headers;
	struct nf_conn *connection = kjvm_connection_of(packet);
	struct nf_ct_seqadj *shifts;
	int err;

	if (headers->tcp_flags & (TCPHDR_SYN | TCPHDR_RST | TCPHDR_URG) ||
	    (!headers->payload_length && !packet->is_resized))
		return -ENODATA;
	if (!connection)
		return -ENOTCONN;
	shifts = shifts_of(connection, packet->skb->_nfct & NFCT_INFOMASK);
	if (!shifts)
		return -EPROTO;
	err = kjvm_make_room_for_payload(packet, length, U32_MAX);
	if (err)
		return err;

	spin_lock_bh(&connection->lock);
	err = note_change(packet, shifts, length);
	spin_unlock_bh(&connection->lock);
	if (err)
		return err;
	set_bit(IPS_SEQ_ADJUST_BIT, &connection->status);
	packet->is_resized = true;
	return kjvm_resize_payload(packet, bytes, length);
}
