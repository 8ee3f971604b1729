/* SPDX-License-Identifier: GPL-2.0 */
/* Stand-ins for the Internet checksum. A sum is kept folded to 16 bits. */
#ifndef FUZZ_NET_CHECKSUM_H
#define FUZZ_NET_CHECKSUM_H

#include <linux/skbuff.h>

#define CSUM_MANGLED_0 0xffff

__wsum csum_partial(const void *bytes, int size, __wsum sum);
__wsum csum_block_add(__wsum sum, __wsum more, int offset);
void inet_proto_csum_replace4(__sum16 *check, struct sk_buff *skb, __be32 from, __be32 to,
			      bool is_pseudo_header);

#endif
