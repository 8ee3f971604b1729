// SPDX-License-Identifier: GPL-2.0
/* The natives of kjvm.net.KernelPacket that change, answer, redirect or translate a packet. */
#include <linux/etherdevice.h>

#include "hooks/net/frames.h"
#include "hooks/net/methods.h"
#include "hooks/net/services.h"

/* The result of a method whose service has to be started first. As in kjvm.net.KernelPacket. */
#define NEEDS_SERVICE (-2)

static const char *reason_for(int status)
{
	switch (status) {
	case -ESTALE:
		return "a Packet is valid only in its handler, and on that thread: copy what you need";
	case -ETIME:
		return "the packet has gone on without its handler's verdict";
	case -EOPNOTSUPP:
		return "this packet lacks that field, or has a checksum that cannot be kept right";
	case -EPROTO:
		return "a TCP segment can change its length only at a netfilter hook, in a connection that began after a filter with trackConnections() was attached";
	case -ENODATA:
		return "a TCP segment can change its length only if it has data, and none of the flags SYN, RST and URG";
	case -ESPIPE:
		return "this TCP segment can no longer change its length, because a later one has";
	case -EPROTOTYPE:
		return "only a UDP datagram can be answered with reply()";
	case -EMSGSIZE:
		return "the packet would be too long for IP, or for the interface that sends it";
	case -ENOSPC:
		return "one call of a handler may answer or redirect " __stringify(KJVM_MAX_OUTBOX)
		       " times";
	case -EMEDIUMTYPE:
		return "this needs XDP or tc, and Ethernet interfaces; sendBack() also needs a frame that has arrived";
	case -EDOM:
		return "dnat() works at PRE_ROUTING and LOCAL_OUT, and snat() at POST_ROUTING and LOCAL_IN";
	case -EALREADY:
		return "the connection's source has already been chosen: call snat() once, in a filter with a priority below 100";
	case -ENOTCONN:
		return "this packet belongs to no tracked connection";
	}
	return NULL;
}

int kjvm_explain_packet_error(struct kjvm_thread *thread, int status)
{
	const char *reason = reason_for(status);

	return reason ? kjvm_throw(thread, KJVM_IllegalStateException, "%s", reason) : status;
}

void kjvm_show_headers(struct kjvm_thread *thread, const struct kjvm_packet *packet)
{
	kjvm_show_event(thread, &packet->headers);
}

/* Returns the elements of a byte array that is about to be copied. */
static const void *bytes_of(struct kjvm_thread *thread, jref array)
{
	thread->budget -= kjvm_length(thread, array) / KJVM_BYTES_PER_UNIT;
	return kjvm_elements(thread, array);
}

PACKET_METHOD(set_payload)
{
	return kjvm_check_copy(thread, packet, args) ?: kjvm_need_buffer(packet) ?:
	       kjvm_set_payload(packet, args[1].u, bytes_of(thread, args[2].ref),
				kjvm_length(thread, args[2].ref));
}

static bool is_tracked_segment(const struct kjvm_packet *packet)
{
	return packet->headers.protocol == IPPROTO_TCP && packet->headers.transport &&
	       !kjvm_is_at_link(packet) && kjvm_service_is_on(packet, KJVM_SHIFTING);
}

PACKET_METHOD(try_replace_payload)
{
	/* Nothing can fragment a frame once it has reached egress. */
	u32 most = packet->state->hook == KJVM_TC_EGRESS ? READ_ONCE(packet->state->out->mtu) :
							   U32_MAX;
	const void *bytes;
	u32 length;

	if (!args[1].ref)
		return kjvm_throw_null(thread);
	bytes = bytes_of(thread, args[1].ref);
	length = kjvm_length(thread, args[1].ref);
	if (length == packet->headers.payload_length || !is_tracked_segment(packet))
		return kjvm_need_buffer(packet) ?:
		       kjvm_replace_payload(packet, bytes, length, most) ?:
		       kjvm_return_int(thread, 0);
	/* The connection needs tracking from now on, even if this filter is replaced. */
	if (!kjvm_service_is_on(packet, KJVM_TRACKING))
		return kjvm_return_int(thread, NEEDS_SERVICE);
	return kjvm_resize_segment(packet, bytes, length) ?: kjvm_return_int(thread, 0);
}

PACKET_METHOD(set_mark)
{
	if (kjvm_need_buffer(packet))
		return -ENOMEM;
	packet->needs_route |= packet->skb->mark != args[1].u;
	packet->is_changed = true;
	packet->skb->mark = args[1].u;
	return 0;
}

/* kjvm.net.Packet has already checked the arguments of these five methods. */

PACKET_METHOD(write_address)
{
	struct in6_addr address = kjvm_address_in(args + 2);

	return kjvm_need_buffer(packet) ?: kjvm_set_address(packet, !!args[1].i, &address);
}

