// SPDX-License-Identifier: GPL-2.0
/*
 * A packet's path while some capture is on. The packet is copied before its handler can change it,
 * and the copy gets its verdict later. Nothing here changes the packet or its verdict.
 */
#include <linux/if_vlan.h>
#include <linux/rculist.h>

#include "hooks/lineage.h"
#include "hooks/net/records.h"
#include "hooks/net/services.h"

/* The start of a packet's frame, up to its IP header. */
struct link_header {
	u8 bytes[KJVM_MAX_LINK_HEADER + VLAN_HLEN];
	u32 length;
};

static void append(struct link_header *header, const void *bytes, u32 length)
{
	memcpy(header->bytes + header->length, bytes, length);
	header->length += length;
}

/*
 * tcpdump reads a file only if all of its packets have the same kind of link header. So a packet
 * without an Ethernet header gets a blank one. A VLAN tag that the kernel has taken out of the
 * frame is put back.
 */
static void make_link_header(const struct kjvm_packet *packet, struct link_header *header)
{
	const struct sk_buff *skb = packet->skb;
	struct ethhdr blank = { .h_proto = htons(kjvm_ether_type_of(packet)) };
	u32 length = sizeof(blank), type_at = offsetof(struct ethhdr, h_proto);
	const u8 *bytes = (const u8 *)&blank;

	if (packet->link.is_ethernet) {
		length = packet->link.length;
		bytes = (skb ? skb->data : packet->data) - length;
	}
	header->length = 0;
	append(header, bytes, type_at);
	if (packet->state->hook > KJVM_XDP && skb_vlan_tag_present(skb)) {
		__be16 tag[] = { skb->vlan_proto, htons(skb_vlan_tag_get(skb)) };

		append(header, tag, sizeof(tag));
	}
	append(header, bytes + type_at, length - type_at);
}

/* Returns how many bytes it has copied. They are fewer if the rest is in a device's memory. */
static u32 copy_frame(struct kjvm_packet_record *record, const struct kjvm_packet *packet,
		      const struct link_header *header, u32 size)
{
	struct kjvm_cursor cursor = kjvm_cursor_at(record, record + 1);
	u32 at = 0;

	while (at < size) {
		u32 count = (at < header->length ? min(size, header->length) : size) - at;
		void *to = kjvm_cursor_advance(&cursor, &count);

		if (at < header->length)
			memcpy(to, header->bytes + at, count);
		else if (!packet->skb)
			memcpy(to, packet->data + at - header->length, count);
		else if (skb_copy_bits(packet->skb, at - header->length, to, count))
			break;
		at += count;
	}
	return at;
}

static s64 connection_mark_of(const struct kjvm_packet *packet)
{
#ifdef CONFIG_NF_CONNTRACK_MARK
	const struct nf_conn *connection =
		kjvm_is_at_link(packet) ? NULL : (void *)skb_nfct(packet->skb);

	if (connection && !nf_ct_is_template(connection))
		return READ_ONCE(connection->mark);
#endif
	return -1;
}

static void describe(struct kjvm_captured_packet *to, const struct kjvm_packet *packet)
{
	const struct net_device *devices[] = { packet->state->in, packet->state->out };
	const struct kjvm_headers *headers = &packet->headers;
	const struct kjvm_filter *filter = packet->filter;
	const struct sk_buff *skb = packet->skb;

	to->time_ns = ktime_get_real_ns();
	to->vm = filter->handler.hook.sandbox->id;
	to->filter = filter->handler.hook.id;
	to->hook = packet->state->hook;
	to->mark = skb ? skb->mark : 0;
	to->flags = (packet->link.is_ethernet ? KJVM_CAPTURED_ETHERNET : 0) |
		    (skb && skb_is_gso(skb) ? KJVM_CAPTURED_MERGED : 0);
	to->version = headers->version;
	to->protocol = headers->protocol;
	to->connection_state = filter->tracks_connections ? kjvm_connection_state(packet) : -1;
	to->connection_mark = connection_mark_of(packet);
	to->socket_owner = kjvm_can_find_socket(packet) ? kjvm_socket_owner(packet) : -1;
	for (int side = KJVM_SOURCE; side <= KJVM_DESTINATION; side++) {
		to->ports[side] = headers->ports[side];
		memcpy(to->addresses[side], &headers->addresses[side], sizeof(to->addresses[side]));
		if (devices[side])
			strscpy_pad(to->interfaces[side], devices[side]->name, IFNAMSIZ);
	}
}

