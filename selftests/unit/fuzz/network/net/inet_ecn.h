/* SPDX-License-Identifier: GPL-2.0 */
/* The ECN bits of an IP header. */
#ifndef FUZZ_NET_INET_ECN_H
#define FUZZ_NET_INET_ECN_H

#define INET_ECN_MASK 3

#endif
