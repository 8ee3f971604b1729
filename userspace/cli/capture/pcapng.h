/* SPDX-License-Identifier: GPL-2.0 */
/* The blocks of a pcapng file, in this machine's byte order. libpcap cannot write that format. */
#ifndef KJVM_PCAPNG_H
#define KJVM_PCAPNG_H

#include <stdint.h>

#include "common/buffer.h"
#include "uapi/kjvm_capture.h"

/* A file has one interface, which stands for all the filters. */
void pcapng_begin(struct buffer *out, const char *interface, uint32_t snap_length);
void pcapng_add_packet(struct buffer *out, const struct kjvm_captured_packet *packet);
void pcapng_end(struct buffer *out, uint64_t written, uint64_t missed);

#endif
