// SPDX-License-Identifier: GPL-2.0
/* The native methods of kjvm.net.KernelPacket that read a packet. */
#include <linux/etherdevice.h>

#include "hooks/net/methods.h"
#include "hooks/net/services.h"

/* X(its name in Java, its descriptor, its member of struct kjvm_headers) */
#define HEADER_FIELDS(X) \
	X(destinationPort, "()I", ports[KJVM_DESTINATION]) \
	X(dscp, "()I", dscp) \
	X(icmpCode, "()I", icmp_code) \
	X(icmpType, "()I", icmp_type) \
	X(isFragment, "()Z", is_fragment) \
	X(isMalformed, "()Z", is_malformed) \
	X(length, "()I", length) \
	X(payloadLength, "()I", payload_length) \
	X(protocol, "()I", protocol) \
	X(sourcePort, "()I", ports[KJVM_SOURCE]) \
	X(tcpFlags, "()I", tcp_flags) \
	X(ttl, "()I", ttl) \
	X(version, "()I", version)

/* X(its name in Java, the member at which its eight bytes start) */
#define ADDRESS_HALVES(X) \
	X(destinationHigh, addresses[KJVM_DESTINATION].s6_addr[0]) \
	X(destinationLow, addresses[KJVM_DESTINATION].s6_addr[8]) \
	X(sourceHigh, addresses[KJVM_SOURCE].s6_addr[0]) \
	X(sourceLow, addresses[KJVM_SOURCE].s6_addr[8])

/* X(its name in Java, its value) */
#define GETTERS(X) \
	X(etherType, kjvm_ether_type_of(packet)) \
	X(hookNumber, packet->state->hook) \
	X(mark, packet->skb ? packet->skb->mark : 0) \
	X(payloadOffset, packet->headers.transport ? packet->headers.payload : -1) \
	X(transportOffset, packet->headers.transport ?: -1) \
	X(vlan, kjvm_is_at_link(packet) ? packet->link.vlan : -1)

