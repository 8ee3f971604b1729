// SPDX-License-Identifier: GPL-2.0
/* What the packet parser and the changers call in the network stack. */
#include <stdlib.h>

#include <net/checksum.h>
#include <net/dsfield.h>

void *skb_header_pointer(const struct sk_buff *skb, int offset, int size, void *copy)
{
	if (offset + size <= (int)skb->linear)
		return skb->data + offset;
	if (offset + size > (int)skb->len)
		return NULL;
	for (int at = offset; at < offset + size; at++)
		((u8 *)copy)[at - offset] = at < skb->linear ? skb->data[at] :
							       skb->rest[at - skb->linear];
	return copy;
}

int skb_ensure_writable(struct sk_buff *skb, unsigned int size)
{
	u32 pulled = size > skb->linear ? size - skb->linear : 0;
	u8 *data;

	if (size > skb->len || skb->lacks_memory)
		return -ENOMEM;
	data = malloc(skb->linear + pulled);
	memcpy(data, skb->data, skb->linear);
	memcpy(data + skb->linear, skb->rest, pulled);
	free(skb->data);
	skb->data = data;
	skb->linear += pulled;
	skb->tailroom = 0;
	memmove(skb->rest, skb->rest + pulled, skb->len - skb->linear);
	return 0;
}

int expand_tail(struct sk_buff *skb, u32 more)
{
	u8 *data = memcpy(malloc(skb->linear + skb->tailroom + more), skb->data, skb->linear);

	free(skb->data);
	skb->data = data;
	skb->tailroom += more;
	return 0;
}

void skb_trim(struct sk_buff *skb, u32 size)
{
	if (skb->len != skb->linear || size > skb->len)
		abort();
	skb->tailroom += skb->len - size;
	skb->len = size;
	skb->linear = size;
}

void skb_put_data(struct sk_buff *skb, const void *bytes, u32 size)
{
	if (skb->len != skb->linear || size > skb->tailroom)
		abort();
	memcpy(skb->data + skb->len, bytes, size);
	skb->tailroom -= size;
	skb->len += size;
	skb->linear += size;
}

int skb_checksum_help(struct sk_buff *skb)
{
	skb->ip_summed = CHECKSUM_NONE;
	return skb_ensure_writable(skb, 0);
}

__wsum csum_block_add(__wsum sum, __wsum more, int offset)
{
	sum += offset % 2 ? swab16(more) : more;
	return sum > 0xffff ? sum - 0xffff : sum;
}

__wsum csum_partial(const void *bytes, int size, __wsum sum)
{
	for (int i = 0; i < size; i++)
		sum = csum_block_add(sum, ((const u8 *)bytes)[i], i);
	return sum;
}

void inet_proto_csum_replace4(__sum16 *check, struct sk_buff *skb, __be32 from, __be32 to,
			      bool is_pseudo_header)
{
	__wsum change = csum_block_add((u16)~from, to, 0);

	if (skb->ip_summed != CHECKSUM_PARTIAL)
		*check = ~csum_block_add((u16)~*check, change, 0);
	else if (is_pseudo_header)
		*check = csum_block_add(*check, change, 0);
}

void ip_send_check(struct iphdr *ip)
{
	ip->check = 0;
	ip->check = ~csum_partial(ip, ip->ihl * 4, 0);
}

void ipv4_change_dsfield(struct iphdr *ip, u8 kept, u8 value)
{
	ip->tos = (ip->tos & kept) | value;
}

void ipv6_change_dsfield(struct ipv6hdr *ip, u8 kept, u8 value)
{
	value |= ipv6_get_dsfield(ip) & kept;
	ip->priority = value >> 4;
	ip->flow_lbl[0] = value << 4 | (ip->flow_lbl[0] & 0xf);
}

static bool is_extension(u8 kind)
{
	return kind == IPPROTO_HOPOPTS || kind == IPPROTO_ROUTING || kind == IPPROTO_FRAGMENT ||
	       kind == IPPROTO_AH || kind == IPPROTO_DSTOPTS;
}

/* As in older kernels, the offset that this gives may lie beyond the packet's end. */
int ipv6_find_hdr(const struct sk_buff *skb, unsigned int *offset, int target,
		  unsigned short *fragment_offset, int *flags)
{
	u32 at = sizeof(struct ipv6hdr);
	u8 kind = ipv6_hdr(skb)->nexthdr;
	u16 position = 0;

	while (is_extension(kind) && !position) {
		u8 copy[4];
		const u8 *header = skb_header_pointer(skb, at, sizeof(copy), copy);

		if (!header)
			return -EBADMSG;
		if (kind == target && (header[3] || !(*flags & IP6_FH_F_SKIP_RH)))
			return kind;
		if (kind == IPPROTO_FRAGMENT) {
			*flags |= IP6_FH_F_FRAG;
			position = (header[2] << 8 | header[3]) & ~7;
			at += 8;
		} else {
			at += kind == IPPROTO_AH ? 4 * (header[1] + 2) : 8 * (header[1] + 1);
		}
		kind = header[0];
	}
	if (target >= 0 || is_extension(kind))
		return -ENOENT;
	*fragment_offset = position;
	*offset = position ? 0 : at;
	return kind;
}
