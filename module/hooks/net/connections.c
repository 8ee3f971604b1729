// SPDX-License-Identifier: GPL-2.0
/* What a packet belongs to: its tracked connection, which can be translated, and its socket. */
#include <linux/netfilter/nfnetlink_conntrack.h>
#include <net/dst.h>
#include <net/inet_hashtables.h>
#include <net/netlink.h>
#include <net/sock.h>

#include "hooks/net/services.h"

/* As in kjvm.net.ConnectionState. */
enum { STATE_NEW, STATE_ESTABLISHED, STATE_RELATED, STATE_INVALID, STATE_UNTRACKED };

int kjvm_connection_state(const struct kjvm_packet *packet)
{
	enum ip_conntrack_info info;
	const struct nf_conn *connection = nf_ct_get(packet->skb, &info);

	if (!connection || nf_ct_is_template(connection))
		return info == IP_CT_UNTRACKED ? STATE_UNTRACKED : STATE_INVALID;
	if (info == IP_CT_NEW)
		return STATE_NEW;
	return info % IP_CT_IS_REPLY == IP_CT_RELATED ? STATE_RELATED : STATE_ESTABLISHED;
}

/*
 * The packet may not have been tracked yet: its filter may come before connection tracking, or
 * tracking was turned on while the packet was held. The kernel never tracks a packet twice.
 */
struct nf_conn *kjvm_connection_of(struct kjvm_packet *packet)
{
	enum ip_conntrack_info info;
	struct nf_conn *connection;

	if (kjvm_is_at_link(packet) || packet->headers.is_fragment || packet->headers.is_malformed)
		return NULL;
	packet->filter->services->track(packet->skb, packet->state);
	connection = nf_ct_get(packet->skb, &info);
	return connection && !nf_ct_is_template(connection) ? connection : NULL;
}

/*
 * A translation in the form of netlink's attributes. A module that does not depend on nf_nat can
 * set one up only through the function that serves netlink.
 */
struct request {
	struct nlattr whole;
	struct nlattr address_header;
	struct in6_addr address;
	struct nlattr ports_header, port_header;
	__be16 port, padding;
};

static int set_up(struct nf_conn *connection, enum nf_nat_manip_type kind,
		  const struct in6_addr *address, int port)
{
	const struct nf_nat_hook *nat = rcu_dereference(nf_nat_hook);
	struct request request = {
		.whole = { port < 0 ? offsetof(struct request, ports_header) : sizeof(request) },
		.address_header = { nla_attr_size(sizeof(*address)), CTA_NAT_V6_MINIP },
		.address = *address,
		.ports_header = { nla_attr_size(nla_total_size(sizeof(__be16))), CTA_NAT_PROTO },
		.port_header = { nla_attr_size(sizeof(__be16)), CTA_PROTONAT_PORT_MIN },
		.port = htons(port),
	};

	/* An IPv4 address is shorter, so an empty attribute fills the rest of its place. */
	if (nf_ct_l3num(connection) == NFPROTO_IPV4) {
		struct nlattr filler = { sizeof(*address) - sizeof(__be32), CTA_NAT_UNSPEC };

		request.address_header.nla_len = nla_attr_size(sizeof(__be32));
		request.address_header.nla_type = CTA_NAT_V4_MINIP;
		request.address.s6_addr32[0] = address->s6_addr32[3];
		memcpy(&request.address.s6_addr32[1], &filler, sizeof(filler));
	}
	return nat->parse_nat_setup(connection, kind, &request.whole);
}

/* Translates a packet from the client. It is harmless if the kernel later does the same. */
static int rewrite(struct kjvm_packet *packet, struct nf_conn *connection)
{
	unsigned int hook = packet->state->hook;

	if (packet->filter->services->translate(connection, IP_CT_NEW, hook, packet->skb) !=
	    NF_ACCEPT)
		return -ENOMEM;
	if (hook == NF_INET_PRE_ROUTING)
		skb_dst_drop(packet->skb);
	return kjvm_readdress(packet);
}

int kjvm_set_up_nat(struct kjvm_packet *packet, int side, const struct in6_addr *address, int port)
{
	enum nf_nat_manip_type kind = side == KJVM_SOURCE ? NF_NAT_MANIP_SRC : NF_NAT_MANIP_DST;
	unsigned int hook = packet->state->hook;
	struct sk_buff *skb = packet->skb;
	bool was_tracked = skb && skb_nfct(skb);
	struct nf_conn *connection;
	int err;

	if (kjvm_is_at_link(packet) || hook == NF_INET_FORWARD || HOOK2MANIP(hook) != kind)
		return -EDOM;
	connection = kjvm_connection_of(packet);
	if (!connection)
		return -ENOTCONN;
	if ((skb->_nfct & NFCT_INFOMASK) >= IP_CT_IS_REPLY)
		return 0;
	/* A packet that was held while translation was being turned on has missed the kernel's. */
	if (nf_ct_is_confirmed(connection))
		return was_tracked || (skb->_nfct & NFCT_INFOMASK) == IP_CT_RELATED ? 0 :
		       rewrite(packet, connection);
	/*
	 * If the filter runs after the kernel's NAT, the kernel has noted that the destination is
	 * final. It can still be changed, since no table has the connection yet. But a connection
	 * whose source is final is already in NAT's own table.
	 */
	if (kind == NF_NAT_MANIP_DST)
		clear_bit(IPS_DST_NAT_DONE_BIT, &connection->status);
	else if (nf_nat_initialized(connection, kind))
		return -EALREADY;

	err = set_up(connection, kind, address, packet->headers.ports[side] < 0 ? -1 : port);
	return err ?: rewrite(packet, connection);
}

static s64 owner_of(struct sock *socket)
{
	socket = sk_to_full_sk(socket);
	if (!socket || !sk_fullsock(socket))
		return -1;
	return from_kuid_munged(&init_user_ns, READ_ONCE(socket->sk_uid));
}

s64 kjvm_socket_owner(const struct kjvm_packet *packet)
{
	const struct kjvm_headers *headers = &packet->headers;
	const struct nf_hook_state *state = packet->state;
	struct sk_buff *skb = packet->skb;
	struct sock *socket;
	s64 owner;

	/* A packet that came through veth may still point to its sender in another namespace. */
	if (state->out)
		return skb->sk && net_eq(sock_net(skb->sk), state->net) ? owner_of(skb->sk) : -1;
	if (state->hook != NF_INET_LOCAL_IN || !headers->transport ||
	    (headers->protocol != IPPROTO_TCP && headers->protocol != IPPROTO_UDP))
		return -1;
	socket = packet->filter->services->find_socket[headers->version == 6](state->net, skb,
									      state->in);
	owner = owner_of(socket);
	if (socket)
		sock_gen_put(socket);
	return owner;
}
