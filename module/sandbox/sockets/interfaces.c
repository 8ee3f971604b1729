// SPDX-License-Identifier: GPL-2.0
/* The network interfaces of the starter's namespace, and their addresses. */

#include <linux/inetdevice.h>
#include <net/addrconf.h>

#include "sandbox/sockets/internal.h"

struct listing {
	struct kjvm_interface *records;
	u32 count, most;
};

static void add(struct listing *listing, const struct net_device *device, u8 family, u8 length,
		const void *address, size_t size)
{
	struct kjvm_interface record = {
		.index = device->ifindex,
		.flags = device->flags,
		.mtu = READ_ONCE(device->mtu),
		.family = family,
		.length = length,
	};

	if (netif_running(device) && netif_oper_up(device))
		record.flags |= IFF_RUNNING;
	strscpy(record.name, device->name, sizeof(record.name));
	memcpy(record.address, address, min(size, sizeof(record.address)));
	if (listing->count < listing->most)
		memcpy(&listing->records[listing->count], &record, sizeof(record));
	listing->count++;
}

static void add_ipv4(struct listing *listing, const struct net_device *device)
{
	struct in_device *ipv4 = __in_dev_get_rcu(device);
	const struct in_ifaddr *entry;

	if (!ipv4)
		return;
	in_dev_for_each_ifa_rcu(entry, ipv4) {
		__be32 both[] = { entry->ifa_local, entry->ifa_broadcast };

		add(listing, device, AF_INET, entry->ifa_prefixlen, both, sizeof(both));
	}
}

static void add_ipv6(struct listing *listing, const struct net_device *device)
{
#if IS_ENABLED(CONFIG_IPV6)
	struct inet6_dev *ipv6 = __in6_dev_get(device);
	const struct inet6_ifaddr *entry;

	if (!ipv6)
		return;
	list_for_each_entry_rcu(entry, &ipv6->addr_list, if_list)
		add(listing, device, AF_INET6, entry->prefix_len, &entry->addr,
		    sizeof(entry->addr));
#endif
}

u32 kjvm_list_interfaces(struct kjvm_sockets *sockets, struct kjvm_interface *records, u32 most)
{
	struct listing listing = { records, 0, most };
	struct net_device *device;

	rcu_read_lock();
	for_each_netdev_rcu(sockets->net, device) {
		add(&listing, device, 0, device->addr_len, device->dev_addr, device->addr_len);
		add_ipv4(&listing, device);
		add_ipv6(&listing, device);
	}
	rcu_read_unlock();
	return listing.count;
}
