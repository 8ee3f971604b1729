/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Captures, as the device sees them. A capture follows a lineage (hooks/lineage.h).
 * All of these functions may sleep.
 */
#ifndef KJVM_HOOKS_NET_CAPTURE_H
#define KJVM_HOOKS_NET_CAPTURE_H

#include "uapi/kjvm_capture.h"

struct kjvm_capture;

/* The caller must have checked @settings. Fails with -ENOMEM, or -EBUSY if there are too many. */
struct kjvm_capture *kjvm_capture_open(u32 lineage, const struct kjvm_ioc_capture *settings);

u32 kjvm_capture_lineage(const struct kjvm_capture *capture);

/* Waits briefly for a packet, a stop or a signal. Returns false if none has come. */
bool kjvm_capture_wait(struct kjvm_capture *capture);

/* Fills in the answers of @request. Returns 0, -EFAULT or -EINTR. */
int kjvm_capture_read(struct kjvm_capture *capture, struct kjvm_ioc_read_capture *request);

/* Packets that are still held become readable, without a verdict. Calling it again is harmless. */
void kjvm_capture_stop(struct kjvm_capture *capture);
void kjvm_capture_close(struct kjvm_capture *capture);

#endif
