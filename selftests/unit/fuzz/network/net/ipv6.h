/* SPDX-License-Identifier: GPL-2.0 */
/* Stand-ins for IPv6's helpers. */
#ifndef FUZZ_NET_IPV6_H
#define FUZZ_NET_IPV6_H

#include <linux/ipv6.h>
#include <linux/skbuff.h>

#define NEXTHDR_ROUTING IPPROTO_ROUTING

enum { IP6_FH_F_FRAG = 1, IP6_FH_F_SKIP_RH = 4 };

#define ipv6_hdr(skb) ((struct ipv6hdr *)(skb)->data)

int ipv6_find_hdr(const struct sk_buff *skb, unsigned int *offset, int target,
		  unsigned short *fragment_offset, int *flags);

#endif
