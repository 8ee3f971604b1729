/* SPDX-License-Identifier: GPL-2.0 */
/* A stand-in for a packet's buffer. It has two parts, each allocated at its exact size. */
#ifndef FUZZ_LINUX_SKBUFF_H
#define FUZZ_LINUX_SKBUFF_H

/* This declares abs(), so it must come before the macro of that name. */
#include <stdlib.h>

#include <linux/errno.h>
#include <linux/limits.h>
#include <linux/math.h>
#include <linux/minmax.h>
#include <linux/stddef.h>
#include <linux/string.h>
#include <linux/types.h>

#ifndef __uninitialized
#define __uninitialized
#endif

#define SKB_GSO_FRAGLIST 1

enum { CHECKSUM_NONE, CHECKSUM_UNNECESSARY, CHECKSUM_COMPLETE, CHECKSUM_PARTIAL };

struct sk_buff {
	u8 *data, *rest;
	u32 len, linear, tailroom;
	u8 ip_summed;
	int checksum_start;
	u16 csum_offset;
	u16 gso_size, gso_segs, gso_type;
	bool is_gso, encapsulation, lacks_memory, ignore_df;
	struct sock *sk;
};

#define skb_headlen(skb)		((skb)->linear)
#define skb_shared(skb)			false
#define skb_cloned(skb)			false
#define skb_tailroom(skb)		((int)(skb)->tailroom)
#define skb_is_gso(skb)			((skb)->is_gso)
#define skb_is_gso_tcp(skb)		false
#define skb_gso_reset(skb)		((void)(skb))
#define skb_shinfo(skb)			(skb)
#define skb_checksum_start_offset(skb)	((skb)->checksum_start)
#define skb_clear_hash(skb)		((void)(skb))
#define skb_orphan(skb)			((skb)->sk = NULL)

void *skb_header_pointer(const struct sk_buff *skb, int offset, int size, void *copy);

/* These two need a buffer that is in one part. */
void skb_trim(struct sk_buff *skb, u32 size);
void skb_put_data(struct sk_buff *skb, const void *bytes, u32 size);

/* These move the data, so that a stale pointer is caught. */
#define pskb_expand_head(skb, head, tail, flags) expand_tail(skb, tail)
int expand_tail(struct sk_buff *skb, u32 more);
int skb_ensure_writable(struct sk_buff *skb, unsigned int size);
int skb_checksum_help(struct sk_buff *skb);

#endif
