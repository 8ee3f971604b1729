/* SPDX-License-Identifier: GPL-2.0 */
/* A captured packet in words. Both functions write printable ASCII, and no line break. */
#ifndef KJVM_REMARK_H
#define KJVM_REMARK_H

#include "common/buffer.h"
#include "uapi/kjvm_capture.h"

/* Adds the verdict and all that the frame does not show, as words of the form name=value. */
void add_remark(struct buffer *text, const struct kjvm_captured_packet *packet);

/* Adds the time, the protocol and the addresses. */
void add_summary(struct buffer *text, const struct kjvm_captured_packet *packet);

#endif
