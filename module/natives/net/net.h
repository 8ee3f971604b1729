/* SPDX-License-Identifier: GPL-2.0 */
/*
 * For the natives of files, which the library also calls to read, write and close its sockets and
 * pipes. The hosted build leaves out this folder.
 */
#ifndef KJVM_NATIVES_NET_NET_H
#define KJVM_NATIVES_NET_NET_H

#include "runtime/thread.h"
#include "sandbox/host/host.h"

static inline bool kjvm_is_socket_fd(const struct kjvm_thread *thread, int fd)
{
	return fd >= KJVM_FIRST_SOCKET_FD && thread->vm->sandbox->sockets;
}

#define KJVM_NET_WRITE	BIT(0)
#define KJVM_NET_VECTOR	BIT(1)

/*
 * Does all the work of a native (FileDescriptor fd, long address, int count). With KJVM_NET_VECTOR,
 * the address is that of an array of struct iovec. It is for brief natives (natives/io/brief.h).
 */
int kjvm_net_transfer(struct kjvm_thread *thread, const union kjvm_slot *args, u32 flags);

/* A GC point. Returns 0, -EBADF or -EINTR. */
int kjvm_net_close(struct kjvm_thread *thread, int fd);

#endif
