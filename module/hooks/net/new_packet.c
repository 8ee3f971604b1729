// SPDX-License-Identifier: GPL-2.0
/* kjvm.net.NewPacket: sending a packet that a script has made. */
#include <net/dst.h>

#include "hooks/grant.h"
#include "hooks/net/compose.h"
#include "hooks/net/filter.h"
#include "natives/natives.h"

/* The arguments of NewPacket.send(). Each address is two longs. */
enum { IS_IPV6, PROTOCOL, TTL, MARK, FROM, TO = FROM + 4, TRANSPORT = TO + 4 };

static int explain(struct kjvm_thread *thread, int err)
{
	switch (err) {
	case 0:
	case -ENOMEM:
		return err;
	case -EMSGSIZE:
		return kjvm_throw(thread, KJVM_IOException, "the packet is too long for IP");
	case -ENONET:
		return kjvm_throw(thread, KJVM_IOException,
				  "the network namespace in which the VM was started has gone");
	case -ENETUNREACH:
	case -EHOSTUNREACH:
		return kjvm_throw(thread, KJVM_IOException, "there is no route for the packet");
	case -EPERM:
		return kjvm_throw(thread, KJVM_IOException, "a filter has dropped the packet");
	}
	return kjvm_throw(thread, KJVM_IOException, "the kernel refused the packet with error %pe",
			  ERR_PTR(err));
}

/* Returns the packet with its route, or an error pointer. */
static struct sk_buff *make(struct kjvm_thread *thread, const union kjvm_slot *args,
			    struct net *net)
{
	struct kjvm_envelope envelope = {
		.net = net,
		.from = kjvm_address_in(args + FROM),
		.to = kjvm_address_in(args + TO),
		.mark = args[MARK].u,
		.version = args[IS_IPV6].i ? 6 : 4,
		.protocol = args[PROTOCOL].u,
		.ttl = args[TTL].u,
	};
	struct dst_entry *route = kjvm_find_route(&envelope);
	struct sk_buff *skb;

	if (IS_ERR(route))
		return ERR_CAST(route);
	skb = kjvm_compose(&envelope, kjvm_elements(thread, args[TRANSPORT].ref),
			   kjvm_length(thread, args[TRANSPORT].ref), NULL, 0);
	if (IS_ERR(skb))
		dst_release(route);
	else
		skb_dst_set(skb, route);
	return skb;
}

/* The packet passes the output hooks during the call, and their handlers may need a collection. */
static int send_in(struct kjvm_thread *thread, const union kjvm_slot *args, struct net *net)
{
	struct sk_buff *skb = make(thread, args, net);
	int err;

	if (IS_ERR(skb))
		return explain(thread, PTR_ERR(skb));
	kjvm_enter_safe_region(&thread->mutator);
	rcu_read_lock();
	err = kjvm_send_routed(net, skb);
	rcu_read_unlock();
	return kjvm_leave_safe_region(&thread->mutator) ?: explain(thread, err);
}

static int send(struct kjvm_thread *thread, union kjvm_slot *args)
{
	int status = kjvm_require_grant(thread, KJVM_GRANT_NET, "sending a packet");
	struct net *net;

	if (status)
		return status;
	if (!args[TRANSPORT].ref)
		return kjvm_throw_null(thread);
	net = kjvm_find_namespace(thread->vm->sandbox->script.net.cookie);
	if (!net)
		return explain(thread, -ENONET);
	status = send_in(thread, args, net);
	put_net(net);
	return status;
}

static const struct kjvm_native methods[] = {
	{ "send", "(ZIIIJJJJ[B)V", send },
};

KJVM_NATIVES(NewPacket, "kjvm/net/NewPacket", methods);
