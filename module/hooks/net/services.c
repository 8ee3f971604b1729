// SPDX-License-Identifier: GPL-2.0
/* Turning netfilter's optional parts on and off, without making kjvm.ko depend on their modules. */
#include <linux/kmod.h>
#include <linux/module.h>
#include <linux/netfilter_ipv4.h>

#include "hooks/net/services.h"

/* Returns a function of a module to which we already have a reference. */
#define FUNCTION(name)					\
({							\
	typeof(name) *function = symbol_get(name);	\
							\
	if (function)					\
		symbol_put(name);			\
	function;					\
})

static unsigned int leave_alone(void *priv, struct sk_buff *skb, const struct nf_hook_state *state)
{
	return NF_ACCEPT;
}

/*
 * The kernel translates the packets of a family at all hooks for as long as any NAT rule is
 * registered. These are such rules, and match nothing.
 */
static const struct nf_hook_ops ipv4_rule = {
	.hook = leave_alone, .pf = NFPROTO_IPV4, .priority = NF_IP_PRI_NAT_DST,
}, ipv6_rule = {
	.hook = leave_alone, .pf = NFPROTO_IPV6, .priority = NF_IP_PRI_NAT_DST,
};

void kjvm_load_service(enum kjvm_service service)
{
	if (service != KJVM_SOCKET_LOOKUP && !FUNCTION(nf_conntrack_in))
		request_module("nf_conntrack");
	if (service == KJVM_NAT && !FUNCTION(nf_nat_packet))
		request_module("nf_nat");
	if (service == KJVM_SOCKET_LOOKUP && !FUNCTION(nf_sk_lookup_slow_v4))
		request_module("nf_socket_ipv4");
	if (service == KJVM_SOCKET_LOOKUP && !FUNCTION(nf_sk_lookup_slow_v6))
		request_module("nf_socket_ipv6");
}

static int start_tracking(struct kjvm_services *services, struct net *net)
{
	int err;

	services->track = symbol_get(nf_conntrack_in);
	if (!services->track)
		return -ENOPKG;
	err = FUNCTION(nf_ct_netns_get)(net, NFPROTO_INET);
	if (err)
		symbol_put(nf_conntrack_in);
	return err;
}

static int start_nat(struct kjvm_services *services, struct net *net)
{
	int err = kjvm_start_service(services, net, KJVM_TRACKING);

	if (err)
		return err;
	services->translate = symbol_get(nf_nat_packet);
	if (!services->translate)
		return -ENOPKG;
	err = FUNCTION(nf_nat_ipv4_register_fn)(net, &ipv4_rule);
	if (err)
		goto put_module;
	err = FUNCTION(nf_nat_ipv6_register_fn)(net, &ipv6_rule);
	if (!err)
		return 0;

	FUNCTION(nf_nat_ipv4_unregister_fn)(net, &ipv4_rule);
put_module:
	symbol_put(nf_nat_packet);
	return err;
}

static int start_socket_lookup(struct kjvm_services *services)
{
	services->find_socket[0] = symbol_get(nf_sk_lookup_slow_v4);
	if (!services->find_socket[0])
		return -ENOPKG;
	services->find_socket[1] = symbol_get(nf_sk_lookup_slow_v6);
	if (services->find_socket[1])
		return 0;
	symbol_put(nf_sk_lookup_slow_v4);
	return -ENOPKG;
}

int kjvm_start_service(struct kjvm_services *services, struct net *net, enum kjvm_service service)
{
	int err;

	if (services->is_on[service])
		return 0;
	if (service == KJVM_TRACKING)
		err = start_tracking(services, net);
	else if (service == KJVM_NAT)
		err = start_nat(services, net);
	else if (service == KJVM_SHIFTING)
		err = kjvm_start_shifting(net);
	else
		err = start_socket_lookup(services);
	/* kjvm_service_is_on() reads this with an acquire, and then uses the functions. */
	smp_store_release(&services->is_on[service], !err);
	return err;
}

void kjvm_stop_services(struct kjvm_services *services, struct net *net)
{
	if (services->is_on[KJVM_SHIFTING])
		kjvm_stop_shifting(net);
	if (services->is_on[KJVM_SOCKET_LOOKUP]) {
		symbol_put(nf_sk_lookup_slow_v6);
		symbol_put(nf_sk_lookup_slow_v4);
	}
	if (services->is_on[KJVM_NAT]) {
		FUNCTION(nf_nat_ipv6_unregister_fn)(net, &ipv6_rule);
		FUNCTION(nf_nat_ipv4_unregister_fn)(net, &ipv4_rule);
		symbol_put(nf_nat_packet);
	}
	if (services->is_on[KJVM_TRACKING]) {
		FUNCTION(nf_ct_netns_put)(net, NFPROTO_INET);
		symbol_put(nf_conntrack_in);
	}
}
