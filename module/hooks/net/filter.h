/* SPDX-License-Identifier: GPL-2.0 */
/* A handler at a netfilter hook of one network namespace, or at a hook of one interface. */
#ifndef KJVM_HOOKS_NET_FILTER_H
#define KJVM_HOOKS_NET_FILTER_H

#include <linux/jump_label.h>

#include "hooks/carrier/handler.h"
#include "hooks/net/outbox.h"
#include "lib/compat.h"

struct kjvm_link_hook;
struct kjvm_services;

/**
 * struct kjvm_filter - one attached filter
 * @handler: the Java handler that decides
 * @ops: for netfilter. At the link layer, only the hook and the priority are used.
 * @seed: the key for the hashes of flows and traits
 * @tracks_connections: it keeps connection tracking on in @net
 * @sees_all_frames: the handler also gets frames that are not IP
 * @link_hook: where it is attached at the link layer, or NULL
 * @at_link: among the filters of @link_hook
 * @device: the interface of @link_hook until it goes, without a reference
 * @services: those of @net
 * @net: the namespace in which it is registered, or NULL. The filter has no reference to it; when
 *	the namespace goes, namespaces.c unregisters the filter.
 * @untrack: nf_ct_netns_put(), with a reference to its module
 * @node: among all filters, while it has a @net
 *
 * The lock in namespaces.c guards the last five fields. A filter stays registered for as long as
 * it has held packets, because a released packet continues from the filter's place in the list of
 * hooks.
 */
struct kjvm_filter {
	struct kjvm_handler handler;
	struct nf_hook_ops ops;
	u32 seed;
	bool tracks_connections, sees_all_frames;
	struct kjvm_link_hook *link_hook;
	struct list_head at_link;
	const struct net_device *device;
	struct kjvm_services *services;
	struct net *net;
	void (*untrack)(struct net *net, u8 family);
	struct list_head node;
};

#define KJVM_NR_HELD_DEVICES 5

/**
 * struct kjvm_held_packet - a packet that waits for its verdict
 * @packet: its state points to @state
 * @state: with a reference to its socket
 * @devices: all that the packet points to, each with a reference; the rest are NULL
 * @is_duplicate: it was made by a rule that must not copy it again
 */
struct kjvm_held_packet {
	struct kjvm_packet packet;
	struct nf_hook_state state;
	struct net_device *devices[KJVM_NR_HELD_DEVICES];
	bool is_duplicate;
};

/* Converts the two longs of an Address, which are the arguments from @args on. */
static inline struct in6_addr kjvm_address_in(const union kjvm_slot *args)
{
	struct in6_addr address;

	put_unaligned_be64(args[0].bits, address.s6_addr);
	put_unaligned_be64(args[2].bits, address.s6_addr + sizeof(u64));
	return address;
}

/* This is on while any capture is. */
DECLARE_STATIC_KEY_FALSE(kjvm_capturing);

/* capture.c */
int kjvm_call_filter_captured(struct kjvm_packet *packet);

/* kjvm_handler_call() for the packet's filter. */
static __always_inline int kjvm_call_filter(struct kjvm_packet *packet)
{
	if (static_branch_unlikely(&kjvm_capturing))
		return kjvm_call_filter_captured(packet);
	return kjvm_handler_call(&packet->filter->handler, packet);
}

/* path.c: the parts of a packet's path that all hooks share */

/*
 * Fills in all but the headers. To clear the whole structure, the compiler would use a string
 * instruction, which is slow to start. So this and the parser write each field.
 */
static __always_inline void kjvm_begin_packet(struct kjvm_packet *packet, struct sk_buff *skb,
					      const struct nf_hook_state *state)
{
	packet->skb = skb;
	packet->frame = NULL;
	packet->data = NULL;
	packet->size = 0;
	packet->first_flow = 0;
	packet->state = state;
	packet->filter = NULL;
	packet->outbox = NULL;
	packet->link = (struct kjvm_link){};
	packet->is_changed = false;
	packet->is_resized = false;
	packet->needs_route = false;
	packet->is_served = false;
	packet->depth = this_cpu_read(kjvm_sending_depth);
}

/* Sends the rejection, if the verdict is one, and what is in the outbox. */
void kjvm_send_consequences(struct kjvm_packet *packet, int verdict);

/* Does all that a verdict asks for but freeing the packet. Returns whether it goes on. */
static __always_inline bool kjvm_carry_out(struct kjvm_packet *packet, int verdict)
{
	if (unlikely(verdict == KJVM_REJECT || packet->outbox))
		kjvm_send_consequences(packet, verdict);
	if (verdict == KJVM_ACCEPT)
		return true;
	kjvm_hook_count(&packet->filter->handler.hook, KJVM_HOOK_DROPS, 1);
	return false;
}

/*
 * These bracket the release of a held packet. In between, the CPU is in the state that it had at
 * the hook. The second also drops the references to the devices.
 */
void kjvm_begin_release(const struct kjvm_held_packet *held);
void kjvm_end_release(const struct kjvm_held_packet *held);

/* For struct kjvm_event_type. */
void kjvm_packet_traits(const void *packet, struct kjvm_traits *traits);
u32 kjvm_packet_footprint(const void *packet);

/* For kjvm_handler_dismiss(): the data is a struct net_device, or a struct module. */
kjvm_event_test kjvm_packet_uses_device, kjvm_packet_uses_module;

/* hold.c: the path through netfilter */

extern const struct kjvm_event_type kjvm_packet_events;

nf_hookfn kjvm_filter_packet;

/* namespaces.c; all may sleep for long */

/* Returns the namespace with a reference, or NULL if it no longer exists. */
struct net *kjvm_find_namespace(u64 cookie);

/*
 * The caller must keep its reference to @net until the handler is plugged in. Returns 0, -ENOPKG if
 * connection tracking is not available, or netfilter's error. At the link layer, the filter is
 * attached to @interface, and this returns -ENODEV or an error of kjvm_join_link_hook().
 */
int kjvm_filter_register(struct kjvm_filter *filter, struct net *net, const char *interface);

/* Turns on an enum kjvm_service in the filter's namespace. Returns 0, -ENONET, or its error. */
int kjvm_filter_start_service(struct kjvm_filter *filter, int service);

/* For struct kjvm_hook_type. */
void kjvm_filter_leave_vm(struct kjvm_hook *hook);

/* Undoes a successful registration, once no packet is held. The filter may be freed afterwards. */
void kjvm_filter_unregister(struct kjvm_filter *filter);

#endif
