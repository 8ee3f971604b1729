// SPDX-License-Identifier: GPL-2.0
/* Attaching filters to an interface. The first opens the hook's bridge, and the last closes it. */
#include <linux/if_arp.h>
#include <linux/netdevice.h>
#include <linux/rculist.h>

#include "hooks/net/frames.h"

/* The RTNL nests inside this lock. */
static DEFINE_MUTEX(link_hooks_lock);
static LIST_HEAD(link_hooks);

static struct kjvm_link_hook *find(const struct net_device *device, u8 hook)
{
	struct kjvm_link_hook *link_hook;

	list_for_each_entry(link_hook, &link_hooks, node)
		if (READ_ONCE(link_hook->device) == device && link_hook->hook == hook)
			return link_hook;
	return NULL;
}

static enum kjvm_bridge_kind kind_for(const struct net_device *device, u8 hook)
{
	if (hook == KJVM_XDP)
		return device->netdev_ops->ndo_bpf ? KJVM_BRIDGE_XDP : KJVM_BRIDGE_GENERIC_XDP;
	return hook == KJVM_TC_INGRESS ? KJVM_BRIDGE_TC_INGRESS : KJVM_BRIDGE_TC_EGRESS;
}

static struct kjvm_link_hook *open_hook(struct kjvm_sandbox *sandbox, struct net *net,
					const struct net_device *device, u8 hook)
{
	struct kjvm_bridge_target target = { .net = net, .ifindex = device->ifindex };
	struct kjvm_link_hook *link_hook = kzalloc(sizeof(*link_hook), GFP_KERNEL_ACCOUNT);
	int err;

	if (!link_hook)
		return ERR_PTR(-ENOMEM);
	link_hook->bridge.call = hook == KJVM_XDP ? kjvm_filter_xdp : kjvm_filter_tc;
	link_hook->bridge.kind = kind_for(device, hook);
	INIT_LIST_HEAD(&link_hook->filters);
	link_hook->device = device;
	link_hook->hook = hook;
	err = kjvm_bridge_open(&link_hook->bridge, sandbox, &target);
	if (err) {
		kfree(link_hook);
		return ERR_PTR(err);
	}
	list_add(&link_hook->node, &link_hooks);
	return link_hook;
}

/* As at netfilter's hooks, the newest of several filters with one priority comes first. */
static void insert(struct kjvm_link_hook *link_hook, struct kjvm_filter *filter)
{
	struct list_head *next;

	list_for_each(next, &link_hook->filters)
		if (list_entry(next, struct kjvm_filter, at_link)->ops.priority >=
		    filter->ops.priority)
			break;
	filter->link_hook = link_hook;
	list_add_tail_rcu(&filter->at_link, next);
}

int kjvm_join_link_hook(struct kjvm_filter *filter, struct kjvm_sandbox *sandbox, struct net *net,
			const struct net_device *device)
{
	u8 hook = filter->ops.hooknum;
	struct kjvm_link_hook *link_hook;

	if (hook == KJVM_XDP && device->type != ARPHRD_ETHER && device->type != ARPHRD_LOOPBACK)
		return -EMEDIUMTYPE;
	mutex_lock(&link_hooks_lock);
	link_hook = find(device, hook) ?: open_hook(sandbox, net, device, hook);
	if (!IS_ERR(link_hook))
		insert(link_hook, filter);
	mutex_unlock(&link_hooks_lock);
	return PTR_ERR_OR_ZERO(link_hook);
}

void kjvm_leave_link_hook(struct kjvm_filter *filter)
{
	struct kjvm_link_hook *link_hook = filter->link_hook;

	mutex_lock(&link_hooks_lock);
	list_del_rcu(&filter->at_link);
	if (list_empty(&link_hook->filters)) {
		list_del(&link_hook->node);
		kjvm_bridge_close(&link_hook->bridge);
		kjvm_bridge_wait(&link_hook->bridge);
		kfree(link_hook);
	}
	mutex_unlock(&link_hooks_lock);
}
