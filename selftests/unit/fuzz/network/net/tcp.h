/* SPDX-License-Identifier: GPL-2.0 */
/* A stand-in for sockets, which the fuzzer's packets do not have. */
#ifndef FUZZ_NET_TCP_H
#define FUZZ_NET_TCP_H

#define inet_sk_transparent(sk) false

#endif
