/* SPDX-License-Identifier: GPL-2.0 */
/* Stand-ins for IPv4's helpers. */
#ifndef FUZZ_NET_IP_H
#define FUZZ_NET_IP_H

#include <linux/in.h>
#include <linux/ip.h>
#include <linux/skbuff.h>

#define IP_MF		0x2000
#define IP_OFFSET	0x1fff

#define ip_hdr(skb)		((struct iphdr *)(skb)->data)
#define ip_hdrlen(skb)		(ip_hdr(skb)->ihl * 4U)
#define ip_is_fragment(ip)	(!!((ip)->frag_off & htons(IP_MF | IP_OFFSET)))

void ip_send_check(struct iphdr *ip);

#endif
