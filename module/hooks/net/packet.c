// SPDX-License-Identifier: GPL-2.0
/*
 * The native methods of kjvm.net.KernelPacket. The Java object has no pointer to the packet. Each
 * method finds the packet through the calling thread's carrier, after checking that the object
 * belongs to the carrier's current call.
 */
#include <linux/netdevice.h>
#include <net/netfilter/nf_conntrack.h>

#include "hooks/carrier/carrier.h"
#include "hooks/net/filter.h"
#include "lib/compat.h"
#include "natives/natives.h"

#define BYTES_PER_UNIT 32	/* bytes copied for one unit of the thread's budget */

/* As in kjvm.net.ConnectionState. */
enum { STATE_NEW, STATE_ESTABLISHED, STATE_RELATED, STATE_INVALID, STATE_UNTRACKED };

static noinline int explain(struct kjvm_thread *thread, int status)
{
	switch (status) {
	case -ESTALE:
		return kjvm_throw(thread, KJVM_IllegalStateException,
				  "a Packet is valid only in its handler, and on that thread: copy what you need");
	case -ETIME:
		return kjvm_throw(thread, KJVM_IllegalStateException,
				  "the packet has gone on without its handler's verdict");
	case -EOPNOTSUPP:
		return kjvm_throw(thread, KJVM_IllegalStateException,
				  "this packet lacks that field, or has a checksum that cannot be kept right");
	}
	return status;
}

/*
 * Defines the native method @name. The body that follows the macro runs in atomic context, and gets
 * the packet as an argument.
 */
#define PACKET_METHOD(name)									\
	static __always_inline int name##_of(struct kjvm_thread *thread,			\
					     struct kjvm_packet *packet, union kjvm_slot *args);\
	static __always_inline int name##_fn(struct kjvm_thread *thread, void *event,		\
					     union kjvm_slot *args)				\
	{											\
		return name##_of(thread, event, args);						\
	}											\
	static int name(struct kjvm_thread *thread, union kjvm_slot *args)			\
	{											\
		int status = kjvm_with_event(thread, args, name##_fn);				\
												\
		return likely(!status) ? 0 : explain(thread, status);				\
	}											\
	static __always_inline int name##_of(struct kjvm_thread *thread,			\
					     struct kjvm_packet *packet, union kjvm_slot *args)

/* X(its name in Java, its descriptor, its value) */
#define GETTERS(X) \
	X(destinationPort, "()I", packet->headers.ports[KJVM_DESTINATION]) \
	X(dscp, "()I", packet->headers.dscp) \
	X(hookNumber, "()I", packet->state->hook) \
	X(icmpCode, "()I", packet->headers.icmp_code) \
	X(icmpType, "()I", packet->headers.icmp_type) \
	X(isFragment, "()Z", packet->headers.is_fragment) \
	X(isMalformed, "()Z", packet->headers.is_malformed) \
	X(length, "()I", packet->skb->len - skb_network_offset(packet->skb)) \
	X(mark, "()I", packet->skb->mark) \
	X(payloadLength, "()I", packet->headers.payload_length) \
	X(protocol, "()I", packet->headers.protocol) \
	X(sourcePort, "()I", packet->headers.ports[KJVM_SOURCE]) \
	X(tcpFlags, "()I", packet->headers.tcp_flags) \
	X(ttl, "()I", packet->headers.ttl) \
	X(version, "()I", packet->headers.version)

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

static int check_range(struct kjvm_thread *thread, s32 offset, s32 count, u32 length)
{
	if (likely((u64)(u32)offset + (u32)count <= length))
		return 0;
	return kjvm_throw(thread, KJVM_IndexOutOfBoundsException,
			  "Range [%d, %d + %d) out of bounds for length %u", offset, offset, count,
			  length);
}

/* This can fail even within the packet's bounds, because the bytes may be in a device's memory. */
static int read_bytes(struct kjvm_thread *thread, const struct kjvm_packet *packet, u32 at,
		      void *bytes, u32 count)
{
	thread->budget -= count / BYTES_PER_UNIT;
	return skb_copy_bits(packet->skb, at, bytes, count) ? -EOPNOTSUPP : 0;
}

