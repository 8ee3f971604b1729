// SPDX-License-Identifier: GPL-2.0
/* The native methods of kjvm.net.KernelPacket that read a packet. */
#include <linux/etherdevice.h>
#include <net/netfilter/nf_conntrack.h>

#include "hooks/net/methods.h"

/* As in kjvm.net.ConnectionState. */
enum { STATE_NEW, STATE_ESTABLISHED, STATE_RELATED, STATE_INVALID, STATE_UNTRACKED };

static int ether_type_of(const struct kjvm_packet *packet)
{
	if (kjvm_is_at_link(packet))
		return packet->link.type;
	return packet->headers.version == 4 ? ETH_P_IP : ETH_P_IPV6;
}

/* X(its name in Java, its descriptor, its value) */
#define GETTERS(X) \
	X(destinationPort, "()I", packet->headers.ports[KJVM_DESTINATION]) \
	X(dscp, "()I", packet->headers.dscp) \
	X(etherType, "()I", ether_type_of(packet)) \
	X(hookNumber, "()I", packet->state->hook) \
	X(icmpCode, "()I", packet->headers.icmp_code) \
	X(icmpType, "()I", packet->headers.icmp_type) \
	X(isFragment, "()Z", packet->headers.is_fragment) \
	X(isMalformed, "()Z", packet->headers.is_malformed) \
	X(length, "()I", packet->headers.length) \
	X(mark, "()I", packet->skb ? packet->skb->mark : 0) \
	X(payloadLength, "()I", packet->headers.payload_length) \
	X(payloadOffset, "()I", packet->headers.transport ? packet->headers.payload : -1) \
	X(protocol, "()I", packet->headers.protocol) \
	X(sourcePort, "()I", packet->headers.ports[KJVM_SOURCE]) \
	X(tcpFlags, "()I", packet->headers.tcp_flags) \
	X(transportOffset, "()I", packet->headers.transport ?: -1) \
	X(ttl, "()I", packet->headers.ttl) \
	X(version, "()I", packet->headers.version) \
	X(vlan, "()I", kjvm_is_at_link(packet) ? packet->link.vlan : -1)

