/* SPDX-License-Identifier: GPL-2.0 */
/* Reading and writing the host's files, for natives/io/transfer.c. These are GC points. */
#ifndef KJVM_NATIVES_IO_HOST_TRANSFER_H
#define KJVM_NATIVES_IO_HOST_TRANSFER_H

#include "natives/direct/span.h"
#include "natives/io/operations.h"

/*
 * @op is KJVM_FD_READ or KJVM_FD_WRITE. Both return the count, and a write is never short. If they
 * give -ENOMEM they have done nothing, so the native can be run again.
 */
long kjvm_host_transfer(struct kjvm_thread *thread, enum kjvm_file_op op, int fd,
			struct kjvm_span span, s64 offset);
int kjvm_host_transfer_byte(struct kjvm_thread *thread, enum kjvm_file_op op, int fd, u8 *byte);

#endif
