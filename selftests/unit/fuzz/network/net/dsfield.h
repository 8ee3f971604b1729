/* SPDX-License-Identifier: GPL-2.0 */
/* Stand-ins for the byte that has a packet's DSCP and ECN bits. */
#ifndef FUZZ_NET_DSFIELD_H
#define FUZZ_NET_DSFIELD_H

#include <net/ip.h>
#include <net/ipv6.h>

#define ipv6_get_dsfield(ip) ((u8)((ip)->priority << 4 | (ip)->flow_lbl[0] >> 4))

void ipv4_change_dsfield(struct iphdr *ip, u8 kept, u8 value);
void ipv6_change_dsfield(struct ipv6hdr *ip, u8 kept, u8 value);

#endif