#define DEFINE_GETTER(name, value) \
	PACKET_METHOD(get_##name) { return kjvm_return_int(thread, value); }
#define DEFINE_FIELD(name, descriptor, member) DEFINE_GETTER(name, packet->headers.member)
#define DEFINE_HALF(name, member) PACKET_METHOD(get_##name) \
	{ return kjvm_return_long(thread, get_unaligned_be64(&packet->headers.member)); }

HEADER_FIELDS(DEFINE_FIELD)
ADDRESS_HALVES(DEFINE_HALF)
GETTERS(DEFINE_GETTER)

PACKET_METHOD(connection_number)
{
	if (!packet->filter->tracks_connections)
		return kjvm_throw(thread, KJVM_IllegalStateException,
				  "connectionState() needs a filter that was attached with trackConnections()");
	return kjvm_return_int(thread, kjvm_connection_state(packet));
}

/*
 * Copies @count bytes to @array. This can fail even within the packet's bounds, because the bytes
 * may be in a device's memory. The barriers keep a copy from starting speculatively on a refused
 * range, and the program from seeing what one has read too much.
 */
static int read_bytes(struct kjvm_thread *thread, const struct kjvm_packet *packet, u32 at,
		      jref array, u32 count)
{
	void *bytes = kjvm_element_range(thread, array, 0, count, 1);
	int err = 0;

	if (!bytes || (!packet->skb && (u64)at + count > packet->size))
		return -EOPNOTSUPP;
	thread->budget -= count / KJVM_BYTES_PER_UNIT;
	kjvm_speculation_barrier();
	if (packet->skb)
		err = skb_copy_bits(packet->skb, at, bytes, count);
	else
		memcpy(bytes, packet->data + at, count);
	kjvm_speculation_barrier();
	return err ? -EOPNOTSUPP : 0;
}

static __always_inline int read_number(struct kjvm_thread *thread, const struct kjvm_packet *packet,
				       s32 offset, u32 size)
{
	const u8 *bytes;
	u8 copy[4];

	if (kjvm_check_range(thread, offset, size, packet->headers.payload_length))
		return -KJVM_THROWN;
	bytes = kjvm_packet_bytes(packet, packet->headers.payload + offset, size, copy);
	if (unlikely(!bytes))
		return -EOPNOTSUPP;
	return kjvm_return_int(thread, size == 1 ? *bytes : size == 2 ? get_unaligned_be16(bytes) :
									 get_unaligned_be32(bytes));
}

PACKET_METHOD(payload_byte)
{
	return read_number(thread, packet, args[1].i, sizeof(u8));
}

PACKET_METHOD(payload_short)
{
	return read_number(thread, packet, args[1].i, sizeof(u16));
}

PACKET_METHOD(payload_int)
{
	return read_number(thread, packet, args[1].i, sizeof(u32));
}

PACKET_METHOD(get_payload)
{
	return kjvm_check_copy(thread, packet, args) ?:
	       read_bytes(thread, packet, packet->headers.payload + args[1].u, args[2].ref,
			  kjvm_length(thread, args[2].ref));
}

/* Copies as much of the payload as fits into an array, and returns how much that is. */
PACKET_METHOD(payload_start)
{
	u32 count;

	if (!args[1].ref)
		return kjvm_throw_null(thread);
	count = min(kjvm_length(thread, args[1].ref), packet->headers.payload_length);
	if (read_bytes(thread, packet, packet->headers.payload, args[1].ref, count))
		count = 0;
	return kjvm_return_int(thread, count);
}

PACKET_METHOD(get_bytes)
{
	if (!args[1].ref)
		return kjvm_throw_null(thread);
	return read_bytes(thread, packet, 0, args[1].ref, kjvm_length(thread, args[1].ref));
}

/* Four bytes at an offset from the IP header, or 0 if the packet ends before them. */
PACKET_METHOD(header_int)
{
	const void *bytes = NULL;
	u8 copy[4];

	if ((u64)args[1].u + sizeof(copy) <= packet->headers.length)
		bytes = kjvm_packet_bytes(packet, args[1].u, sizeof(copy), copy);
	return kjvm_return_int(thread, bytes ? get_unaligned_be32(bytes) : 0);
}

/* An Ethernet address as 48 bits, or -1. */
PACKET_METHOD(link_address)
{
	const u8 *header = (packet->skb ? packet->skb->data : packet->data) - packet->link.length;

	if (!packet->link.is_ethernet)
		return kjvm_return_long(thread, -1);
	return kjvm_return_long(thread, ether_addr_to_u64(header + (args[1].i ? 0 : ETH_ALEN)));
}

/*
 * Allocating a string may sleep, and the packet may be used only in atomic context. So the name is
 * first copied into this structure. Its first member is passed to kjvm_with_event() as the
 * arguments, and the callback finds the rest with container_of().
 */
struct interface_copy {
	union kjvm_slot packet;
	int side;
	char name[IFNAMSIZ];
};

static int copy_interface(struct kjvm_thread *thread, void *event, union kjvm_slot *args)
{
	struct interface_copy *copy = container_of(args, struct interface_copy, packet);
	const struct nf_hook_state *state = ((const struct kjvm_packet *)event)->state;
	const struct net_device *device = copy->side == KJVM_SOURCE ? state->in : state->out;

	if (device)
		strscpy(copy->name, device->name, sizeof(copy->name));
	return 0;
}

static int return_interface(struct kjvm_thread *thread, union kjvm_slot packet, int side)
{
	struct interface_copy copy = { packet, side };
	int status = kjvm_with_event(thread, &copy.packet, copy_interface);

	if (status)
		return kjvm_explain_packet_error(thread, status);
	return kjvm_return_new(thread, kjvm_new_string(thread, kjvm_name_of(copy.name)));
}

static int input_interface(struct kjvm_thread *thread, union kjvm_slot *args)
{
	return return_interface(thread, args[0], KJVM_SOURCE);
}

static int output_interface(struct kjvm_thread *thread, union kjvm_slot *args)
{
	return return_interface(thread, args[0], KJVM_DESTINATION);
}

static_assert(sizeof(struct kjvm_headers) == sizeof_field(struct kjvm_event_view, words));

#define LIST_GETTER(name, value) { #name, "()I", get_##name, KJVM_NATIVE_LEAF },
#define LIST_FIELD(name, descriptor, member) { #name, descriptor, get_##name, KJVM_NATIVE_LEAF, { \
	offsetof(struct kjvm_headers, member), sizeof_field(struct kjvm_headers, member),	\
	.is_signed = is_signed_type(typeof_member(struct kjvm_headers, member)) } },
#define LIST_HALF(name, member) { #name, "()J", get_##name, KJVM_NATIVE_LEAF, {			\
	offsetof(struct kjvm_headers, member), sizeof(u64), .is_big_endian = true } },

static const struct kjvm_native methods[] = {
	HEADER_FIELDS(LIST_FIELD)
	ADDRESS_HALVES(LIST_HALF)
	GETTERS(LIST_GETTER)
	{ "connectionNumber", "()I", connection_number, KJVM_NATIVE_LEAF },
	{ "getBytes", "([B)V", get_bytes, KJVM_NATIVE_LEAF },
	{ "getPayload", "(I[B)V", get_payload, KJVM_NATIVE_LEAF },
	{ "headerInt", "(I)I", header_int, KJVM_NATIVE_LEAF },
	{ "inputInterface", "()Ljava/lang/String;", input_interface, KJVM_NATIVE_ATOMIC },
	{ "linkAddress", "(I)J", link_address, KJVM_NATIVE_LEAF },
	{ "outputInterface", "()Ljava/lang/String;", output_interface, KJVM_NATIVE_ATOMIC },
	{ "readByte", "(I)I", payload_byte, KJVM_NATIVE_LEAF },
	{ "readInt", "(I)I", payload_int, KJVM_NATIVE_LEAF },
	{ "readShort", "(I)I", payload_short, KJVM_NATIVE_LEAF },
	{ "readStart", "([B)I", payload_start, KJVM_NATIVE_LEAF },
};

KJVM_NATIVES(KernelPacket, "kjvm/net/KernelPacket", methods);
