/* SPDX-License-Identifier: GPL-2.0 */
/* A stand-in for a packet's buffer. It has two parts, each allocated at its exact size. */
#ifndef FUZZ_LINUX_SKBUFF_H
#define FUZZ_LINUX_SKBUFF_H

#include <linux/errno.h>
#include <linux/minmax.h>
#include <linux/stddef.h>
#include <linux/string.h>
#include <linux/types.h>

enum { CHECKSUM_NONE, CHECKSUM_UNNECESSARY, CHECKSUM_COMPLETE, CHECKSUM_PARTIAL };

struct sk_buff {
	u8 *data, *rest;
	u32 len, linear;
	u8 ip_summed;
	int checksum_start;
	bool is_gso, lacks_memory;
	struct sock *sk;
};

#define skb_network_offset(skb)		0
#define skb_is_gso(skb)			((skb)->is_gso)
#define skb_checksum_start_offset(skb)	((skb)->checksum_start)
#define skb_clear_hash(skb)		((void)(skb))
#define skb_orphan(skb)			((skb)->sk = NULL)

void *skb_header_pointer(const struct sk_buff *skb, int offset, int size, void *copy);

/* Both move the data, so that a stale pointer is caught. */
int skb_ensure_writable(struct sk_buff *skb, unsigned int size);
int skb_checksum_help(struct sk_buff *skb);

#endif
