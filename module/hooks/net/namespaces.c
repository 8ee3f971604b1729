// SPDX-License-Identifier: GPL-2.0
/*
 * Registering filters, and dropping held packets that refer to something which is going away: a
 * device, a namespace, or the module whose code a packet would return to. Removing those things
 * therefore never waits for a VM.
 */
#include <linux/kmod.h>
#include <linux/module.h>
#include <linux/netdevice.h>
#include <linux/rtnetlink.h>
#include <net/net_namespace.h>
#include <net/netfilter/nf_conntrack.h>

#include "hooks/net/frames.h"
#include "hooks/net/services.h"

/*
 * The filters of all VMs. While the lock is held, no filter in the list can leave its VM, so a
 * handler's pool stays valid. The lock nests inside the RTNL and inside pernet_ops_rwsem.
 */
static DEFINE_MUTEX(filters_lock);
static LIST_HEAD(filters);

/*
 * The notifiers are registered only while there are filters. This lock guards that count, and nests
 * outside all others.
 */
static DEFINE_MUTEX(users_lock);
static unsigned int nr_users;

static void drop_held_packets(kjvm_event_test *test, const void *data)
{
	struct kjvm_filter *filter;

	mutex_lock(&filters_lock);
	list_for_each_entry(filter, &filters, node)
		if (filter->handler.pool)
			kjvm_handler_dismiss(&filter->handler, test, data, KJVM_DROP);
	mutex_unlock(&filters_lock);
}

static void orphan_filters_of(const struct net_device *device)
{
	struct kjvm_filter *filter;

	mutex_lock(&filters_lock);
	list_for_each_entry(filter, &filters, node) {
		if (filter->device != device)
			continue;
		filter->device = NULL;
		WRITE_ONCE(filter->link_hook->device, NULL);
		kjvm_handler_unplug(&filter->handler.hook);
		if (filter->handler.pool)
			kjvm_handler_report(&filter->handler, KJVM_NOTICE_ORPHANED);
	}
	mutex_unlock(&filters_lock);
}

/*
 * The kernel repeats NETDEV_UNREGISTER for as long as the device has references, so a packet that
 * is held later is dropped too.
 */
static int on_device_event(struct notifier_block *block, unsigned long event, void *info)
{
	if (event == NETDEV_UNREGISTER)
		orphan_filters_of(netdev_notifier_info_to_dev(info));
	if (event == NETDEV_DOWN || event == NETDEV_UNREGISTER)
		drop_held_packets(kjvm_packet_uses_device, netdev_notifier_info_to_dev(info));
	return NOTIFY_DONE;
}

static int on_module_event(struct notifier_block *block, unsigned long event, void *module)
{
	if (event == MODULE_STATE_GOING)
		drop_held_packets(kjvm_packet_uses_module, module);
	return NOTIFY_DONE;
}

static int track_connections(struct kjvm_filter *filter, struct net *net)
{
	typeof(nf_ct_netns_get) *track;
	int err = -ENOPKG;

	filter->untrack = try_then_request_module(symbol_get(nf_ct_netns_put), "nf_conntrack");
	if (!filter->untrack)
		return err;
	track = symbol_get(nf_ct_netns_get);
	if (track) {
		err = track(net, filter->ops.pf);
		symbol_put(nf_ct_netns_get);
	}
	if (err)
		symbol_put(nf_ct_netns_put);
	return err;
}

static void untrack_connections(struct kjvm_filter *filter, struct net *net)
{
	if (!filter->tracks_connections)
		return;
	filter->untrack(net, filter->ops.pf);
	symbol_put(nf_ct_netns_put);
}

/* Adds a filter to the list, and gives it the services of its namespace. Returns 0 or -ENOMEM. */
static int enter(struct kjvm_filter *filter, struct net *net)
{
	struct kjvm_filter *other;

	lockdep_assert_held(&filters_lock);
	list_for_each_entry(other, &filters, node)
		if (other->net == net)
			filter->services = other->services;
	if (!filter->services)
		filter->services = kzalloc(sizeof(*filter->services), GFP_KERNEL_ACCOUNT);
	if (!filter->services)
		return -ENOMEM;
	filter->services->users++;
	filter->net = net;
	list_add(&filter->node, &filters);
	return 0;
}

static void leave(struct kjvm_filter *filter)
{
	lockdep_assert_held(&filters_lock);
	if (!--filter->services->users) {
		kjvm_stop_services(filter->services, filter->net);
		kfree(filter->services);
	}
	list_del(&filter->node);
	filter->services = NULL;
	filter->net = NULL;
}

static void take_out(struct kjvm_filter *filter)
{
	if (!filter->link_hook)
		nf_unregister_net_hook(filter->net, &filter->ops);
	untrack_connections(filter, filter->net);
	leave(filter);
}