PACKET_METHOD(write_port)
{
	return kjvm_need_buffer(packet) ?: kjvm_set_port(packet, !!args[1].i, args[2].u);
}

PACKET_METHOD(write_ttl)
{
	return kjvm_need_buffer(packet) ?: kjvm_set_ttl(packet, args[1].u);
}

PACKET_METHOD(write_dscp)
{
	return kjvm_need_buffer(packet) ?: kjvm_set_dscp(packet, args[1].u);
}

PACKET_METHOD(write_link_address)
{
	u8 address[ETH_ALEN];

	u64_to_ether_addr(args[2].bits, address);
	return kjvm_need_buffer(packet) ?: kjvm_set_link_address(packet, !!args[1].i, address);
}

PACKET_METHOD(answer)
{
	if (!args[1].ref)
		return kjvm_throw_null(thread);
	return kjvm_need_buffer(packet) ?:
	       kjvm_reply(packet, bytes_of(thread, args[1].ref), kjvm_length(thread, args[1].ref));
}

/* A null name sends the frame back. */
PACKET_METHOD(send_to)
{
	const struct net_device *device = NULL;
	char name[ALTIFNAMSIZ];

	if (args[1].ref) {
		kjvm_encode_string(thread, args[1].ref, name, sizeof(name));
		device = dev_get_by_name_rcu(packet->state->net, name);
		if (!device)
			return kjvm_return_int(thread, false);
	}
	return kjvm_need_buffer(packet) ?: kjvm_redirect(packet, device) ?:
	       kjvm_return_int(thread, true);
}

/* The arguments are the side, the address and the port. Returns whether there is a connection. */
PACKET_METHOD(try_translate)
{
	struct in6_addr address = kjvm_address_in(args + 2);
	int err;

	if (!kjvm_is_at_link(packet) && !kjvm_service_is_on(packet, KJVM_NAT))
		return kjvm_return_int(thread, NEEDS_SERVICE);
	err = kjvm_set_up_nat(packet, !!args[1].i, &address, args[6].i);
	return err && err != -ENOTCONN ? err : kjvm_return_int(thread, !err);
}

/* Sets the connection's mark unless the argument is negative. Returns the mark, or -1. */
PACKET_METHOD(try_connection_mark)
{
	struct nf_conn *connection;

	if (!kjvm_is_at_link(packet) && !kjvm_service_is_on(packet, KJVM_TRACKING))
		return kjvm_return_long(thread, NEEDS_SERVICE);
	connection = kjvm_connection_of(packet);
	if (!connection)
		return args[1].j < 0 ? kjvm_return_long(thread, -1) : -ENOTCONN;
#ifdef CONFIG_NF_CONNTRACK_MARK
	if (args[1].j >= 0)
		WRITE_ONCE(connection->mark, args[1].j);
	return kjvm_return_long(thread, READ_ONCE(connection->mark));
#else
	return -EOPNOTSUPP;
#endif
}

PACKET_METHOD(try_socket_owner)
{
	if (!kjvm_can_find_socket(packet))
		return kjvm_return_long(thread, NEEDS_SERVICE);
	return kjvm_return_long(thread, kjvm_socket_owner(packet));
}

static const struct kjvm_native methods[] = {
	{ "answer", "([B)V", answer, KJVM_NATIVE_LEAF },
	{ "sendTo", "(Ljava/lang/String;)Z", send_to, KJVM_NATIVE_LEAF },
	{ "setMark", "(I)V", set_mark, KJVM_NATIVE_LEAF },
	{ "tryConnectionMark", "(J)J", try_connection_mark, KJVM_NATIVE_LEAF },
	{ "tryReplacePayload", "([B)I", try_replace_payload, KJVM_NATIVE_LEAF },
	{ "trySocketOwner", "()J", try_socket_owner, KJVM_NATIVE_LEAF },
	{ "tryTranslate", "(IJJI)I", try_translate, KJVM_NATIVE_LEAF },
	{ "writeAddress", "(IJJ)V", write_address, KJVM_NATIVE_LEAF },
	{ "writeDscp", "(I)V", write_dscp, KJVM_NATIVE_LEAF },
	{ "writeLinkAddress", "(IJ)V", write_link_address, KJVM_NATIVE_LEAF },
	{ "writePayload", "(I[B)V", set_payload, KJVM_NATIVE_LEAF },
	{ "writePort", "(II)V", write_port, KJVM_NATIVE_LEAF },
	{ "writeTtl", "(I)V", write_ttl, KJVM_NATIVE_LEAF },
};

KJVM_NATIVES(PacketActions, "kjvm/net/KernelPacket", methods);