#define DEFINE_GETTER(name, descriptor, value) \
	PACKET_METHOD(get_##name) { return kjvm_return_int(thread, value); }
GETTERS(DEFINE_GETTER)

PACKET_METHOD(connection_number)
{
	enum ip_conntrack_info info;

	if (!packet->filter->tracks_connections)
		return kjvm_throw(thread, KJVM_IllegalStateException,
				  "connectionState() needs a filter that was attached with trackConnections()");
	if (!nf_ct_get(packet->skb, &info) || nf_ct_is_template((void *)skb_nfct(packet->skb)))
		return kjvm_return_int(thread,
				       info == IP_CT_UNTRACKED ? STATE_UNTRACKED : STATE_INVALID);
	if (info == IP_CT_NEW)
		return kjvm_return_int(thread, STATE_NEW);
	return kjvm_return_int(thread, info % IP_CT_IS_REPLY == IP_CT_RELATED ? STATE_RELATED :
									      STATE_ESTABLISHED);
}

/*
 * Fills all of @array. This can fail even within the packet's bounds, because the bytes may be in a
 * device's memory. The barriers keep a copy from starting speculatively on a refused range, and the
 * program from seeing what one has read too much.
 */
static int read_bytes(struct kjvm_thread *thread, const struct kjvm_packet *packet, u32 at,
		      jref array)
{
	u32 count = kjvm_length(thread, array);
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
	       read_bytes(thread, packet, packet->headers.payload + args[1].u, args[2].ref);
}

PACKET_METHOD(get_bytes)
{
	if (!args[1].ref)
		return kjvm_throw_null(thread);
	return read_bytes(thread, packet, 0, args[1].ref);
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
 * Allocating an object may sleep, and the packet may be used only in atomic context. So the values
 * are first copied into this structure. Its first member is passed to kjvm_with_event() as the
 * arguments, and the callback finds the rest with container_of().
 */
struct address_copy {
	union kjvm_slot packet;
	struct kjvm_address_class layout;
	u64 high, low;
	u8 side;
	bool is_ipv6;
};

static __always_inline int copy_address(struct kjvm_thread *thread, void *event,
					union kjvm_slot *args)
{
	struct address_copy *copy = container_of(args, struct address_copy, packet);
	const struct kjvm_packet *packet = event;
	const u8 *bytes = packet->headers.addresses[copy->side].s6_addr;

	copy->layout = packet->filter->address;
	copy->high = get_unaligned_be64(bytes);
	copy->low = get_unaligned_be64(bytes + sizeof(u64));
	copy->is_ipv6 = packet->headers.version == 6;
	return 0;
}

/* Does what Address's constructor does. */
static __always_inline int return_endpoint(struct kjvm_thread *thread, union kjvm_slot packet,
					   int side)
{
	struct address_copy copy = { packet, .side = side };
	int status = kjvm_with_event(thread, &copy.packet, copy_address);
	jref address;

	if (unlikely(status))
		return kjvm_explain_packet_error(thread, status);
	address = kjvm_new_instance_quickly(thread, copy.layout.class);
	if (unlikely(!address))
		return -KJVM_THROWN;
	*(u64 *)kjvm_at(thread, address, copy.layout.high) = copy.high;
	*(u64 *)kjvm_at(thread, address, copy.layout.low) = copy.low;
	*(u8 *)kjvm_at(thread, address, copy.layout.is_ipv6) = copy.is_ipv6;
	*(u32 *)kjvm_at(thread, address, copy.layout.hash) =
		(copy.high * 31 + copy.low) * 0x9e3779b97f4a7c15 >> 32;
	/*
	 * The fields of Address are final. Java requires that a thread which gets the reference,
	 * even through a data race, sees their values. So they must be written before any store
	 * that publishes the object.
	 */
	smp_wmb();
	return kjvm_return_ref(thread, address);
}

static int source(struct kjvm_thread *thread, union kjvm_slot *args)
{
	return return_endpoint(thread, args[0], KJVM_SOURCE);
}

static int destination(struct kjvm_thread *thread, union kjvm_slot *args)
{
	return return_endpoint(thread, args[0], KJVM_DESTINATION);
}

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

#define LIST_GETTER(name, descriptor, value) { #name, descriptor, get_##name, KJVM_NATIVE_LEAF },

static const struct kjvm_native methods[] = {
	GETTERS(LIST_GETTER)
	{ "connectionNumber", "()I", connection_number, KJVM_NATIVE_LEAF },
	{ "destination", "()Lkjvm/net/Address;", destination, KJVM_NATIVE_ATOMIC },
	{ "getBytes", "([B)V", get_bytes, KJVM_NATIVE_LEAF },
	{ "getPayload", "(I[B)V", get_payload, KJVM_NATIVE_LEAF },
	{ "headerInt", "(I)I", header_int, KJVM_NATIVE_LEAF },
	{ "inputInterface", "()Ljava/lang/String;", input_interface, KJVM_NATIVE_ATOMIC },
	{ "linkAddress", "(I)J", link_address, KJVM_NATIVE_LEAF },
	{ "outputInterface", "()Ljava/lang/String;", output_interface, KJVM_NATIVE_ATOMIC },
	{ "payloadByte", "(I)I", payload_byte, KJVM_NATIVE_LEAF },
	{ "payloadInt", "(I)I", payload_int, KJVM_NATIVE_LEAF },
	{ "payloadShort", "(I)I", payload_short, KJVM_NATIVE_LEAF },
	{ "source", "()Lkjvm/net/Address;", source, KJVM_NATIVE_ATOMIC },
};

KJVM_NATIVES(KernelPacket, "kjvm/net/KernelPacket", methods);
