/* SPDX-License-Identifier: GPL-2.0 */
/* A handler at a netfilter hook of one network namespace. */
#ifndef KJVM_HOOKS_NET_FILTER_H
#define KJVM_HOOKS_NET_FILTER_H

#include "hooks/carrier/handler.h"
#include "hooks/net/packet.h"

/* kjvm.net.Address, and the offsets of its fields. */
struct kjvm_address_class {
	const struct kjvm_class *class;
	u16 high, low, is_ipv6, hash;
};

/**
 * struct kjvm_filter - one attached filter
 * @handler: the Java handler that decides
 * @ops: for netfilter
 * @address: the layout of kjvm.net.Address, for the packets' native methods
 * @seed: the key for the hashes of flows and traits
 * @tracks_connections: it keeps connection tracking on in @net
 * @net: the namespace in which @ops is registered, or NULL. The filter has no reference to it; when
 *	the namespace goes, namespaces.c unregisters the filter.
 * @untrack: nf_ct_netns_put(), with a reference to its module
 * @node: among all filters, while it has a @net
 *
 * The lock in namespaces.c guards the last three fields. A filter stays registered for as long as
 * it has held packets, because a released packet continues from the filter's place in the list of
 * hooks.
 */
struct kjvm_filter {
	struct kjvm_handler handler;
	struct nf_hook_ops ops;
	struct kjvm_address_class address;
	u32 seed;
	bool tracks_connections;
	struct net *net;
	void (*untrack)(struct net *net, u8 family);
	struct list_head node;
};

/* hold.c */

extern const struct kjvm_event_type kjvm_packet_events;

nf_hookfn kjvm_filter_packet;

/* For kjvm_handler_dismiss(): the data is a struct net_device, or a struct module. */
kjvm_event_test kjvm_packet_uses_device, kjvm_packet_uses_module;

/* namespaces.c; all may sleep for long */

/* Returns the namespace with a reference, or NULL if it no longer exists. */
struct net *kjvm_find_namespace(u64 cookie);

/*
 * The caller must keep its reference to @net until the handler is plugged in. Returns 0, -ENOPKG if
 * connection tracking is not available, or netfilter's error.
 */
int kjvm_filter_register(struct kjvm_filter *filter, struct net *net);

/* For struct kjvm_hook_type. */
void kjvm_filter_leave_vm(struct kjvm_hook *hook);

/* Undoes a successful registration, once no packet is held. The filter may be freed afterwards. */
void kjvm_filter_unregister(struct kjvm_filter *filter);

#endif
