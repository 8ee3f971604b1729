/* SPDX-License-Identifier: GPL-2.0 */
/* A stand-in for the state of a netfilter hook. */
#ifndef FUZZ_LINUX_NETFILTER_H
#define FUZZ_LINUX_NETFILTER_H

#include <linux/types.h>

enum { NFPROTO_UNSPEC, NFPROTO_IPV4 = 2, NFPROTO_IPV6 = 10 };
enum { NF_INET_LOCAL_IN = 1, NF_INET_NUMHOOKS = 5 };

struct nf_hook_state {
	u8 hook, pf;
};

#endif
