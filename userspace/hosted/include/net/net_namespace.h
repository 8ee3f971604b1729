/* SPDX-License-Identifier: GPL-2.0 */
/* A process has one network namespace, and no hooks in it. */
#ifndef HOSTED_NET_NET_NAMESPACE_H
#define HOSTED_NET_NET_NAMESPACE_H

#include <linux/types.h>

struct net {
	u64 net_cookie;
	struct { unsigned int inum; } ns;
};

extern const struct net init_net;

struct nsproxy {
	const struct net *net_ns;
};

#endif