static void on_namespace_exit(struct net *net)
{
	struct kjvm_filter *filter, *next;
	bool any = false;

	mutex_lock(&filters_lock);
	list_for_each_entry(filter, &filters, node) {
		if (filter->net == net) {
			kjvm_handler_unplug(&filter->handler.hook);
			any = true;
		}
	}
	if (any)
		synchronize_net();
	list_for_each_entry_safe(filter, next, &filters, node) {
		if (filter->net != net)
			continue;
		if (filter->handler.pool) {
			kjvm_handler_dismiss(&filter->handler, NULL, NULL, KJVM_DROP);
			kjvm_handler_report(&filter->handler, KJVM_NOTICE_ORPHANED);
		}
		take_out(filter);
	}
	mutex_unlock(&filters_lock);
}

static struct notifier_block device_notifier = { .notifier_call = on_device_event };
static struct notifier_block module_notifier = { .notifier_call = on_module_event };
static struct pernet_operations namespace_operations = { .pre_exit = on_namespace_exit };

static int start_listening(void)
{
	int err = register_pernet_subsys(&namespace_operations);

	if (err)
		return err;
	err = register_netdevice_notifier(&device_notifier);
	if (err)
		goto undo_namespaces;
	err = register_module_notifier(&module_notifier);
	if (!err)
		return 0;

	unregister_netdevice_notifier(&device_notifier);
undo_namespaces:
	unregister_pernet_subsys(&namespace_operations);
	return err;
}

static int add_user(void)
{
	int err;

	mutex_lock(&users_lock);
	err = nr_users ? 0 : start_listening();
	nr_users += !err;
	mutex_unlock(&users_lock);
	return err;
}

static void remove_user(void)
{
	mutex_lock(&users_lock);
	if (!--nr_users) {
		unregister_module_notifier(&module_notifier);
		unregister_netdevice_notifier(&device_notifier);
		unregister_pernet_subsys(&namespace_operations);
	}
	mutex_unlock(&users_lock);
}

struct net *kjvm_find_namespace(u64 cookie)
{
	struct net *net, *found = NULL;

	down_read(&net_rwsem);
	for_each_net(net) {
		if (net->net_cookie == cookie) {
			found = maybe_get_net(net);
			break;
		}
	}
	up_read(&net_rwsem);
	return found;
}

static int put_in(struct kjvm_filter *filter, struct net *net)
{
	int err = filter->tracks_connections ? track_connections(filter, net) : 0;

	if (err)
		return err;
	mutex_lock(&filters_lock);
	err = enter(filter, net);
	if (!err) {
		if (filter->tracks_connections)
			err = kjvm_start_service(filter->services, net, KJVM_SHIFTING);
		err = err ?: nf_register_net_hook(net, &filter->ops);
		if (err)
			leave(filter);
	}
	mutex_unlock(&filters_lock);
	if (err) {
		untrack_connections(filter, net);
		/*
		 * Registration may have failed for IPv6 after it succeeded for IPv4. Wait for any
		 * packet that reached the filter meanwhile.
		 */
		synchronize_net();
	}
	return err;
}

/* Under the RTNL the interface is either still there, or the notifier has yet to be called. */
static int enter_at(struct kjvm_filter *filter, struct net *net, const struct net_device *device)
{
	int err = -ENODEV;

	rtnl_lock();
	mutex_lock(&filters_lock);
	if (device->reg_state == NETREG_REGISTERED && net_eq(dev_net(device), net))
		err = enter(filter, net);
	if (!err)
		filter->device = device;
	mutex_unlock(&filters_lock);
	rtnl_unlock();
	return err;
}

static int put_at_link(struct kjvm_filter *filter, struct net *net, const char *interface)
{
	struct net_device *device = dev_get_by_name(net, interface);
	int err;

	if (!device)
		return -ENODEV;
	err = kjvm_join_link_hook(filter, filter->handler.hook.sandbox, net, device);
	if (!err) {
		err = enter_at(filter, net, device);
		if (err) {
			kjvm_leave_link_hook(filter);
			synchronize_net();
		}
	}
	dev_put(device);
	return err;
}

int kjvm_filter_register(struct kjvm_filter *filter, struct net *net, const char *interface)
{
	int err = add_user();

	if (err)
		return err;
	err = filter->ops.hooknum < KJVM_XDP ? put_in(filter, net) :
					       put_at_link(filter, net, interface);
	if (err)
		remove_user();
	return err;
}

int kjvm_filter_start_service(struct kjvm_filter *filter, int service)
{
	int err = -ENONET;

	kjvm_load_service(service);
	mutex_lock(&filters_lock);
	if (filter->net)
		err = kjvm_start_service(filter->services, filter->net, service);
	mutex_unlock(&filters_lock);
	return err;
}

void kjvm_filter_leave_vm(struct kjvm_hook *hook)
{
	struct kjvm_handler *handler = container_of(hook, struct kjvm_handler, hook);

	if (!handler->pool)
		return;
	kjvm_handler_dismiss(handler, NULL, NULL, KJVM_NO_VERDICT);
	mutex_lock(&filters_lock);
	kjvm_handler_destroy(handler);
	mutex_unlock(&filters_lock);
}

void kjvm_filter_unregister(struct kjvm_filter *filter)
{
	mutex_lock(&filters_lock);
	if (filter->net)
		take_out(filter);
	mutex_unlock(&filters_lock);
	if (filter->link_hook)
		kjvm_leave_link_hook(filter);
	synchronize_net();
	remove_user();
}