static __always_inline int read_number(struct kjvm_thread *thread, const struct kjvm_packet *packet,
				       s32 offset, u32 size)
{
	const u8 *bytes;
	u8 copy[4];

	if (check_range(thread, offset, size, packet->headers.payload_length))
		return -KJVM_THROWN;
	bytes = skb_header_pointer(packet->skb, packet->headers.payload + offset, size, copy);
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

/* The arguments are an offset in the payload and an array, all of which is to be copied. */
static int check_copy(struct kjvm_thread *thread, const struct kjvm_packet *packet,
		      const union kjvm_slot *args)
{
	if (!args[2].ref)
		return kjvm_throw_null(thread);
	return check_range(thread, args[1].i, kjvm_length(thread, args[2].ref),
			   packet->headers.payload_length);
}

PACKET_METHOD(get_payload)
{
	return check_copy(thread, packet, args) ?:
	       read_bytes(thread, packet, packet->headers.payload + args[1].u,
			  kjvm_elements(thread, args[2].ref), kjvm_length(thread, args[2].ref));
}

PACKET_METHOD(set_payload)
{
	if (check_copy(thread, packet, args))
		return -KJVM_THROWN;
	thread->budget -= kjvm_length(thread, args[2].ref) / BYTES_PER_UNIT;
	return kjvm_set_payload(packet, args[1].u, kjvm_elements(thread, args[2].ref),
				kjvm_length(thread, args[2].ref));
}

PACKET_METHOD(get_bytes)
{
	if (!args[1].ref)
		return kjvm_throw_null(thread);
	return read_bytes(thread, packet, skb_network_offset(packet->skb),
			  kjvm_elements(thread, args[1].ref), kjvm_length(thread, args[1].ref));
}

PACKET_METHOD(set_mark)
{
	packet->needs_route |= packet->skb->mark != args[1].u;
	packet->skb->mark = args[1].u;
	return 0;
}

/* kjvm.net.Packet has already checked the arguments of these four methods. */

PACKET_METHOD(write_address)
{
	struct in6_addr address;

	put_unaligned_be64(args[2].bits, address.s6_addr);
	put_unaligned_be64(args[4].bits, address.s6_addr + sizeof(u64));
	return kjvm_set_address(packet, !!args[1].i, &address);
}

PACKET_METHOD(write_port)
{
	return kjvm_set_port(packet, !!args[1].i, args[2].u);
}

PACKET_METHOD(write_ttl)
{
	return kjvm_set_ttl(packet, args[1].u);
}

PACKET_METHOD(write_dscp)
{
	return kjvm_set_dscp(packet, args[1].u);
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
		return explain(thread, status);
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
		return explain(thread, status);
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
	{ "inputInterface", "()Ljava/lang/String;", input_interface, KJVM_NATIVE_ATOMIC },
	{ "outputInterface", "()Ljava/lang/String;", output_interface, KJVM_NATIVE_ATOMIC },
	{ "payloadByte", "(I)I", payload_byte, KJVM_NATIVE_LEAF },
	{ "payloadInt", "(I)I", payload_int, KJVM_NATIVE_LEAF },
	{ "payloadShort", "(I)I", payload_short, KJVM_NATIVE_LEAF },
	{ "setMark", "(I)V", set_mark, KJVM_NATIVE_LEAF },
	{ "setPayload", "(I[B)V", set_payload, KJVM_NATIVE_LEAF },
	{ "source", "()Lkjvm/net/Address;", source, KJVM_NATIVE_ATOMIC },
	{ "writeAddress", "(IJJ)V", write_address, KJVM_NATIVE_LEAF },
	{ "writeDscp", "(I)V", write_dscp, KJVM_NATIVE_LEAF },
	{ "writePort", "(II)V", write_port, KJVM_NATIVE_LEAF },
	{ "writeTtl", "(I)V", write_ttl, KJVM_NATIVE_LEAF },
};

KJVM_NATIVES(KernelPacket, "kjvm/net/KernelPacket", methods);