static struct kjvm_packet_record *record_packet(struct kjvm_capture *capture,
						const struct kjvm_packet *packet)
{
	struct kjvm_captured_packet *captured;
	struct kjvm_packet_record *record;
	struct link_header header;
	u32 length, size;

	make_link_header(packet, &header);
	length = header.length + (packet->skb ? packet->skb->len : packet->size);
	size = min(length, capture->snap_length);
	record = kjvm_record_new(capture, size);
	if (!record)
		return NULL;
	captured = &record->packet;
	describe(captured, packet);
	captured->length = length;
	captured->captured_length = copy_frame(record, packet, &header, size);
	captured->frame_offset = sizeof(*captured);
	captured->size = ALIGN(sizeof(*captured) + captured->captured_length, KJVM_RECORD_ALIGN);
	return record;
}

static struct kjvm_outcome outcome_of(const struct kjvm_witness *witness,
				      const struct kjvm_packet *packet, int verdict)
{
	struct kjvm_outcome outcome = { verdict, witness->failure, witness->thrown };

	for (const struct sk_buff *skb = packet->outbox; skb; skb = skb->next)
		outcome.nr_sent++;
	return outcome;
}

static void finish_records(struct kjvm_packet_record *record, const struct kjvm_outcome *outcome)
{
	while (record) {
		struct kjvm_packet_record *sibling = record->sibling;

		kjvm_record_finish(record, outcome);
		record = sibling;
	}
}

static struct kjvm_packet_record *first_record(struct kjvm_witness *witness)
{
	return container_of(witness, struct kjvm_packet_record, witness);
}

static void note_hold(struct kjvm_witness *witness, enum kjvm_hold_reason reason)
{
	struct kjvm_packet_record *record;

	for (record = first_record(witness); record; record = record->sibling)
		kjvm_record_hold(record, reason);
}

static void note_release(struct kjvm_witness *witness, const void *event, int verdict)
{
	struct kjvm_outcome outcome = outcome_of(witness, event, verdict);

	local_bh_disable();
	finish_records(first_record(witness), &outcome);
	local_bh_enable();
}

int kjvm_call_filter_captured(struct kjvm_packet *packet)
{
	struct kjvm_handler *handler = &packet->filter->handler;
	struct kjvm_witness stand_in = {}, *witness = &stand_in;
	struct kjvm_capture *capture, *full[KJVM_MAX_CAPTURES];
	struct kjvm_packet_record *records = NULL;
	struct kjvm_outcome outcome = {};
	u32 nr_full = 0;

	/* This acquire ensures that we see the filter's ID and services, once it is open. */
	if (!smp_load_acquire(&handler->open))
		return KJVM_EVENT_IGNORED;
	local_bh_disable();
	list_for_each_entry_rcu(capture, &kjvm_captures, node) {
		struct kjvm_packet_record *record;

		if (capture->lineage != kjvm_lineage_of(handler->hook.sandbox))
			continue;
		record = record_packet(capture, packet);
		if (record) {
			record->sibling = records;
			records = record;
		} else {
			full[nr_full++] = capture;
		}
	}
	if (records) {
		witness = &records->witness;
		witness->held = note_hold;
		witness->released = note_release;
	}

	__this_cpu_write(kjvm_witness, witness);
	outcome.verdict = kjvm_handler_call(handler, packet);
	__this_cpu_write(kjvm_witness, NULL);

	if (outcome.verdict != KJVM_EVENT_HELD) {
		outcome = outcome_of(witness, packet, outcome.verdict);
		finish_records(records, &outcome);
	}
	while (nr_full)
		kjvm_capture_miss(full[--nr_full], &outcome);
	local_bh_enable();
	return outcome.verdict;
}
